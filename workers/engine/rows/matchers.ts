// Recognises JSON as DSH writes it, in the bytes themselves. Decoding and parsing cost several times as much, mostly
// in garbage. Whatever is not recognised is left to JSON.parse,
// so a matcher may refuse valid JSON, but never accept invalid JSON.
import { encodeText } from '../container/bytes.ts'
import { type Cursor, skipCharacters } from './cursor.ts'

const [QUOTE, COMMA, MINUS, ZERO, COLON, OPEN_BRACKET, OPEN_BRACE] = [0x22, 0x2c, 0x2d, 0x30, 0x3a, 0x5b, 0x7b]
/** Anything deeper is left to be parsed, and measured then. */
const MAX_DEPTH = 32
/** More could be an unsafe integer. */
const MAX_DIGITS = 15

/** Moves the cursor past what it matches. After a miss, the cursor may be anywhere. */
export type Matcher = (cursor: Cursor) => boolean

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
  if (cursor.bytes[cursor.at] !== MINUS) return count(cursor)
  cursor.at++
  return count(cursor) && cursor.value > 0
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
export function exactly(texts: TemplateStringsArray, ...holes: Matcher[]): Matcher {
  const parts = texts
    .flatMap((text, at) => [text && literal(text), holes[at]])
    .filter((part) => typeof part === 'function')
  return (cursor) => {
    for (const part of parts) if (!part(cursor)) return false
    return true
  }
}

const scalar = either(integer, exactly`true`, exactly`false`, exactly`null`)

/** Any JSON value whose numbers are whole. */
export function anyValue(cursor: Cursor, depth = 0): boolean {
  const { bytes } = cursor
  const opener = bytes[cursor.at]
  if (opener === QUOTE) return string(cursor)
  if (opener !== OPEN_BRACE && opener !== OPEN_BRACKET) return scalar(cursor)
  // In ASCII, each closing bracket comes two places after its opening one.
  const closer = opener + 2
  if (bytes[++cursor.at] === closer) return ++cursor.at > 0
  do {
    if (opener === OPEN_BRACE && !(string(cursor) && bytes[cursor.at++] === COLON)) return false
    if (depth === MAX_DEPTH || !anyValue(cursor, depth + 1)) return false
  } while (bytes[cursor.at++] === COMMA)
  return bytes[cursor.at - 1] === closer
}
