// Runs many rules for the price of one pass over a text: each is tried only where one of its cues stands.
import type { SecretKind } from '../../api/share.ts'
import type { Report } from './found.ts'
import { isValue } from './values.ts'

const CHAR_BITS = 5
const CHAR_MASK = (1 << CHAR_BITS) - 1
/** A slot stands for three characters, whatever their case. */
const SLOTS = 1 << (3 * CHAR_BITS)
const LOWER_CASE = 32

export interface Rule {
  /** Of two characters or more, in either case. */
  cues: string[]
  /** `places` are where the cues start, in order. */
  find(text: string, places: number[], report: Report): void
}

/** `pattern` is sticky. */
export function matchAt(pattern: RegExp, text: string, at: number) {
  pattern.lastIndex = at
  return pattern.exec(text) ?? undefined
}

/** A rule for a sticky pattern that starts at a cue. Its matches do not overlap. */
export const onMatch = (
  cues: string[],
  pattern: RegExp,
  use: (match: RegExpExecArray, report: Report) => void,
): Rule => ({
  cues,
  find(text, places, report) {
    let end = 0
    for (const at of places) {
      const match = at < end ? undefined : matchAt(pattern, text, at)
      if (!match) continue
      end = at + match[0].length
      use(match, report)
    }
  },
})

/** The first group that matched, and its place. The pattern needs the `d` flag. */
export function firstGroup(match: RegExpExecArray): [value: string, at: number] {
  const group = match.findIndex((text, at) => at > 0 && text)
  return [match[group] ?? '', match.indices?.[group]?.[0] ?? 0]
}

/** A rule whose first group is the secret. */
export const framed = (kind: SecretKind, cues: string[], pattern: RegExp) =>
  onMatch(cues, pattern, (match, report) => {
    const [value, at] = firstGroup(match)
    if (isValue(value)) report({ kind, value }, at)
  })

function slotsOf(cue: string) {
  const charAt = (at: number) => cue.charCodeAt(at) & CHAR_MASK
  const thirds = cue.length > 2 ? [charAt(2)] : Array.from({ length: CHAR_MASK + 1 }, (_, char) => char)
  return thirds.map((third) => (((charAt(0) << CHAR_BITS) | charAt(1)) << CHAR_BITS) | third)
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
  readonly #cues: { cue: string; rule: number }[][] = [[]]

  constructor(rules: Rule[]) {
    this.#rules = rules
    for (const [rule, { cues }] of rules.entries()) {
      for (const cue of cues) {
        for (const slot of slotsOf(cue)) {
          this.#cues[(this.#slots[slot] ||= this.#cues.push([]) - 1)]?.push({ cue, rule })
        }
      }
    }
  }

  run(text: string, report: Report) {
    this.#placesIn(text).forEach((places, rule) => this.#rules[rule]?.find(text, places, report))
  }

  /** For each rule, with holes. */
  #placesIn(text: string) {
    const places: number[][] = []
    const slots = this.#slots
    for (let at = 0, slot = 0, { length } = text; at < length; at++) {
      slot = ((slot << CHAR_BITS) | (text.charCodeAt(at) & CHAR_MASK)) & (SLOTS - 1)
      const used = slots[slot]
      if (!used) continue
      for (const { cue, rule } of this.#cues[used] ?? [])
        if (standsAt(text, cue, at - 2)) (places[rule] ??= []).push(at - 2)
    }
    return places
  }
}
