// The one path from bytes to a mended stream of entries.
import type { Header, Hints } from '../api/types.ts'
import { PieceReader } from '../container/piece-reader.ts'
import type { Piece } from '../container/scan.ts'
import { storeCaughtUp } from '../container/store.ts'
import { LINE_WRAP, type Unwrapped, unwrap } from '../container/unwrap.ts'
import { copyState } from '../copy-state.ts'
import type { Entry } from '../format/events.ts'
import { checkPlace } from '../format/header.ts'
import { LogPass, type Sink, type StartedPass } from '../mend/log-pass.ts'
import type { Mended } from '../mend/mender.ts'
import { untangle } from '../mend/two-writers/untangle.ts'
import { hintsAfter, type PassHints } from '../pass-hints.ts'
import { Refused } from '../refused.ts'
import { Report } from '../report.ts'
import { readRows } from '../rows/read-rows.ts'
import type { Position } from '../rows/row-splitter.ts'
import type { Row } from '../rows/row.ts'
import { RowTrail } from './row-trail.ts'
import { scanOnAnyCore } from './second-core.ts'

/** A file with this many unreadable lines and not one event is no log. */
const MAX_LEADING_JUNK_LINES = 20_000
const VERY_LARGE_EVENTS = 5_000_000
const TOP = { byte: 0, line: 0, offset: 0 }

/** A pass as it stood between two rows. It holds for any file that begins with the same bytes. */
export interface SavedPass {
  pass: StartedPass<Sink>
  report: Report
  trail: RowTrail
  pieces: Piece[]
  /** Where the next row begins. */
  next: Position
}

/** Only a pass with no `PassHints` is saved, because another end of the log may call for other hints. */
export interface PassSaver {
  /** `row` has completed `segment`. `save` leaves out the sink. */
  afterSegment?(segment: Entry[], row: Row, save: () => SavedPass): void
  /** The file has ended with a sound frame, and what the log leaves open has not been closed yet. */
  atEnd?(saved: SavedPass): void
}

export interface ReadOptions {
  hints?: Hints
  /** The sink reads few texts, and chunks only through `format/stream.ts`, so both may wait to be parsed. */
  skims?: boolean
  /** The input without its wrappers, if the caller has taken them off already. */
  unwrapped?: Unwrapped
  /** Reading goes on from here, which uses it up. If that pass is abandoned, the next reads the whole log. */
  from?: SavedPass
  saver?: PassSaver
}

export interface ReadLog<S> extends Mended {
  /** The input without its wrappers, and its pieces. */
  file: Blob
  pieces: Piece[]
  sink: S
  report: Report
  hints: Hints
  /** The file that DSH would meet. For an export or a shared page, the log inside. */
  original: Blob
  trail: RowTrail
  messages: number
}

/** The pieces that need not be decoded again. A large frame can only be decoded from its start. */
function piecesBefore({ pieces, next }: SavedPass) {
  const last = pieces.at(-1) as Piece
  const { start, end } = last.partOf ?? last
  const isRead = last.end === end && last.offset + last.length === next.offset
  return isRead ? pieces : pieces.filter((piece) => piece.end <= start)
}

const positionAfter = ({ line, offset, length }: Row) => ({ line: line + 1, offset: offset + length + 1 })

/** Whether more bytes would leave all that was read as it is. A broken start may yet turn out to be a wrapper. */
function endsCleanly(pieces: Piece[], lastRow: Row) {
  const { kind, offset, length } = pieces.at(-1) as Piece
  const isLineOver = lastRow.stored !== undefined && positionAfter(lastRow).offset === offset + length
  return pieces[0]?.kind === 'frames' && kind === 'frames' && isLineOver
}

/** `makeSink` is called once a pass, and some damage takes a second pass. Only the last sink is returned. */
export async function readLog<S extends Sink>(
  input: Blob,
  makeSink: (header: Header, from?: SavedPass) => S,
  options: ReadOptions,
  onProgress?: (fraction: number) => void,
): Promise<ReadLog<S>> {
  const { hints = {} } = options
  const unwrapped = options.unwrapped ?? (options.from ? { file: input, wrappers: [] } : await unwrap(input))
  const { file, wrappers, cameAs } = unwrapped

  async function readOnce(passHints: PassHints, { from, saver }: ReadOptions) {
    const { report = new Report(), trail = new RowTrail(), next = TOP } = from ?? {}
    const pieces = from ? piecesBefore(from) : []
    const resumed = from?.pass as StartedPass<S> | undefined
    const pass = new LogPass({ hints, passHints, report, resumed, makeSink: (header) => makeSink(header, from) })
    const skimsFrom = options.skims && !passHints.tangled && !passHints.strayChunks ? next.offset : undefined
    const scanned = scanOnAnyCore(file, { skimsFrom, inParts: !passHints.brokenLargeFrame, after: pieces.at(-1) })
    const inFileOrder = readRows({ scanned, fileBytes: file.size, from: next, report, pieces, onProgress })
    const stateAfter = (row: Row) =>
      ({ pass: pass.started, report, trail, pieces, next: positionAfter(row) }) as SavedPass
    let last: Row | undefined

    for await (const rows of passHints.tangled
      ? untangle(trail.follow(inFileOrder), new PieceReader(file, pieces), report)
      : inFileOrder) {
      for (const row of rows) {
        if (!passHints.tangled) trail.see(row)
        const segment = pass.push((last = row))
        if (segment)
          saver?.afterSegment?.(segment, row, () => copyState(stateAfter(row), [[pass.started?.sink, undefined]]))
      }
      const junkLines = report.counts['row-broken'] ?? 0
      if (!pass.started && junkLines > MAX_LEADING_JUNK_LINES) throw new Refused('not-a-log')
      await storeCaughtUp()
    }
    if (pieces.every(({ damage }) => damage === 'zero-fill')) throw new Refused('all-zeros')
    if (pass.started && last && endsCleanly(pieces, last)) saver?.atEnd?.(copyState(stateAfter(last)))
    const mended = pass.finish()

    for (const wrapper of wrappers)
      report.add(wrapper === LINE_WRAP.name ? 'lines-wrapped' : 'wrapped', TOP, { wrapper })
    const hasFrames = pieces.some((piece) => piece.kind === 'frames')
    checkPlace(mended.header, hasFrames, hints, report)
    if (mended.events > VERY_LARGE_EVENTS) report.add('very-large', TOP, { count: mended.events })
    return { ...mended, report, file, pieces, hints, trail, original: cameAs ? file : input }
  }

  // A saved pass names places in the input, so a wrapped log is neither saved nor resumed.
  for (let passHints: PassHints = {}, resuming = file === input ? options : {}; ; resuming = {}) {
    try {
      return await readOnce(passHints, resuming)
    } catch (error) {
      passHints = hintsAfter(error, passHints)
    }
  }
}
