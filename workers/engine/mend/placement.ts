// Finds where on the surface a replacement belongs, when the seqs that it names may be lost or out of date.
import type { Message } from '../api/messages.ts'
import type { Entry, EntryOf, Range } from '../format/events.ts'
import { priceOf } from '../format/tokens.ts'
import { Surface } from '../session/surface.ts'
import type { Context } from './context.ts'

/** What is remembered of a message on the surface. */
export interface Node {
  seq: number
  origin: number
  /** For a restored message, the origins that it may have had. */
  gap: Range | undefined
  id: string
  price: number
  /** It is not what the input's compactions counted. */
  isAltered: boolean
  /** All that a replacement of this tool result must repeat. */
  result?: Pick<EntryOf<'tool/result'>['data'], 'turn' | 'step' | 'error'> & {
    callId: string
    isError?: boolean
    hasMeta: boolean
  }
}

/** The places of neighbouring messages on the surface, with both ends included. */
export interface Places {
  from: number
  to: number
  /** The input named it exactly. */
  isExact: boolean
}

export class Placement extends Surface<Node> {
  /** The system message that nothing else may replace. */
  head?: Node
  /** The origins of replacements that found nothing left to hide, and so stand later than they did. */
  readonly displaced = new Set<number>()
  private readonly context: Context
  /** By origin. */
  private readonly live = new Map<number, Node>()
  private readonly results = new Map<string | undefined, Node>()
  private readonly ids = new Set<string>()

  constructor(context: Context) {
    super()
    this.context = context
  }

  hasId(id: string) {
    return this.ids.has(id)
  }

  nodesOf({ from, to }: Places) {
    return this.nodes.slice(from, to + 1)
  }

  /** Frees the ids of the messages that the next `put` hides. */
  vacate(hidden: Node[]) {
    for (const { id, origin, result } of hidden) {
      this.ids.delete(id)
      this.live.delete(origin)
      this.results.delete(result?.callId)
    }
  }

  /** Call once the entry is numbered, and its range is exact. */
  put(entry: Entry, message: Message) {
    const node: Node = {
      seq: entry.seq,
      origin: entry.origin,
      gap: entry.origin < 0 ? entry.gap : undefined,
      id: message.id,
      price: priceOf(message),
      isAltered: entry.state === 'changed' || entry.state === 'made',
    }
    if (entry.kind === 'tool/result') {
      const { turn, step, error } = entry.data
      const { toolCallId: callId, isError } = this.context.dialect.outputOf(message)
      node.result = { turn, step, error, callId, isError, hasMeta: 'meta' in entry.data }
      this.results.set(callId, node)
    }
    if (typeof entry.op === 'object') this.replace(entry.op, node)
    else this.append(node)
    if (entry.kind === 'system/message' && this.nodes[0] === node) this.head = node
    this.ids.add(message.id)
    if (entry.origin >= 0) this.live.set(entry.origin, node)
    return Object.freeze(node)
  }

  /** The places that `range` and `cited` were meant to name, as far as they survive and may be replaced by `entry`. */
  find(range: Range, cited: number[], entry: Entry): Places | undefined {
    const exact = this.exactly(range, cited)
    if (entry.kind === 'tool/result') return this.oneResult(exact, entry.data.message)
    const places = exact ?? this.seenBy(entry, this.roughly(range, cited, entry))
    if (entry.kind === 'system/message' && this.head && (!places || places.from === 0)) {
      return { from: 0, to: 0, isExact: places?.to === 0 && places.isExact }
    }
    if (!places || entry.kind === 'compaction/prune') return places
    let { from, to } = places
    if (this.displaced.has(range.start)) {
      const named = new Set(cited)
      const first = this.nodes.findIndex(({ origin, gap }) =>
        gap ? cited.some((seq) => gap.start <= seq && seq <= gap.end) : named.has(origin),
      )
      if (first >= 0) from = Math.min(from, first)
    }
    // A call and its result leave together, or the provider would reject what stays.
    while (from > 0 && this.nodes[from]?.result) from--
    while (this.nodes[to + 1]?.result) to++
    if (this.head) from = Math.max(from, 1)
    return from > to ? undefined : { from, to, isExact: places.isExact && from === places.from && to === places.to }
  }

  private indexOf(origin: number) {
    return this.indexOfNode(this.live.get(origin))
  }

  private indexOfNode(node?: Node) {
    return node ? this.placeOf(node.seq) : -1
  }

  /** Both ends are on the surface, in order, and every message between them is cited, as DSH requires. */
  private exactly({ start, end }: Range, cited: number[]): Places | undefined {
    const places = { from: this.indexOf(start), to: this.indexOf(end), isExact: true }
    const named = new Set(cited)
    const isListed = ({ origin }: Node) => origin < 0 || named.has(origin)
    return places.from >= 0 && places.from <= places.to && this.nodesOf(places).every(isListed) ? places : undefined
  }

  /** With an end lost, takes the outermost messages that are still named, by the range or by the citations. */
  private roughly(range: Range, cited: number[], entry: Entry): Places | undefined {
    const isLive = (seq: number) => this.live.has(seq)
    const correct = (seq: number) => this.context.drift.correct(seq, isLive)
    const [start, end, listed] = [correct(range.start), correct(range.end), cited.map(correct)]
    const named = [start, end, ...listed].filter((seq) => seq >= 0)
    const namedSet = new Set(named)
    // After a replacement, seqs no longer rise along the surface. So the seqs between the ends are a last resort.
    const goesByNumber = start >= 0 && !listed.some((seq) => seq !== start && seq !== end && isLive(seq))
    const isMeant = ({ origin, gap }: Node) =>
      gap
        ? named.some((seq) => gap.start <= seq && seq <= gap.end)
        : namedSet.has(origin) || (goesByNumber && start <= origin && origin <= end)
    let [from, to] = [this.indexOf(start), this.indexOf(end)]
    if (from >= 0 && to >= 0 && to < from) from = to = -1
    // A compaction that begins with a lost checkpoint also stands for all that this checkpoint hid.
    if (from < 0 && this.isCompaction(entry) && listed.some((seq) => seq < start)) from = 0
    if (from < 0) from = this.nodes.findIndex(isMeant)
    if (to < 0) to = this.nodes.findLastIndex(isMeant)
    return from < 0 || to < from ? undefined : { from, to, isExact: false }
  }

  private isCompaction({ kind, data }: Entry) {
    return kind === 'compaction/summary' || (kind === 'user/message' && this.context.dialect.isCheckpoint(data.source))
  }

  /** One writer's summary does not stand for another's messages, so it hides only what comes after those. */
  private seenBy({ row }: Entry, places: Places | undefined): Places | undefined {
    const unseen = row.sorted?.unseen
    if (!places || !unseen) return places
    const last = this.nodesOf(places).findLastIndex(({ origin }) => unseen.start <= origin && origin <= unseen.end)
    if (last < 0) return places
    let from = places.from + last + 1
    while (this.nodes[from]?.result) from++
    return from > places.to ? undefined : { ...places, from }
  }

  /** A replacement repeats the ids of its result, and they say more than a seq, which may have shifted. */
  private oneResult(places: Places | undefined, { id, source }: Message): Places | undefined {
    const named = this.results.get(source.callId)
    const cited = places && places.from === places.to ? this.nodes[places.from] : undefined
    if (cited?.result && (cited === named || named?.id !== id)) return places
    const at = this.indexOfNode(named)
    return at < 0 ? undefined : { from: at, to: at, isExact: false }
  }
}
