// Finds one value in any of its spellings, and blanks it. A blank is as long as what it covers, so DSH's count of
// tokens, the offsets in a file and the size of an attachment all stay true.
import { type Bytes, encodeText } from '../container/bytes.ts'
import { isJson, isList, isObject } from '../json.ts'
import { mapJsonText } from '../rewrite/texts.ts'
import { Finder } from '../share/secrets/finder.ts'
import type { Secret, Span } from '../share/secrets/found.ts'
import { merged, spansIn } from '../share/secrets/masker.ts'
import { isOrdinary, looksRandom, randomnessOf } from '../share/secrets/words.ts'

const BLANK = '[removed'
const LONGEST_VALUE = 20_000
/** The Base64 or hex of a shorter value turns up by chance. */
const SHORTEST_ENCODED = 8
const TOKEN = /^[\w+/=.~-]+$/

const strictUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })
/** One character for each byte. */
const singleBytes = new TextDecoder('latin1')

const blank = (length: number) => `${(length > BLANK.length ? BLANK : '[').padEnd(length - 1, '.')}]`

/** Why erasing this value everywhere would do harm. */
export function problemWith(value: string) {
  if (value.length > LONGEST_VALUE) return 'too-long'
  const isFiller = /^(.{1,3}?)\1+$|^[\W_]+$|\[removed/.test(value) && !/[^ -~]/.test(value)
  const isProse = /^\p{L}+(?:\s+\p{L}+){1,2}$/u.test(value)
  return isOrdinary(value) || isFiller || isProse ? 'too-common' : undefined
}

/** Inside a longer text, a value begins at any of three places in a group of Base64. These digits are its alone. */
function base64FormsOf(bytes: Uint8Array) {
  const binary = String.fromCharCode(...bytes)
  return [0, 1, 2].flatMap((lead) => {
    const end = Math.floor(((lead + bytes.length) * 4) / 3)
    const digits = btoa('\0'.repeat(lead) + binary).slice(Math.ceil((lead * 4) / 3), end)
    return [digits, digits.replaceAll('+', '-').replaceAll('/', '_')]
  })
}

function formsOf(value: string) {
  const bytes = encodeText(value)
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('')
  return new Set([
    value,
    // As it reads in a file that is not UTF-8 throughout. The search passes over soft hyphens.
    singleBytes.decode(bytes).replaceAll('\u00ad', ''),
    // Tools put line numbers between the lines of a private key.
    ...value.split(/\s*\n\s*/).filter((line) => line.length >= 16 && looksRandom(line)),
    ...(bytes.length >= SHORTEST_ENCODED ? [...base64FormsOf(bytes), hex, hex.toUpperCase()] : []),
  ])
}

const isWhole = ({ start, end, secret }: Span) => end - start >= secret.value.length

/** What a cut has left of a key. Another key that begins alike goes on, and a piece of an address is no secret. */
function isCutOff(text: string, { start, end, secret }: Span) {
  const before = text.slice(Math.max(0, start - 2), start)
  const goesOn = (/[A-Za-z\d]$/.test(before) && before !== '\\n') || /[A-Za-z\d]/.test(text.charAt(end))
  return !goesOn && TOKEN.test(secret.value) && randomnessOf(text.slice(start, end)) > 0
}

function blanked(text: string, spans: Span[]) {
  let [result, done] = ['', 0]
  for (const { start, end } of spans) {
    // A blank after a backslash would be an escape that does not exist.
    let backslashes = 0
    while (start - backslashes > done && text[start - backslashes - 1] === '\\') backslashes++
    const from = start - (backslashes % 2)
    result += text.slice(done, from) + blank(end - from)
    done = end
  }
  return result + text.slice(done)
}

export class Eraser {
  readonly value: string
  /** How many copies it has blanked. */
  count = 0
  readonly #finder: Finder

  constructor(value: string) {
    this.value = value
    const asSecret = (form: string): Secret => ({
      kind: 'term',
      value: form,
      rule: 'term',
      isSure: true,
      spreads: true,
    })
    this.#finder = new Finder({ secrets: [...formsOf(value)].map(asSecret), places: new Map() })
  }

  #spansIn(text: string, wholeOnly: boolean) {
    const spans = merged(spansIn(text, this.#finder.anywhere))
    return spans.filter((span) => isWhole(span) || (!wholeOnly && isCutOff(text, span)))
  }

  /** True for every text, or JSON around a text, in which `mask` would change something. */
  mayHold = (text: string) => spansIn(text, this.#finder.anywhere).length > 0

  holdsWhole = (text: string) => this.#spansIn(text, true).length > 0

  /** A text that was JSON stays JSON. `wholeOnly` spares what may be a piece of the value. */
  mask(text: string, wholeOnly = false) {
    const spans = this.#spansIn(text, wholeOnly)
    if (spans.length === 0) return text
    this.count += spans.length
    const masked = blanked(text, spans)
    if (!/^\s*[[{]/.test(text) || isJson(masked) || !isJson(text)) return masked
    const inLiteral = (literal: string) => blanked(literal, this.#spansIn(literal, wholeOnly))
    const byLiteral = mapJsonText(text, inLiteral, inLiteral)
    // A value that is itself a stretch of JSON lies in no one literal.
    return this.holdsWhole(byLiteral) ? masked : byLiteral
  }

  /** Gives the bytes themselves if they hold no copy. */
  maskBytes(bytes: Bytes): Bytes {
    const text = textIn(bytes)
    if (text !== undefined) {
      const masked = this.mask(text)
      return masked === text ? bytes : encodeText(masked)
    }
    const spans = this.#spansIn(singleBytes.decode(bytes), false)
    const masked = spans.length > 0 ? new Uint8Array(bytes) : bytes
    for (const { start, end } of spans) masked.set(encodeText(blank(end - start)), start)
    this.count += spans.length
    return masked
  }

  /** Each whole copy, as these bytes spell it. */
  copiesIn(bytes: Uint8Array): Uint8Array[] {
    const text = textIn(bytes)
    return this.#spansIn(text ?? singleBytes.decode(bytes), true).map(({ start, end }) =>
      text === undefined ? bytes.subarray(start, end) : encodeText(text.slice(start, end)),
    )
  }

  /** Masks every text in a record. Whatever holds no copy is given back itself. */
  maskRecord = (record: unknown): unknown => {
    if (typeof record === 'string') return this.mask(record)
    if (record instanceof Map) {
      const entries = [...record]
      const masked = this.maskRecord(entries) as typeof entries
      return masked === entries ? record : new Map(masked)
    }
    const isPlain = isObject(record) && [Object.prototype, null].includes(Object.getPrototypeOf(record) as object)
    if (!isList(record) && !isPlain) return record
    const members = isList(record) ? record : Object.entries(record)
    const masked = members.map(this.maskRecord)
    if (masked.every((member, at) => Object.is(member, members[at]))) return record
    return isList(record) ? masked : Object.fromEntries(masked as [string, unknown][])
  }

  /** How many copies `job` blanks. */
  counting(job: () => unknown) {
    const before = this.count
    job()
    return this.count - before
  }

  /** A title is cut from a prompt, often too early for a search to know the value. */
  maskEnd(title: string) {
    const text = title.replace(/(\.{3}|…)$/, '')
    for (let start = 0; start < text.length; start++) {
      const end = text.slice(start)
      if (!this.value.startsWith(end) || isOrdinary(end)) continue
      this.count++
      return text.slice(0, start) + blank(end.length)
    }
    return title
  }
}

function textIn(bytes: Uint8Array) {
  try {
    return strictUtf8.decode(bytes)
  } catch {
    return undefined
  }
}
