// Bytes to rows, in file order, reporting what is wrong with the container on the way.
import type { FindingCode } from '../api/codes.ts'
import { encodeText, find } from '../container/bytes.ts'
import type { Piece } from '../container/scan.ts'
import { MIB } from '../limits.ts'
import { RestartPass } from '../pass-hints.ts'
import type { Report } from '../report.ts'
import type { Skimmed } from './outline.ts'
import { type Position, RowSplitter } from './row-splitter.ts'
import type { Row } from './row.ts'

/** Rows are handed on in batches of about this much text, however large a frame is. */
const BATCH_BYTES = MIB
const NEWLINE = 10
const REPLACEMENT = encodeText('\ufffd')

export interface RowSource {
  scanned: AsyncIterable<Skimmed>
  fileBytes: number
  /** The text before it is passed over. */
  from: Position
  report: Report
  /** Filled as the file is read. */
  pieces: Piece[]
  onProgress?: (fraction: number) => void
}

const losesText = ({ damage }: Piece) => damage && damage !== 'frame-recovered' && damage !== 'frame-unverified'

export async function* readRows(source: RowSource): AsyncGenerator<Row[]> {
  const { scanned, fileBytes, from, report, pieces, onProgress } = source
  const splitter = new RowSplitter(report, from)
  const kinds = new Set(pieces.map(({ kind }) => kind))
  /** Neighbouring pieces with the same fault make one finding. */
  let fault: { code: FindingCode; byte: number; endByte: number; line: number } | undefined
  function reportFault() {
    if (fault) report.add(fault.code, fault, { bytes: fault.endByte - fault.byte })
    fault = undefined
  }

  for await (const { piece, text, outline } of scanned) {
    const { start, end, kind, offset, damage } = piece
    if (piece.partOf && damage) throw new RestartPass({ brokenLargeFrame: true })
    const previous = pieces.at(-1)
    if (previous && losesText(previous)) yield splitter.breakLine(false)
    pieces.push(Object.freeze(piece))

    if (damage !== fault?.code) reportFault()
    if (damage) fault = { code: damage, byte: start, line: splitter.line, ...fault, endByte: end }
    const isFirstOfKind = !kinds.has(kind)
    if (isFirstOfKind && kinds.add(kind).has('text') && kinds.has('frames') && !report.counts['mixed-encoding']) {
      report.add('mixed-encoding', { byte: start, endByte: end, line: splitter.line })
    }
    if (start === 0 && kind === 'frames' && (text.length === 0 || text.indexOf(NEWLINE) !== text.length - 1)) {
      report.add('header-frame', { byte: start, endByte: end, line: 0 })
    }

    if (piece.isMisencoded) {
      const before = text.subarray(0, find(text, REPLACEMENT))
      const line = before.reduce((count, byte) => count + Number(byte === NEWLINE), splitter.line)
      report.add('not-utf8', { byte: start + Math.round((before.length / text.length) * (end - start)), line })
    }

    splitter.enter(piece, outline)
    for (let at = Math.max(0, from.offset - offset); at < text.length; at += BATCH_BYTES) {
      yield splitter.take(text.subarray(at, at + BATCH_BYTES), offset + at)
      onProgress?.((start + (end - start) * Math.min(1, (at + BATCH_BYTES) / text.length)) / fileBytes)
    }
  }
  reportFault()
  yield splitter.breakLine(!pieces.at(-1)?.damage)
}
