// Cuts decoded text into rows. A line that is not exactly one JSON object still gives every whole row in it.
import { type Bytes, concat, decodeText, encodeText, find } from '../container/bytes.ts'
import type { Piece } from '../container/scan.ts'
import { Refused } from '../refused.ts'
import { MAX_ROW_BYTES } from '../limits.ts'
import type { Place, Report } from '../report.ts'
import type { JsonObject } from '../json.ts'
import { objectEnd, parseObject, readableFields } from './json.ts'
import { salvageReply } from './broken-reply.ts'
import { type FoundRun, type LongLine, type Outline, rowOfRun } from './outline.ts'
import type { Row } from './row.ts'
import { parseSkimmed } from './unread.ts'

const NEWLINE = 10
const ROW_START = encodeText('{"type":')
/** What editors and formatters put between rows: white space, a byte order mark, the punctuation of an array. */
const LAYOUT_BYTES = new Set(encodeText(' \t\r\n\ufeff[],'))
const INDENT_OR_CLOSER = new Set(encodeText(' \t}]'))
const REPORTED_BYTES = 2000

const isOpener = (line: Bytes) => line.length <= 5 && /^\ufeff?[{[]\r?$/.test(decodeText(line))
const isWholeRow = (value: JsonObject) => 'seq' in value || 'seq0' in value || value.type === 'session'

/** The start of a line: its number, and its place in the log's text. */
export type Position = Pick<Row, 'line' | 'offset'>

export class RowSplitter {
  line: number
  readonly #report: Report
  #rows: Row[] = []
  #piece?: Piece
  /** By where they begin in the log's text. */
  #runs = new Map<number, FoundRun>()
  #longLines = new Map<number, LongLine>()
  /** The start of a line that goes on in later text. */
  #unfinished: Bytes[] = []
  /** The lines of a row that a formatter spread out. */
  #spread: Bytes[] = []
  #spreadOffset = 0
  #lineOffset: number

  constructor(report: Report, { line, offset }: Position) {
    this.line = line
    this.#lineOffset = offset
    this.#report = report
  }

  enter(piece: Piece, outline?: Outline) {
    this.#piece = piece
    this.#runs = new Map(outline?.runs.map((run) => [piece.offset + run.start, run]))
    this.#longLines = new Map(outline?.longLines.map((line) => [piece.offset + line.start, line]))
  }

  /** `text` is the part of the current piece's text that begins at `offset` in the log's. */
  take(text: Bytes, offset: number): Row[] {
    let from = 0
    const lineEnd = () => text.indexOf(NEWLINE, from + (this.#longLines.get(offset + from)?.length ?? 0))
    for (let end; (end = lineEnd()) >= 0; from = end + 1) {
      this.#checkLength(offset + end)
      const run = this.#runs.get(offset + from)
      if (run && from + run.end - run.start < text.length) {
        end = from + run.end - run.start
        this.#takeRun(run, text.subarray(from, end))
      } else {
        const line = text.subarray(from, end)
        this.#takeLine(this.#unfinished.length ? concat([...this.#unfinished.splice(0), line]) : line)
      }
      this.#lineOffset = offset + end + 1
    }
    this.#checkLength(offset + text.length)
    if (from < text.length) this.#unfinished.push(text.subarray(from))
    return this.#rows.splice(0)
  }

  /** Ends the current line, because bytes are missing after it or the file is over. */
  breakLine(isFileEnd: boolean): Row[] {
    const line = concat(this.#unfinished.splice(0))
    const endsSpread = this.#spread.length > 0 && INDENT_OR_CLOSER.has(line[0] ?? 0)
    if (endsSpread) this.#spread.push(line)
    this.#endSpread()
    if (line.length) {
      if (!endsSpread) this.#takeLastLine(line, isFileEnd)
      this.#lineOffset += line.length
      this.line++
    }
    return this.#rows.splice(0)
  }

  #takeLastLine(line: Bytes, isFileEnd: boolean) {
    const place = this.#placeOf(this.#lineOffset)
    const { isClean, rows } = this.#takeRowsIn(line, this.#lineOffset)
    if (!isFileEnd || this.#piece?.damage) return
    this.#report.add(!isClean ? 'torn-tail' : rows ? 'unterminated-row' : 'text-layout', place)
  }

  #checkLength(end: number) {
    const start = this.#spread.length ? this.#spreadOffset : this.#lineOffset
    if (end - start > MAX_ROW_BYTES) throw new Refused('row-too-large', { line: this.line })
  }

  #takeLine(line: Bytes) {
    if (this.#spread.length && (line.length === 0 || INDENT_OR_CLOSER.has(line[0] ?? 0))) {
      this.#spread.push(line)
    } else {
      this.#endSpread()
      const long = this.#longLines.get(this.#lineOffset)
      const value = (long?.length === line.length ? parseSkimmed(line, long) : undefined) ?? parseObject(line)
      if (value) this.#addRow(value, this.#lineOffset, line.length, line)
      else if (isOpener(line)) [this.#spread, this.#spreadOffset] = [[line], this.#lineOffset]
      else this.#takeOddText(line, this.#lineOffset)
    }
    this.line++
  }

  #takeRun(run: FoundRun, lines: Bytes) {
    this.#endSpread()
    this.line += run.lines - 1
    this.#addRow(rowOfRun(run), this.#lineOffset, lines.length, lines).run = {
      count: run.count,
      landmarks: run.landmarks,
    }
    this.line++
  }

  #endSpread() {
    if (this.#spread.length === 0) return
    const text = concat(this.#spread.splice(0).flatMap((line) => [line, [NEWLINE]]))
    this.#takeOddText(text, this.#spreadOffset)
  }

  #takeOddText(text: Bytes, offset: number) {
    const place = this.#placeOf(offset)
    const { isClean, rows } = this.#takeRowsIn(text, offset)
    if (!isClean) this.#takeBrokenRow(text.subarray(0, REPORTED_BYTES), offset)
    else if (rows > 1 && !text.includes(NEWLINE)) this.#report.add('rows-glued', place)
    else if (!this.#report.counts['text-layout']) this.#report.add('text-layout', place)
  }

  #takeBrokenRow(start: Bytes, offset: number) {
    const text = decodeText(start)
    this.#report.add('row-broken', this.#placeOf(offset), {}, text)
    // A header has no copy, and each field of it that survives is worth having.
    const fields = offset === 0 ? readableFields(text.split('{"type":', 2).join('{"type":')) : {}
    if (fields.type !== 'session' || !('createdAt' in fields)) return
    this.#addRow(fields, offset, 0)
    this.#rows.unshift(...this.#rows.splice(-1))
  }

  #takeRowsIn(text: Bytes, offset: number) {
    let [isClean, rows] = [true, 0]
    /** Where the text since the last whole row stopped making sense. */
    let brokenAt: number | undefined
    const endBroken = (end: number) => {
      const reply = brokenAt === undefined ? undefined : salvageReply(text.subarray(brokenAt, end))
      if (reply) this.#addRow(reply, offset + (brokenAt ?? 0), end - (brokenAt ?? 0)).isSalvaged = true
      brokenAt = undefined
    }
    for (let at = 0; at < text.length;) {
      if (LAYOUT_BYTES.has(text[at] ?? 0)) {
        at++
        continue
      }
      const end = text[at] === ROW_START[0] ? objectEnd(text, at) : -1
      const value = end < 0 ? undefined : parseObject(text.subarray(at, end))
      // Inside a broken row, an object may be just a part of it.
      if (value && (isClean || isWholeRow(value))) {
        endBroken(at)
        this.#addRow(value, offset + at, end - at)
        rows++
        at = end
      } else {
        isClean = false
        brokenAt ??= at
        at = value ? end : find(text, ROW_START, at + 1)
      }
    }
    endBroken(text.length)
    return { isClean, rows }
  }

  #addRow(value: JsonObject, offset: number, length: number, stored?: Bytes) {
    const unverified = this.#piece?.damage === 'frame-unverified'
    // prettier-ignore
    const row: Row = { value, offset, length, line: this.line, byte: this.#byteOf(offset), stored, unverified, run: undefined }
    this.#rows.push(row)
    return row
  }

  #placeOf(offset: number): Place {
    return { byte: this.#byteOf(offset), line: this.line }
  }

  #byteOf(offset: number) {
    if (!this.#piece?.length) return this.#piece?.start ?? 0
    const { start, end, offset: pieceOffset, length } = this.#piece
    return Math.max(0, start + Math.round(((offset - pieceOffset) / length) * (end - start)))
  }
}
