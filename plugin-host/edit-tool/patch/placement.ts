import { EXACT, type Ladder, type Match, type Rung } from '../match/ladder.ts'
import { noMatch } from '../match/nearest.ts'
import { listLines, Refusal, within } from '../refusal.ts'
import { countBelow } from '../text/text.ts'
import { ambiguousAnchor, type Anchors } from './anchors.ts'
import type { Hunk } from './hunks.ts'

export interface Placement {
  hunk: Hunk
  name: string
  /** The context and removed rows. */
  quoted: string[]
  start: number
  rung: Rung
}

type Candidates = Omit<Placement, 'start'> & Match

/** Over all hunks. Only many hunks without context in a very repetitive file come near it. */
const MAX_CANDIDATES = 4_000_000

const ambiguous = (starts: number[], name: string) =>
  new Refusal(
    'ambiguous',
    `The hunk fits at ${listLines(starts)}. Add context rows, or name a line above it after "@@".`,
  ).in(name)

const isAppend = ({ hunk, quoted }: Candidates) => !quoted.length && !hunk.anchors.length && hunk.line === undefined

/** The only way to lay the hunks on the text in order and without overlap. */
export function placeHunks(ladder: Ladder, anchors: Anchors, hunks: readonly Hunk[]): Placement[] {
  const found: Candidates[] = []
  let total = 0
  for (const [index, hunk] of hunks.entries()) {
    const name = `hunk ${index + 1}`
    const quoted = hunk.rows.flatMap(({ kind, text }) => (kind === '+' ? [] : [text]))
    const match = within(name, () => candidatesOf(ladder, anchors, hunk, quoted, found.at(-1)))
    const each = { hunk, name, quoted, ...match }
    total += each.starts.length
    if (total > MAX_CANDIDATES) throw ambiguous(each.starts, name)
    found.push(each)
  }
  // Rows for the end of the file can go nowhere else, wherever their hunk stands.
  const ordered = [...found.filter((each) => !isAppend(each)), ...found.filter(isAppend)]

  dropOutOfOrder(ordered)
  for (const each of ordered) {
    const numbered = (each.hunk.line ?? 0) - 1
    if (each.starts.includes(numbered)) each.starts = [numbered]
  }
  dropOutOfOrder(ordered)

  return ordered.map(({ starts, ...placement }) => {
    const [start] = starts
    if (start !== undefined && starts.length === 1) return { ...placement, start }
    throw ambiguous(starts, placement.name)
  })
}

/** Keeps the starts that are part of at least one placement of all the hunks. */
function dropOutOfOrder(hunks: Candidates[]) {
  let earliest = 0
  for (const each of hunks) {
    const starts = each.starts.slice(countBelow(each.starts, earliest))
    if (starts[0] === undefined) {
      const problem = `The hunk fits at ${listLines(each.starts)}, but the one before it reaches line ${earliest}.`
      throw new Refusal('no_match', `${problem} Give hunks in file order, without overlap.`).in(each.name)
    }
    each.starts = starts
    earliest = starts[0] + each.quoted.length
  }
  let latest = Infinity
  for (const each of hunks.toReversed()) {
    each.starts = each.starts.slice(0, countBelow(each.starts, latest - each.quoted.length + 1))
    latest = each.starts.at(-1) ?? 0
  }
}

function candidatesOf(ladder: Ladder, anchors: Anchors, hunk: Hunk, quoted: string[], previous?: Candidates): Match {
  const { text } = ladder
  const anchorLines = anchors.find(hunk.anchors)
  if (!quoted.length) return { rung: EXACT, starts: [insertionPoint(text.count, hunk, anchorLines)] }

  // A second hunk under the same anchor carries on where the first one ended.
  const repeatsAnchor = hunk.anchors.length > 0 && previous?.hunk.anchors.join('\n') === hunk.anchors.join('\n')
  const floor = Math.max(anchorLines[0] ?? 0, repeatsAnchor ? (previous.starts[0] ?? 0) + previous.quoted.length : 0)
  const rungs = ladder.climb(quoted, Math.max(floor, hunk.atEnd ? text.count - quoted.length : 0), anchorLines)
  let outside: number[] | undefined
  for (const match of rungs) {
    if (!anchorLines.length) return match
    const starts = anchors.allow(anchorLines, match.starts)
    if (starts.length > 1) throw ambiguousAnchor(hunk.anchors.at(-1) ?? '', anchorLines)
    if (starts.length) return { rung: match.rung, starts }
    outside ??= match.starts
  }
  const block = anchors.firstBlock(anchorLines)
  if (block && outside) {
    const where = `the block that "@@" names, lines ${block.start + 1}-${block.end}`
    throw new Refusal('no_match', `The context and "-" rows are not in ${where}. They are at ${listLines(outside)}.`)
  }
  const where = hunk.atEnd ? 'at the end of the file' : floor ? `at or after line ${floor + 1}` : 'in the file'
  throw noMatch(text, quoted, `The context and "-" rows are not ${where} as whole lines.`)
}

function insertionPoint(lineCount: number, hunk: Hunk, anchorLines: readonly number[]): number {
  if (hunk.atEnd) return lineCount
  if (anchorLines.length > 1) throw ambiguousAnchor(hunk.anchors.at(-1) ?? '', anchorLines)
  const after = anchorLines[0] === undefined ? (hunk.line ?? lineCount) : anchorLines[0] + 1
  if (after > lineCount) throw new Refusal('out_of_range', `Line ${after} is past the last line, ${lineCount}.`)
  return after
}
