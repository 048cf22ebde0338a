import { listLines, Refusal } from '../refusal.ts'
import type { Text } from '../text/text.ts'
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

export const looseKey = (line: string): string => trimBoth(line.replace(TYPOGRAPHY, plain))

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

  constructor(text: Text, fuzzy: boolean) {
    this.text = text
    this.#rungs = fuzzy ? RUNGS : [EXACT]
  }

  /** Yields the matches of each rung that has any among the starts that `admits` lets through. */
  *climb(quoted: readonly string[], admits: (start: number) => boolean = () => true): Generator<Match, undefined> {
    for (const rung of this.#rungs) {
      let starts = this.find(rung, quoted).filter(admits)
      if (rung.shiftsIndentation) starts = this.#keepingStructure(quoted, starts)
      if (starts.length) yield { rung, starts }
    }
  }

  find(rung: Rung, quoted: readonly string[]): number[] {
    const search = this.#searches.get(rung) ?? new LineSearch(this.text.lines.map(rung.key))
    this.#searches.set(rung, search)
    return search.find(quoted.map(rung.key))
  }

  #keepingStructure(quoted: readonly string[], starts: number[]) {
    if (starts.length > 1 && starts.length * quoted.length > MAX_INDENT_COMPARISONS) {
      throw new Refusal('ambiguous', `Apart from indentation, the text fits at ${listLines(starts)}. Quote it exactly.`)
    }
    return starts.filter((start) => mapIndents(quoted, this.text.lines.slice(start, start + quoted.length)))
  }
}
