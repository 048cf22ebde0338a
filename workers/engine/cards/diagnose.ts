import type { LogSummary, Outcome, Verdict } from '../api/types.ts'
import type { Entry } from '../format/events.ts'
import { readLog, type ReadOptions } from '../pass/read-log.ts'
import { outcomeOf } from '../refused.ts'
import { verdictOf } from '../verdict/verdict.ts'

export type Diagnosis = Verdict & Pick<LogSummary, 'header' | 'title' | 'events'>

class TitleSink {
  title?: string

  add(segment: Entry[]) {
    for (const entry of segment) if (entry.kind === 'session/title') this.title = entry.data.title
  }
}

/** The verdict of `indexLog` without its cards, for checking many logs. */
export function diagnoseLog(file: Blob, options: ReadOptions = {}): Promise<Outcome<Diagnosis>> {
  return outcomeOf(async () => {
    const read = await readLog(file, () => new TitleSink(), { ...options, skims: true })
    return { header: read.header, title: read.sink.title, events: read.events, ...(await verdictOf(read)) }
  })
}
