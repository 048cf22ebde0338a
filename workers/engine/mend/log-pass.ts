// One pass over a log's rows: settles the header, then feeds everything else to the mender.
import type { Header, Hints } from '../api/types.ts'
import type { Entry } from '../format/events.ts'
import { isHeaderRow, readHeader } from '../format/header.ts'
import { isDshEventType } from '../format/versions.ts'
import { type PassHints, RestartPass } from '../pass-hints.ts'
import { Refused } from '../refused.ts'
import type { Report } from '../report.ts'
import { isCount } from '../json.ts'
import type { Row } from '../rows/row.ts'
import { Context } from './context.ts'
import { Intake } from './intake.ts'
import { Mender } from './mender.ts'
import type { Sink } from './nesting.ts'

/** Without a header that names the version, this many rows are enough to tell it, or that the file is no log. */
const ROWS_TO_JUDGE_BY = 2000

/** Other agents' logs also begin with a row of type "session". */
const isDshHeader = (row?: Row) => ['createdAt', 'delegationDepth', 'isSeeded'].some((key) => row && key in row.value)

export type { Sink }

/** A pass from the header on. It is all of the state that mending has, and `copyState` can save it between two rows. */
export class StartedPass<S extends Sink> implements Sink {
  readonly context: Context
  readonly mender: Mender
  /** A pass that was saved without its sink is given a new one. */
  sink?: S
  /** How many prompts, replies and tool results it has read. */
  messages = 0
  private readonly intake: Intake
  private latestSegment?: Entry[]

  constructor(context: Context) {
    this.context = context
    this.intake = new Intake(context)
    this.mender = new Mender(context, this)
  }

  /** Returns the segment that this row has completed, if any. */
  push(row: Row) {
    const entry = this.intake.read(row)
    if (entry) this.mender.push(entry)
    const segment = this.latestSegment
    this.latestSegment = undefined
    return segment
  }

  add(segment: Entry[]) {
    for (const { op, kind } of segment) if (op && kind !== 'system/message') this.messages++
    this.latestSegment = segment
    this.sink?.add(segment)
  }

  finish() {
    const { mender, context } = this
    this.intake.finish()
    const mended = mender.finish()
    if (mender.isOverclaimed && !context.passHints.overclaimed) throw new RestartPass({ overclaimed: true })
    const { refusal } = mender
    if (refusal && !context.passHints.refusal) throw new RestartPass({ refusal })
    return { ...mended, sink: this.sink as S, messages: this.messages }
  }
}

export interface PassOptions<S extends Sink> {
  hints: Hints
  passHints: PassHints
  report: Report
  makeSink: (header: Header) => S
  /** The pass goes on from here. */
  resumed?: StartedPass<S>
}

export class LogPass<S extends Sink> {
  started?: StartedPass<S>
  readonly #options: PassOptions<S>
  readonly #early: Row[] = []
  #headerRow?: Row

  constructor(options: PassOptions<S>) {
    this.#options = options
    if (options.resumed) this.#begin(options.resumed)
  }

  /** Returns the segment that this row has completed, if any. */
  push(row: Row) {
    const { report } = this.#options
    const isHeader = isHeaderRow(row.value)
    if (this.started && !isHeader) return this.started.push(row)
    if (this.started) return void report.add('repeated-events', row, { count: 1 }, row.value)
    if (isHeader && this.#early.length) report.add('header-frame', row)
    if (isHeader) this.#headerRow ??= row
    else this.#early.push(row)
    const isSettled = isDshHeader(this.#headerRow) && isCount(this.#headerRow?.value.version)
    if (isSettled || this.#early.length >= ROWS_TO_JUDGE_BY) this.#start()
    return undefined
  }

  finish() {
    return (this.started ?? this.#start()).finish()
  }

  #start() {
    const headerRow = this.#headerRow
    const { hints, passHints, report } = this.#options
    const rows = this.#early.map(({ value }) => value)
    const hasEvents = rows.some(({ type, data }) => isDshEventType(type) && data !== undefined)
    if (!isDshHeader(headerRow) && !hasEvents) throw new Refused(headerRow || rows.length ? 'other-json' : 'not-a-log')
    const header = readHeader(headerRow?.value, rows, hints, report)
    return this.#begin(new StartedPass(new Context(header, report, passHints)))
  }

  #begin(pass: StartedPass<S>) {
    this.started = pass
    pass.sink ??= this.#options.makeSink(pass.context.header)
    for (const row of this.#early.splice(0)) this.push(row)
    return pass
  }
}
