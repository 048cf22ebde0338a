// What a card shows, kept as pages of JSON bytes. As objects, the cards of a large log would take most of the memory
// of a diagnosis, and most of the time of storing and reopening its index.
import type { Card } from '../api/types.ts'
import { type Bytes, decodeText, encodeText } from '../container/bytes.ts'
import type { Span } from '../container/piece-reader.ts'

const PAGE_CARDS = 128
const CACHED_PAGES = 64

/** What is needed of every card at once, or changes with later events. */
export interface CardHead extends Pick<Card, 'index' | 'kind' | 'state' | 'turn' | 'seq' | 'tokens'> {
  line: number
}

/** A row of the log, or the JSON of an event that the repair changed or made. */
export type CardSource = Span | string

export interface CardDetails extends Omit<Card, keyof CardHead> {
  sources: CardSource[]
}

export class DetailsWriter {
  readonly #pages: Bytes[] = []
  #open: CardDetails[] = []

  add(details: CardDetails) {
    if (this.#open.push(details) === PAGE_CARDS) this.finish()
  }

  finish() {
    if (this.#open.length) this.#pages.push(encodeText(JSON.stringify(this.#open)))
    this.#open = []
    return this.#pages
  }
}

export class DetailsReader {
  readonly #pages: readonly Bytes[]
  readonly #cache = new Map<number, CardDetails[]>()

  constructor(pages: readonly Bytes[]) {
    this.#pages = pages
  }

  of({ index }: Pick<CardHead, 'index'>) {
    const at = Math.floor(index / PAGE_CARDS)
    let page = this.#cache.get(at)
    if (!page) {
      if (this.#cache.size === CACHED_PAGES) this.#cache.clear()
      this.#cache.set(at, (page = JSON.parse(decodeText(this.#pages[at] as Bytes)) as CardDetails[]))
    }
    return page[index % PAGE_CARDS] as CardDetails
  }
}
