// The list of messages that the model sees, and where in it a replacement belongs.
import { type Entry, type EntryOf, type Message, type Range } from '../format/events.ts'
import { priceOf } from '../format/tokens.ts'
import { firstIndexWhere } from '../sorted.ts'
import type { Context } from './context.ts'

/** What is remembered of a message on the surface. */
export interface Node {
  seq: number
  /** Rises along the surface: a replacement takes over that of the first message it hides. */
  rank: number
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
  /** The origins of replacements that found nothing left to hide, and so stand later than they did. */
  readonly displaced = new Set<number>()
  readonly #context: Context
  /** By origin. */
  readonly #live = new Map<number, Node>()
  readonly #results = new Map<string | undefined, Node>()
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

  /** Frees the ids of the messages that the next `put` hides. */
  vacate(hidden: Node[]) {
    for (const { id, origin, result } of hidden) {
      this.#ids.delete(id)
      this.#live.delete(origin)
      this.#results.delete(result?.callId)
    }
  }

  /** Puts the message in the place of the stretch, or with none at the end. */
  put(entry: Entry, message: Message, stretch?: Stretch) {
    const at = stretch?.from ?? this.nodes.length
    const node: Node = {
      seq: entry.seq,
      rank: this.nodes[at]?.rank ?? entry.seq,
      origin: entry.origin,
      gap: entry.origin < 0 ? entry.gap : undefined,
      id: message.id,
      price: priceOf(message),
      isAltered: entry.state === 'changed' || entry.state === 'made',
    }
    if (entry.kind === 'tool/result') {
      const { turn, step, error } = entry.data
      const { toolCallId: callId, isError } = this.#context.dialect.outputOf(message)
      node.result = { turn, step, error, callId, isError, hasMeta: entry.data.meta !== undefined }
      this.#results.set(callId, node)
    }
    if (entry.kind === 'system/message' && at === 0) this.head = node
    if (stretch) this.nodes.splice(at, stretch.to - at + 1, node)
    else this.nodes.push(node)
    this.#ids.add(message.id)
    if (entry.origin >= 0) this.#live.set(entry.origin, node)
    return node
  }

  /** The stretch that `range` and `cited` were meant to name, as far as it survives and may be replaced by `entry`. */
  find(range: Range, cited: number[], entry: Entry): Stretch | undefined {
    const exact = this.#exactly(range, cited)
    if (entry.kind === 'tool/result') return this.#oneResult(exact, entry.data.message)
    const stretch = exact ?? this.#seenBy(entry, this.#roughly(range, cited, entry))
    if (entry.kind === 'system/message' && this.head && (!stretch || stretch.from === 0)) {
      return { from: 0, to: 0, isExact: stretch?.to === 0 && stretch.isExact }
    }
    if (!stretch || entry.kind === 'compaction/prune') return stretch
    let { from, to } = stretch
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
    return from > to ? undefined : { from, to, isExact: stretch.isExact && from === stretch.from && to === stretch.to }
  }

  #indexOf(origin: number) {
    return this.#placeOf(this.#live.get(origin))
  }

  #placeOf(node?: Node) {
    return node ? firstIndexWhere(this.nodes, ({ rank }) => rank >= node.rank) : -1
  }

  #exactly({ start, end }: Range, cited: number[]): Stretch | undefined {
    const stretch = { from: this.#indexOf(start), to: this.#indexOf(end), isExact: true }
    const named = new Set(cited)
    const isListed = ({ origin }: Node) => origin < 0 || named.has(origin)
    return stretch.from >= 0 && stretch.from <= stretch.to && this.nodesOf(stretch).every(isListed)
      ? stretch
      : undefined
  }

  #roughly(range: Range, cited: number[], entry: Entry): Stretch | undefined {
    const isLive = (seq: number) => this.#live.has(seq)
    const correct = (seq: number) => this.#context.drift.correct(seq, isLive)
    const [start, end, listed] = [correct(range.start), correct(range.end), cited.map(correct)]
    const named = [start, end, ...listed].filter((seq) => seq >= 0)
    const namedSet = new Set(named)
    // A range goes by position, so its numbers count only where no list says better.
    const goesByNumber = start >= 0 && !listed.some((seq) => seq !== start && seq !== end && isLive(seq))
    const isMeant = ({ origin, gap }: Node) =>
      gap
        ? named.some((seq) => gap.start <= seq && seq <= gap.end)
        : namedSet.has(origin) || (goesByNumber && start <= origin && origin <= end)
    let [from, to] = [this.#indexOf(start), this.#indexOf(end)]
    if (from >= 0 && to >= 0 && to < from) from = to = -1
    // A compaction that begins with a lost checkpoint also stands for all that this checkpoint hid.
    if (from < 0 && this.#isCompaction(entry) && listed.some((seq) => seq < start)) from = 0
    if (from < 0) from = this.nodes.findIndex(isMeant)
    if (to < 0) to = this.nodes.findLastIndex(isMeant)
    return from < 0 || to < from ? undefined : { from, to, isExact: false }
  }

  #isCompaction({ kind, data }: Entry) {
    return kind === 'compaction/summary' || (kind === 'user/message' && this.#context.dialect.isCheckpoint(data.source))
  }

  /** One writer's summary does not stand for another's messages, so it hides only what comes after those. */
  #seenBy({ row }: Entry, stretch: Stretch | undefined): Stretch | undefined {
    const unseen = row.sorted?.unseen
    if (!stretch || !unseen) return stretch
    const last = this.nodesOf(stretch).findLastIndex(({ origin }) => unseen.start <= origin && origin <= unseen.end)
    if (last < 0) return stretch
    let from = stretch.from + last + 1
    while (this.nodes[from]?.result) from++
    return from > stretch.to ? undefined : { ...stretch, from }
  }

  /** A replacement repeats the ids of its result, and they say more than a seq, which may have shifted. */
  #oneResult(stretch: Stretch | undefined, { id, source }: Message): Stretch | undefined {
    const named = this.#results.get(source.callId)
    const cited = stretch && stretch.from === stretch.to ? this.nodes[stretch.from] : undefined
    if (cited?.result && (cited === named || named?.id !== id)) return stretch
    const at = this.#placeOf(named)
    return at < 0 ? undefined : { from: at, to: at, isExact: false }
  }
}
