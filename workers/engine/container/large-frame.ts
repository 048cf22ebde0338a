// After an upgrade or a fork, DSH writes all history as one frame. It is decoded in parts, so that its text is never
// in memory at once. The library that decodes all other frames cannot do that.
import { MIB } from '../limits.ts'
import { type Bytes, concat } from './bytes.ts'
import type { FrameLayout } from './frames.ts'

/** 4 MiB of text. */
export const LARGE_FRAME_BLOCKS = 32
const PART_BYTES = MIB / 2
const NEWLINE = 10

/** `end` is how much of the frame has been read. There is no `text` once the frame has turned out to be damaged. */
export type Parts = Generator<{ end: number; text?: Bytes }, undefined>

/** `frame` begins with a whole frame. The same frame always gives the same parts. */
export async function partsOf(frame: Bytes, { blocks, end: frameEnd }: FrameLayout): Promise<Parts> {
  const decoder = new (await import('zstddec/stream')).ZSTDDecoder()
  await decoder.init()
  let [end, isStopped] = [0, false]

  /** A block at a time, so that the decoder answers each with its text. */
  function* input() {
    for (const block of blocks) {
      if (!isStopped) yield frame.subarray(end, (end = block === blocks.at(-1) ? frameEnd : block.end))
    }
  }

  function* parts(): Parts {
    const output = decoder.decodeStreaming(input())
    let [texts, size, answered] = [[] as Uint8Array[], 0, 0]
    try {
      for (let next; !(next = output.next()).done; answered = end) {
        const text = next.value
        // The library does not report an error: it answers the same block with nothing, for ever.
        if (text.length === 0 && end === answered) throw new Error('The frame is damaged.')
        // A part ends with a line, unless that line is very long.
        const cut = (size += text.length) > 8 * PART_BYTES ? text.length : text.lastIndexOf(NEWLINE) + 1
        texts.push(text)
        if (size < PART_BYTES || cut === 0 || end === frameEnd) continue
        yield { end, text: concat(texts.with(-1, text.subarray(0, cut))) }
        ;[texts, size] = [[text.subarray(cut)], text.length - cut]
      }
      yield { end, text: concat(texts) }
    } catch {
      yield { end: frameEnd }
    } finally {
      // The library frees its memory only when its input ends, and then throws if that was inside the frame.
      isStopped = true
      try {
        output.next()
      } catch {
        // The reader has stopped early, which is no fault.
      }
    }
  }
  return parts()
}
