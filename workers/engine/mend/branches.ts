// Joins strands into one branch for each writer, across the holes and the disorder between them.
import type { Report } from '../report.ts'
import { hasTurn, type Mark, onlyCloses } from './marks.ts'
import { MAX_RIVALS, type Strand } from './strands.ts'

interface Branch {
  marks: Mark[]
  end: number
  turn: number
}

/** The branches that `strand` may go on with, the likeliest first. */
function precursors({ marks, start }: Strand, first: Mark, branches: Branch[]) {
  const open = branches.filter(({ end }) => end <= start).sort((a, b) => b.end - a.end)
  if (open.length < 2 || open[0]?.end === start) return open.slice(0, 1)
  const turn = marks.find(hasTurn)?.turn ?? Infinity
  const earlier = open.filter((branch) => branch.turn <= turn && (branch.marks.at(-1)?.time ?? 0) <= first.time)
  // The rows of a hole were most likely written where the file is damaged, right before the strand.
  const distance = (branch: Branch) => {
    const offset = branch.marks.at(-1)?.offset ?? 0
    return offset < first.offset ? first.offset - offset : Number.MAX_SAFE_INTEGER
  }
  return (earlier.length ? earlier : open).sort((a, b) => distance(a) - distance(b))
}

function reportDisorder(marks: Mark[], report: Report) {
  marks.forEach((mark, at) => {
    const before = marks[at - 1]
    if (before && before.offset > mark.offset) report.add('out-of-order', mark, { expected: before.seq, got: mark.seq })
  })
}

/** The rows of each branch in seq order, the trunk first. */
export function branchesOf(strands: Strand[], report: Report): Mark[][] {
  const branches: Branch[] = []
  for (const strand of strands.toSorted((a, b) => a.start - b.start)) {
    const { marks, start, end } = strand
    const [first] = marks
    if (!first) continue
    const turn = marks.findLast(hasTurn)?.turn
    const [branch, other] = precursors(strand, first, [
      ...new Set([...branches.slice(0, 1), ...branches.slice(-MAX_RIVALS)]),
    ])
    const params = { count: marks.length, expected: branches[0]?.end ?? 0, got: start }
    if (other) report.add('writer-guessed', first, { seq: start })
    if (branch) {
      for (const mark of marks) branch.marks.push(mark)
      Object.assign(branch, { end, turn: turn ?? branch.turn })
    } else if (branches.length && onlyCloses(marks)) report.add('stale-closers', first, params)
    else if (branches.push({ marks, end, turn: turn ?? 0 }) > 1) report.add('two-writers', first, params)
  }
  for (const { marks } of branches) reportDisorder(marks, report)
  return branches.map(({ marks }) => marks)
}
