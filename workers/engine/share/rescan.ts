// The last look at a finished file. It is opened as a recipient would open it, verified, and searched again.
import type { ShareOptions } from '../api/share.ts'
import type { Finding } from '../api/types.ts'
import { bundleOf } from '../container/archive.ts'
import { type Bytes, encodeText, readRange } from '../container/bytes.ts'
import type { Entry } from '../format/events.ts'
import { KIB, MIB } from '../limits.ts'
import { readLog } from '../read-log.ts'
import { loadAttachment } from './attachments.ts'
import type { Detector } from './secrets/detector.ts'
import { Masker } from './secrets/masker.ts'
import { scanEntries } from './secrets/walk.ts'
import type { Written } from './write.ts'

const OVERLAP_BYTES = 8 * KIB

interface Rescan {
  /** What makes one of its logs invalid. */
  fault?: Finding
  /** A value that should be masked is still there. */
  leaks: boolean
  /** The rules found a value that was not known. */
  findsMore: boolean
}

/** Markdown holds no log of its own, so `log` stands in for it. */
export async function rescan(
  { log, ...finished }: Written,
  detector: Detector,
  options: ShareOptions,
  onProgress: (fraction: number) => void,
): Promise<Rescan> {
  const { logs, media } =
    options.format === 'md' ? { logs: [{ name: '', file: log }], media: [] } : await bundleOf(finished)
  const known = detector.found
  const masker = new Masker(known, options)
  let leaks = false
  let fault: Finding | undefined
  function check(text: Bytes | string) {
    leaks ||= masker.findsDistinctValue(typeof text === 'string' ? encodeText(text) : text)
  }

  for (const { name, file } of logs) {
    function add(segment: Entry[]) {
      // The stored text, which also has whatever the walk over its fields does not reach.
      for (const { row } of segment) check(row.stored ?? JSON.stringify(row.value))
      scanEntries(segment, detector, masker)
    }
    const { header, report } = await readLog(file, () => ({ add }), {}, onProgress)
    fault ??= report.findings.find(({ code }) => code !== 'very-large')
    check(`${name} ${JSON.stringify(header)}`)
  }
  for (const { name, file } of media) {
    check(name)
    masker.mask((await loadAttachment(file, detector))?.text ?? '')
  }
  for (let at = 0; options.format !== 'zip' && at < finished.file.size; at += MIB) {
    check(await readRange(finished.file, at, at + MIB + OVERLAP_BYTES))
  }
  check(finished.name)
  return { fault, leaks: masker.hasMasked || leaks, findsMore: detector.found.length > known.length }
}
