// Runs every rule over a log's texts, and collects the values that they find.
import { isPath } from '../../api/share.ts'
import { base64DigitsOf, decodeBase64Digits } from '../../container/base64.ts'
import { decodeText } from '../../container/bytes.ts'
import { isAbsolutePath } from '../../format/location.ts'
import type { Found, Secret, Span } from './found.ts'
import { HAS_NAME_CUE } from './names.ts'
import { fileReadingsOf } from './readings.ts'
import { Rules, type Scene } from './rule.ts'
import { RULES } from './rules/index.ts'
import { RANDOM } from './rules/random.ts'
import { findWithSecretlint } from './secretlint.ts'
import { isNameNearby } from './values.ts'
import { isOrdinary, mayBeName } from './words.ts'

const SHORTEST_TEXT = 4
export const MAX_FIELD_CHARS = 400
const MAX_SPARED_CHARS = 128
/** Marks the stretch of a sure hit. */
const SURE = 2
/** A name that code declares or calls. A comment or a string that repeats it holds no secret. */
const CODE_NAME =
  /\b(?:func|function|def|class) (\w+) ?[({<]|\btype (\w+) (?:struct|=)|\.([A-Za-z]+\d*[A-Z]\w*)\((?!String\))/g
const rules = new Rules(RULES)

/** Where values were found: by the text that holds them, or by `fieldOf` if its name told. */
export type Places = Map<string, Span[]>
export const fieldOf = (key: string, text: string) => `"${key}": "${text}"`

export interface Findings {
  secrets: Secret[]
  places: Places
}

/** What a walk over a log needs of a detector. */
export type Scanner = { [Name in Exclude<keyof Detector, 'finish'>]: (...args: Parameters<Detector[Name]>) => unknown }

export class Detector {
  readonly #secrets = new Map<string, Secret>()
  readonly #places: Places = new Map()
  readonly #workspaces: string[] = []
  readonly #spared = new Set<string>()
  readonly #ownIds = new Set<string>()

  /** `isName`: code uses the value as a name too. */
  add(found: Found, rule: string, isName = false) {
    const { kind, value, isSure } = found
    const spreads = isPath(kind) || (!isOrdinary(value) && (isSure || !(isName || mayBeName(value))))
    const known = this.#secrets.get(value)
    if (known) return isSure && !known.isSure ? Object.assign(known, { kind, rule, isSure, spreads }) : known
    // A slice of a text would keep all of that text in memory.
    const inBrackets = /^<(.{6,})>$/.exec(value)?.slice(1)
    const secret = structuredClone({ parts: inBrackets, ...found, rule, spreads })
    this.#secrets.set(secret.value, secret)
    return secret
  }

  /** A folder inside a known workspace keeps the rest of its path. */
  addWorkspace(path: unknown) {
    if (typeof path !== 'string' || !isAbsolutePath(path) || path.includes('[workspace')) return
    const value = path.replace(/(?<=.)[/\\]$/, '')
    if (this.#workspaces.some((known) => value.startsWith(known) && /^[/\\]/.test(value.slice(known.length)))) return
    this.#workspaces.push(value)
    this.add({ kind: 'workspace', value, isSure: true }, 'workspace')
  }

  /** One of DSH's own ids, which is no secret wherever it stands. */
  addOwnId(id: string) {
    this.#ownIds.add(id.replace(/^session-(?:shared-|repaired-|edited-)?/, ''))
  }

  /** `key` names the field that holds the text. `origin` is the command or the file's name that it came from. */
  scan(text: string, key?: string, origin = '') {
    if (key && text.length < MAX_FIELD_CHARS && HAS_NAME_CUE.test(key)) {
      const field = fieldOf(key, text)
      const start = field.length - text.length - 1
      const spans = this.#find(field, '').filter((span) => span.start >= start)
      for (const { secret } of spans) this.#keep(field, [{ start: 0, end: text.length, secret }])
    }
    if (text.length >= SHORTEST_TEXT) this.#keep(text, this.#find(text, origin))
  }

  /** For values that stand together as JSON, where one can say what the next is. Each is masked as a text of its own. */
  scanTogether(json: string) {
    for (const { secret } of this.#find(json, ''))
      this.#keep(secret.value, [{ start: 0, end: secret.value.length, secret }])
  }

  scanForSure(text: string) {
    const apart = new Detector()
    apart.scan(text)
    for (const secret of apart.finish().secrets) if (secret.isSure) this.add(secret, secret.rule)
  }

  /** All that was found, in the order of finding. */
  finish(): Findings {
    const secrets = [...this.#secrets.values()].filter(
      ({ value, isSure, rule }) =>
        (rule === 'provider-key' || !this.#ownIds.has(value)) && (isSure || !this.#spared.has(value)),
    )
    const doubtful = secrets.filter(({ isSure, value }) => !isSure && value.length < MAX_FIELD_CHARS)
    for (const value of findWithSecretlint(doubtful.map(({ value }) => value).join('\n')))
      if (this.#secrets.has(value)) this.add({ kind: 'token', value, isSure: true }, 'secretlint')
    return { secrets, places: this.#places }
  }

  /** A search would miss a short value that touches a word, and one with line numbers inside it. */
  #keep(holder: string, spans: Span[]) {
    const needsPlace = ({ kind, value, spreads }: Secret) => !spreads || (!isPath(kind) && /^.{0,15}$|\n/.test(value))
    const placed = spans.filter(({ secret, start, end }) => start < end && needsPlace(secret))
    if (placed.length === 0) return
    const all = [...(this.#places.get(holder) ?? []), ...placed]
    this.#places.set(holder, [...new Map(all.map((span) => [`${span.start} ${span.end}`, span])).values()])
  }

  #find(written: string, origin: string, isDecoded = false) {
    const spans: Span[] = []
    for (const { text, placeOf } of fileReadingsOf(written)) {
      let taken: Uint8Array | undefined
      let rule = ''
      const report: Scene['report'] = (found, at) => {
        const end = at + found.value.length
        // Only the rule for random values knows the end of a sure hit better.
        const isKnown =
          taken?.[at] &&
          (!taken.subarray(at, end).includes(0) || (taken[at] === SURE && !found.isSure && rule !== RANDOM.name))
        if (isKnown || found.value.includes('[masked-')) return
        ;(taken ??= new Uint8Array(text.length)).fill(found.isSure && !isPath(found.kind) ? SURE : 1, at, end)
        const isSure = (!isDecoded && this.#holdsSecret(found.value)) || found.isSure
        const secret = this.add({ ...found, isSure }, rule, !isSure && isNameNearby(text, at, end))
        spans.push({ start: placeOf(at), end: placeOf(end, true), secret })
      }
      const spare = (value: string) => {
        if (value.length <= MAX_SPARED_CHARS) this.#spared.add(structuredClone(value))
      }
      rules.run(text, origin, ({ name, read }, match) => ((rule = name), read(match, { origin, report, spare })))
      if (taken) for (const [, ...groups] of text.matchAll(CODE_NAME)) spare(groups.join(''))
    }
    return spans
  }

  /** What a text in Base64 holds is masked in plain too. */
  #holdsSecret(encoded: string) {
    if (!/^[A-Za-z\d+/]{12}[A-Za-z\d+/\s]*=*$/.test(encoded) || /[^ -~\s]/.test(atob(encoded.slice(0, 12))))
      return false
    const text = decodeText(decodeBase64Digits(base64DigitsOf(encoded)))
    // Basic authentication, or a value of a Kubernetes Secret.
    const value = /^(?:[\w.@-]+:)?([!-~]{6,64})\n?$/.exec(text)?.[1]
    const isSure = this.#find(text, '', true).some(({ secret }) => secret.isSure)
    if (value && !value.includes('=') && !isOrdinary(value))
      this.add({ kind: 'password', value, isSure: text.includes(':') }, 'decoded')
    return isSure
  }
}
