// Brings compacted messages back, as a rewrite. A compaction hides one unbroken stretch, so around the messages that
// come back it is split: the summary takes the last part, and a short note each of the others.
import { EDITED_ID_PREFIX } from '../api/codes.ts'
import { GAP_NOTE_PREFIX, isGapNote, type Restoration } from '../api/context.ts'
import { randomId } from '../api/random-id.ts'
import type { Header } from '../api/types.ts'
import type { Dialect } from '../format/dialect.ts'
import {
  type Entry,
  type EntryOf,
  isReplacement,
  makeEntry,
  markChanged,
  messageOf,
  textBlock,
} from '../format/events.ts'
import { priceOf } from '../format/tokens.ts'
import { FORGE } from '../mend/context.ts'
import { outcomeOf, Refused } from '../refused.ts'
import { rewriteEvents } from '../rewrite/rewrite-events.ts'
import { rewriteLog, type RewriteOptions } from '../rewrite/rewrite-log.ts'
import type { Rewrite, Transform } from '../rewrite/rewriter.ts'
import { hiddenBy, Surface } from '../session/surface.ts'

const GAP_NOTE = '[Some messages at this point were compacted. A summary further down covers them.]'

type UserMessage = EntryOf<'user/message'>

interface Node {
  seq: number
  id: string
  price: number
  isResult: boolean
  /** For a note, the seq of its summary. The two are hidden together, and come back together. */
  summarySeq?: number
}

const isNote = (entry: Entry) => entry.kind === 'user/message' && isReplacement(entry) && isGapNote(entry.data.id)

/** Cuts a list before each member that starts a part. */
function partsOf<Member>(list: Member[], startsPart: (member: Member, at: number) => boolean) {
  const parts: Member[][] = []
  for (const [at, member] of list.entries()) {
    if (at === 0 || startsPart(member, at)) parts.push([])
    parts.at(-1)?.push(member)
  }
  return parts
}

/** What DSH needs to know of a stretch that is hidden, for its running count of tokens. */
function claimOf(stretch: Node[]) {
  const shadowedSeqs = stretch.map(({ seq }) => seq)
  const shadowedRange = { start: shadowedSeqs[0] ?? 0, end: shadowedSeqs.at(-1) ?? 0 }
  return { shadowedRange, shadowedSeqs, shadowedTokenCount: stretch.reduce((sum, { price }) => sum + price, 0) }
}

class Restorer implements Transform {
  readonly #dialect: Dialect
  readonly #summaryIds: Set<string>
  readonly #messageIds: Set<string>
  /** The ids that were asked for, until they are found compacted. */
  readonly #missing: Set<string>
  readonly #broughtBack: Node[] = []
  /** As it is in the result. */
  readonly #surface = new Surface<Node>()
  /** A compaction, with its command and its notes, ends before the next step does. */
  #held: Entry[] = []

  constructor({ summaryIds, messageIds }: Restoration, dialect: Dialect) {
    this.#dialect = dialect
    this.#summaryIds = new Set(summaryIds)
    this.#messageIds = new Set(messageIds)
    this.#missing = new Set([...summaryIds, ...messageIds])
  }

  segment(entries: Entry[]) {
    for (const entry of entries) this.#held.push(entry)
    return entries.at(-1)?.kind === 'step/end' ? this.#release() : []
  }

  finish() {
    const rest = this.#release()
    if (this.#missing.size) throw new Refused('not-compacted')
    // Another plugin has since hidden a stretch in which they would stand.
    if (this.#broughtBack.some(({ seq }) => this.#surface.placeOf(seq) < 0)) throw new Refused('hidden-since')
    return rest
  }

  #release() {
    const entries = this.#held
    this.#held = []
    /** What takes an entry's place in the result, where that is not the entry itself. */
    const instead = new Map<Entry, Entry[]>()
    /** The notes of an earlier split are made anew, because their stretches may change. */
    let underNotes: number[] = []
    for (const [at, entry] of entries.entries()) {
      const before = entries[at - 1]
      if (isNote(entry)) {
        underNotes = underNotes.concat(hiddenBy(entry))
        instead.set(entry, [])
        if (before?.kind === 'compaction/prune') instead.set(before, [])
      } else if (entry.kind === 'user/message' && isReplacement(entry) && before?.kind === 'compaction/summary') {
        const stretches = this.#stillHidden(entry, new Set(underNotes.concat(hiddenBy(entry))))
        const own = entries.filter((other) => belongsTo(before, other))
        underNotes = []
        if (stretches.length) instead.set(...this.#split(stretches, own, before, entry))
        else for (const gone of [...own, entry]) instead.set(gone, [])
      } else this.#place(entry)
    }
    return entries.flatMap((entry) => instead.get(entry) ?? entry)
  }

  /** The stretches that a compaction goes on hiding, out of the messages with the seqs in `compacted`. */
  #stillHidden({ data: { id } }: UserMessage, compacted: Set<number>) {
    const { nodes } = this.#surface
    const isWhole = this.#summaryIds.has(id)
    if (isWhole) this.#missing.delete(id)
    // A provider takes a call only together with its result.
    const groups = partsOf(
      nodes.filter(({ seq }) => compacted.has(seq)),
      ({ isResult }) => !isResult,
    )
    for (const group of groups.filter((each) => isWhole || each.some((node) => this.#messageIds.has(node.id)))) {
      for (const node of group) {
        compacted.delete(node.seq)
        this.#missing.delete(node.id)
        this.#broughtBack.push(node)
      }
    }
    const isHidden = (node?: Node) => node !== undefined && compacted.has(node.summarySeq ?? node.seq)
    return partsOf(nodes, (node, at) => isHidden(node) !== isHidden(nodes[at - 1])).filter(([first]) => isHidden(first))
  }

  /** Gives the compaction's first entry, and that entry with the notes before it. */
  #split(
    stretches: Node[][],
    own: Entry[],
    claim: EntryOf<'compaction/summary'>,
    summary: UserMessage,
  ): [Entry, Entry[]] {
    const start = own.find(({ kind }) => kind === 'compaction/start') ?? claim
    const notes = stretches.slice(0, -1).flatMap((stretch, at) => {
      const id = `${GAP_NOTE_PREFIX}${summary.data.id}-${at}`
      const message = { id, role: 'user', content: [textBlock(GAP_NOTE)], source: this.#dialect.pluginSource(FORGE) }
      const [noteClaim, note] = [
        makeEntry('compaction/prune', claimOf(stretch), start),
        makeEntry('user/message', message, start),
      ]
      // A later compaction may have to name the note, so until it is numbered it has a seq between two stored ones.
      note.origin = note.seq = start.seq - 1 + (at + 1) / stretches.length
      this.#hide(noteClaim.data, note, summary.seq)
      return [noteClaim, note]
    })
    const last = claimOf(stretches.at(-1) ?? [])
    if (last.shadowedSeqs.join() === hiddenBy(summary).join()) this.#place(summary)
    else {
      Object.assign(claim.data, last)
      markChanged(claim)
      this.#hide(last, summary)
      summary.cites = [...new Set([start.seq, claim.seq, ...last.shadowedSeqs])]
    }
    return [start, [...notes, start]]
  }

  #hide({ shadowedRange, shadowedSeqs }: ReturnType<typeof claimOf>, entry: UserMessage, summarySeq?: number) {
    Object.assign(entry, { op: { ...shadowedRange }, cites: [...shadowedSeqs] })
    this.#place(entry, summarySeq)
  }

  #place(entry: Entry, summarySeq?: number) {
    const message = messageOf(entry)
    if (!message) return
    const node = {
      seq: entry.seq,
      id: message.id,
      price: priceOf(message),
      isResult: entry.kind === 'tool/result',
      summarySeq,
    }
    if (!isReplacement(entry)) this.#surface.append(node)
    else if ([entry.op.start, entry.op.end].every((seq) => this.#surface.placeOf(seq) >= 0))
      this.#surface.replace(entry.op, node)
    // Another plugin has rewritten the summary that goes, or hidden a stretch that ends with it.
    else throw new Refused('hidden-since')
  }
}

/** The records of one compaction, with those of the `/compact` command that asked for it. */
function belongsTo({ data: { compactionId, sourceCommandId } }: EntryOf<'compaction/summary'>, entry: Entry) {
  if (entry.kind === 'command/run' || entry.kind === 'command/done') return entry.data.commandId === sourceCommandId
  return (
    entry.kind.startsWith('compaction/') && 'compactionId' in entry.data && entry.data.compactionId === compactionId
  )
}

const restoring = (restoration: Restoration): Rewrite => ({
  makeTransforms: (_, dialect) => [new Restorer(restoration, dialect)],
})

/** A new session in the same format version. */
export const restoreInLog = (file: Blob, restoration: Restoration, options: RewriteOptions = {}) =>
  outcomeOf(() =>
    rewriteLog(file, { ...restoring(restoration), header: { id: EDITED_ID_PREFIX + randomId() } }, options),
  )

/** Throws `Refused`. */
export const restoreInEvents = (header: Header, events: readonly object[], restoration: Restoration) =>
  rewriteEvents(header, events, restoring(restoration))
