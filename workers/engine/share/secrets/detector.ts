// Runs every rule over a log's texts, and collects the values that they find.
import { base64DigitsOf, decodeBase64Digits } from '../../container/base64.ts'
import { decodeText, encodeText } from '../../container/bytes.ts'
import { fingerprintOf } from '../../container/zstd.ts'
import { KIB } from '../../limits.ts'
import { isJson, isList } from '../../rows/json.ts'
import { ASSIGNMENTS } from './assignments.ts'
import { COMMANDS } from './commands.ts'
import { COOKIES } from './cookies.ts'
import { readingsOf } from './escapes.ts'
import { type Found, isPath, type Report } from './found.ts'
import { FRAMES } from './frames.ts'
import { HOMES } from './homes.ts'
import { INSERTS } from './inserts.ts'
import { LISTS, reportMember } from './lists.ts'
import { longWordsOf } from './long-words.ts'
import { HAS_NAME_CUE, kindOfName } from './names.ts'
import { PRIVATE_KEYS } from './private-keys.ts'
import { onMatch, Rules } from './rules.ts'
import { findWithSecretlint } from './secretlint.ts'
import { findInWords } from './shapes.ts'
import { frameOf, frameOfField, isShort } from './short-values.ts'
import { SHORTEST_ENCODED } from './spellings.ts'
import { TABLES } from './tables.ts'
import { isLiteralSecret, kindOfPair } from './values.ts'

const BASE64 = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{12,}(?:(?<=[A-Za-z\d+/]{60})\r?\n[A-Za-z\d+/]+)*/g
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/
const PRINTABLE = /^[ -~\r\n\t]+$/
const BATCH_CHARS = 256 * KIB
const LONG_TEXT_CHARS = KIB
const SHORTEST_FIND = 4
const STRETCH_CHARS = 24

const idOf = ({ value, frame = '' }: Found) => `${value}\n${frame}`
const decodeBase64 = (digits: string) => decodeText(decodeBase64Digits(digits))

const BASIC_AUTH = onMatch(
  ['Basic ', '"auth"'],
  /(?:Basic |"auth": ?")([A-Za-z\d+/]{8,})/y,
  ([, encoded = ''], report) => {
    const password = /^[ -9;-~]*:([ -~]{4,})$/.exec(decodeBase64(encoded))?.[1]
    if (password) report({ kind: 'password', value: password })
  },
)

/** A field's name can be a header's. */
const FIELD_RULES = new Rules([...FRAMES, ...COOKIES])
/** The first rule to find a value decides its kind. */
const TEXT_RULES = new Rules([
  PRIVATE_KEYS,
  ...FRAMES,
  ...COMMANDS,
  ...COOKIES,
  HOMES,
  ASSIGNMENTS,
  ...LISTS,
  TABLES,
  INSERTS,
  BASIC_AUTH,
])

export class Detector {
  readonly #found = new Map<string, Found>()
  readonly #words = new Set<string>()
  #wordChars = 0
  /** The rules would find the same again in these, and most of a masked log is the text that it was. */
  readonly #scanned = new Set<bigint>()

  readonly add = (found: Found) => {
    const kept = isShort(found) ? found : { ...found, frame: undefined }
    if (this.#found.has(idOf(kept)) || kept.value.includes('[masked-')) return
    // A slice of a text would keep all of that text in memory.
    const copy = structuredClone(kept)
    this.#found.set(idOf(copy), copy)
  }

  /** `key` is the name of the field that holds the text. */
  scan(text: string, key?: string) {
    if (key !== undefined) this.#scanField(text, key)
    if (text.length < SHORTEST_FIND) return
    if (text.length >= LONG_TEXT_CHARS && this.#scanned.size === this.#scanned.add(fingerprintOf(text)).size) return
    // The plainest reading comes first, so that a value is listed as it really is.
    for (const reading of readingsOf(text).toReversed()) this.#scanReading(reading.text)
  }

  /** Looks only at the lists of a JSON text, whose members are known by the list's name. */
  scanLists(json: string) {
    if (!json.includes('[') || !HAS_NAME_CUE.test(json) || !isJson(json)) return
    JSON.parse(json, (key, value: unknown) => {
      for (const member of isList(value) ? value : [])
        if (typeof member === 'string')
          reportMember(key, member, (found) => this.add({ ...found, frame: frameOfField() }))
      return value
    })
  }

  /** All that was found so far, in the order of finding. */
  get found() {
    this.#scanWords()
    return [...this.#found.values()]
  }

  #scanField(value: string, key: string) {
    // DSH's own records name sessions too.
    if (!HAS_NAME_CUE.test(key) || (/sessionIds?$/i.test(key) && UUID.test(value))) return
    const report = (found: Found) => this.add({ ...found, frame: frameOfField(key) })
    const named = kindOfName(key)
    const kind = named && isLiteralSecret(named, value) ? named : kindOfPair(key, value, true)
    if (kind) report({ kind, value })
    else if (!named) reportMember(key, value, report)
    FIELD_RULES.run(`${key}: ${value}`, report)
  }

  /** `onFound` is given for a text that was decoded from Base64. */
  #scanReading(text: string, onFound?: Report) {
    TEXT_RULES.run(text, (found, at) => {
      this.add(
        at !== undefined && isShort(found) ? { ...found, frame: frameOf(text, at, at + found.value.length) } : found,
      )
      onFound?.(found, at)
    })
    const words = longWordsOf(text)
    for (const word of words) if (this.#words.size < this.#words.add(word).size) this.#wordChars += word.length
    if (this.#wordChars > BATCH_CHARS) this.#scanWords()
    if (words.length && !onFound) for (const encoded of text.match(BASE64) ?? []) this.#scanBase64(encoded)
  }

  #scanBase64(encoded: string) {
    if (encoded.length < 20 || !PRINTABLE.test(atob(encoded.slice(0, 12)))) return
    const digits = base64DigitsOf(encoded)
    const text = decodeBase64(digits)
    let [chars, bytes] = [0, 0]
    this.#scanReading(text, (found, at) => {
      const { kind, value } = found
      if (at === undefined || isPath(kind) || (value.length >= SHORTEST_ENCODED && !isShort(found))) return
      // It is too short to be known by its own Base64, so the stretch that ends with it goes.
      if (at < chars) [chars, bytes] = [0, 0]
      bytes += encodeText(text.slice(chars, (chars = at + value.length))).length
      const end = Math.max(STRETCH_CHARS, Math.ceil((bytes * 4) / 3))
      this.add({ kind, value: digits.slice(end - STRETCH_CHARS, end) })
    })
  }

  #scanWords() {
    const words = [...this.#words].join('\n')
    this.#words.clear()
    this.#wordChars = 0
    findInWords(words, this.add)
    findWithSecretlint(words, this.add)
  }
}
