import type { FindingCode } from '../api/codes.ts'
import type { Header, Params } from '../api/types.ts'
import type { Dialect } from '../format/dialect.ts'
import { type Entry, markChanged, type Route } from '../format/events.ts'
import { dialectOf } from '../format/versions.ts'
import type { Report } from '../report.ts'
import { Drift } from './drift.ts'

/** The plugin name on whatever the engine injects. */
export const FORGE = 'dsh-message-forge'

/** What one pass found out too late to act on. */
export interface Lessons {
  /** Seqs step back somewhere, so rows must be sorted first. */
  tangled?: true
  /** Chunk rows stand in a version that has none, so each must be judged by itself. */
  strayChunks?: true
  /** The first step needs a system message ahead of all others. */
  systemHead?: true
  /** Compactions claim more tokens than DSH has counted. */
  overclaimed?: true
  /** The real fork boundary: the origin of its marker, or null for none. */
  forkAt?: number | null
}

/** Abandons a pass, so that the next can start with the lesson. */
export class Relearn extends Error {
  readonly lessons: Lessons

  constructor(lessons: Lessons) {
    super('The log needs another pass')
    this.lessons = lessons
  }
}

/** What the stages of one pass share. */
export class Context {
  readonly header: Header
  readonly dialect: Dialect
  readonly lessons: Lessons
  readonly drift = new Drift()
  readonly #report: Report
  #madeIds = 0
  /** The latest provider and model, for a reply that lost its own. */
  route: Route = { provider: 'unknown', model: 'unknown' }
  /** The input is over, and what it left open is being closed. That is no damage. */
  isClosing = false

  constructor(header: Header, report: Report, lessons: Lessons) {
    this.header = header
    this.dialect = dialectOf(header.version)
    this.lessons = lessons
    this.#report = report
  }

  report(
    code: FindingCode,
    { row, type, origin }: Pick<Entry, 'row' | 'type' | 'origin'>,
    params?: Params,
    removed?: unknown,
  ) {
    this.#report.add(code, row, { type, seq: Math.max(origin, 0), ...params }, removed)
  }

  reportHeader(code: FindingCode, params?: Params) {
    this.#report.add(code, { byte: 0, line: 0 }, params)
  }

  /** Reports a fault that was mended by changing `entry`. */
  fixed(code: FindingCode, entry: Entry, params?: Params, removed?: unknown) {
    this.report(code, entry, params, removed)
    markChanged(entry)
  }

  /** The same log always gets the same ids, so staged edits can refer to them. */
  makeId(label: string, near: Entry) {
    return `forge-${label}-${near.time}-${++this.#madeIds}`
  }
}
