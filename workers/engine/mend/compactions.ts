// A compaction runs start, summary, checkpoint, end under one id, and crosses no turn boundary.
import {
  type CompactionOwner,
  type Entry,
  type EntryOf,
  isReplacement,
  makeEntry,
  markRenumbered,
} from '../format/events.ts'
import { type Context, FORGE } from './context.ts'

export const LOST_SUMMARY = 'The summary of this compaction is missing from the log.'

const ownerOf = ({ compactionId, sourceCommandId }: CompactionOwner): CompactionOwner =>
  sourceCommandId === undefined ? { compactionId } : { compactionId, sourceCommandId }

export class Compactions {
  private readonly context: Context
  private turn: number | null = null
  private open?: { owner: CompactionOwner; hasSummary: boolean; last: Entry }

  constructor(context: Context) {
    this.context = context
  }

  complete(segment: Entry[]): Entry[] {
    const out: Entry[] = []
    for (const [at, entry] of segment.entries()) {
      if (entry.kind === 'turn/start' || entry.kind === 'turn/end') {
        if (this.open && !isResumedNext(segment.slice(at))) out.push(...this.close(entry))
        this.turn = entry.kind === 'turn/start' ? entry.data.turn : null
      } else if (entry.kind === 'session/end-seed') {
        this.open = undefined
      } else if (entry.kind === 'compaction/start') {
        out.push(...this.close(entry))
        this.begin(entry)
      } else if (entry.kind === 'compaction/summary') {
        out.push(...this.summarise(entry, segment[at + 1]))
        continue
      } else if (entry.kind === 'compaction/end') {
        if (!this.end(entry)) continue
      } else if (entry.kind === 'user/message' && isReplacement(entry)) {
        this.checkCheckpoint(entry)
      }
      out.push(entry)
    }
    return out
  }

  finish() {
    return this.open ? this.close(this.open.last) : []
  }

  private begin(start: EntryOf<'compaction/start'>) {
    this.setTurn(start)
    this.open = { owner: ownerOf(start.data), hasSummary: false, last: start }
    return start
  }

  private setTurn(entry: EntryOf<'compaction/start'> | EntryOf<'compaction/end'>) {
    if (entry.data.turn === this.turn) return
    this.context.report('compaction', entry)
    entry.data.turn = this.turn
    markRenumbered(entry)
  }

  private owns({ compactionId, sourceCommandId }: Partial<CompactionOwner>) {
    const owner = this.open?.owner
    return owner !== undefined && owner.compactionId === compactionId && owner.sourceCommandId === sourceCommandId
  }

  private summarise(summary: EntryOf<'compaction/summary'>, next?: Entry): Entry[] {
    const owner = ownerOf(summary.data)
    const entries: Entry[] = [summary]
    if (!this.owns(owner) || this.open?.hasSummary) {
      this.context.report('compaction', summary)
      entries.unshift(
        ...this.close(summary),
        this.begin(makeEntry('compaction/start', { ...owner, turn: this.turn }, summary)),
      )
    }
    this.open = { owner, hasSummary: true, last: summary }
    if (next?.gap && !isReplacement(next)) {
      // The checkpoint was lost. Without it, all that the summary stands for would return to the model.
      this.context.report('compaction', summary)
      const source = this.context.dialect.pluginSource('compact', { ...owner })
      const checkpoint = makeEntry(
        'user/message',
        { id: '', role: 'user', content: structuredClone(summary.data.summary), source },
        summary,
      )
      entries.push(
        Object.assign(checkpoint, { op: summary.data.shadowedRange, cites: summary.data.shadowedSeqs, gap: next.gap }),
      )
    }
    return entries
  }

  /** A checkpoint whose compaction is gone goes on hiding its span, as a plain replacement. */
  private checkCheckpoint(entry: EntryOf<'user/message'>) {
    const { dialect } = this.context
    if (!dialect.isCheckpoint(entry.data.source) || this.owns(entry.data.source as Partial<CompactionOwner>)) return
    this.context.fixed('compaction', entry, {}, entry.data.source)
    entry.data.source = dialect.pluginSource(FORGE)
  }

  private end(end: EntryOf<'compaction/end'>) {
    if (!this.owns(end.data)) {
      this.context.report('compaction', end, {}, end.data)
      return false
    }
    this.setTurn(end)
    if (!this.open?.hasSummary && end.data.error === undefined) {
      if (end.state !== 'made') this.context.fixed('compaction', end)
      end.data.error = LOST_SUMMARY
    }
    this.open = undefined
    return true
  }

  private close(next: Entry): Entry[] {
    if (!this.open) return []
    if (!this.context.isClosing) this.context.report('compaction', next)
    const end = makeEntry('compaction/end', { ...this.open.owner, turn: this.turn }, next)
    this.end(end)
    return [end]
  }
}

/** DSH leaves a compaction open when it crashes during one. The marker that it writes on resuming clears it. */
const isResumedNext = (rest: Entry[]) =>
  rest.find(({ kind }) => kind === 'session/end-seed' || kind.startsWith('compaction/'))?.kind === 'session/end-seed'
