// Writes a masked log's entries down as they come, and holds little of the text at a time.
import type { ShareOptions } from '../../api/share.ts'
import type { NamedFile } from '../../api/types.ts'
import type { Dialect } from '../../format/dialect.ts'
import type { Entry } from '../../format/events.ts'
import { KIB, MIB } from '../../limits.ts'
import type { SharedAttachment } from '../attachments.ts'
import { HtmlWriter } from './html.ts'
import { LABELS } from './labels.ts'
import { MarkdownWriter } from './markdown.ts'
import { STYLE } from './style.ts'
import { type Item, Transcript } from './transcript.ts'
import type { Writer } from './writer.ts'

const PREVIEW_CHARS = 300 * KIB
const PREVIEW_TEXT_CHARS = 20 * KIB

type Attachments = ReadonlyMap<string, SharedAttachment>

const writerOf = ({ format, language }: ShareOptions): Writer =>
  format === 'md' ? new MarkdownWriter(LABELS[language]) : new HtmlWriter(LABELS[language])

export class Document {
  readonly #transcript: Transcript
  readonly #writer: Writer
  readonly #attachments: Attachments
  readonly #parts: (Blob | (() => Promise<Blob>))[] = []
  #pending = ''

  constructor(dialect: Dialect, options: ShareOptions, attachments: Attachments) {
    this.#transcript = new Transcript(dialect)
    this.#writer = writerOf(options)
    this.#attachments = attachments
  }

  add(entry: Entry) {
    for (const item of this.#transcript.itemsOf(entry)) {
      if (item.kind === 'attachment') this.#attach(this.#attachments.get(item.attachment.attachmentId), item)
      else this.#pending += this.#writer.item(item)
      if (this.#pending.length > MIB) this.#flush()
    }
  }

  /** `log` is the masked log, which a page embeds. */
  async finish(log: Blob) {
    const { facts } = this.#transcript
    this.#pending += this.#writer.foot()
    this.#flush()
    const body: (Blob | string)[] = [this.#writer.head(facts)]
    for (const part of this.#parts) body.push(part instanceof Blob ? part : await part())
    return this.#writer.file(new Blob(body), facts, log)
  }

  #attach(shared: SharedAttachment | undefined, { attachment }: Extract<Item, { kind: 'attachment' }>) {
    if (!shared) return
    const { text, embed } = this.#writer.attachment({ ...shared, attachment })
    if (!embed) return void (this.#pending += text)
    this.#flush()
    this.#parts.push(embed)
  }

  #flush() {
    this.#parts.push(new Blob([this.#pending]))
    this.#pending = ''
  }
}

/** The start of the same document, with long texts shortened. */
export class Preview {
  readonly #transcript: Transcript
  readonly #writer: Writer
  readonly #attachments: Attachments
  readonly #media: NamedFile[] = []
  #text = ''
  #isCut = false

  constructor(dialect: Dialect, options: ShareOptions, attachments: Attachments) {
    this.#transcript = new Transcript(dialect)
    this.#writer = writerOf(options)
    this.#attachments = attachments
  }

  add(entry: Entry) {
    for (const item of this.#transcript.itemsOf(entry)) {
      if (this.#text.length > PREVIEW_CHARS) this.#isCut = true
      else this.#text += item.kind === 'attachment' ? this.#attach(item) : this.#writer.item(this.#shortened(item))
    }
  }

  finish() {
    const writer = this.#writer
    const text = writer.head(this.#transcript.facts) + this.#text + writer.foot()
    return { text, style: writer instanceof HtmlWriter ? STYLE : undefined, isCut: this.#isCut, media: this.#media }
  }

  #shortened<Shown extends Item>(item: Shown): Shown {
    for (const [key, value] of Object.entries(item)) {
      if (typeof value !== 'string' || value.length <= PREVIEW_TEXT_CHARS) continue
      Object.assign(item, { [key]: `${value.slice(0, PREVIEW_TEXT_CHARS).toWellFormed()}…` })
      this.#isCut = true
    }
    return item
  }

  #attach({ attachment }: Extract<Item, { kind: 'attachment' }>) {
    const shared = this.#attachments.get(attachment.attachmentId)
    if (shared?.image) this.#media.push({ name: shared.name, file: shared.file })
    return shared ? this.#writer.attachment({ ...shared, attachment }).text : ''
  }
}
