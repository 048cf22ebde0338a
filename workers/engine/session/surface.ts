// The surface is the list of messages that the model sees. A message is appended to it, or replaces a range of it.
import type { Entry, Range } from '../format/events.ts'
import { firstIndexWhere } from '../sorted.ts'

/** A `Node` is whatever the caller wants to remember of a message. */
export class Surface<Node extends { seq: number }> {
  readonly nodes: Node[] = []
  /**
   * A replacement has a later seq than the messages after it. It is ranked as the first one that it hides, so that
   * ranks rise along the list and a binary search finds a message.
   */
  private readonly rankOfReplacement = new Map<number, number>()

  /** -1 if the model does not see that message. */
  placeOf(seq: number) {
    const rank = this.rankOf(seq)
    const place = firstIndexWhere(this.nodes, (node) => this.rankOf(node.seq) >= rank)
    return this.nodes[place]?.seq === seq ? place : -1
  }

  append(node: Node) {
    this.nodes.push(node)
  }

  /** A range names its first and last message by seq, and covers all that stands between them. */
  replace({ start, end }: Range, node: Node) {
    const from = this.placeOf(start)
    const count = this.placeOf(end) - from + 1
    this.rankOfReplacement.set(node.seq, this.rankOf(start))
    this.nodes.splice(from, count, node)
  }

  private rankOf(seq: number) {
    return this.rankOfReplacement.get(seq) ?? seq
  }
}

/** The seqs of the messages that a mended entry takes off the surface, in their order. It may cite more than these. */
export const hiddenBy = ({ op }: Entry) => (typeof op === 'object' ? (op.hidden ?? []) : [])

/** The range in a stored `surfaceOp`, in the spelling of any format version. Undefined unless it is a replacement. */
export function replacedRange(surfaceOp: unknown): Range | undefined {
  if (typeof surfaceOp !== 'object' || !surfaceOp) return undefined
  const { startSeq = -1, endSeq = -1, start = startSeq, end = endSeq } = surfaceOp as Partial<Record<string, number>>
  return { start, end }
}
