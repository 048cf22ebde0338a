// Puts turns from another copy into the places where a session has lost them.
import type { Dialect } from '../format/dialect.ts'
import { type Entry, type EntryOf, isReplacement, makeEntry, markChanged, messageOf } from '../format/events.ts'
import { FORGE } from '../mend/context.ts'
import type { Transform } from '../rewrite/rewriter.ts'
import { type Gaps, isConversation, type Outline } from './outline.ts'
import type { RecoveredTurns } from './recover-turns.ts'

/** Above any seq of the session, so that the other copy's entries can be told from its own. */
const COPY_ORIGINS = 2 ** 40
/** What the other copy's version of a turn takes the place of. */
const STEP_CONTENT = /^(chunk|assistant\/|tool\/call|sub-call\/|llm\/|step\/)/

export class Refill implements Transform {
  readonly #session: Outline
  readonly #gaps: Gaps
  readonly #recovered: RecoveredTurns
  readonly #waiting: RecoveredTurns['turns']
  readonly #dialect: Dialect
  #isSuperseded = false
  #head?: EntryOf<'system/message'>
  #hasHead = false
  /** The origins of the first message that the model sees, and of the latest one that came back. */
  #first?: number
  #lastRestored?: number

  constructor(session: Outline, gaps: Gaps, recovered: RecoveredTurns, dialect: Dialect) {
    this.#session = session
    this.#gaps = gaps
    this.#recovered = recovered
    this.#waiting = [...recovered.turns]
    this.#dialect = dialect
  }

  segment(entries: Entry[]) {
    this.#head ??= entries.find((entry) => entry.kind === 'system/message')
    return entries.flatMap((entry) => this.#place(entry))
  }

  finish() {
    return this.#restore(Infinity, false)
  }

  #place(entry: Entry): Entry[] {
    if (entry.kind === 'turn/start') {
      const twin = this.#gaps.twins.get(entry.data.turn)
      this.#isSuperseded = twin !== undefined && this.#gaps.turns.has(twin)
      const restored = this.#restore(twin ?? 0, entry.inherited)
      if (!this.#isSuperseded) return [...restored, entry]
      // The session's own end closes it, after whatever else the turn holds.
      return restored.toSpliced(
        restored.findLastIndex(({ kind }) => kind === 'turn/end'),
        1,
      )
    }
    // Left as it is, the summary's own list would win over the widened range of its checkpoint.
    if (entry.kind === 'compaction/summary' && this.#lastRestored !== undefined) entry.data.shadowedSeqs = []
    if (entry.kind === 'turn/end') this.#isSuperseded = false
    if (entry === this.#head && this.#hasHead) return []
    this.#hasHead ||= entry === this.#head
    const isCheckpoint = entry.kind === 'user/message' && this.#dialect.isCheckpoint(entry.data.source)
    if (isCheckpoint && this.#lastRestored !== undefined) this.#widen(entry, this.#lastRestored)
    else if (this.#isSuperseded && (STEP_CONTENT.test(entry.kind) || (isConversation(entry) && !isReplacement(entry))))
      return []
    if (isConversation(entry)) this.#first = isCheckpoint ? entry.origin : (this.#first ?? entry.origin)
    return [entry]
  }

  /** A compaction hides the start of the conversation, and so must hide what came back there. */
  #widen(checkpoint: EntryOf<'user/message'>, lastRestored: number) {
    const known = this.#recovered.checkpointEnds.get(checkpoint.data.id)
    const end = isReplacement(checkpoint) ? checkpoint.op.end : lastRestored
    // With all that it hid lost, its summary record was dropped too.
    if (!isReplacement(checkpoint)) checkpoint.data.source = this.#dialect.pluginSource(FORGE)
    checkpoint.op = { start: this.#first ?? end, end: known === undefined ? end : this.#originOf(known) }
    markChanged(checkpoint)
  }

  #originOf(seqInCopy: number) {
    return this.#session.messages.get(this.#recovered.idOfSeq.get(seqInCopy) ?? '')?.seq ?? COPY_ORIGINS + seqInCopy
  }

  #restore(upTo: number, inherited: boolean): Entry[] {
    const count = this.#waiting.findLastIndex(([turn]) => turn <= upTo) + 1
    const entries = this.#waiting.splice(0, count).flatMap(([, turn]) => turn)
    return entries.flatMap((recovered): Entry[] => {
      const entry = {
        ...recovered,
        data: structuredClone(recovered.data),
        origin: this.#originOf(recovered.seq),
        sources: recovered.kind === 'assistant/message' ? recovered.sources : undefined,
        inherited,
      } as Entry
      if (entry.kind === 'step/start') return [entry, ...this.#systemHead(entry)]
      if (isReplacement(entry)) {
        if (this.#session.replacements.has(messageOf(entry)?.id ?? '')) return []
        entry.op = { start: this.#first ?? -1, end: this.#originOf(entry.op.end) }
        this.#first = entry.origin
      }
      if (isConversation(entry)) this.#first ??= entry.origin
      if (isConversation(entry)) this.#lastRestored = entry.origin
      return [entry]
    })
  }

  /** The system message must stay the first message. */
  #systemHead(start: EntryOf<'step/start'>): Entry[] {
    if (this.#hasHead || !this.#dialect.hasSystemMessages) return []
    this.#hasHead = true
    const message = { id: '', role: 'system', content: [], source: { ...this.#dialect.systemSource } }
    const head = this.#head ?? makeEntry('system/message', { ...start.data, message }, start)
    return [{ ...head, data: { ...head.data, ...start.data }, inherited: start.inherited, state: 'changed' }]
  }
}
