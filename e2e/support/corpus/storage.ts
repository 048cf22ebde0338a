// Stores a log as DSH does: packed rows, seq ranges, and one Zstandard frame for each write.
import { readFile } from 'node:fs/promises'
import { constants, zstdCompressSync } from 'node:zlib'
import { Zip, ZipDeflate } from 'fflate'
import { oldest, withStore } from '../judge/dsh-packages.ts'
import { scratchFolder } from '../rig/scratch.ts'

const WRITE_WINDOW_MS = 200
const WINDOW_OF_2_MIB = 0x58

export const fileName = (version: number, suffix = '.zstd') => `session${version ? `.v${version}` : ''}.jsonl${suffix}`

/** DSH flushes before tools run and when a turn ends. */
const flushesBetween = (before, after) =>
  after.seq !== before.seq + 1 ||
  before.type === 'turn/end' ||
  (before.type === 'tool/call' && after.type !== 'tool/call')

function batches(events) {
  const writes = []
  for (const event of events) {
    const open = writes.at(-1)
    const fits = open && Math.abs(event.time - open[0].time) <= WRITE_WINDOW_MS && !flushesBetween(open.at(-1), event)
    if (fits) open.push(event)
    else writes.push([event])
  }
  return writes
}

export function toRanges(seqs: number[]) {
  if (seqs.some((seq, index) => index && seq <= seqs[index - 1])) return seqs
  const runs = []
  for (const seq of seqs) {
    if (runs.at(-1)?.at(-1) === seq - 1) runs.at(-1).push(seq)
    else runs.push([seq])
  }
  return runs.flatMap((run) => (run.length > 2 ? [[run[0], run.at(-1)]] : run))
}

/** The stored rows of these events, one array for each write. */
export function writesOf(events, version: number) {
  const withRanges = (row) =>
    version && row.sourceEventSeqs ? { ...row, sourceEventSeqs: toRanges(row.sourceEventSeqs) } : row
  return batches(events).map((batch) =>
    (version < 2 ? oldest('dsh-session').packChunkRuns(batch) : batch).map(withRanges),
  )
}

export const framesOf = ({ header, events, version }) => [[header], ...writesOf(events, version)]
export const rowsOf = (log) => framesOf(log).flat()
export const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('')

/** A checksummed frame that opens as DSH's do (no content size, 2 MiB window), or as those of the `zstd` command. */
export function zframe(content: object[] | string | Uint8Array, { cli = false } = {}) {
  const params = { [constants.ZSTD_c_checksumFlag]: 1, [constants.ZSTD_c_contentSizeFlag]: Number(cli) }
  // The copy lets go of the encoder's much larger buffer.
  const frame = Buffer.from(
    zstdCompressSync(Buffer.from(Array.isArray(content) ? jsonl(content) : content), { params }),
  )
  if (!cli) frame[5] = Math.max(frame[5], WINDOW_OF_2_MIB)
  return frame
}

/** The file's content: what a generator made of it, or else what DSH would store. */
export const bytesOf = (log): Buffer =>
  log.bytes ? Buffer.from(log.bytes) : Buffer.concat(framesOf(log).map((rows) => zframe(rows)))

/** The bytes that DSH's real backend writes for a v0 log. */
export async function writtenByDsh({ header: { type, ...meta }, events }): Promise<Buffer> {
  const root = scratchFolder('corpus')
  return withStore(oldest, root.path, 'zstd', async ({ sessionPersistence: store }) => {
    await store.create(meta)
    for (const batch of batches(events)) await store.append(meta.id, batch)
    return readFile(store.locate(meta).path)
  }).finally(root.remove)
}

/** A zip as DSH's web UI streams it: deflated, with the sizes in trailing data descriptors. */
export function zip(entries: Record<string, string | Uint8Array>) {
  const pieces = []
  const archive = new Zip((error, piece) => {
    if (error) throw error
    pieces.push(piece)
  })
  for (const [path, content] of Object.entries(entries)) {
    const entry = Object.assign(new ZipDeflate(path), { mtime: '2026-09-01T00:00' })
    archive.add(entry)
    entry.push(Buffer.from(content), true)
  }
  archive.end()
  return Buffer.concat(pieces)
}
