import { firstIndexWhere } from '../../../workers/engine/host.ts'
import { Refusal } from '../refusal.ts'
import { MAX_LINES } from './limits.ts'

const BOM = '\uFEFF'
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })

export const toLf = (text: string): string => (text.includes('\r') ? text.replaceAll('\r\n', '\n') : text)

/** The offset after each LF, with 0 in front. */
function lineStarts(text: string): Int32Array {
  const starts = [0]
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
    if (starts.push(at + 1) > MAX_LINES + 1) throw new Refusal('not_text', 'The file has more than 2 million lines.')
  }
  return new Int32Array(starts)
}

/** How many of the ascending `values` are below `limit`. */
export const countBelow = (values: ArrayLike<number>, limit: number) =>
  firstIndexWhere(values, (value) => value >= limit)

/** Replaces the characters from one offset up to another. */
export interface Splice {
  from: number
  to: number
  insert: string
}

/** A file's exact text, seen as lines that end at LF or CRLF. Line indexes start at 0. */
export class Text {
  readonly raw: string
  /** The text after the BOM. Offsets count from here. */
  readonly body: string
  #starts?: Int32Array
  #lines?: string[]
  #indentsWithTabs?: boolean
  #repeatsBom?: boolean

  /** `starts` saves a scan, where they are known. */
  constructor(raw: string, starts?: Int32Array) {
    this.#starts = starts
    this.raw = raw
    this.body = raw.startsWith(BOM) ? raw.slice(1) : raw
  }

  static decode(bytes: Uint8Array): Text {
    let raw: string
    try {
      raw = utf8.decode(bytes)
    } catch {
      throw new Refusal('not_text', 'The file is not valid UTF-8, and editing it would damage its encoding.')
    }
    if (raw.includes('\0')) throw new Refusal('not_text', 'The file holds NUL bytes, so it is not text.')
    return new Text(raw)
  }

  get bom(): string {
    return this.raw.length > this.body.length ? BOM : ''
  }

  /** `read` hides the BOM, but `git diff` and `cat` show it. In a quotation it is no part of the first line. */
  withoutBom(quoted: string): string {
    return this.bom && quoted.startsWith(BOM) && !(this.#repeatsBom ??= this.body.includes(BOM))
      ? quoted.slice(1)
      : quoted
  }

  get starts(): Int32Array {
    return (this.#starts ??= lineStarts(this.body))
  }

  /** An empty file counts as having one, so lines added to it are complete. */
  get hasFinalNewline(): boolean {
    return this.body === '' || this.body.endsWith('\n')
  }

  /** Whether any line but the first starts with a tab. */
  get indentsWithTabs(): boolean {
    return (this.#indentsWithTabs ??= this.body.includes('\n\t'))
  }

  get count(): number {
    return this.starts.length - (this.hasFinalNewline ? 1 : 0)
  }

  get lines(): readonly string[] {
    return (this.#lines ??= this.slice(0, this.count))
  }

  /** Another text with this one's BOM. */
  withBody(pieces: readonly string[], starts: Int32Array): Text {
    const raw = [this.bom, ...pieces].join('')
    // A U+FEFF that comes to stand first is a BOM from then on, and offsets count from after it.
    return new Text(raw, !this.bom && raw.startsWith(BOM) ? undefined : starts)
  }

  /** The same lines with LF endings. */
  withLf(): Text {
    const raw = toLf(this.raw)
    return raw.length === this.raw.length ? this : new Text(raw)
  }

  /** The index of the line that holds this offset. */
  lineAt(offset: number): number {
    return countBelow(this.starts, offset + 1) - 1
  }

  offset(index: number): number {
    return this.starts[index] ?? this.body.length
  }

  /** Empty for a last line without one, and outside the text. */
  ending(index: number): string {
    const next = index < 0 ? undefined : this.starts[index + 1]
    if (next === undefined) return ''
    return this.body[next - 2] === '\r' ? '\r\n' : '\n'
  }

  line(index: number): string {
    return this.body.slice(this.offset(index), this.offset(index + 1) - this.ending(index).length)
  }

  slice(start: number, end: number): string[] {
    const lines: string[] = []
    for (let index = start; index < end; index++) lines.push(this.line(index))
    return lines
  }
}
