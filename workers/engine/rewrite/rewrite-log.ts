import type { Header, Progress, WrittenLog } from '../api/types.ts'
import { FrameWriter } from '../container/frame-writer.ts'
import { copyState } from '../copy-state.ts'
import { linesOfRun } from '../format/chunk-runs.ts'
import type { Dialect } from '../format/dialect.ts'
import type { Entry } from '../format/events.ts'
import { readHeader } from '../format/header.ts'
import { isAbsolutePath, pathOf } from '../format/location.ts'
import { isKnownVersion } from '../format/versions.ts'
import { rowOf } from '../format/write-event.ts'
import { readLog, type ReadLog, type ReadOptions, type SavedPass } from '../pass/read-log.ts'
import { frameEncoderFor } from '../pass/second-core.ts'
import { Refused } from '../refused.ts'
import { stringifyUnread } from '../rows/unread.ts'
import { listingOf } from '../verdict/listing.ts'
import { verdictOf } from '../verdict/verdict.ts'
import type { ResumePoints } from './resume-points.ts'
import { type Rewrite, Rewriter } from './rewriter.ts'

export interface RewriteOptions extends ReadOptions {
  /** Called anew for each pass. What it returns sees each entry that is written. */
  watch?: (header: Header) => (entry: Entry) => void
  /** From the diagnosis of the same input. Neither `watch` nor the transforms then see what lies before the point. */
  points?: ResumePoints
  /** The messages that the transforms change. They change nothing that comes before all copies of these. */
  changedIds?: string[]
  /** Refuse a damaged input of which no message is left. */
  needsMessages?: boolean
  onProgress?: (progress: Progress) => void
}

export function checkRewritable({ version }: Header, { header: { cwd } = {} }: Rewrite) {
  if (!isKnownVersion(version)) throw new Refused('unknown-version', { version })
  if (cwd !== undefined && !isAbsolutePath(cwd)) throw new Refused('relative-cwd', { cwd })
}

/** A repair that keeps nothing of a file full of text would pass an empty session off as the user's. */
export function checkRecovered({ messages, report }: ReadLog<unknown>) {
  const lost = report.findings.find(({ code }) =>
    ['row-broken', 'frame-lost', 'junk-bytes', 'zero-fill', 'torn-tail', 'invalid-event'].includes(code),
  )
  if (messages === 0 && lost)
    throw new Refused('nothing-recovered', { code: lost.code, count: report.counts[lost.code] ?? 1 })
}

/** Reads the finished bytes as any other log is read. Even an open turn would be a fault of ours here. */
export async function faultIn(file: Blob, { onProgress }: RewriteOptions, from?: SavedPass) {
  const ignore = () => ({ add: () => undefined })
  const { report } = await readLog(file, ignore, { skims: true, from }, (fraction) =>
    onProgress?.({ phase: 'verifying', fraction }),
  )
  return report.findings.find(({ code }) => code !== 'very-large')
}

/** What does not change is copied byte for byte. */
function bytesOf(entry: Entry, dialect: Dialect) {
  const { run, stored } = entry.row
  if (entry.state === 'stored' && stored) return [stored]
  if (entry.kind === 'chunk' && run) return [linesOfRun(entry.row, entry.seq, entry.data)]
  const row = rowOf(entry, dialect)
  return entry.kind === 'tool/result' || entry.kind === 'assistant/message'
    ? stringifyUnread(row)
    : [JSON.stringify(row)]
}

/** The state in which a pass over the written file would reach the rows that follow the copied ones. */
async function afterCopy(point: SavedPass, file: Blob, copiedBytes: number) {
  const { header } = await listingOf(file)
  if (!header) return undefined
  const saved = copyState(point)
  Object.assign(saved.pass.context.header, readHeader({ ...header }, [], {}, saved.report))
  saved.pieces = [{ kind: 'frames', start: 0, end: copiedBytes, offset: 0, length: saved.next.offset }]
  return saved
}

async function write(input: Blob, rewrite: Rewrite, options: RewriteOptions) {
  const { points, changedIds = [] } = options
  const point = points?.before(changedIds)
  const newWriter = () => new FrameWriter(frameEncoderFor(input))
  let writer = newWriter()
  let copied: Promise<Blob>[] = []
  function makeSink(header: Header, from?: SavedPass) {
    checkRewritable(header, rewrite)
    writer = newWriter()
    const see = options.watch?.(header)
    function store(entry: Entry, dialect: Dialect) {
      writer.write(bytesOf(entry, dialect))
      see?.(entry)
    }
    const rewriter = new Rewriter(header, rewrite, store, from?.pass.mender)
    copied = (from && points?.copyUpTo(input, from, rewriter.id)) ?? []
    return rewriter
  }
  const read = await readLog(input, makeSink, { ...options, from: copyState(point) }, (fraction) =>
    options.onProgress?.({ phase: 'writing', fraction }),
  )
  if (options.needsMessages) checkRecovered(read)
  const { header } = read.sink.finish(read)
  const file = await writer.finish(JSON.stringify(header), copied)
  const { release, findings, findingCounts } = await verdictOf(read)
  const written: WrittenLog = { header, path: pathOf(header), file, release, findings, findingCounts }
  if (!point || copied.length === 0) return { written }
  return { written, verified: await afterCopy(point, file, file.size - (await writer.body()).size) }
}

/** The caller must verify the result. */
export const writeLog = async (input: Blob, rewrite: Rewrite, options: RewriteOptions) =>
  (await write(input, rewrite, options)).written

/** Writes a new, verified log in the input's format version. */
export async function rewriteLog(input: Blob, rewrite: Rewrite, options: RewriteOptions): Promise<WrittenLog> {
  const { written, verified } = await write(input, rewrite, options)
  if (!(await faultIn(written.file, options, verified))) return written
  // In a badly shuffled step, mending one fault can lay bare another.
  const { file, header } = await writeLog(written.file, {}, { onProgress: options.onProgress })
  const fault = await faultIn(file, options)
  if (fault) throw new Refused('unverified-output', { code: fault.code, line: fault.line ?? 0 })
  return { ...written, file, header }
}
