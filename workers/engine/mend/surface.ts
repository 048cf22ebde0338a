// The list of messages that the model sees, and where in it a replacement belongs.
import { type Entry, type EntryOf, messageOf, type Range } from '../format/events.ts'
import type { Context } from './context.ts'

/** What is remembered of a message on the surface. */
export interface Node {
  seq: number
  origin: number
  /** For a restored message, the origins that it may have had. */
  gap: Range | undefined
  id: string
  /** All that a replacement of this tool result must repeat. */
  result?: Pick<EntryOf<'tool/result'>['data'], 'turn' | 'step' | 'error'> & { callId: string; isError?: boolean }
}

/** A stretch of the surface, by position, with both ends included. */
export interface Stretch {
  from: number
  to: number
  /** The input named it exactly. */
  isExact: boolean
}

export class Surface {
  readonly nodes: Node[] = []
  /** The system message that nothing else may replace. */
  head?: Node
  readonly #context: Context
  readonly #origins: number[] = []
  readonly #ids = new Set<string>()

  constructor(context: Context) {
    this.#context = context
  }

  hasId(id: string) {
    return this.#ids.has(id)
  }

  nodesOf({ from, to }: Stretch) {
    return this.nodes.slice(from, to + 1)
  }

  /** Takes the stretch off the surface, or with none makes room at the end. Returns the place for `put`. */
  vacate(stretch?: Stretch) {
    if (!stretch) return this.nodes.length
    const { from, to } = stretch
    this.#origins.splice(from, to - from + 1)
    for (const { id } of this.nodes.splice(from, to - from + 1)) this.#ids.delete(id)
    return from
  }

  put(at: number, entry: Entry) {
    const message = messageOf(entry)
    if (!message) return
    const node: Node = {
      seq: entry.seq,
      origin: entry.origin,
      gap: entry.origin < 0 ? entry.gap : undefined,
      id: message.id,
    }
    if (entry.kind === 'tool/result') {
      const { turn, step, error } = entry.data
      const { toolCallId: callId, isError } = this.#context.dialect.outputOf(message)
      node.result = { turn, step, error, callId, isError }
    }
    if (entry.kind === 'system/message' && at === 0) this.head = node
    this.nodes.splice(at, 0, node)
    this.#origins.splice(at, 0, entry.origin)
    this.#ids.add(message.id)
  }

  /** The stretch that `range` and `cited` were meant to name, as far as it survives and may be replaced by `entry`. */
  find(range: Range, cited: number[], entry: Entry): Stretch | undefined {
    const stretch = this.#exactly(range, cited) ?? this.#roughly(range, cited)
    if (entry.kind === 'tool/result') return this.#oneResult(stretch, entry.data.message.source.callId)
    if (entry.kind === 'system/message' && this.head && (!stretch || stretch.from === 0)) {
      return { from: 0, to: 0, isExact: stretch?.to === 0 && stretch.isExact }
    }
    if (!stretch || entry.kind === 'compaction/prune') return stretch
    // A call and its result leave together, or the provider would reject what stays.
    let { from, to } = stretch
    while (from > 0 && this.nodes[from]?.result) from--
    while (this.nodes[to + 1]?.result) to++
    if (this.head) from = Math.max(from, 1)
    return from > to ? undefined : { from, to, isExact: stretch.isExact && from === stretch.from && to === stretch.to }
  }

  #indexOf(origin: number) {
    return origin < 0 ? -1 : this.#origins.lastIndexOf(origin)
  }

  #exactly({ start, end }: Range, cited: number[]): Stretch | undefined {
    const stretch = { from: this.#indexOf(start), to: this.#indexOf(end), isExact: true }
    const named = new Set(cited)
    const isListed = ({ origin }: Node) => origin < 0 || named.has(origin)
    return stretch.from >= 0 && stretch.from <= stretch.to && this.nodesOf(stretch).every(isListed)
      ? stretch
      : undefined
  }

  #roughly(range: Range, cited: number[]): Stretch | undefined {
    const live = new Set(this.#origins)
    const correct = (seq: number) => this.#context.drift.correct(seq, (guess) => live.has(guess))
    const [start, end] = [correct(range.start), correct(range.end)]
    const named = [start, end, ...cited.map(correct)].filter((seq) => seq >= 0)
    const namedSet = new Set(named)
    const isMeant = ({ origin, gap }: Node) =>
      gap
        ? named.some((seq) => gap.start <= seq && seq <= gap.end)
        : namedSet.has(origin) || (start >= 0 && start <= origin && origin <= end)
    let [from, to] = [this.#indexOf(start), this.#indexOf(end)]
    if (from >= 0 && to >= 0 && to < from) from = to = -1
    if (from < 0) from = this.nodes.findIndex(isMeant)
    if (to < 0) to = this.nodes.findLastIndex(isMeant)
    return from < 0 || to < from ? undefined : { from, to, isExact: false }
  }

  #oneResult(stretch: Stretch | undefined, callId?: string): Stretch | undefined {
    if (stretch?.isExact && stretch.from === stretch.to && this.nodes[stretch.from]?.result) return stretch
    const at = this.nodes.findLastIndex(({ result }) => result !== undefined && result.callId === callId)
    return at < 0 ? undefined : { from: at, to: at, isExact: false }
  }
}
