// What a card shows, kept as pages of bytes. As objects, the cards of a large log would take most of the memory
// of a diagnosis, and most of the time of storing and reopening its index.
import type { Card } from '../api/types.ts'
import { type Bytes, decodeText, encodeText } from '../container/bytes.ts'
import { frameAt } from '../container/frames.ts'
import type { Span } from '../container/piece-reader.ts'
import { decodeFrames, encodeFrame } from '../container/zstd.ts'
import type { CardHead } from './card-heads.ts'

const PAGE_CARDS = 128
const CACHED_PAGES = 64
/** About 15 MiB. Later pages are compressed, which a smaller log would not repay. */
const PLAIN_PAGES = 512

/** A row of the log, or the JSON of an event that the repair changed or made. */
export type CardSource = Span | string

export interface CardDetails extends Omit<Card, keyof CardHead> {
  sources: CardSource[]
}

type Optional<Key extends keyof CardDetails> = CardDetails[Key] | null
// prettier-ignore
type Packed = [time: number, label: string, sources: CardSource[], Optional<'messageId'>, Optional<'callId'>, Optional<'isError'>, Optional<'repair'>]

function unpacked([time, label, sources, messageId, callId, isError, repair]: Packed, preview: string): CardDetails {
  const details: CardDetails = { time, label, preview, sources }
  if (messageId) details.messageId = messageId
  if (typeof callId === 'string') details.callId = callId
  if (isError) details.isError = isError
  if (repair) details.repair = repair
  return details
}

/** A page is a line of JSON, and then a line for each preview, which would be slow to escape. */
export class DetailsWriter {
  private readonly pages: Bytes[] = []
  private open: Packed[] = []
  private previews: string[] = []

  add({ time, label, preview, sources, messageId, callId, isError, repair }: CardDetails) {
    const packed: Packed = [time, label, sources, messageId, callId, isError, repair]
    this.previews.push(preview)
    if (this.open.push(packed) === PAGE_CARDS) this.finish()
  }

  finish() {
    if (this.open.length) {
      const page = encodeText([JSON.stringify(this.open), ...this.previews].join('\n'))
      this.pages.push(this.pages.length < PLAIN_PAGES ? page : encodeFrame(page))
    }
    this.open = []
    this.previews = []
    return this.pages
  }
}

function unpackPage(page: Bytes) {
  const { state, blocks } = frameAt(page, 0)
  const text = state === 'whole' ? (decodeFrames(page, blocks.length) as Bytes) : page
  const [json = '[]', ...previews] = decodeText(text).split('\n')
  return (JSON.parse(json) as Packed[]).map((packed, at) => unpacked(packed, previews[at] ?? ''))
}

export class DetailsReader {
  readonly #pages: readonly Bytes[]
  readonly #cache = new Map<number, CardDetails[]>()

  constructor(pages: readonly Bytes[]) {
    this.#pages = pages
  }

  of(index: number) {
    const at = Math.floor(index / PAGE_CARDS)
    let page = this.#cache.get(at)
    if (!page) {
      if (this.#cache.size === CACHED_PAGES) this.#cache.clear()
      this.#cache.set(at, (page = unpackPage(this.#pages[at] as Bytes)))
    }
    return page[index % PAGE_CARDS] as CardDetails
  }
}
