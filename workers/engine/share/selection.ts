// Keeps the chosen turns as they stand after every edit.
import type { Dialect } from '../format/dialect.ts'
import { type Entry, type EntryOf, isReplacement, markChanged, type Step } from '../format/events.ts'
import type { Transform } from '../rewrite/rewriter.ts'
import type { History } from './history.ts'

/** These go with their step. Any other record is a setting, which holds for the turns to come.  */
const STEP_RECORDS = new Set(['todo/write', 'image/offload'])

export interface Choice {
  turns: Set<number>
  /** A summary speaks of all that came before it, so those from this turn on are left out. */
  summariesBefore: number
}

export class Selection implements Transform {
  readonly #history: History
  readonly #choice: Choice
  readonly #dialect: Dialect
  #turn = 0
  #isStepWithdrawn = false
  /** The system prompt and request settings of turns that are left out, for the next step that is not. */
  readonly #carried = new Map<string, Entry>()
  readonly #keptPrompts = new Set<number>()

  constructor(history: History, choice: Choice, dialect: Dialect) {
    this.#history = history
    this.#choice = choice
    this.#dialect = dialect
  }

  segment(entries: Entry[]) {
    const { withdrawn } = this.#history
    const replacedCalls = new Set(
      entries.flatMap((entry) =>
        entry.kind === 'tool/result' && withdrawn.has(entry.seq) ? [entry.data.message.source.callId] : [],
      ),
    )
    this.#isStepWithdrawn = entries.some(({ kind, seq }) => kind === 'assistant/message' && withdrawn.has(seq))
    return entries.flatMap((entry) => {
      if (entry.kind === 'turn/start') this.#turn = entry.data.turn
      const isSubCall = entry.kind === 'sub-call/start' || entry.kind === 'sub-call/end'
      const current = isSubCall && replacedCalls.has(entry.data.rootCallId) ? undefined : this.#current(entry)
      return current ? this.#select(current) : []
    })
  }

  /** A replacement moves to the place of what it replaced. It keeps its own number, by which later events know it. */
  #current(entry: Entry): Entry | undefined {
    const standIn = this.#history.standIns.get(entry.seq)
    if (!standIn) {
      const isMoved = isReplacement(entry) && !this.#isCheckpoint(entry)
      return isMoved || this.#history.withdrawn.has(entry.seq) ? undefined : entry
    }
    const data = structuredClone(standIn.data)
    if ('step' in data && 'step' in entry.data) Object.assign(data, { turn: entry.data.turn, step: entry.data.step })
    const { kind, type, seq } = standIn
    const cited = kind === 'tool/result' ? {} : { cites: undefined, sources: undefined }
    return { ...entry, ...cited, kind, type, data, seq, origin: seq, state: 'changed' } as Entry
  }

  #select(entry: Entry): Entry[] {
    const isChosen = this.#choice.turns.has(this.#turn)
    switch (entry.kind) {
      case 'session/end-seed':
        return [entry]
      case 'system/message':
      case 'request/header':
      case 'request/context':
        if (!isChosen) this.#carried.set(entry.kind, entry)
        return isChosen ? [entry] : []
      case 'step/start':
        return isChosen ? [entry, ...this.#release(entry)] : []
      case 'session/title':
        return entry.data.messageSeqs.every((seq) => this.#keptPrompts.has(seq)) ? [entry] : []
      case 'user/message':
        if (this.#isCheckpoint(entry)) return this.#keepsCompaction(entry.data.source.compactionId) ? [entry] : []
        if (isChosen) this.#keptPrompts.add(entry.seq)
        return isChosen ? [entry] : []
      case 'compaction/start':
      case 'compaction/summary':
      case 'compaction/end':
        return this.#keepsCompaction(entry.data.compactionId) ? [entry] : []
      case 'turn/start':
      case 'turn/end':
      case 'step/end':
      case 'assistant/message':
      case 'developer/message':
      case 'tool/result':
        return isChosen ? [entry] : []
      case 'tool/call':
      case 'sub-call/start':
      case 'sub-call/end':
        return isChosen && !this.#isStepWithdrawn ? [entry] : []
      default:
        return !STEP_RECORDS.has(entry.type) || (isChosen && !this.#isStepWithdrawn) ? [entry] : []
    }
  }

  #isCheckpoint(entry: Entry) {
    return entry.kind === 'user/message' && this.#dialect.isCheckpoint(entry.data.source)
  }

  #keepsCompaction(id: unknown) {
    return this.#turn < this.#choice.summariesBefore && !this.#history.withdrawnCompactions.has(id)
  }

  #release({ data: { turn, step }, inherited }: EntryOf<'step/start'>) {
    const carried = [...this.#carried.values()]
    this.#carried.clear()
    for (const entry of carried) {
      entry.inherited = inherited
      if (entry.kind === 'system/message') Object.assign(entry.data, { turn, step } satisfies Step)
      markChanged(entry)
    }
    return carried
  }
}
