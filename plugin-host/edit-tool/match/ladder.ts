import { listLines, Refusal } from '../refusal.ts'
import { remember } from '../../remember.ts'
import { countBelow, type Text } from '../text/text.ts'
import { mapIndents } from './reindent.ts'
import { LineSearch } from './search.ts'

export interface Rung {
  /** Completes "matched ignoring ...". Absent on the exact rung. */
  ignores?: string
  shiftsIndentation: boolean
  /** Two lines match on this rung if their keys are equal. */
  key: (line: string) => string
}

export interface Match {
  rung: Rung
  /** First lines, ascending. */
  starts: number[]
}

const isSpace = (character: string | undefined) => character === ' ' || character === '\t'

function trimTail(line: string): string {
  let end = line.length
  while (isSpace(line[end - 1])) end--
  return line.slice(0, end)
}

function trimBoth(line: string): string {
  let start = 0
  while (isSpace(line[start])) start++
  return trimTail(line.slice(start))
}

const TYPOGRAPHY = /([\u2018-\u201B])|([\u201C-\u201F])|([\u2010-\u2015\u2212])|[\u00A0\u2007\u202F]/g
const plain = (_: string, single?: string, double?: string, dash?: string) =>
  single ? "'" : double ? '"' : dash ? '-' : ' '

/** With straight quotes, hyphens and ordinary spaces. Every offset stays. */
export const plainly = (text: string): string => text.replace(TYPOGRAPHY, plain)

export const looseKey = (line: string): string => trimBoth(plainly(line))

export const EXACT: Rung = { shiftsIndentation: false, key: (line) => line }
export const TRIMMED: Rung = { ignores: 'indentation', shiftsIndentation: true, key: trimBoth }
const RUNGS: Rung[] = [
  EXACT,
  { ignores: 'whitespace at line ends', shiftsIndentation: false, key: trimTail },
  TRIMMED,
  { ignores: 'the style of quotes, dashes and spaces', shiftsIndentation: true, key: looseKey },
]
const MAX_INDENT_COMPARISONS = 1_000_000

/** Finds quoted lines in one text, forgiving more of their layout on each rung and never their meaning. */
export class Ladder {
  readonly text: Text
  readonly #rungs: Rung[]
  readonly #searches = new Map<Rung, LineSearch>()
  #indentsCompared = 0

  constructor(text: Text, fuzzy: boolean) {
    this.text = text
    this.#rungs = fuzzy ? RUNGS : [EXACT]
  }

  /**
   * Yields the matches of each rung that has any from line `floor` on.
   * Given ascending `anchors`, it leaves out all but the first match at or after each.
   */
  *climb(quoted: readonly string[], floor = 0, anchors: readonly number[] = []): Generator<Match, undefined> {
    for (const rung of this.#rungs) {
      const fits = this.find(rung, quoted)
      const starts: number[] = []
      for (let at = countBelow(fits, floor), start; (start = fits[at++]) !== undefined;) {
        if (rung.shiftsIndentation && !this.#keepsStructure(quoted, start, fits)) continue
        starts.push(start)
        if (anchors.length) at = countBelow(fits, anchors[countBelow(anchors, start + 1)] ?? Infinity)
      }
      if (starts.length) yield { rung, starts }
    }
  }

  find(rung: Rung, quoted: readonly string[]): readonly number[] {
    const search = remember(this.#searches, rung, () => new LineSearch(this.text.lines.map(rung.key)))
    return search.find(quoted.map(rung.key))
  }

  #keepsStructure(quoted: readonly string[], start: number, fits: readonly number[]) {
    if (fits.length > 1 && (this.#indentsCompared += quoted.length) > MAX_INDENT_COMPARISONS) {
      throw new Refusal('ambiguous', `Apart from indentation, the text fits at ${listLines(fits)}. Quote it exactly.`)
    }
    return mapIndents(quoted, this.text.lines.slice(start, start + quoted.length)) !== undefined
  }
}
