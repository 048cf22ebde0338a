// Files that passed through an editor, a shell or another compressor. Nothing in them is lost.
import { gzipSync } from 'node:zlib'
import { asText, editFrames, junk, middle } from '../edits.ts'
import { bytesOf, fileName, jsonl, rowsOf, zframe, zip } from '../storage.ts'

const BOM = '\ufeff'
const textOf = (log) => jsonl(rowsOf(log))
const crlfTextOf = (log) => textOf(log).replaceAll('\n', '\r\n')
const wrapped = (log, bytes) => ({ ...log, bytes, rows: rowsOf(log) })

export const crlfLineEnds = (log) => asText(log, crlfTextOf(log))
export const utf8Bom = (log) => asText(log, BOM + textOf(log))
export const utf16Redirect = (log) => asText(log, Buffer.from(BOM + crlfTextOf(log), 'utf16le'))
export const noFinalNewline = (log) => asText(log, textOf(log).trimEnd())

export function blankLines(log, rng) {
  const lines = rowsOf(log).map((row) => jsonl([row]) + (rng.int(0, 9) ? '' : '\n'))
  return asText(log, `${lines.join('')}\n`)
}

export function prettyPrinted(log) {
  const rows = rowsOf(log).map((row) => `${JSON.stringify(row, null, 2)}\n`)
  return asText(log, rows.join(''))
}

/** What `zstd -d` followed by `zstd` leaves. */
export const singleFrame = (log) => wrapped(log, zframe(rowsOf(log), { cli: true }))

/** The same, under a running DSH that went on writing. */
export const singleFrameThenAppends = (log, rng) =>
  editFrames(log, (frames) => {
    const rows = frames.splice(0, frames.indexOf(middle(rng, frames))).flatMap((frame) => frame.rows)
    frames.unshift({ rows, bytes: zframe(rows, { cli: true }) })
  })

export const skippableFrame = (log) =>
  editFrames(log, (frames) => frames.unshift(junk(Buffer.from('502a4d180400000001020304', 'hex'))))

export const compressedTwice = (log) => wrapped(log, zframe(bytesOf(log)))
export const gzipped = (log) => ({ ...wrapped(log, gzipSync(textOf(log))), name: fileName(log.version, '.gz') })
export const zstdNamedAsText = (log) => ({ ...log, name: fileName(log.version, '') })
export const textNamedAsZstd = (log) => wrapped(log, Buffer.from(textOf(log)))
export const wrongGenerationName = (log) => ({ ...log, name: fileName(log.version ? 0 : 4) })

export function exportZip(log, rng) {
  const name = fileName(log.version, '')
  const child = { ...log.header, id: rng.uuid(), parentSession: log.header.id, origin: 'subagent', delegationDepth: 1 }
  const bytes = zip({ [name]: textOf(log), [`subagents/${child.id}/${name}`]: jsonl([child, log.events[0]]) })
  return { ...wrapped(log, bytes), name: `dsh-session-${log.header.id}.zip` }
}
