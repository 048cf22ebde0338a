// Recognises JSON as DSH spells it, in the bytes themselves. Decoding and parsing cost several times as much, mostly
// in garbage. Whatever is not recognised is left to JSON.parse, so a matcher may refuse valid JSON but never accept less.
import { type Bytes, encodeText, hasAt } from '../container/bytes.ts'

const [QUOTE, BACKSLASH, COMMA, MINUS, ZERO] = [0x22, 0x5c, 0x2c, 0x2d, 0x30]
/** More could be an unsafe integer. */
const MAX_DIGITS = 15
const UNICODE_ESCAPE = encodeText('\\u00')
const LONGEST_ESCAPE = 6

const tableOf = (characters: string) =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(characters.includes(String.fromCharCode(byte))))
const IS_SHORT_ESCAPE = tableOf('"\\/bfnrt')
const IS_HEX = tableOf('0123456789abcdef')

export class Cursor {
  readonly bytes: Bytes
  readonly words: DataView
  at = 0
  /** What the latest matcher read: a number's value, or the length of a string or a list. */
  value = 0

  constructor(bytes: Bytes) {
    this.bytes = bytes
    this.words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  }
}

/** Moves the cursor past what it matches. After a miss, the cursor may be anywhere. */
export type Matcher = (cursor: Cursor) => boolean

const HIGH_BITS = 0x80808080 | 0
const countHighBits = (word: number) => Math.imul((word & HIGH_BITS) >>> 7, 0x01010101) >>> 24

/** How many more bytes than UTF-16 units there are in four bytes of UTF-8. */
const surplusOf = (word: number) =>
  countHighBits(word & ~(word << 1)) - countHighBits(word & (word << 1) & (word << 2) & (word << 3))

/** The lowest bit of the result marks the first control character, quote or backslash in four bytes. */
const specialsOf = (word: number) =>
  ((word - 0x20202020) | ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & HIGH_BITS

/**
 * Moves over the inside of a string, to whatever ends it or to about `until`, and counts its UTF-16 units.
 * It never passes half of a surrogate pair, which only an escape can spell.
 */
export function skipCharacters(cursor: Cursor, until = Infinity) {
  const { bytes, words, at: start } = cursor
  const last = Math.min(until, bytes.length - LONGEST_ESCAPE) | 0
  let at = start
  let surplus = 0
  while (at <= last) {
    const word = words.getInt32(at, true)
    const specials = specialsOf(word)
    if (specials === 0) {
      at += 4
      surplus += surplusOf(word)
      continue
    }
    const plainBits = 24 - Math.clz32(specials & -specials)
    at += plainBits >> 3
    surplus += surplusOf(word & ((1 << plainBits) - 1))
    const length = escapeLength(bytes, at)
    if (length === 0) break
    at += length
    surplus += length - 1
  }
  cursor.at = at
  cursor.value = at - start - surplus
}

function escapeLength(bytes: Bytes, at: number) {
  if (bytes[at] !== BACKSLASH) return 0
  if (IS_SHORT_ESCAPE[bytes[at + 1] ?? 0]) return 2
  const isWhole = hasAt(bytes, UNICODE_ESCAPE, at) && IS_HEX[bytes[at + 4] ?? 0] && IS_HEX[bytes[at + 5] ?? 0]
  return isWhole ? LONGEST_ESCAPE : 0
}

export const string: Matcher = (cursor) => {
  if (cursor.bytes[cursor.at++] !== QUOTE) return false
  skipCharacters(cursor)
  return cursor.bytes[cursor.at++] === QUOTE
}

export const name: Matcher = (cursor) => string(cursor) && cursor.value > 0

export const count: Matcher = (cursor) => {
  const { bytes, at: start } = cursor
  let at = start
  let value = 0
  for (let digit; (digit = (bytes[at] ?? 0) - ZERO) >= 0 && digit <= 9; at++) value = value * 10 + digit
  cursor.at = at
  cursor.value = value
  return at === start + 1 || (at > start && at - start <= MAX_DIGITS && bytes[start] !== ZERO)
}

export const integer: Matcher = (cursor) => {
  if (cursor.bytes[cursor.at] === MINUS) cursor.at++
  return count(cursor)
}

/** One or more, with commas between them. */
export const several =
  (member: Matcher): Matcher =>
  (cursor) => {
    for (let length = 1; member(cursor); length++, cursor.at++) {
      cursor.value = length
      if (cursor.bytes[cursor.at] !== COMMA) return true
    }
    return false
  }

/** The first that matches. */
export const either =
  (...choices: Matcher[]): Matcher =>
  (cursor) => {
    const start = cursor.at
    for (const choice of choices) {
      if (choice(cursor)) return true
      cursor.at = start
    }
    return false
  }

export const optional = (matcher: Matcher) => either(matcher, () => true)

/** Compares four bytes at a time, and so misses at the very end of the bytes. */
function literal(text: string): Matcher {
  const { length } = encodeText(text)
  const padded = new DataView(encodeText(`${text}\0\0\0\0`).buffer)
  const expected = Int32Array.from({ length: length >> 2 }, (_, at) => padded.getInt32(4 * at, true))
  const [tail, tailMask] = [padded.getInt32(length & ~3, true), (1 << (8 * (length & 3))) - 1]
  return (cursor) => {
    let { at } = cursor
    if ((cursor.at += length) + 4 > cursor.bytes.length) return false
    for (let word = 0; word < expected.length; word++, at += 4) {
      if (cursor.words.getInt32(at, true) !== expected[word]) return false
    }
    return (cursor.words.getInt32(at, true) & tailMask) === tail
  }
}

/** The template's text, with each matcher in its place. */
export function spelled(texts: TemplateStringsArray, ...holes: Matcher[]): Matcher {
  const parts = texts
    .flatMap((text, at) => [text && literal(text), holes[at]])
    .filter((part) => typeof part === 'function')
  return (cursor) => {
    for (const part of parts) if (!part(cursor)) return false
    return true
  }
}
