// Erases a value from a log's rows and changes nothing else. Unlike other rewrites it mends nothing, so every event
// keeps its number, and damaged logs, backups and unknown formats are served alike.
import type { Attachment } from '../api/types.ts'
import { type Bytes, decodeText, encodeText } from '../container/bytes.ts'
import type { Entry } from '../format/events.ts'
import { PACKED_TYPES } from '../format/packed-rows.ts'
import { isObject, type JsonObject } from '../json.ts'
import { mapJsonText, mapTexts } from '../rewrite/texts.ts'
import { looksRandom } from '../share/secrets/words.ts'
import type { Eraser } from './eraser.ts'

/** By its old id, the copy of an attached file that no longer holds the value. */
export type CleanAttachments = ReadonlyMap<string, Pick<Attachment, 'attachmentId' | 'bytes'>>

const ENDS_STREAM = /^(assistant\/message|step\/end|turn\/end)$/
const HOLDS_LOG_TOGETHER = /^(type|kind|role|id|\w+Id)$/

interface Line {
  bytes: Bytes
  text: string
  /** Absent if the line is no event. */
  row?: JsonObject & { type: string; data: JsonObject }
  isHeader: boolean
}

function lineOf(bytes: Bytes): Line {
  const text = decodeText(bytes)
  try {
    const row: unknown = JSON.parse(text)
    const isEvent = isObject(row) && typeof row.type === 'string' && isObject(row.data)
    return {
      bytes,
      text,
      isHeader: isObject(row) && row.type === 'session',
      ...(isEvent && { row: row as Line['row'] }),
    }
  } catch {
    return { bytes, text, isHeader: false }
  }
}

const isChunk = ({ row }: Line) => row?.type === 'assistant/chunk' || PACKED_TYPES.has(row?.type)

/** As much of an entry as the walk over texts reads. */
const entryOf = (line: Line) =>
  ({ ...line.row, kind: isChunk(line) ? 'chunk' : line.row?.type, row: {}, state: 'stored' }) as unknown as Entry

export class RowEraser {
  /** The value is a name, an id or a path that the log relies on. What is written must then be thrown away. */
  isStructural = false
  readonly #eraser: Eraser
  readonly #attachments: CleanAttachments
  readonly #write: (line: Bytes) => void
  readonly #countBefore: number
  /** Up to format v1 a stream is many rows, and the value can be split between them. */
  #held: Line[] = []

  constructor(eraser: Eraser, attachments: CleanAttachments, write: (line: Bytes) => void) {
    this.#eraser = eraser
    this.#attachments = attachments
    this.#write = write
    this.#countBefore = eraser.count
  }

  push(bytes: Bytes) {
    const line = lineOf(bytes)
    const isInStream = this.#held.push(line) > 1 || isChunk(line)
    if (!isInStream || ENDS_STREAM.test(line.row?.type ?? '')) this.finish()
  }

  finish() {
    const lines = this.#held.splice(0)
    const suspects = lines.filter((line) => line.row && this.#isSuspect(line))
    const entries = new Map(suspects.map((line) => [line, entryOf(line)]))
    try {
      mapTexts([...entries.values()], this.#maskText, this.#maskName)
    } catch {
      // A damaged stream has no text to join. Its rows are still searched one by one.
    }
    for (const line of lines) this.#write(this.#spell(line, entries.get(line)))
  }

  #isSuspect(line: Line) {
    const { row, text } = line
    if (isChunk(line) || row?.data.stream || row?.type === 'session/title') return true
    return this.#eraser.mayHold(text) || this.#namesAttachment(text)
  }

  #namesAttachment = (text: string) => [...this.#attachments.keys()].some((id) => text.includes(id))

  #maskText = (text: string, { type }: Entry, key?: string) => {
    const masked = this.#eraser.mask(text)
    const mayBeCut = type === 'session/title' && key === 'title' && this.#eraser.count > this.#countBefore
    return mayBeCut ? this.#eraser.maskEnd(masked) : masked
  }

  /** A key that was pasted as a model's name is erased, but the name of a model is not. */
  #maskName = (name: string, key?: string) => {
    if (!this.#eraser.holdsWhole(name)) return name
    const isFree = key === 'code' || /^-?[\d.]+$/.test(name) || looksRandom(this.#eraser.value)
    this.isStructural ||= !isFree || HOLDS_LOG_TOGETHER.test(key ?? '')
    return this.#eraser.mask(name, true)
  }

  #spell({ bytes, text, row, isHeader }: Line, entry?: Entry) {
    const eraser = this.#eraser
    if (isHeader) mapJsonText(text, (field) => ((this.isStructural ||= eraser.holdsWhole(field)), field))
    if (!row) return isHeader ? bytes : eraser.maskBytes(bytes)
    if (!entry) return bytes
    const original = row.type === 'tool/call' ? (JSON.parse(text) as typeof row).data.name : undefined
    this.isStructural ||= eraser.holdsWhole(row.type) || (typeof original === 'string' && eraser.holdsWhole(original))
    const isChanged = entry.state !== 'stored' || this.#namesAttachment(text)
    let spelled = isChanged ? JSON.stringify(row, this.#withCleanAttachment) : text
    // The walk knows the fields that DSH writes today.
    if (eraser.holdsWhole(spelled)) spelled = mapJsonText(spelled, (field) => eraser.mask(field, true))
    return spelled === text ? bytes : encodeText(spelled)
  }

  #withCleanAttachment = (_key: string, value: unknown) => {
    const clean = isObject(value) && typeof value.attachmentId === 'string' && this.#attachments.get(value.attachmentId)
    if (!clean) return value
    this.#eraser.count++
    return { ...value, ...clean }
  }
}
