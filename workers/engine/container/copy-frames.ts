// Copies the start of a log for a rewrite that changes next to nothing in it. Only frames that change are compressed.
import { firstIndexWhere } from '../sorted.ts'
import { type Bytes, concat, decodeText, encodeText, readRange } from './bytes.ts'
import { CHECKSUM_BYTES, frameAt } from './frames.ts'
import { decodePiece, type Span } from './piece-reader.ts'
import type { Piece } from './scan.ts'
import { checksumOf, decodeFrames, encodeFrame } from './zstd.ts'

/** New text for a span of the log's text. `line` is the span's old text, if that is a line which no other repeats. */
export type Patch = Span & { text: string; line?: string }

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

function checksumAtEnd(bytes: Bytes, end = bytes.length) {
  let checksum = 0
  for (let at = end - CHECKSUM_BYTES; at < end; at++) checksum = (checksum << 8) | (bytes[at] ?? 0)
  return checksum
}

/** Finds the frame that holds a line and nothing else by its checksum, so that no other frame has to be decoded. */
function lineFinder(stored: Bytes) {
  const starts = new Map<number, number>()
  for (let at = 0, frame; (frame = frameAt(stored, at)).state === 'whole'; at = frame.end)
    starts.set(checksumAtEnd(stored, frame.end), at)
  return (line: string) => starts.get(checksumAtEnd(checksumOf(encodeText(`${line}\n`))))
}

/** `stored` are whole frames, whose text is the span `piece`. */
function patchedFrames(stored: Bytes, piece: Span, patches: Patch[]) {
  let startOfLine: ReturnType<typeof lineFinder> | undefined
  function decodeAt(start: number) {
    const { end, blocks } = frameAt(stored, start)
    const text = decodeFrames(stored.subarray(start, end), blocks.length)
    if (!text) throw new Error('The file changed after it was read.')
    return { start, end, text }
  }
  /** DSH mostly writes an upload marker on its own, while it waits for the model. */
  function frameOf({ line, offset }: Patch) {
    const start = line === undefined ? undefined : (startOfLine ??= lineFinder(stored))(line)
    const frame = start === undefined ? undefined : decodeAt(start)
    return frame && decodeText(frame.text) === `${line}\n` ? { ...frame, offset } : undefined
  }

  const parts: Bytes[] = []
  let [at, offset] = [0, piece.offset]
  for (let patch, sought; (patch = patches[firstPatchFrom(patches, offset)]); sought = patch) {
    if (at === stored.length || patch.offset >= piece.offset + piece.length) break
    // A frame does not say how much text it holds. So unless the patch's own is found, each on the way is decoded.
    const frame = (patch === sought ? undefined : frameOf(patch)) ?? { ...decodeAt(at), offset }
    offset = frame.offset + frame.text.length
    if (patch.offset < offset)
      parts.push(stored.subarray(at, frame.start), patchedFrame(frame.text, frame.offset, patches))
    else parts.push(stored.subarray(at, frame.end))
    at = frame.end
  }
  return concat([...parts, stored.subarray(at)])
}

/** The frames of these sound pieces, with the patches made. Those are in order, and do not overlap. */
export async function copyFrames(file: Blob, pieces: Piece[], patches: Patch[]) {
  const frames: Bytes[] = []
  for (const piece of pieces) {
    if (piece.partOf) frames.push(patchedFrame(await decodePiece(file, piece), piece.offset, patches))
    else frames.push(patchedFrames(await readRange(file, piece.start, piece.end), piece, patches))
  }
  return new Blob(frames)
}
