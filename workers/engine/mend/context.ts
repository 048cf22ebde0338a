import type { FindingCode } from '../api/codes.ts'
import type { Fault, Header, Params } from '../api/types.ts'
import type { Dialect } from '../format/dialect.ts'
import { type Entry, markChanged, type Route } from '../format/events.ts'
import { dialectOf } from '../format/versions.ts'
import type { PassHints } from '../pass-hints.ts'
import { MAX_LISTED_PER_CODE, type Report } from '../report.ts'
import { Drift } from './drift.ts'

/** The plugin name on whatever the engine injects. */
export const FORGE = 'dsh-message-forge'

export type Reported = Pick<Entry, 'row' | 'type' | 'origin'>

/** What the stages of one pass share. */
export class Context {
  readonly header: Header
  readonly dialect: Dialect
  readonly passHints: PassHints
  readonly drift = new Drift()
  private readonly allFindings: Report
  private madeIds = 0
  /** Faults that matter only while the model is sent their message. */
  private readonly ofContent = new Map<Fault, Entry>()
  /** The latest provider and model, for a reply that lost its own. */
  route: Route = { provider: 'unknown', model: 'unknown' }
  /** The input is over, and what it left open is being closed. That is no damage. */
  isClosing = false

  constructor(header: Header, report: Report, passHints: PassHints) {
    this.header = header
    this.dialect = dialectOf(header.version)
    this.passHints = passHints
    this.allFindings = report
  }

  report(code: FindingCode, entry: Reported, params?: Params, removed?: unknown) {
    this.add(code, entry, params, removed)
  }

  private add(code: FindingCode, { row, type, origin }: Reported, params?: Params, removed?: unknown) {
    return this.allFindings.add(code, row, { type, seq: Math.max(origin, 0), ...params }, removed)
  }

  countOf(codes: FindingCode[]) {
    return codes.reduce((sum, code) => sum + (this.allFindings.counts[code] ?? 0), 0)
  }

  reportHeader(code: FindingCode, params?: Params) {
    this.allFindings.add(code, { byte: 0, line: 0 }, params)
  }

  /** Reports a fault that was mended by changing `entry`. */
  fixed(code: FindingCode, entry: Entry, params?: Params, removed?: unknown) {
    this.report(code, entry, params, removed)
    markChanged(entry)
  }

  /** As `fixed`, for what a message holds. */
  fixedContent(code: FindingCode, entry: Entry, params?: Params) {
    const fault = this.add(code, entry, params)
    if (fault) this.ofContent.set(fault, entry)
    markChanged(entry)
  }

  /** Notes on each such fault whether its message is still sent, and whether a provider has answered it. */
  weighContent(surface: number[], lastReply: number) {
    const sent = new Set(this.ofContent.size ? surface : [])
    for (const [{ code, params }, { seq }] of this.ofContent) {
      // One that is not listed may be sent.
      const isAllListed = this.countOf([code]) <= MAX_LISTED_PER_CODE
      if (!sent.has(seq) && isAllListed) params.isHidden = 1
      else if (seq < lastReply && !this.passHints.refusal) params.wasTaken = 1
    }
  }

  /** Notes that DSH goes on in spite of the faults of this code. */
  markTaken(code: FindingCode) {
    for (const fault of this.allFindings.findings) if (fault.code === code) fault.params.wasTaken = 1
  }

  /** The same log always gets the same ids, so staged edits can refer to them. */
  makeId(label: string, near: Entry) {
    return `forge-${label}-${near.time}-${++this.madeIds}`
  }
}
