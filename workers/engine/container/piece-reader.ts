import { MIB } from '../limits.ts'
import { firstIndexWhere } from '../sorted.ts'
import { type Bytes, concat, readRange } from './bytes.ts'
import { layoutAt, type Parts, partsOf } from './large-frame.ts'
import type { Piece } from './scan.ts'
import { decodeFrames } from './zstd.ts'

const CACHE_BYTES = 16 * MIB
const PIECES_AHEAD = 4
/** Those ahead must outlast as many that have just been read. */
const LARGE_PIECE_BYTES = CACHE_BYTES / (3 * PIECES_AHEAD)

/** A part of the log's decoded text. */
export interface Span {
  offset: number
  length: number
}

/** The large frame that was read last, and how far. Going on from there is quick, and going back starts it again. */
let latest: { file: Blob; start: number; end: number; parts: Promise<Parts> } | undefined

async function decodePart(file: Blob, frame: { start: number; end: number }, end: number) {
  if (latest?.file !== file || latest.start !== frame.start || latest.end >= end) {
    latest?.parts.then((parts) => parts.return(undefined)).catch(() => undefined)
    const parts = layoutAt(file, frame.start).then((layout) => partsOf(file, frame.start, layout))
    latest = { file, start: frame.start, end, parts }
  }
  let text: Bytes | undefined
  latest.end = end
  // Callers take turns in the order in which they came, so each finds its part still ahead.
  await (latest.parts = latest.parts.then(async (parts) => {
    for (let part; !text && (part = (await parts.next()).value);) if (frame.start + part.end === end) text = part.text
    return parts
  }))
  return text
}

export async function decodePiece(
  file: Blob,
  { kind, start, end, blocks = 0, salvage, partOf }: Piece,
): Promise<Bytes> {
  if (salvage || kind === 'skipped') return salvage ?? new Uint8Array()
  if (kind === 'text') return readRange(file, start, end)
  const text = partOf ? await decodePart(file, partOf, end) : decodeFrames(await readRange(file, start, end), blocks)
  if (!text) throw new Error(`The file changed after it was read, at byte ${start}.`)
  return text
}

/** Neighbouring frames as larger pieces, for reading a whole log: each slice of a file costs a browser half a millisecond. */
export function inLargePieces(pieces: readonly Piece[]) {
  const large: Piece[] = []
  for (const piece of pieces) {
    const last = large.at(-1)
    if (
      !last ||
      ![last, piece].every(({ kind, salvage, partOf }) => kind === 'frames' && !salvage && !partOf) ||
      last.length + piece.length >= LARGE_PIECE_BYTES
    ) {
      large.push({ ...piece })
      continue
    }
    last.end = piece.end
    last.length += piece.length
    last.blocks = (last.blocks ?? 0) + (piece.blocks ?? 0)
  }
  return large
}

/** Reads any span of a scanned log again, decoding only the pieces it lies in. */
export class PieceReader {
  readonly #file: Blob
  readonly #pieces: readonly Piece[]
  /** Least recently used first. */
  readonly #cache = new Map<Piece, Promise<Bytes>>()
  #cachedBytes = 0

  constructor(file: Blob, pieces: readonly Piece[]) {
    this.#file = file
    this.#pieces = pieces
  }

  async read({ offset, length }: Span): Promise<Bytes> {
    const parts: Bytes[] = []
    let at = firstIndexWhere(this.#pieces, (piece) => piece.offset + piece.length > offset)
    for (let piece; (piece = this.#pieces[at++]) && piece.offset < offset + length;) {
      const text = await this.#textOf(piece)
      parts.push(text.subarray(Math.max(offset - piece.offset, 0), offset + length - piece.offset))
    }
    return parts.length === 1 && parts[0] ? parts[0] : concat(parts)
  }

  /** Has `decode` start on the pieces after `offset`, for a reader that is going through the log in order. */
  readAhead(offset: number, decode: typeof decodePiece) {
    const at = firstIndexWhere(this.#pieces, (piece) => piece.offset > offset)
    for (const piece of this.#pieces.slice(at, at + PIECES_AHEAD)) {
      // A failure comes out when the piece is read.
      if (!this.#cache.has(piece) && piece.length < LARGE_PIECE_BYTES)
        this.#textOf(piece, decode).catch(() => undefined)
    }
  }

  #textOf(piece: Piece, decode = decodePiece) {
    const text = this.#cache.get(piece) ?? decode(this.#file, piece)
    if (!this.#cache.delete(piece)) this.#cachedBytes += piece.length
    this.#cache.set(piece, text)
    for (const oldest of this.#cache.keys()) {
      // Two stay whatever their size, so that reading from two places in turn decodes each once.
      if (this.#cachedBytes <= CACHE_BYTES || this.#cache.size <= 2) break
      this.#cache.delete(oldest)
      this.#cachedBytes -= oldest.length
    }
    return text
  }
}
