// Finds rows in a log's undecoded text, and parses only those. It trusts nothing but DSH's own spelling.
import { type Bytes, decodeText } from '../container/bytes.ts'
import { isObject, type JsonObject } from '../json.ts'
import { firstIndexWhere } from '../sorted.ts'

const ROW_TYPE = /^\{"type":"([^"]+)",/
const ROW_TIME = /"(?:time0?|createdAt)":(\d+)[,}]/
/** These end a row's data, and are most of it. They say its text again, and need not be parsed. */
const REPETITION_OF_TYPE = new Map([
  ['assistant/message', /,"stream":\[/],
  ['tool/result', /,"meta":\{/],
])
const APPENDED = ',"surfaceOp":"append"}'
/** What follows the type of an event. Further on in a row, it may be the start of another that was glued to it. */
const AFTER_TYPE = /","seq":/

export type StoredEvent = JsonObject & { data: JsonObject; seq: number; time: number }

/** The log holds something that only the mender reads rightly. */
export class NeedsMender extends Error {}

export function demand(condition: unknown): asserts condition {
  if (!condition) throw new NeedsMender()
}

/** A row is known by its line, and the header's is 0. */
export class StoredRows {
  readonly #bytes: Bytes
  /** One character for each byte, because strings are searched natively and bytes are not. */
  readonly text: string
  readonly #ends: number[] = []

  constructor(bytes: Bytes, text: string) {
    this.#bytes = bytes
    this.text = text
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) this.#ends.push(end)
    if (!text.endsWith('\n')) this.#ends.push(text.length)
  }

  get length() {
    return this.#ends.length
  }

  rowAround = (at: number) => firstIndexWhere(this.#ends, (end) => end >= at)
  endOf = (row: number) => this.#ends[row] ?? this.text.length
  #startOf = (row: number) => (row ? this.endOf(row - 1) + 1 : 0)
  #textOf = (row: number) => this.text.slice(this.#startOf(row), this.endOf(row))

  typeOf(row: number) {
    const type = ROW_TYPE.exec(this.#textOf(row))?.[1]
    demand(type)
    return type
  }

  isGlued(row: number) {
    const text = this.#textOf(row)
    return AFTER_TYPE.test(text.slice(text.indexOf(',') + 1))
  }

  parse(row: number) {
    const [start, text] = [this.#startOf(row), this.#textOf(row)]
    const repetition = REPETITION_OF_TYPE.get(this.typeOf(row))
    const cut = repetition && text.endsWith(APPENDED) ? text.search(repetition) : -1
    const isAbridged = cut > 0 && !this.isGlued(row)
    const json = decodeText(this.#bytes.subarray(start, isAbridged ? start + cut : this.endOf(row)))
    try {
      return JSON.parse(isAbridged ? `${json}}}` : json) as JsonObject
    } catch {
      throw new NeedsMender()
    }
  }

  event(row: number | undefined) {
    demand(row !== undefined)
    const event = this.parse(row)
    demand(isObject(event.data) && typeof event.seq === 'number' && typeof event.time === 'number')
    return event as StoredEvent
  }

  /** The nearest row of a type after `from`, or before it. With `holding`, one that has that text. */
  find(type: string, way: 'after' | 'before', from: number, holding = '') {
    const [start, step] = [`{"type":"${type}"`, way === 'after' ? 1 : -1]
    for (let row = from + step; row > 0 && row < this.length; row += step)
      if (this.text.startsWith(start, this.#startOf(row)) && this.#textOf(row).includes(holding)) return row
    return undefined
  }

  all(type: string) {
    const rows: number[] = []
    for (let row = this.find(type, 'after', 0); row; row = this.find(type, 'after', row)) rows.push(row)
    return rows
  }

  lastTime() {
    for (let row = this.length - 1; row >= 0; row--) {
      const time = ROW_TIME.exec(this.#textOf(row))?.[1]
      if (time) return Number(time)
    }
    return 0
  }

  /** DSH writes `\u` only for control characters and halves of characters. Another writer may hide any text so. */
  hasEscapedText() {
    const { text } = this
    for (let at = text.indexOf('\\u'); at >= 0; at = text.indexOf('\\u', at + 2)) {
      let first = at
      while (text[first - 1] === '\\') first--
      if ((at - first) % 2 === 0 && !/^(00[01]|d[89a-f])/i.test(text.slice(at + 2, at + 5))) return true
    }
    return false
  }
}
