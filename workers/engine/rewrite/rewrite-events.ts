// The same rewrite for events that are already in memory, as inside DSH's Host.
import type { Fault, Header } from '../api/types.ts'
import { expandRow } from '../format/packed-rows.ts'
import { rowOf } from '../format/write-event.ts'
import { LogPass } from '../mend/log-pass.ts'
import type { Mended } from '../mend/mender.ts'
import { hintsAfter, type PassHints } from '../pass-hints.ts'
import { Report } from '../report.ts'
import type { JsonObject } from '../json.ts'
import { checkRewritable } from './rewrite-log.ts'
import { type Rewrite, Rewriter } from './rewriter.ts'

export interface RewrittenEvents extends Pick<Mended, 'header' | 'surface' | 'failure'> {
  /** Numbered from 0, none of them packed, with every turn closed. */
  events: JsonObject[]
  /** What was wrong with the input. A finding's `line` is one more than its event's index. */
  findings: Fault[]
}

/** `events` must be in seq order, and are not changed. Throws `Refused` for an unknown version. */
export function rewriteEvents(header: Header, events: readonly object[], rewrite: Rewrite = {}): RewrittenEvents {
  for (let passHints: PassHints = { tangled: true }; ;) {
    const report = new Report()
    const written: JsonObject[] = []
    function makeSink(mended: Header) {
      checkRewritable(mended, rewrite)
      return new Rewriter(mended, rewrite, (entry, dialect) => written.push(...expandRow(rowOf(entry, dialect))))
    }
    try {
      const pass = new LogPass({ hints: {}, passHints, report, makeSink })
      for (const [line, event] of [header, ...events].entries()) {
        const value = JSON.parse(JSON.stringify(event)) as JsonObject
        pass.push({ value, line, byte: line, offset: 0, length: 0, unverified: false })
      }
      const mended = pass.finish()
      return { ...mended.sink.finish(mended), events: written, findings: report.findings, failure: mended.failure }
    } catch (error) {
      passHints = hintsAfter(error, passHints)
    }
  }
}
