// Runs every rule over a log's texts, and collects the values that they find.
import { decodeText, fromBase64 } from '../../container/bytes.ts'
import { KIB } from '../../limits.ts'
import { isJson, isList } from '../../rows/json.ts'
import { findAssignments, isLiteralSecret, kindOfName } from './assignments.ts'
import { readingsOf } from './escapes.ts'
import type { Found } from './found.ts'
import { findInLists, reportMember } from './lists.ts'
import { longWordsOf } from './long-words.ts'
import { findInText, findInWords } from './patterns.ts'
import { findWithSecretlint } from './secretlint.ts'
import { findInTables } from './tables.ts'

const BASE64 = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{12,}(?:(?<=[A-Za-z\d+/]{60})\r?\n[A-Za-z\d+/]+)*/g
const BASIC_AUTH = /(?:Basic |"auth": ?")([A-Za-z\d+/]{8,})/g
const SECRET_NAME = /key|secret|token|pass|pw|auth|cred|cookie/i
const PRINTABLE = /^[ -~\r\n\t]+$/
const BATCH_CHARS = 256 * KIB
const SHORTEST_FIND = 7

const decodeBase64 = (text: string) => decodeText(fromBase64(text))

export class Detector {
  readonly #found = new Map<string, Found>()
  readonly #words = new Set<string>()
  #wordChars = 0

  readonly add = (found: Found) => {
    if (this.#found.has(found.value) || found.value.includes('[masked-')) return
    // A slice of a text would keep all of that text in memory.
    const copy = structuredClone(found)
    this.#found.set(copy.value, copy)
  }

  /** `key` is the name of the field that holds the text. */
  scan(text: string, key?: string) {
    if (key !== undefined) this.#scanField(text, key)
    if (text.length < SHORTEST_FIND) return
    // The plainest reading comes first, so that a value is listed as it really is.
    for (const reading of readingsOf(text).reverse()) this.#scanReading(reading.text)
  }

  /** Looks only at which name each value of a JSON text has. */
  scanNames(json: string) {
    if (!SECRET_NAME.test(json) || !isJson(json)) return
    JSON.parse(json, (key, value: unknown) => {
      if (typeof value === 'string' || typeof value === 'number') this.#scanField(String(value), key)
      if (isList(value)) for (const member of value) if (typeof member === 'string') reportMember(key, member, this.add)
      return value
    })
  }

  /** All that was found so far, in the order of finding. */
  get found() {
    this.#scanWords()
    return [...this.#found.values()]
  }

  #scanField(value: string, key: string) {
    if (!SECRET_NAME.test(key)) return
    const kind = kindOfName(key)
    if (kind && isLiteralSecret(kind, value)) this.add({ kind, value })
    else if (!kind) reportMember(key, value, this.add)
    findInText(`${key}: ${value}`, this.add)
  }

  #scanReading(text: string, isDecoded = false) {
    findInText(text, this.add)
    findAssignments(text, this.add)
    findInLists(text, this.add)
    findInTables(text, this.add)
    const words = longWordsOf(text)
    for (const word of words) if (this.#words.size < this.#words.add(word).size) this.#wordChars += word.length
    if (this.#wordChars > BATCH_CHARS) this.#scanWords()
    if (words.length && !isDecoded) this.#scanBase64(text)
    this.#scanBasicAuth(text)
  }

  #scanBase64(text: string) {
    for (const encoded of text.match(BASE64) ?? []) {
      if (encoded.length < 20 || !PRINTABLE.test(atob(encoded.slice(0, 12)))) continue
      this.#scanReading(decodeBase64(encoded), true)
    }
  }

  #scanBasicAuth(text: string) {
    for (const [, encoded = ''] of text.matchAll(BASIC_AUTH)) {
      const password = /^[ -9;-~]*:([ -~]{4,})$/.exec(decodeBase64(encoded))?.[1]
      if (password) this.add({ kind: 'password', value: password })
    }
  }

  #scanWords() {
    const words = [...this.#words].join('\n')
    this.#words.clear()
    this.#wordChars = 0
    findInWords(words, this.add)
    findWithSecretlint(words, this.add)
  }
}
