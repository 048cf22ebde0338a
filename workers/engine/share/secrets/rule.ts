// What a rule is, and how many of them run for the price of one pass: each is tried only where one of its cues stands.
import type { SecretKind } from '../../api/share.ts'
import type { Found } from './found.ts'
import { isValue } from './values.ts'

export interface Scene {
  /** The command or the file's name that the text came from, if that is known. */
  origin: string
  /** `at` is where the value starts in the text. */
  report: (found: Found, at: number) => void
  /** Notes a value that only looks like a secret, so that no doubt falls on it elsewhere either. */
  spare: (value: string) => void
}

export interface Rule {
  name: string
  /** Of two characters or more, in either case. `pattern` is then sticky, and starts at one. Without cues it is global. */
  cues?: string[]
  pattern: RegExp
  /** For a global pattern: the next place from which it is worth trying. */
  skip?: (text: string, from: number) => number
  /** Whether it is worth running on this text at all. */
  applies?: (text: string, origin: string) => boolean
  /** Reports what a match holds. It may return how far it has read beyond the match. */
  read: (match: RegExpExecArray, scene: Scene) => unknown
  /** Examples, which run as tests. In a hit, exactly what stands between `«` and `»` is masked. */
  hits: string[]
  misses: string[]
  /** The command whose output the examples are, if that matters. */
  origin?: string
}

export const anyOf = (flags: string, ...patterns: RegExp[]) =>
  new RegExp(patterns.map(({ source }) => source).join('|'), flags)

/** `pattern` is sticky. */
export function matchAt(pattern: RegExp, text: string, at: number) {
  pattern.lastIndex = at
  return pattern.exec(text) ?? undefined
}

/** The first group that matched, and its place. The pattern needs the `d` flag. */
export function firstGroup(match: RegExpExecArray): [value: string, at: number] {
  const group = match.findIndex((text, at) => at > 0 && text)
  return [match[group] ?? '', match.indices?.[group]?.[0] ?? 0]
}

/** For a rule whose first group is the secret. */
export const groupIs =
  (kind: SecretKind, isSure = true): Rule['read'] =>
  (match, { report }) => {
    const [value, at] = firstGroup(match)
    if (isValue(value)) report({ kind, value, isSure }, at)
  }

export const charsOf = (pattern: RegExp) =>
  Uint8Array.from({ length: 128 }, (_, code) => Number(pattern.test(String.fromCharCode(code))))

/** Where `length` of these characters next stand together. It tries the far end first, and so passes over most of a text. */
export function nextRun(text: string, from: number, chars: Uint8Array, length: number) {
  for (let start = from; start + length <= text.length;) {
    let at = start + length - 1
    for (let code; at >= start && (code = text.charCodeAt(at)) < 128 && chars[code] === 1;) at--
    if (at < start) return start
    start = at + 1
  }
  return text.length
}

const CHAR_BITS = 5
const CHAR_MASK = (1 << CHAR_BITS) - 1
/** A slot stands for three characters, whatever their case. */
const SLOTS = 1 << (3 * CHAR_BITS)
const LOWER_CASE = 32

/** Those of a cue's first three characters, or of its two after any other. */
function slotsOf(cue: string) {
  let slot = 0
  for (const char of cue.slice(0, 3)) slot = (slot << CHAR_BITS) | (char.charCodeAt(0) & CHAR_MASK)
  return Array.from({ length: cue.length > 2 ? 1 : CHAR_MASK + 1 }, (_, char) => (char << (2 * CHAR_BITS)) | slot)
}

function standsAt(text: string, cue: string, start: number) {
  if (start < 0 || start + cue.length > text.length) return false
  for (let at = cue.length - 1; at >= 0; at--)
    if ((text.charCodeAt(start + at) | LOWER_CASE) !== (cue.charCodeAt(at) | LOWER_CASE)) return false
  return true
}

export class Rules {
  readonly #rules: Rule[]
  /** Where in `#cues` each slot's are. Most slots have none, at 0. */
  readonly #slots = new Uint16Array(SLOTS)
  readonly #cues: { cue: string; rule: Rule }[][] = [[]]

  constructor(rules: Rule[]) {
    this.#rules = rules
    for (const rule of rules)
      for (const cue of rule.cues ?? [])
        for (const slot of slotsOf(cue))
          this.#cues[(this.#slots[slot] ||= this.#cues.push([]) - 1)]?.push({ cue, rule })
  }

  run(text: string, origin: string, onMatch: (rule: Rule, match: RegExpExecArray) => unknown) {
    const places = this.#placesIn(text)
    let end: number
    function tryAt(rule: Rule, at: number) {
      const match = matchAt(rule.pattern, text, at)
      if (match) end = Math.max(match.index + match[0].length, Number(onMatch(rule, match)) || 0)
      return match
    }
    for (const rule of this.#rules) {
      const cued = places.get(rule)
      if ((rule.cues && !cued) || rule.applies?.(text, origin) === false) continue
      end = 0
      if (!cued) while (tryAt(rule, rule.skip?.(text, end) ?? end));
      else for (const at of cued) if (at >= end) tryAt(rule, at)
    }
  }

  #placesIn(text: string) {
    const places = new Map<Rule, number[]>()
    const slots = this.#slots
    for (let at = 0, slot = 0, { length } = text; at < length; at++) {
      slot = ((slot << CHAR_BITS) | (text.charCodeAt(at) & CHAR_MASK)) & (SLOTS - 1)
      const used = slots[slot]
      if (!used) continue
      for (const { cue, rule } of this.#cues[used] ?? []) {
        const start = at - (cue.length > 2 ? 2 : 1)
        if (standsAt(text, cue, start)) (places.get(rule) ?? places.set(rule, []).get(rule))?.push(start)
      }
    }
    return places
  }
}
