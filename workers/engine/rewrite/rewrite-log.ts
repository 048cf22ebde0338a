import type { Header, Progress, WrittenLog } from '../api/types.ts'
import { FrameWriter } from '../container/frame-writer.ts'
import type { Dialect } from '../format/dialect.ts'
import type { Entry } from '../format/events.ts'
import { isAbsolutePath, pathOf } from '../format/location.ts'
import { isKnownVersion } from '../format/versions.ts'
import { rowOf } from '../format/write-event.ts'
import { Refused } from '../limits.ts'
import { readLog, type ReadOptions, type Source } from '../read-log.ts'
import { linesOfRun } from '../rows/chunk-runs.ts'
import { stringifyUnread } from '../rows/unread-text.ts'
import { frameEncoderFor } from '../second-core.ts'
import { type Rewrite, Rewriter } from './rewriter.ts'
import { SameFrames } from './same-frames.ts'

export interface RewriteOptions extends ReadOptions {
  /** Called anew for each pass. What it returns sees each entry that is written. */
  watch?: (header: Header) => (entry: Entry) => void
  /** The result may be made of slices of the input, which must then stay as it is. */
  sharesFrames?: boolean
  onProgress?: (progress: Progress) => void
}

export function checkRewritable({ version }: Header, { header: { cwd } = {} }: Rewrite) {
  if (!isKnownVersion(version)) throw new Refused('unknown-version', { version })
  if (cwd !== undefined && !isAbsolutePath(cwd)) throw new Refused('relative-cwd', { cwd })
}

/** Reads the finished bytes as any other log is read. Even an open turn would be a fault of ours here. */
async function faultIn(file: Blob, { onProgress }: RewriteOptions) {
  const ignore = () => ({ add: () => undefined, forgets: true })
  const { report } = await readLog(file, ignore, { skims: true }, (fraction) =>
    onProgress?.({ phase: 'verifying', fraction }),
  )
  return report.findings.find(({ code }) => code !== 'very-large')
}

/** What does not change is copied byte for byte. */
function spell(entry: Entry, dialect: Dialect) {
  const { run, stored } = entry.row
  if (entry.state === 'stored' && stored) return [stored]
  if (entry.kind === 'chunk' && run) return [linesOfRun(entry.row, entry.seq, entry.data)]
  const row = rowOf(entry, dialect)
  return entry.kind === 'tool/result' ? stringifyUnread(row) : [JSON.stringify(row)]
}

/** The caller must verify the result. */
export async function writeLog(input: Blob, rewrite: Rewrite, options: RewriteOptions): Promise<WrittenLog> {
  const newWriter = () => new FrameWriter(frameEncoderFor(input))
  let writer = newWriter()
  function makeSink(header: Header, source: Source) {
    checkRewritable(header, rewrite)
    writer = newWriter()
    const sameFrames = options.sharesFrames ? new SameFrames(source, writer) : undefined
    const see = options.watch?.(header)
    return new Rewriter(header, rewrite, (entry, dialect) => {
      if (!sameFrames?.covers(entry)) writer.write(spell(entry, dialect))
      see?.(entry)
    })
  }
  const read = await readLog(input, makeSink, options, (fraction) =>
    options.onProgress?.({ phase: 'writing', fraction }),
  )
  const { header } = read.sink.finish(read)
  const file = await writer.finish(JSON.stringify(header))
  return { header, path: pathOf(header), file, findings: read.report.findings, findingCounts: read.report.counts }
}

/** Writes a new, verified log in the input's format version. */
export async function rewriteLog(input: Blob, rewrite: Rewrite, options: RewriteOptions): Promise<WrittenLog> {
  const written = await writeLog(input, rewrite, options)
  if (!(await faultIn(written.file, options))) return written
  // In a badly shuffled step, mending one fault can lay bare another.
  const { file, header } = await writeLog(written.file, {}, { onProgress: options.onProgress })
  const fault = await faultIn(file, options)
  if (fault) throw new Refused('unverified-output', { code: fault.code, line: fault.line ?? 0 })
  return { ...written, file, header }
}
