// Rules out most cards from their undecoded JSON, because decoding a log takes longer than searching it.
import { type Bytes, encodeText, find, hasAt } from '../container/bytes.ts'

const LOWERED = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte))
const ESCAPE = encodeText('\\u')
const CONTROL_ESCAPES = ['\\u000', '\\u001'].map(encodeText)

/** Horspool's search, blind to the case of ASCII. */
function finderOf(text: string) {
  const needle = encodeText(text).map((byte) => LOWERED[byte] ?? 0)
  const last = needle.length - 1
  const skips = Int32Array.from(LOWERED, (byte) => last - needle.subarray(0, last).lastIndexOf(byte))
  return (bytes: Bytes) => {
    for (let end = last; end < bytes.length; end += skips[bytes[end] ?? 0] ?? 1) {
      let matched = 0
      while (matched <= last && LOWERED[bytes[end - matched] ?? 0] === needle[last - matched]) matched++
      if (matched > last) return true
    }
    return false
  }
}

/** DSH escapes only control characters in this way, but another writer may escape any. */
function hasEscapedText(json: Bytes) {
  for (let at = find(json, ESCAPE); at < json.length; at = find(json, ESCAPE, at + 1)) {
    if (!CONTROL_ESCAPES.some((escape) => hasAt(json, escape, at))) return true
  }
  return false
}

/** What JSON may escape, where a card joins its parts, and letters whose other case has other bytes. */
const UNSURE = /[\0- "/:\\,\ufffd\p{Surrogate}]|(?![a-zA-Z])\p{Changes_When_Casemapped}/u

/** A test that the rows of a card pass if they hold `term`. */
export function mayHold(term: string): (rows: Bytes[]) => boolean {
  const sure = term.split(UNSURE).reduce((a, b) => (b.length > a.length ? b : a))
  if (!sure) return () => true
  const holds = finderOf(sure)
  return (rows) => rows.some(holds) || rows.some(hasEscapedText)
}
