import type { Header } from '../api/types.ts'
import { expandRow } from '../format/packed-rows.ts'
import { rowOf } from '../format/write-event.ts'
import type { JsonObject } from '../json.ts'
import { readLog, type ReadOptions } from '../pass/read-log.ts'
import { checkRecovered, checkRewritable } from '../rewrite/rewrite-log.ts'
import { type Rewrite, Rewriter } from '../rewrite/rewriter.ts'

/** Repairs and rewrites a file into events in memory, from which DSH makes a session. Throws `Refused`. */
export async function readSeed(file: Blob, rewrite: Rewrite, options: ReadOptions) {
  let events: JsonObject[] = []
  function makeSink(header: Header) {
    checkRewritable(header, rewrite)
    events = []
    return new Rewriter(header, rewrite, (entry, dialect) => events.push(...expandRow(rowOf(entry, dialect))))
  }
  const read = await readLog(file, makeSink, options)
  checkRecovered(read)
  const { header } = read.sink.finish(read)
  return { header, events }
}
