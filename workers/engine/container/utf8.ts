import { type Bytes, concat, decodeText, encodeText } from './bytes.ts'

const LONGEST_CHARACTER = 4
/** By the number of bytes that follow the first. A smaller code point has a shorter form, and must use it. */
const LEAST_CODE = [0, 0x80, 0x800, 0x10000]

const isContinuation = (byte = 0) => byte >> 6 === 2

/** A strict `TextDecoder` tells the same, but takes twice as long and makes a string of all the text. */
export function isUtf8(bytes: Bytes) {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const lastWords = bytes.length - 8
  for (let at = 0; at < bytes.length;) {
    // Eight ASCII bytes are passed at once.
    while (at <= lastWords && ((words.getInt32(at, true) | words.getInt32(at + 4, true)) & 0x80808080) === 0) at += 8
    while (at < bytes.length && (bytes[at] ?? 0) < 0x80) at++
    for (let first; at < bytes.length && (first = bytes[at] ?? 0) >= 0x80; at++) {
      const more = first >= 0xf0 ? 3 : first >= 0xe0 ? 2 : 1
      let code = first & (0x3f >> more)
      for (const last = at + more; at < last; code = (code << 6) | ((bytes[at] ?? 0) & 0x3f))
        if (!isContinuation(bytes[++at])) return false
      const isSurrogate = code >> 11 === 0x1b
      if (first < 0xc0 || first > 0xf4 || code < (LEAST_CODE[more] ?? 0) || code > 0x10ffff || isSurrogate) return false
    }
  }
  return true
}

/** Without a character that the piece's start or end may have cut. */
function innerRange(text: Bytes) {
  let [start, end] = [0, text.length]
  while (start < LONGEST_CHARACTER - 1 && isContinuation(text[start])) start++
  while (end > start && end > text.length - LONGEST_CHARACTER && isContinuation(text[end - 1])) end--
  return [start, end > start && (text[end - 1] ?? 0) >= 0xc0 ? end - 1 : end] as const
}

/** Undefined if the text is UTF-8. Otherwise the text as DSH reads it, with U+FFFD for what is not. */
export function withoutBadBytes(text: Bytes) {
  const [start, end] = innerRange(text)
  const inner = text.subarray(start, end)
  if (isUtf8(inner)) return undefined
  return concat([text.subarray(0, start), encodeText(decodeText(inner)), text.subarray(end)])
}
