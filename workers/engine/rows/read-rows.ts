// Bytes to rows, in file order, reporting what is wrong with the container on the way.
import type { FindingCode } from '../api/codes.ts'
import type { Bytes } from '../container/bytes.ts'
import type { Piece } from '../container/scan.ts'
import { MIB } from '../limits.ts'
import type { Report } from '../report.ts'
import type { Skimmed } from '../second-core.ts'
import { type Row, RowSplitter } from './row-splitter.ts'

/** Rows are handed on in batches of about this much text, however large a frame is. */
const BATCH_BYTES = MIB
const NEWLINE = 10

export interface RowSource {
  scanned: AsyncIterable<Skimmed>
  fileBytes: number
  skims: boolean
  report: Report
  /** Filled as the file is read. */
  pieces: Piece[]
  onProgress?: (fraction: number) => void
}

const losesText = ({ damage }: Piece) => damage && damage !== 'frame-recovered' && damage !== 'frame-unverified'

/** The text is only lent, so the rows that still have bytes in it get a copy. They are usually one step's. */
function moveOut(rows: Row[], text: Bytes) {
  const kept = rows.filter(({ stored }) => stored?.buffer === text.buffer)
  const [first, last] = [kept[0]?.stored, kept.at(-1)?.stored]
  if (!first || !last) return
  const copy = text.buffer.slice(first.byteOffset, last.byteOffset + last.length)
  const moved = ({ byteOffset, length }: Bytes) => new Uint8Array(copy, byteOffset - first.byteOffset, length)
  for (const row of kept) {
    row.stored &&= moved(row.stored)
    if (row.unread) row.unread.stored = moved(row.unread.stored)
  }
}

export async function* readRows(source: RowSource): AsyncGenerator<Row[]> {
  const { scanned, fileBytes, skims, report, pieces, onProgress } = source
  const splitter = new RowSplitter(report, skims)
  const kinds = new Set<Piece['kind']>()
  /** Neighbouring pieces with the same fault make one finding. */
  let fault: { code: FindingCode; byte: number; endByte: number; line: number } | undefined
  function reportFault() {
    if (fault) report.add(fault.code, fault, { bytes: fault.endByte - fault.byte })
    fault = undefined
  }

  for await (const { piece, text, outline } of scanned) {
    const { start, end, kind, offset, damage } = piece
    const previous = pieces.at(-1)
    if (previous && losesText(previous)) yield splitter.breakLine(false)
    pieces.push(piece)

    if (damage !== fault?.code) reportFault()
    if (damage) fault = { code: damage, byte: start, line: splitter.line, ...fault, endByte: end }
    const isFirstOfKind = !kinds.has(kind)
    if (isFirstOfKind && kinds.add(kind).has('text') && kinds.has('frames') && !report.counts['mixed-encoding']) {
      report.add('mixed-encoding', { byte: start, endByte: end, line: splitter.line })
    }
    if (start === 0 && kind === 'frames' && (text.length === 0 || text.indexOf(NEWLINE) !== text.length - 1)) {
      report.add('header-frame', { byte: start, endByte: end, line: 0 })
    }

    splitter.enter(piece, outline)
    for (let at = 0; at < text.length; at += BATCH_BYTES) {
      const rows = splitter.take(text.subarray(at, at + BATCH_BYTES), offset + at)
      yield rows
      moveOut(rows, text)
      onProgress?.((start + (end - start) * Math.min(1, (at + BATCH_BYTES) / text.length)) / fileBytes)
    }
  }
  reportFault()
  yield splitter.breakLine(!pieces.at(-1)?.damage)
}
