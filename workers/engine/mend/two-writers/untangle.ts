// Sorts the rows of a log whose seqs step back: repeats go, stray rows return to their place, and each writer's
// rows come out together. Only a few numbers per row are held; the rows are then read again in their new order.
import type { PieceReader } from '../../container/piece-reader.ts'
import { isHeaderRow } from '../../format/header.ts'
import { expandRow } from '../../format/packed-rows.ts'
import { type JsonObject, sameJson } from '../../json.ts'
import type { Report } from '../../report.ts'
import { parseObject } from '../../rows/json.ts'
import type { Row } from '../../rows/row.ts'
import { uncrossed } from './crossings.ts'
import { endOf, leadingClosers, linkAhead, type Mark, markOf } from './marks.ts'
import { Shifts } from './shifts.ts'
import { goesOn } from './steps-back.ts'
import { Strands } from './strands.ts'
import { rowsByWriter } from './writers.ts'

const BATCH_ROWS = 500

async function rowAt(mark: Mark, reader: PieceReader): Promise<Row> {
  const { offset, length, line, byte, unverified, member, salvaged } = mark
  const bytes = await reader.read(mark)
  const whole = salvaged ?? parseObject(bytes) ?? {}
  const value = member === undefined ? whole : (expandRow(whole)[member] ?? {})
  return {
    value,
    offset,
    length,
    line,
    byte,
    unverified,
    stored: mark.isVerbatim ? bytes : undefined,
    isSalvaged: salvaged && true,
  }
}

const membersOf = (mark: Mark): Mark[] =>
  Array.from({ length: mark.count }, (_, member) => ({
    ...mark,
    seq: mark.seq + member,
    count: 1,
    member,
    isVerbatim: false,
  }))

const isSameEvent = (a?: JsonObject, b?: JsonObject) => a?.type === b?.type && sameJson(a?.data, b?.data)

/** A write that broke off may have been made again. */
function withoutBrokenCopies(marks: Mark[]) {
  const keyOf = ({ seq, time }: Mark) => `${seq} ${time}`
  const intact = new Set(marks.filter(({ type, salvaged }) => type === 'assistant/message' && !salvaged).map(keyOf))
  return marks.filter((mark) => !mark.salvaged || !intact.has(keyOf(mark)))
}

/** A lone row whose number fits neither neighbour, while the number between them is free, was misnumbered. */
function mendLoneNumbers(marks: Mark[], report: Report) {
  const taken = new Set(marks.map(({ seq }) => seq))
  marks.forEach((mark, at) => {
    const [before, after] = [marks[at - 1], marks[at + 1]]
    const expected = before ? endOf(before) : 0
    if (mark.seq === expected || after?.seq !== expected + mark.count || taken.has(expected)) return
    report.add('out-of-order', mark, { expected, got: mark.seq })
    Object.assign(mark, { seq: expected, isVerbatim: false })
  })
}

async function separate(marks: Mark[], reader: PieceReader, report: Report) {
  const strands = new Strands(report)
  const eventsOf = async (mark: Mark) => expandRow((await rowAt(mark, reader)).value)
  let repeats: { first: Mark; count: number } | undefined

  /** How many of the row's leading events are stored already. */
  async function repeatedEvents(mark: Mark) {
    if (strands.holding(mark.seq).length === 0) return 0
    const events = await eventsOf(mark)
    // Two writers can write equal bookkeeping events, but hardly at the same instant.
    const timeMatters = strands.isAwaited(mark) || strands.overtakesClosers(mark)
    let count = 0
    for (let matched = true; matched && count < events.length;) {
      const before = count
      for (const other of strands.holding(mark.seq + count)) {
        for (const stored of (await eventsOf(other)).slice(mark.seq + count - other.seq)) {
          if (!isSameEvent(stored, events[count]) || (timeMatters && stored.time !== events[count]?.time)) break
          count++
        }
        if (count > before) break
      }
      matched = count > before
    }
    return count
  }

  function reportRepeats() {
    if (!repeats) return
    const { first, count } = repeats
    report.add('repeated-events', first, { count, expected: strands.end, got: first.seq })
    repeats = undefined
  }

  for (const [at, mark] of marks.entries()) {
    const mayRepeat =
      mark.count && mark.seq < strands.end && !strands.opensTurn(marks[at - 1], mark) && !strands.opensReply(mark)
    const repeated = mayRepeat ? await repeatedEvents(mark) : 0
    if (repeated) (repeats ??= { first: mark, count: 0 }).count += repeated
    if (repeated && repeated === mark.count) continue
    reportRepeats()
    if (!repeated && strands.mayStepBack(marks[at - 1], mark) && goesOn(marks, at)) mark.stepsBack = true
    for (const fresh of repeated ? membersOf(mark).slice(repeated) : [mark]) strands.add(fresh)
  }
  reportRepeats()
  return uncrossed(rowsByWriter(strands.all, report), report)
}

/**
 * Only one of two writers can have its rows directly after those that both share. A writer that compacted needs that
 * place most, because a compaction hides one unbroken range. Failing that, it goes to the one that finished the open turn.
 */
function inBestOrder(writers: Mark[][]) {
  const [first = [], other = []] = writers
  const parting = first.findIndex(({ seq, count }) => count && seq === other[0]?.seq)
  if (writers.length !== 2 || parting < 0) return writers
  const need = (written: Mark[]) =>
    2 * Number(written.some(({ hides }) => hides)) - Math.sign(leadingClosers(written).length)
  const tail = first.slice(parting)
  return need(other) > need(tail) ? [[...first.slice(0, parting), ...other], tail] : writers
}

export async function* untangle(
  batches: AsyncIterable<Row[]>,
  reader: PieceReader,
  report: Report,
): AsyncGenerator<Row[]> {
  const read: Mark[] = []
  const headers: Row[] = []
  for await (const rows of batches) {
    for (const row of rows) {
      if (isHeaderRow(row.value)) headers.push(row)
      else read.push(markOf(row, read.at(-1)))
    }
  }
  yield headers
  const marks = withoutBrokenCopies(read)
  mendLoneNumbers(marks, report)
  linkAhead(marks)

  let end = 0
  const batch: Row[] = []
  for (const [index, written] of inBestOrder(await separate(marks, reader, report)).entries()) {
    const shiftFrom = written[0]?.seq ?? 0
    const closers = index ? written.splice(0, leadingClosers(written).length) : []
    if (closers[0]) report.add('stale-closers', closers[0], { count: closers.length, expected: end, got: shiftFrom })
    const shifts = new Shifts()
    if (index) shifts.add(shiftFrom, end - (written[0]?.seq ?? 0))
    const unseen = index ? { start: shiftFrom, end: end - 1 } : undefined
    for (const mark of written) {
      const row = await rowAt(mark, reader)
      if (mark.stepsBack) shifts.add(mark.seq, end - mark.seq)
      const shiftBy = shifts.latest
      const seq = mark.count ? mark.seq + shiftBy : undefined
      row.sorted = {
        seq,
        unseen,
        shiftBy,
        follow: shifts.see(mark.seq, row.value),
        startsWriter: index > 0 && mark === written[0],
      }
      end = mark.seq + shiftBy + mark.count
      if (batch.push(row) === BATCH_ROWS) yield batch.splice(0)
    }
  }
  yield batch
}
