import type { Card, CardBody, CardQuery, Progress } from '../api/types.ts'
import { type Bytes, decodeText, encodeText } from '../container/bytes.ts'
import { inLargePieces, PieceReader } from '../container/piece-reader.ts'
import type { JsonObject } from '../json.ts'
import { decodeOnAnyCore } from '../pass/second-core.ts'
import { type CardSource, DetailsReader } from './card-details.ts'
import { headAt } from './card-heads.ts'
import { partsOf } from './card-text.ts'
import type { LogIndex } from './log-index.ts'
import { parseSearch, type Search } from './search.ts'

const CARDS_PER_PROGRESS = 500

export interface QueryOptions {
  onProgress?: (progress: Progress) => void
  signal?: AbortSignal
}

const parseRow = (json: Bytes) => JSON.parse(decodeText(json)) as JsonObject

/** An indexed log, whose card bodies are decoded when they are asked for. */
export class LogView {
  readonly #index: LogIndex
  readonly #file: Blob
  readonly #reader: PieceReader
  readonly #details: DetailsReader

  constructor(file: Blob, index: LogIndex) {
    this.#index = index
    this.#details = new DetailsReader(index.details)
    this.#file = index.unwrapped ?? file
    this.#reader = new PieceReader(this.#file, index.pieces)
  }

  cards(indexes: Iterable<number>): Card[] {
    return Array.from(indexes, (index) => this.#whole(index))
  }

  /** The mended events behind a card. Those that the repair only renumbers keep the file's numbers. */
  async events(index: number): Promise<JsonObject[]> {
    return (await this.#rowsOf(this.#details.of(index).sources)).map(parseRow)
  }

  async body(index: number): Promise<CardBody> {
    const { kind } = this.#head(index)
    const events = await this.events(index)
    return {
      parts: events.flatMap((event) => partsOf(kind, event)),
      raw: JSON.stringify(events.length > 1 ? events : events[0], null, 2),
    }
  }

  /** The indexes of the matching cards, in the order to show them. */
  async query({ view, search = '', sort }: CardQuery, options: QueryOptions = {}): Promise<Uint32Array> {
    const parsed = parseSearch(search)
    const { summary, context } = this.#index
    const inView = view === 'log' ? new Uint32Array(summary.cards).map((_, index) => index) : context
    const filtered = parsed.hasFilters ? inView.filter((index) => parsed.passes(this.#whole(index))) : inView
    const found = parsed.hasTerms ? await this.#search(filtered, parsed, options) : filtered
    if (sort !== 'size') return found
    const bySize = Array.from(found, (index) => this.#head(index)).sort((a, b) => b.tokens - a.tokens)
    return Uint32Array.from(bySize, ({ index }) => index)
  }

  async #search(cards: Uint32Array, search: Search, { onProgress, signal }: QueryOptions) {
    const found: number[] = []
    const reader = new PieceReader(this.#file, inLargePieces(this.#index.pieces))
    for (const [at, index] of cards.entries()) {
      signal?.throwIfAborted()
      if (at % CARDS_PER_PROGRESS === 0) onProgress?.({ phase: 'searching', fraction: at / cards.length })
      const { sources, label } = this.#details.of(index)
      const [source] = sources
      if (typeof source === 'object') reader.readAhead(source.offset, decodeOnAnyCore)
      const rows = await this.#rowsOf(sources, reader)
      if (!search.mayMatch(rows)) continue
      const parts = rows.flatMap((json) => partsOf(this.#head(index).kind, parseRow(json)))
      if (search.matches(label, parts)) found.push(index)
    }
    return Uint32Array.from(found)
  }

  #whole(index: number): Card {
    const head = this.#head(index)
    const { sources, ...details } = this.#details.of(index)
    return Object.assign(head, details)
  }

  #rowsOf(sources: CardSource[], reader = this.#reader) {
    return Promise.all(
      sources.map(async (source) => (typeof source === 'string' ? encodeText(source) : reader.read(source))),
    )
  }

  #head(index: number) {
    return headAt(this.#index.heads, index)
  }
}
