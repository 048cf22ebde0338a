// A strict reader of stored logs that shares no code with the product. Errors are worded as DSH words them.
import assert from 'node:assert'
import { constants, zstdDecompressSync } from 'node:zlib'
import { decodeRows } from './dsh-packages.ts'

const ZSTD_MAGIC = 0xfd2fb528
const NEWLINE = 10
const CORRUPT = 'corrupt Zstandard session log:'

function orElse(attempt, fallback) {
  try {
    return attempt()
  } catch {
    return fallback
  }
}

/** End offset of the frame at `start`, or -1 when the file stops inside it (RFC 8878, section 3.1.1). */
export function frameEnd(bytes: Buffer, start: number) {
  if (start + 4 > bytes.length) return -1
  assert(bytes.readUInt32LE(start) === ZSTD_MAGIC, `${CORRUPT} invalid frame magic at byte ${start}`)
  const descriptor = bytes[start + 4]
  const isSingleSegment = descriptor & 0x20
  const dictionaryBytes = [0, 1, 2, 4][descriptor & 3]
  const sizeBytes = [isSingleSegment ? 1 : 0, 2, 4, 8][descriptor >> 6]
  let at = start + 5 + (isSingleSegment ? 0 : 1) + dictionaryBytes + sizeBytes
  for (let isLast = 0; !isLast;) {
    if (!(at + 3 <= bytes.length)) return -1
    const block = bytes.readUIntLE(at, 3)
    isLast = block & 1
    at += 3 + (((block >> 1) & 3) === 1 ? 1 : block >> 3)
  }
  at += descriptor & 4
  return at <= bytes.length ? at : -1
}

/** The text of each whole frame, and what a torn last frame still yields. */
export function unframe(bytes: Buffer): { frames: Buffer[]; tornTail?: Buffer } {
  const frames = []
  for (let at = 0, end; at < bytes.length; at = end) {
    end = frameEnd(bytes, at)
    if (end < 0) {
      const decodeTail = () => zstdDecompressSync(bytes.subarray(at), { finishFlush: constants.ZSTD_e_flush })
      return { frames, tornTail: orElse(decodeTail, Buffer.alloc(0)) }
    }
    // The copy lets go of the decoder's much larger buffer.
    const frame = orElse(() => Buffer.from(zstdDecompressSync(bytes.subarray(at, end))), undefined)
    assert(frame, `${CORRUPT} frame at byte ${at} failed validation`)
    frames.push(frame)
  }
  return { frames }
}

function decompress(bytes: Buffer) {
  const { frames, tornTail } = unframe(bytes)
  assert(frames.length, 'empty or header-less Zstandard session log')
  assert(frames[0].indexOf(NEWLINE) === frames[0].length - 1, `${CORRUPT} first frame is not exactly one header line`)
  const whole = Buffer.concat(frames)
  assert(whole.at(-1) === NEWLINE, `${CORRUPT} complete frame contains a torn JSONL record`)
  return { text: tornTail ? Buffer.concat([whole, tornTail]) : whole, torn: Boolean(tornTail) }
}

/** The header and the rows as stored. Forgives only a torn last write. */
export function readRows(bytes: Buffer, isCompressed = true) {
  const { text, torn } = isCompressed ? decompress(bytes) : { text: bytes, torn: false }
  const rows = []
  let from = 0
  for (let end; (end = text.indexOf(NEWLINE, from)) >= 0; from = end + 1) {
    const row = orElse(() => JSON.parse(text.toString('utf8', from, end)), undefined)
    const fault = rows.length ? `unparsable committed event at line ${rows.length}` : 'header line is not valid JSON'
    assert(row !== undefined, `corrupt session log: ${fault}`)
    rows.push(row)
  }
  assert(rows[0]?.type === 'session', 'corrupt session log: first line is not a session header')
  return { header: rows[0], rows: rows.slice(1), torn: torn || from < text.length }
}

const expandRange = (item) =>
  Array.isArray(item) ? Array.from({ length: item[1] - item[0] + 1 }, (_, offset) => item[0] + offset) : item

/** A healthy log's header and events in its own version, with packed rows and seq ranges expanded. */
export function readEvents(bytes: Uint8Array, isCompressed = true) {
  const { header, rows } = readRows(Buffer.from(bytes), isCompressed)
  if (header.version < 2) return { header, events: decodeRows(header, rows) }
  for (const row of rows) row.sourceEventSeqs &&= row.sourceEventSeqs.flatMap(expandRange)
  return { header, events: rows }
}

/** The header if it can be read, else `{}`. */
export function peekHeader(bytes: Buffer, isCompressed: boolean) {
  return orElse(() => {
    const text = isCompressed ? zstdDecompressSync(bytes.subarray(0, frameEnd(bytes, 0))) : bytes.subarray(0, 1 << 16)
    const header = JSON.parse(text.toString().split('\n', 1)[0])
    return header.type === 'session' ? header : {}
  }, {})
}
