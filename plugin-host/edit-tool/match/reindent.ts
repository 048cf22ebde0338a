import { quote, Refusal } from '../refusal.ts'
import { indentOf, indentUnit, isBlank, widthOf } from '../text/indentation.ts'
import type { LineEdit } from '../text/line-edit.ts'
import type { Text } from '../text/text.ts'
import { keepUnchanged } from './unchanged.ts'

interface Level {
  quoted: string
  actual: string
}

/** Pairs each quoted indent with the file's, shallowest first, if they map one-to-one and in the same order. */
export function mapIndents(quoted: readonly string[], actual: readonly string[]): Level[] | undefined {
  const indents = new Map<string, string>()
  for (const [index, line] of quoted.entries()) {
    if (isBlank(line)) continue
    const [from, to] = [indentOf(line), indentOf(actual[index] ?? '')]
    if ((indents.get(from) ?? to) !== to) return undefined
    indents.set(from, to)
  }
  const levels = [...indents]
    .map(([from, to]) => ({ quoted: from, actual: to }))
    .sort((a, b) => widthOf(a.quoted) - widthOf(b.quoted))
  return stepsOf(levels).every((step) => step.quoted > 0 && step.actual > 0) ? levels : undefined
}

const isUnchanged = ({ quoted, actual }: Level) => quoted === actual

/** How much deeper each level is than the one before, on both sides. */
const stepsOf = (levels: Level[]) =>
  levels.slice(1).map((level, index) => ({
    quoted: widthOf(level.quoted) - widthOf(levels[index]?.quoted ?? ''),
    actual: widthOf(level.actual) - widthOf(levels[index]?.actual ?? ''),
  }))

/** Rewrites the new lines of a loose match in the layout of the lines that it matched. */
export class Reindenter {
  readonly #text: Text
  readonly #levels: Level[]
  readonly #lines: { quoted: string; actual: string }[]
  readonly #unit: string
  /** The width in the quoted text that stands for one `#unit` in the file. */
  readonly #quotedUnit: number
  /** The new lines' indents, each with what it becomes. */
  readonly #newLevels: Level[]

  constructor(text: Text, start: number, quoted: readonly string[], added: readonly string[]) {
    this.#text = text
    const span = { start, end: start + quoted.length }
    const actual = text.slice(span.start, span.end)
    const levels = (this.#levels = mapIndents(quoted, actual) ?? [])
    this.#lines = quoted.map((line, index) => ({ quoted: line, actual: actual[index] ?? '' }))

    const indents = [...new Set(quoted.concat(added).flatMap((line) => (isBlank(line) ? [] : [indentOf(line)])))]
    const guess = guessUnit(indents)
    const deepest = levels.at(-1)?.actual ?? ''
    const nearby = indentUnit(text, span)
    const spaces = nearby === '\t' && deepest ? '    ' : nearby
    this.#unit = deepest.includes('\t') ? '\t' : (spaces ?? guess ?? '    ')

    const unitWidth = widthOf(this.#unit)
    const step = stepsOf(levels).find((each) => each.quoted > 1 && each.actual > 1)
    // Three spaces under a line at the margin align with a list's "1. "; they are not a level.
    const quotedAsIs = levels.every(isUnchanged) && (deepest !== '' || guess === '   ')
    if (step) this.#quotedUnit = (step.quoted * unitWidth) / step.actual
    else if (quotedAsIs) this.#quotedUnit = unitWidth
    else this.#quotedUnit = guess ? widthOf(guess) : Math.min(unitWidth, 4)

    const samples = new Map(added.filter((line) => !isBlank(line)).map((line) => [indentOf(line), line]))
    this.#newLevels = [...samples].map(([indent, line]) => ({ quoted: indent, actual: this.#translate(indent, line) }))
    this.#checkNesting()
  }

  /** For the result's note, if new lines are written differently from how they were given. */
  get style(): string | undefined {
    if (this.#newLevels.every(isUnchanged)) return undefined
    return this.#unit === '\t' ? 'tabs' : "the file's indentation"
  }

  /** `first` is the index that the edits give the first quoted line. */
  adapt(edits: readonly LineEdit[], first: number): LineEdit[] {
    const removed = edits.flatMap(({ start, end }) => this.#lines.slice(start - first, end - first))
    const given = edits.flatMap(({ lines }) => lines)
    const reworded = keepUnchanged(removed, given)
    // A quoted line that is written again, as when it is moved or copied, is the file's line.
    const copies = new Map([...this.#lines, ...removed].map(({ quoted, actual }) => [quoted, actual]))
    const adapted = given.map((line, index) => {
      if (isBlank(line)) return line
      const indent = indentOf(line)
      return copies.get(line) ?? this.#translate(indent, line) + (reworded[index] ?? line).slice(indent.length)
    })
    let next = 0
    return edits.map((edit) => ({ ...edit, lines: adapted.slice(next, (next += edit.lines.length)) }))
  }

  /** A line that was given as shallower than another has to stay so: in some languages that is its meaning. */
  #checkNesting() {
    const levels = this.#levels
      .concat(this.#newLevels.filter(({ quoted }) => !this.#keepsTabs(quoted)))
      .sort((a, b) => widthOf(a.quoted) - widthOf(b.quoted))
    if (stepsOf(levels).every((step) => step.quoted === 0 || step.actual > 0)) return
    throw new Refusal(
      'no_match',
      'The text fits only with other indentation, and the depth of the new lines is then unclear. Indent both as the file does.',
    )
  }

  /** Whether a new line's tabs are the file's own indentation already, and not steps from the quoted margin. */
  #keepsTabs(indent: string): boolean {
    const levels = this.#levels
    if (!indent.includes('\t') || levels.some(({ quoted }) => quoted.includes('\t'))) return false
    // A Makefile has tabs for recipes, whatever most of its lines are indented with.
    if (levels.every(isUnchanged)) return this.#text.indentsWithTabs
    return this.#unit === '\t' && levels.some(({ quoted }) => quoted !== '')
  }

  #translate(indent: string, line: string): string {
    const levels = this.#levels
    const width = widthOf(indent)
    const nearest = levels.findLast((level) => widthOf(level.quoted) <= width) ?? levels[0]
    if (nearest?.quoted === indent) return nearest.actual
    if (!nearest || this.#keepsTabs(indent)) return indent

    const extra = width - widthOf(nearest.quoted)
    const units = Math.floor(extra / this.#quotedUnit)
    const alignment = ' '.repeat(Math.round(extra - units * this.#quotedUnit))
    if (units >= 0) return nearest.actual + this.#unit.repeat(units) + alignment
    const kept = nearest.actual.length + units * this.#unit.length
    if (kept >= 0) return nearest.actual.slice(0, kept) + alignment
    throw new Refusal(
      'no_match',
      `The text fits only with less indentation, which leaves no room for ${quote(line)}. Indent it as the file does.`,
    )
  }
}

/** The first step between these indents that is a usual size for a level. Later steps are often alignment. */
function guessUnit(indents: string[]): string | undefined {
  if (indents.some((indent) => indent.includes('\t'))) return '\t'
  const widths = indents.map(widthOf).sort((a, b) => a - b)
  const [margin = 0, ...steps] = widths.map((width, index) => width - (widths[index - 1] ?? 0))
  const size = [...steps, margin].find((step) => step >= 2 && step <= 4) ?? steps.find((step) => step === 8)
  return size ? ' '.repeat(size) : undefined
}
