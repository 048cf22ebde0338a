import type { LogSummary, Outcome } from '../api/types.ts'
import type { Entry } from '../format/events.ts'
import { outcomeOf } from '../limits.ts'
import { readLog, type ReadOptions } from '../read-log.ts'
import { verdictOf } from './log-index.ts'

export type Diagnosis = Pick<LogSummary, 'header' | 'title' | 'health' | 'findings' | 'findingCounts' | 'events'>

class TitleSink {
  readonly forgets = true
  title?: string

  add(segment: Entry[]) {
    for (const entry of segment) if (entry.kind === 'session/title') this.title = entry.data.title
  }
}

/** The verdict of `indexLog` without its cards, for checking many logs. */
export function diagnoseLog(file: Blob, options: ReadOptions = {}): Promise<Outcome<Diagnosis>> {
  return outcomeOf(async () => {
    const read = await readLog(file, () => new TitleSink(), { ...options, skims: true })
    return { header: read.header, title: read.sink.title, events: read.events, ...verdictOf(read) }
  })
}
