// Joins strands into one list of rows for each writer. Damage can leave a hole between two strands of one writer.
import type { Report } from '../../report.ts'
import { hasTurn, type Mark, onlyCloses } from './marks.ts'
import { MAX_RIVALS, type Strand } from './strands.ts'

interface Writer {
  marks: Mark[]
  end: number
  turn: number
}

/** The writers whose rows `strand` may continue, the likeliest first. */
function likelyWriters({ marks, start }: Strand, first: Mark, writers: Writer[]) {
  const open = writers.filter(({ end }) => end <= start).sort((a, b) => b.end - a.end)
  if (open.length < 2 || open[0]?.end === start) return open.slice(0, 1)
  const turn = marks.find(hasTurn)?.turn ?? Infinity
  const earlier = open.filter((writer) => writer.turn <= turn && (writer.marks.at(-1)?.time ?? 0) <= first.time)
  // The rows of a hole were most likely written where the file is damaged, right before the strand.
  const distance = (writer: Writer) => {
    const offset = writer.marks.at(-1)?.offset ?? 0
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

/** The rows of each writer in seq order. The first writer also has the rows from before any other began. */
export function rowsByWriter(strands: Strand[], report: Report): Mark[][] {
  const writers: Writer[] = []
  for (const strand of strands.toSorted((a, b) => a.start - b.start)) {
    const { marks, start, end } = strand
    const [first] = marks
    if (!first) continue
    const turn = marks.findLast(hasTurn)?.turn
    const [writer, other] = likelyWriters(strand, first, [
      ...new Set([...writers.slice(0, 1), ...writers.slice(-MAX_RIVALS)]),
    ])
    const params = { count: marks.length, expected: writers[0]?.end ?? 0, got: start }
    if (other) report.add('writer-guessed', first, { seq: start })
    if (writer) {
      for (const mark of marks) writer.marks.push(mark)
      Object.assign(writer, { end, turn: turn ?? writer.turn })
    } else if (writers.length && onlyCloses(marks)) report.add('stale-closers', first, params)
    else if (writers.push({ marks, end, turn: turn ?? 0 }) > 1) report.add('two-writers', first, params)
  }
  for (const { marks } of writers) reportDisorder(marks, report)
  return writers.map(({ marks }) => marks)
}
