// How far each stretch of one branch moves when rows are sorted, so that references can follow.
import type { SeqMapping } from '../format/references.ts'
import { isList, isObject, type JsonObject } from '../rows/json.ts'

/** The rows from `start` on move by `by`. */
interface Stretch {
  start: number
  by: number
  before?: Stretch
}

function moved(seq: number, stretch?: Stretch) {
  while (stretch && stretch.start > seq) stretch = stretch.before
  return seq + (stretch?.by ?? 0)
}

/** How often a summary lists each seq. */
function tally(summary: unknown) {
  const counts = new Map<unknown, number>()
  const listed = isObject(summary) && isList(summary.shadowedSeqs) ? summary.shadowedSeqs : []
  for (const seq of listed) counts.set(seq, (counts.get(seq) ?? 0) + 1)
  return counts
}

export class Shifts {
  #stretch?: Stretch
  /** By stored seq, the new seqs of the messages that no compaction has hidden. A step back makes it several. */
  readonly #messages = new Map<unknown, number[]>()
  /** What the row before is to hide, if it was a summary. */
  #summarised?: Map<unknown, number>

  get latest() {
    return this.#stretch?.by ?? 0
  }

  add(start: number, by: number) {
    this.#stretch = { start, by, before: this.#stretch }
  }

  /** Call for each row in turn. Returns the mapping of its references, unless nothing has moved yet. */
  see(own: number, { type, data, surfaceOp }: JsonObject): SeqMapping | undefined {
    const stretch = this.#stretch
    const now = own + this.latest
    const [messages, summarised] = [this.#messages, this.#summarised]
    this.#summarised = type === 'compaction/summary' ? tally(data) : undefined
    const listed = this.#summarised ?? (isObject(surfaceOp) ? summarised : undefined)
    // A compaction hides the oldest messages, as many of each seq as it lists, and its checkpoint stands first.
    const hidden = listed && new Map([...listed].map(([seq, count]) => [seq, messages.get(seq)?.slice(0, count)]))
    for (const [seq, count] of summarised ?? []) messages.set(seq, messages.get(seq)?.slice(count) ?? [])
    if (surfaceOp !== undefined) messages.set(own, (messages.get(own) ?? []).toSpliced(listed ? 0 : Infinity, 0, now))
    if (!stretch) return undefined

    // A reply cites its chunks, a result its call and a command its summary. The rest name messages.
    const namesMessages = surfaceOp !== 'append' && type !== 'command/done'
    function messageAt(seq: number, isStart?: boolean) {
      if (hidden) return hidden.get(seq)?.at(isStart ? 0 : -1)
      return namesMessages ? messages.get(seq)?.findLast((message) => message < now) : undefined
    }
    return (seq, isStart) => messageAt(seq, isStart) ?? moved(seq, seq < own ? stretch : stretch.before)
  }
}
