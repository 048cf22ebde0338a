// After an upgrade or a fork, DSH writes all history as one frame. It is decoded in parts, so that neither its bytes
// nor its text are in memory at once. The library that decodes all other frames cannot do that.
import { MIB } from '../limits.ts'
import { type Bytes, concat, readRange } from './bytes.ts'
import { blocksAt, frameAt, type FrameLayout, MAGIC, MAX_BLOCK_BYTES } from './frames.ts'

/** 4 MiB of text. */
export const LARGE_FRAME_BLOCKS = 32
const PART_BYTES = MIB / 2
const READ_BYTES = 2 * MIB
const NEWLINE = 10

/** `end` is how much of the frame has been read. There is no `text` once the frame has turned out to be damaged. */
export type Parts = AsyncGenerator<{ end: number; text?: Bytes }, undefined, undefined>

/** The frame at `start` in the file. Its places are counted from there. */
export async function layoutAt(file: Blob, start: number) {
  const readFrom = (at: number) => readRange(file, start + at, start + at + READ_BYTES)
  let bytes = await readFrom(0)
  const [frame, descriptor] = [frameAt(bytes, 0), bytes[MAGIC.length] ?? 0]
  // The last block is taken again, because it may be only the checksum after it that was cut off.
  for (let last; frame.state === 'cut' && bytes.length === READ_BYTES && (last = frame.blocks.pop());) {
    const { state, end, blocks } = blocksAt((bytes = await readFrom(last.start)), 0, descriptor)
    for (const block of blocks) frame.blocks.push({ start: last.start + block.start, end: last.start + block.end })
    Object.assign(frame, { state, end: last.start + end })
  }
  return frame
}

/** For the whole frame at `start` in the file. The same frame always gives the same parts. */
export async function* partsOf(file: Blob, start: number, { blocks, end: frameEnd }: FrameLayout): Parts {
  const decoder = new (await import('zstddec/stream')).ZSTDDecoder()
  await decoder.init()
  let [end, isStopped] = [0, false]
  /** The bytes from `end` on that have been read. */
  let ahead: Bytes = new Uint8Array()

  /** A block at a time, so that the decoder answers each with its text. */
  function* input() {
    for (const block of blocks) {
      if (isStopped) return
      const stored = ahead.subarray(0, (block === blocks.at(-1) ? frameEnd : block.end) - end)
      ahead = ahead.subarray(stored.length)
      end += stored.length
      yield stored
    }
  }
  const output = decoder.decodeStreaming(input())

  /** Undefined at the frame's end, and null if it is damaged. */
  function nextText() {
    const answered = end
    try {
      const next = output.next()
      if (next.done) return undefined
      // The library does not report an error: it answers the same block with nothing, for ever.
      return next.value.length === 0 && end === answered ? null : next.value
    } catch {
      return null
    }
  }

  let [texts, size] = [[] as Uint8Array[], 0]
  try {
    for (;;) {
      if (ahead.length < Math.min(2 * MAX_BLOCK_BYTES, frameEnd - end))
        ahead = await readRange(file, start + end, start + Math.min(end + READ_BYTES, frameEnd))
      const text = nextText()
      if (text === null) return yield { end: frameEnd }
      if (!text) return yield { end, text: concat(texts) }
      // A part ends with a line, unless that line is very long.
      const cut = (size += text.length) > 8 * PART_BYTES ? text.length : text.lastIndexOf(NEWLINE) + 1
      texts.push(text)
      if (size < PART_BYTES || cut === 0 || end === frameEnd) continue
      yield { end, text: concat(texts.with(-1, text.subarray(0, cut))) }
      ;[texts, size] = [[text.subarray(cut)], text.length - cut]
    }
  } finally {
    // The library frees its memory only when its input ends. If that is inside the frame it complains, to no one.
    isStopped = true
    nextText()
  }
}
