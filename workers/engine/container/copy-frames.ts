// Copies the start of a log for a rewrite that changes next to nothing in it. Only frames that change are compressed.
import { firstIndexWhere } from '../sorted.ts'
import { type Bytes, concat, encodeText, readRange } from './bytes.ts'
import { frameAt } from './frames.ts'
import { decodePiece, type Span } from './piece-reader.ts'
import type { Piece } from './scan.ts'
import { decodeFrames, encodeFrame } from './zstd.ts'

/** New text for a span of the log's text. */
export type Patch = Span & { text: string }

const firstPatchFrom = (patches: Patch[], at: number) =>
  firstIndexWhere(patches, ({ offset, length }) => offset + length > at)

/** A frame for `text`, which lies at `start` in the log's text. A patch may reach over both of its ends. */
function patchedFrame(text: Bytes, start: number, patches: Patch[]) {
  const parts: Bytes[] = []
  let from = 0
  for (let at = firstPatchFrom(patches, start), patch; (patch = patches[at]); at++) {
    const place = patch.offset - start
    if (place >= text.length) break
    if (place >= 0) parts.push(text.subarray(from, place), encodeText(patch.text))
    from = place + patch.length
  }
  const patched = concat([...parts, text.subarray(from)])
  return patched.length ? encodeFrame(patched) : patched
}

/** The frames of these sound pieces, with the patches made. Those are in order, and do not overlap. */
export async function copyFrames(file: Blob, pieces: Piece[], patches: Patch[]) {
  const isPatched = (offset: number, length: number) =>
    (patches[firstPatchFrom(patches, offset)]?.offset ?? Infinity) < offset + length
  const frames: Bytes[] = []
  for (const piece of pieces) {
    if (piece.partOf) {
      frames.push(patchedFrame(await decodePiece(file, piece), piece.offset, patches))
      continue
    }
    const stored = await readRange(file, piece.start, piece.end)
    const parts: Bytes[] = []
    let [at, offset] = [0, piece.offset]
    // A frame does not say how much text it holds, so each is decoded until the piece has no patch left.
    while (at < stored.length && isPatched(offset, piece.offset + piece.length - offset)) {
      const { end, blocks } = frameAt(stored, at)
      const text = decodeFrames(stored.subarray(at, end), blocks.length)
      if (!text) throw new Error(`The file changed after it was read, at byte ${piece.start + at}.`)
      parts.push(isPatched(offset, text.length) ? patchedFrame(text, offset, patches) : stored.subarray(at, end))
      ;[at, offset] = [end, offset + text.length]
    }
    frames.push(concat([...parts, stored.subarray(at)]))
  }
  return new Blob(frames)
}
