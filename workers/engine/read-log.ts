// The one path from bytes to a mended stream of entries.
import type { Header, Hints } from './api/types.ts'
import { PieceReader } from './container/piece-reader.ts'
import type { Piece } from './container/scan.ts'
import { storeCaughtUp } from './container/store.ts'
import { unwrap } from './container/unwrap.ts'
import { checkPlace } from './format/header.ts'
import { Refused } from './limits.ts'
import type { Lessons } from './mend/context.ts'
import { learn, LogPass, type Sink } from './mend/log-pass.ts'
import type { Mended } from './mend/mender.ts'
import { untangle } from './mend/untangle.ts'
import { Report } from './report.ts'
import { readRows } from './rows/read-rows.ts'
import { scanOnAnyCore } from './second-core.ts'

/** A file with this many unreadable lines and not one event is no log. */
const MAX_LEADING_JUNK_LINES = 20_000
const VERY_LARGE_EVENTS = 5_000_000
const TOP = { byte: 0, line: 0 }

export interface ReadOptions {
  hints?: Hints
  /** The sink reads few texts, and chunks only through `format/stream.ts`, so both may wait to be parsed. */
  skims?: boolean
  /** The wrappers that the caller has taken off the input. They are findings all the same. */
  wrappers?: string[]
}

export interface Source {
  /** The input without its wrappers. */
  file: Blob
  /** They describe `file`, as far as it has been read. */
  pieces: Piece[]
}

export interface ReadLog<S> extends Mended, Source {
  sink: S
  report: Report
}

/** `makeSink` is called once a pass, and some damage takes a second pass. Only the last sink is returned. */
export async function readLog<S extends Sink>(
  input: Blob,
  makeSink: (header: Header, source: Source) => S,
  { hints = {}, skims: maySkim = false, wrappers: takenOff = [] }: ReadOptions,
  onProgress?: (fraction: number) => void,
): Promise<ReadLog<S>> {
  const { file, wrappers } = await unwrap(input)
  for (let lessons: Lessons = {}; ;) {
    const report = new Report()
    const pieces: Piece[] = []
    const pass = new LogPass({ hints, lessons, report, makeSink: (header) => makeSink(header, { file, pieces }) })
    const skims = maySkim && !lessons.tangled && !lessons.strayChunks
    const scanned = scanOnAnyCore(file, skims)
    const inFileOrder = readRows({ scanned, fileBytes: file.size, skims, report, pieces, onProgress })
    try {
      for await (const rows of lessons.tangled
        ? untangle(inFileOrder, new PieceReader(file, pieces), report)
        : inFileOrder) {
        for (const row of rows) pass.push(row)
        const junkLines = report.counts['row-broken'] ?? 0
        if (!pass.hasStarted && junkLines > MAX_LEADING_JUNK_LINES) throw new Refused('not-a-log')
        await storeCaughtUp()
      }
      if (pieces.every(({ damage }) => damage === 'zero-fill')) throw new Refused('all-zeros')
      const mended = pass.finish()

      for (const wrapper of [...takenOff, ...wrappers]) report.add('wrapped', TOP, { wrapper })
      checkPlace(
        mended.header,
        pieces.some(({ kind }) => kind === 'frames'),
        hints,
        report,
      )
      if (mended.events > VERY_LARGE_EVENTS) report.add('very-large', TOP, { count: mended.events })
      return { ...mended, report, file, pieces }
    } catch (error) {
      lessons = learn(error, lessons)
    }
  }
}
