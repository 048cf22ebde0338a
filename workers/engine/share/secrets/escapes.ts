// A secret hides behind escapes: JSON's, a URL's, HTML's, a terminal's colours. This reads a text without them.
import { decodeText } from '../../container/bytes.ts'
import { firstIndexWhere } from '../../sorted.ts'

/** JSON inside JSON inside a URL. */
const MAX_LAYERS = 4
const ESCAPE =
  // eslint-disable-next-line no-control-regex -- Colour codes start with a control character.
  /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[nrt!-/:-@[-`{-~])|%[0-7][\da-fA-F]|(?:%[89a-fA-F][\da-fA-F]){2,48}|&(?:#\d{1,5}|#[xX][\da-fA-F]{1,4}|amp|lt|gt|quot|apos);|\x1b\[[\d;]{0,20}[mK]|[\0\u00ad\u200b-\u200d\u2060\ufeff]/g
const NAMED: Record<string, string> = { n: '\n', r: '\r', t: '\t', amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" }

export interface Reading {
  text: string
  /** Where a place in `text` lies in the text as it was written. */
  placeOf: (at: number) => number
}

function meaningOf(escape: string) {
  const [sign, rest] = [escape[0], escape.slice(1)]
  if (sign === '\\') return rest.length > 1 ? String.fromCharCode(parseInt(rest.slice(1), 16)) : (NAMED[rest] ?? rest)
  if (sign === '%') return decodeText(Uint8Array.from(rest.split('%'), (hex) => parseInt(hex, 16)))
  if (sign !== '&') return ''
  const name = rest.slice(0, -1)
  return NAMED[name] ?? String.fromCharCode(Number(name.replace('#', '0')))
}

function unescapeOnce(outer: Reading): Reading | undefined {
  /** From each of these places on, the outer text is ahead by the shift of the same index. */
  const [places, shifts] = [[0], [0]]
  let shift = 0
  const text = outer.text.replace(ESCAPE, (escape, at: number) => {
    const meaning = meaningOf(escape)
    places.push(at - shift + meaning.length)
    shifts.push((shift += escape.length - meaning.length))
    return meaning
  })
  if (shift === 0) return undefined
  return {
    text,
    placeOf: (at) => outer.placeOf(at + (shifts[firstIndexWhere(places, (place) => place > at) - 1] ?? 0)),
  }
}

let latest: Reading[] = []

/** The text itself, then what it says with one more layer of escapes taken off each time. */
export function readingsOf(text: string): readonly Reading[] {
  // The last check asks twice: for the rules and for the known values.
  if (latest[0]?.text === text) return latest
  const readings: Reading[] = (latest = [])
  let reading: Reading | undefined = { text, placeOf: (at) => at }
  while (reading && readings.push(reading) <= MAX_LAYERS) reading = unescapeOnce(reading)
  return readings
}
