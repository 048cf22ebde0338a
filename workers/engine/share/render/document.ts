// Writes a masked log's entries down as they come, and holds little of the text at a time.
import type { ShareOptions } from '../../api/share.ts'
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
import { type TextItem, Transcript } from './transcript.ts'
import type { Writer } from './writer.ts'

const PREVIEW_CHARS = 300 * KIB
const PREVIEW_TEXT_CHARS = 20 * KIB

type Attachments = ReadonlyMap<string, SharedAttachment>

/** Turns entries into text. What becomes of the text is up to the two kinds below. */
abstract class Rendering {
  protected readonly transcript: Transcript
  protected readonly writer: Writer
  readonly #attachments: Attachments

  constructor(dialect: Dialect, options: ShareOptions, attachments: Attachments) {
    const labels = LABELS[options.language]
    this.transcript = new Transcript(dialect)
    this.writer = options.format === 'md' ? new MarkdownWriter(labels) : new HtmlWriter(labels)
    this.#attachments = attachments
  }

  readonly add = (entry: Entry) => {
    for (const item of this.transcript.itemsOf(entry)) {
      const shared = item.kind === 'attachment' && this.#attachments.get(item.attachment.attachmentId)
      if (item.kind !== 'attachment') this.say(item)
      else if (shared) this.attach({ ...shared, attachment: item.attachment })
    }
  }

  protected abstract say(item: TextItem): void
  protected abstract attach(shared: SharedAttachment): void
}

export class Document extends Rendering {
  readonly #spool = new Spool()
  /** Each attachment's content, and the text that leads up to it. */
  readonly #stretches: [lead: Promise<Blob>, content: Blob][] = []

  /** `log` is the masked log, which a page embeds. */
  async finish(log: Blob) {
    const { facts } = this.transcript
    const body: Blob[] = []
    for (const [lead, content] of this.#stretches) body.push(await lead, await spooled(base64Of(content)))
    const [start = '', end = ''] = (await this.writer.wrap?.(facts, log)) ?? []
    return join([start, this.writer.head(facts), ...body, await this.#spool.take(), this.writer.foot(), end])
  }

  protected say(item: TextItem) {
    this.#spool.write(this.writer.item(item))
  }

  protected attach(shared: SharedAttachment) {
    const { text, around } = this.writer.attachment(shared)
    this.#spool.write(around?.[0] ?? text)
    if (!around) return
    this.#stretches.push([this.#spool.take(), shared.file])
    this.#spool.write(around[1])
  }
}

/** The start of the same document, with long texts shortened. */
export class Preview extends Rendering {
  readonly #media: NamedFile[] = []
  #text = ''
  #isCut = false

  finish() {
    const { writer } = this
    const text = writer.head(this.transcript.facts) + this.#text + writer.foot()
    return { text, style: writer instanceof HtmlWriter ? STYLE : undefined, isCut: this.#isCut, media: this.#media }
  }

  protected say(item: TextItem) {
    if (this.#isFull()) return
    for (const [key, value] of Object.entries(item)) {
      if (typeof value !== 'string' || value.length <= PREVIEW_TEXT_CHARS) continue
      Object.assign(item, { [key]: `${value.slice(0, PREVIEW_TEXT_CHARS).toWellFormed()}…` })
      this.#isCut = true
    }
    this.#text += this.writer.item(item)
  }

  protected attach(shared: SharedAttachment) {
    if (this.#isFull()) return
    if (shared.image) this.#media.push({ name: shared.name, file: shared.file })
    this.#text += this.writer.attachment(shared).text
  }

  #isFull() {
    const isFull = this.#text.length > PREVIEW_CHARS
    this.#isCut ||= isFull
    return isFull
  }
}
