// Writes a masked log's entries down as they come, and holds little of the text at a time.
import type { ShareOptions, ShareReview } from '../../api/share.ts'
import type { NamedFile } from '../../api/types.ts'
import { base64Of } from '../../container/page.ts'
import { join, Spool, spooled } from '../../container/store.ts'
import type { Dialect } from '../../format/dialect.ts'
import type { Entry } from '../../format/events.ts'
import { KIB } from '../../limits.ts'
import type { SharedAttachment } from '../attachments.ts'
import { HtmlWriter } from './html.ts'
import { LABELS } from './labels.ts'
import { MarkdownWriter } from './markdown.ts'
import { STYLE } from './style.ts'
import { type Item, type TextItem, Transcript } from './transcript.ts'
import type { Writer } from './writer.ts'

const PAGE_CHARS = 300 * KIB
/** What an item costs a browser beside its text. */
const ITEM_CHARS = 200

type Attachments = ReadonlyMap<string, SharedAttachment>

const writerFor = ({ format, language }: ShareOptions): Writer =>
  format === 'md' ? new MarkdownWriter(LABELS[language]) : new HtmlWriter(LABELS[language])

function sharedOf({ attachment }: Extract<Item, { kind: 'attachment' }>, attachments: Attachments) {
  const shared = attachments.get(attachment.attachmentId)
  return shared && { ...shared, attachment }
}

export class Document {
  readonly #transcript: Transcript
  readonly #writer: Writer
  readonly #attachments: Attachments
  readonly #spool = new Spool()
  /** Each attachment's content, and the text that leads up to it. */
  readonly #sections: [lead: Promise<Blob>, content: Blob][] = []

  constructor(dialect: Dialect, options: ShareOptions, attachments: Attachments) {
    this.#transcript = new Transcript(dialect)
    this.#writer = writerFor(options)
    this.#attachments = attachments
  }

  readonly add = (entry: Entry) => this.#transcript.itemsOf(entry).forEach(this.#write)

  /** `log` is the masked log, which a page embeds. */
  async finish(log?: Blob) {
    const { facts } = this.#transcript
    this.#transcript.rest().forEach(this.#write)
    const body: Blob[] = []
    for (const [lead, content] of this.#sections) body.push(await lead, await spooled(base64Of(content)))
    const [start = '', end = ''] = (log && (await this.#writer.wrap?.(facts, log))) ?? []
    return join([start, this.#writer.head(facts), ...body, await this.#spool.take(), this.#writer.foot(), end])
  }

  readonly #write = (item: Item): void => {
    if (item.kind !== 'attachment') return this.#spool.write(this.#writer.item(item))
    const shared = sharedOf(item, this.#attachments)
    if (!shared) return
    const { text, around } = this.#writer.attachment(shared)
    this.#spool.write(around?.[0] ?? text)
    if (!around) return
    this.#sections.push([this.#spool.take(), shared.file])
    this.#spool.write(around[1])
  }
}

function charsOf(value: unknown): number {
  if (typeof value === 'string') return value.length
  return Object.values(value ?? {}).reduce<number>((sum, member) => sum + charsOf(member), 0)
}

/** One page of the same document, with each subagent's log after the main one. Nothing in it is shortened. */
export class Preview {
  readonly #options: ShareOptions
  readonly #attachments: Attachments
  readonly #wanted: number
  readonly #transcripts: Transcript[] = []
  /** Of the wanted page, or of the last if there are fewer. */
  #items: (TextItem | SharedAttachment)[] = []
  #turn?: TextItem
  #page = 0
  #chars = 0

  constructor(options: ShareOptions, attachments: Attachments, wanted: number) {
    this.#options = options
    this.#attachments = attachments
    this.#wanted = wanted
  }

  startLog(dialect: Dialect) {
    this.#transcripts.at(-1)?.rest().forEach(this.#place)
    const number = this.#transcripts.push(new Transcript(dialect)) - 1
    if (number) this.#place({ kind: 'subagent', number })
  }

  readonly add = (entry: Entry) => this.#transcripts.at(-1)?.itemsOf(entry).forEach(this.#place)

  finish(): ShareReview['preview'] {
    this.#transcripts.at(-1)?.rest().forEach(this.#place)
    const writer = writerFor(this.#options)
    const [page, facts] = [Math.min(this.#wanted, this.#page), this.#transcripts[0]?.facts]
    const media: NamedFile[] = this.#items.flatMap((item) =>
      'file' in item && item.image ? { name: item.name, file: item.file } : [],
    )
    const body = this.#items.map((item) => ('file' in item ? writer.attachment(item).text : writer.item(item)))
    const text = (facts ? writer.head(facts) : '') + body.join('') + writer.foot()
    return { text, style: writer instanceof HtmlWriter ? STYLE : undefined, page, pages: this.#page + 1, media }
  }

  readonly #place = (item: Item) => {
    const placed = item.kind === 'attachment' ? sharedOf(item, this.#attachments) : item
    if (!placed) return
    if (this.#chars > PAGE_CHARS) {
      this.#chars = 0
      if (++this.#page <= this.#wanted) this.#items = this.#turn && item.kind !== 'turn' ? [this.#turn] : []
    }
    if (item.kind === 'turn') this.#turn = item
    this.#chars += ITEM_CHARS + charsOf(placed)
    if (this.#page <= this.#wanted) this.#items.push(placed)
  }
}
