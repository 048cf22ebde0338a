import { eventCount, seqOf } from '../format/packed-rows.ts'
import type { Row } from '../rows/row.ts'

/** What DSH notices of the rows in file order. The mender may see them sorted. */
export class RowTrail {
  /** The lines that end a turn. DSH takes a bad row after the last of them for an interrupted write. */
  readonly turnEnds: number[] = []
  /** The first row out of sequence. `got` is missing where DSH has another word for it. */
  firstBreak?: { line: number; expected: number; got?: number }
  private expected = 0

  async *follow(batches: AsyncIterable<Row[]>) {
    for await (const rows of batches) {
      for (const row of rows) this.see(row)
      yield rows
    }
  }

  see({ value, line, run, stored }: Row) {
    if (value.type === 'turn/end' && stored) this.turnEnds.push(line)
    if (line === 0 || this.firstBreak) return
    const seq = seqOf(value)
    const citesAhead = seq !== undefined && seq < this.expected && 'sourceEventSeqs' in value
    if (seq !== this.expected) this.firstBreak = { line, expected: this.expected, got: citesAhead ? undefined : seq }
    this.expected += run?.count ?? eventCount(value)
  }
}
