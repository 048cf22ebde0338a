// Erases a value from a file of any kind: a log, compressed or not, or anything else.
import { type Bytes, concat, decodeText, encodeText, hasAt, readRange, slicesOf } from '../container/bytes.ts'
import { encodeBatch, FrameWriter } from '../container/frame-writer.ts'
import { MAGIC } from '../container/frames.ts'
import { scanPieces } from '../container/scan.ts'
import { diagnoseLog } from '../cards/diagnose.ts'
import { isJson } from '../json.ts'
import { MIB } from '../limits.ts'
import { Refused } from '../refused.ts'
import type { Eraser } from './eraser.ts'
import { type CleanAttachments, RowEraser } from './rows.ts'

const GZIP_MAGIC = [0x1f, 0x8b, 0x08]
const NEWLINE = 10
const LOG_NAME = /^session.*\.jsonl/
const LOG_START = encodeText('{"type":"session",')
/** Of a file that is searched in one piece. */
const MAX_WHOLE_BYTES = 256 * MIB

export interface EraseOptions {
  /** A log's name marks a log, whatever has become of its first bytes. */
  name: string
  attachments?: CleanAttachments
  /** Without it, copies are only counted. */
  writes?: boolean
}

export interface ErasedFile {
  copies: number
  /** See `RowEraser`. */
  isStructural: boolean
  /** Present if it was asked for, and there is something that can be erased. */
  cleaned?: Blob
}

/** Passes on the lines of a file, and gives the row at its end that a kill has cut short, if there is one. */
async function readLines(file: Blob, isCompressed: boolean, eraser: Eraser, rows: RowEraser) {
  async function* decoded() {
    for await (const { piece, text } of scanPieces(file, { isBinary: true })) {
      // What cannot be decoded may still show the value. It is counted, and no rewrite keeps it.
      if (piece.damage) eraser.maskBytes(await readRange(file, piece.start, piece.end))
      yield text
    }
  }
  let begun: Bytes[] = []
  for await (const text of isCompressed ? decoded() : slicesOf(file)) {
    let start = 0
    for (let end; (end = text.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      rows.push(concat([...begun, text.subarray(start, end)]))
      begun = []
    }
    begun.push(text.slice(start))
  }
  const last = concat(begun)
  const isWhole = isJson(decodeText(last))
  if (isWhole) rows.push(last)
  rows.finish()
  return isWhole ? '' : eraser.maskBytes(last)
}

function logWriter(isCompressed: boolean) {
  const frames = new FrameWriter((text, ends) => Promise.resolve(encodeBatch(text, ends)))
  const plain: (Bytes | string)[] = []
  let header: string | undefined
  return {
    write: (line: Bytes) => {
      if (!isCompressed) plain.push(line, '\n')
      else if (header === undefined) header = decodeText(line)
      else frames.write([line])
    },
    // DSH passes over a row that was cut short, but would refuse a whole frame that ends in one.
    finish: async (cutRow: Bytes | string) =>
      isCompressed ? frames.finish(header ?? '') : new Blob([...plain, cutRow]),
  }
}

async function isHealthy(file: Blob) {
  const diagnosis = await diagnoseLog(file)
  return diagnosis.ok && diagnosis.value.health === 'healthy'
}

async function eraseInLog(file: Blob, isCompressed: boolean, eraser: Eraser, options: EraseOptions) {
  const before = eraser.count
  const writer = options.writes ? logWriter(isCompressed) : undefined
  const rows = new RowEraser(eraser, options.attachments ?? new Map(), writer?.write ?? (() => undefined))
  const cutRow = await readLines(file, isCompressed, eraser, rows)
  const found = { copies: eraser.count - before, isStructural: rows.isStructural }
  if (!writer || !found.copies || found.isStructural) return found
  const cleaned = await writer.finish(cutRow)
  if (!(await isHealthy(cleaned)) && (await isHealthy(file)))
    throw new Refused('unverified-output', { code: 'erasure', line: 0 })
  return { ...found, cleaned }
}

const through = (file: Blob, stream: CompressionStream | DecompressionStream) =>
  new Response(file.stream().pipeThrough(stream)).blob()

/** One eraser serves one file at a time. Throws if the file cannot be searched, or a sound log would not stay sound. */
export async function eraseInFile(file: Blob, eraser: Eraser, options: EraseOptions): Promise<ErasedFile> {
  const head = await readRange(file, 0, LOG_START.length)
  if (hasAt(head, GZIP_MAGIC)) {
    const name = options.name.replace('.zstd', '')
    const inner = await eraseInFile(await through(file, new DecompressionStream('gzip')), eraser, { ...options, name })
    return { ...inner, cleaned: inner.cleaned && (await through(inner.cleaned, new CompressionStream('gzip'))) }
  }
  const isCompressed = hasAt(head, MAGIC) || options.name.includes('.jsonl.zstd')
  if (isCompressed || LOG_NAME.test(options.name) || hasAt(head, LOG_START))
    return eraseInLog(file, isCompressed, eraser, options)
  if (file.size > MAX_WHOLE_BYTES) throw new Refused('too-large')
  const before = eraser.count
  const masked = eraser.maskBytes(await readRange(file, 0, file.size))
  const copies = eraser.count - before
  return { copies, isStructural: false, ...(copies > 0 && options.writes && { cleaned: new Blob([masked]) }) }
}
