import { type Ladder, TRIMMED } from '../match/ladder.ts'
import { listLines, quote, Refusal } from '../refusal.ts'
import { scopeEnd } from '../text/indentation.ts'
import { findText } from '../match/search.ts'
import { countBelow, type Text } from '../text/text.ts'

const MAX_OUTER_LINES = 100

export const ambiguousAnchor = (anchor: string, lines: number[]): Refusal =>
  new Refusal(
    'ambiguous',
    `The anchor ${quote(anchor)} fits ${listLines(lines)}. Name a line that is unique, or stack "@@" lines.`,
  )

/** The lines that the last anchor may mean, after each anchor has narrowed the search for the next. */
export function findAnchor(ladder: Ladder, anchors: readonly string[]): number[] {
  const { text } = ladder
  let outer: number[] | undefined
  for (const [step, anchor] of anchors.entries()) {
    if (outer && outer.length > MAX_OUTER_LINES) throw ambiguousAnchor(anchors[step - 1] ?? '', outer)
    const whole = ladder.find(TRIMMED, [anchor])
    let partial: number[] | undefined
    const between = (start: number, end: number) => {
      const inside = (lines: number[]) => lines.slice(countBelow(lines, start), countBelow(lines, end))
      const fits = inside(whole)
      if (fits.length) return fits
      return inside((partial ??= linesHolding(text, anchor)))
    }
    const below = (line: number) => {
      const nested = between(line + 1, scopeEnd(text, line))
      return nested.length ? nested : between(line + 1, text.count).slice(0, 1)
    }
    const fits = outer ? [...new Set(outer.flatMap(below))].sort((a, b) => a - b) : between(0, text.count)
    if (!fits.length) {
      const where = outer ? `after ${listLines(outer)}` : 'in the file'
      throw new Refusal('no_match', `The anchor ${quote(anchor)} is not ${where}. After "@@", quote a line as it is.`)
    }
    outer = fits
  }
  return outer ?? []
}

function linesHolding(text: Text, part: string): number[] {
  const lines: number[] = []
  for (let at = findText(text.body, part); at >= 0;) {
    const next = countBelow(text.starts, at + 1)
    lines.push(next - 1)
    at = findText(text.body, part, text.offset(next))
  }
  return lines
}
