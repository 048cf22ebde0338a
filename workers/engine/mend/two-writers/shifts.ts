// Sorting gives a writer's rows new seqs. This records how far they move, so that references to them can follow.
import type { SeqMapping } from '../../format/references.ts'
import { isList, isObject, type JsonObject } from '../../json.ts'

/** The rows from `start` on move by `by`. */
interface Shift {
  start: number
  by: number
  before?: Shift
}

function moved(seq: number, shift?: Shift) {
  while (shift && shift.start > seq) shift = shift.before
  return seq + (shift?.by ?? 0)
}

/** How often a summary lists each seq. */
function tally(summary: unknown) {
  const counts = new Map<unknown, number>()
  const listed = isObject(summary) && isList(summary.shadowedSeqs) ? summary.shadowedSeqs : []
  for (const seq of listed) counts.set(seq, (counts.get(seq) ?? 0) + 1)
  return counts
}

export class Shifts {
  #shift?: Shift
  /** By stored seq, the new seqs of the messages that no compaction has hidden. A writer that lost count used one seq for several. */
  readonly #messages = new Map<unknown, number[]>()
  /** What the row before is to hide, if it was a summary. */
  #summarised?: Map<unknown, number>

  get latest() {
    return this.#shift?.by ?? 0
  }

  add(start: number, by: number) {
    this.#shift = { start, by, before: this.#shift }
  }

  /** Call for each row in turn. Returns the mapping of its references, unless nothing has moved yet. */
  see(own: number, { type, data, surfaceOp }: JsonObject): SeqMapping | undefined {
    const shift = this.#shift
    const now = own + this.latest
    const [messages, summarised] = [this.#messages, this.#summarised]
    this.#summarised = type === 'compaction/summary' ? tally(data) : undefined
    const listed = this.#summarised ?? (isObject(surfaceOp) ? summarised : undefined)
    // A compaction hides the oldest messages, as many of each seq as it lists, and its checkpoint stands first.
    const hidden = listed && new Map([...listed].map(([seq, count]) => [seq, messages.get(seq)?.slice(0, count)]))
    for (const [seq, count] of summarised ?? []) messages.set(seq, messages.get(seq)?.slice(count) ?? [])
    if (surfaceOp !== undefined) messages.set(own, (messages.get(own) ?? []).toSpliced(listed ? 0 : Infinity, 0, now))
    if (!shift) return undefined

    // A reply cites its chunks, a result its call and a command its summary. The rest name messages.
    const namesMessages = surfaceOp !== 'append' && type !== 'command/done'
    function messageAt(seq: number, isStart?: boolean) {
      if (hidden) return hidden.get(seq)?.at(isStart ? 0 : -1)
      return namesMessages ? messages.get(seq)?.findLast((message) => message < now) : undefined
    }
    return (seq, isStart) => messageAt(seq, isStart) ?? moved(seq, seq < own ? shift : shift.before)
  }
}
