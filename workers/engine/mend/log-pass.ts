// One pass over a log's rows: settles the header, then feeds everything else to the mender.
import type { Header, Hints } from '../api/types.ts'
import type { Entry } from '../format/events.ts'
import { isHeaderRow, readHeader } from '../format/header.ts'
import { isDshEventType } from '../format/versions.ts'
import { Refused } from '../limits.ts'
import type { Report } from '../report.ts'
import { isCount } from '../rows/json.ts'
import type { Row } from '../rows/row-splitter.ts'
import { Context, type Lessons, Relearn } from './context.ts'
import { Intake } from './intake.ts'
import { type Mended, Mender } from './mender.ts'

/** Without a header that names the version, this many rows are enough to tell it, or that the file is no log. */
const ROWS_TO_JUDGE_BY = 2000

/** Other agents' logs also begin with a row of type "session". */
const isDshHeader = (row?: Row) => ['createdAt', 'delegationDepth', 'isSeeded'].some((key) => row && key in row.value)

export interface Sink {
  add(segment: Entry[]): void
  /** It never looks at an entry once `add` has returned, which saves copying the entry's bytes. */
  readonly forgets?: boolean
}

export interface PassOptions<S extends Sink> {
  hints: Hints
  lessons: Lessons
  report: Report
  makeSink: (header: Header) => S
}

export class LogPass<S extends Sink> {
  readonly #options: PassOptions<S>
  readonly #early: Row[] = []
  #headerRow?: Row
  #started?: { intake: Intake; mender: Mender; sink: S }

  constructor(options: PassOptions<S>) {
    this.#options = options
  }

  get hasStarted() {
    return this.#started !== undefined
  }

  push(row: Row) {
    const { report } = this.#options
    const isHeader = isHeaderRow(row.value)
    if (!this.#started) {
      if (isHeader && this.#early.length) report.add('header-frame', row)
      if (isHeader) this.#headerRow ??= row
      else this.#early.push(row)
      const isSettled = isDshHeader(this.#headerRow) && isCount(this.#headerRow?.value.version)
      if (isSettled || this.#early.length >= ROWS_TO_JUDGE_BY) this.#start()
    } else if (isHeader) {
      report.add('repeated-events', row, { count: 1 }, row.value)
    } else {
      const entry = this.#started.intake.read(row)
      if (entry) this.#started.mender.push(entry)
    }
  }

  finish(): Mended & { sink: S } {
    const { intake, mender, sink } = this.#started ?? this.#start()
    intake.finish()
    const mended = mender.finish()
    if (mender.isOverclaimed && !this.#options.lessons.overclaimed) throw new Relearn({ overclaimed: true })
    return { ...mended, sink }
  }

  #start() {
    const headerRow = this.#headerRow
    const { hints, lessons, report, makeSink } = this.#options
    const rows = this.#early.map(({ value }) => value)
    const hasEvents = rows.some(({ type, data }) => isDshEventType(type) && data !== undefined)
    if (!isDshHeader(headerRow) && !hasEvents) throw new Refused(headerRow || rows.length ? 'other-json' : 'not-a-log')

    const context = new Context(readHeader(headerRow?.value, rows, hints, report), report, lessons)
    const intake = new Intake(context)
    const sink = makeSink(context.header)
    const mender = new Mender(context, (segment) => {
      sink.add(segment)
      // What the mender made shares the row of a neighbour, which may be still to come.
      if (sink.forgets) for (const { row, state } of segment) if (state !== 'made') row.stored = undefined
    })
    const started = (this.#started = { intake, sink, mender })
    for (const row of this.#early.splice(0)) this.push(row)
    return started
  }
}

/** What to know on the next pass. Throws `error` on if it is no lesson. */
export function learn(error: unknown, lessons: Lessons): Lessons {
  if (!(error instanceof Relearn)) throw error
  // Sorting changes origins, so what was learned before it no longer holds.
  return error.lessons.tangled ? error.lessons : { ...lessons, ...error.lessons }
}
