// Gets what it can out of a range of bytes that should have been a frame.
import { type Bytes, concat, encodeText, find, hasAt } from './bytes.ts'
import { type Block, CHECKSUM_BYTES, CHECKSUM_FLAG, frameAt, headerLength, MAGIC } from './frames.ts'
import { checksumOf, decodeFrames } from './zstd.ts'

/** How DSH begins a frame: a checksum, no content size, a 2 MiB window. */
const DSH_FRAME_HEADER = [...MAGIC, CHECKSUM_FLAG, 0x58]
/** Neither a checksum nor a size, so that it fits any number of blocks. */
const BARE_FRAME_HEADER = [...MAGIC, 0, 0x88]
/** The frame header and the first block header lie within this many bytes. */
const LAYOUT_BYTES = 21
/** Bytes that one read may decode while trying flipped bits: about two seconds. */
const TRIAL_BUDGET = 200_000_000
const REMEMBERED_FRAMES = 1000
const KEY_END = encodeText('":')

export interface Salvaged {
  text: Bytes
  /** `partial` is the start of the frame's text. */
  trust: 'verified' | 'unverified' | 'partial'
}

/** Decodes a frame's leading blocks as if the frame ended there. */
export function decodeBlocks(frame: Bytes, blocks: readonly Block[]) {
  const [first, last] = [blocks[0], blocks.at(-1)]
  if (!first || !last) return undefined
  const bare = concat([BARE_FRAME_HEADER, frame.subarray(first.start, last.end)])
  const lastHeader = BARE_FRAME_HEADER.length + last.start - first.start
  bare[lastHeader] = (bare[lastHeader] ?? 0) | 1
  return decodeFrames(bare, blocks.length)
}

function longestStart(frame: Bytes, blocks: readonly Block[]) {
  let text: Bytes | undefined
  for (let good = 0, bad = blocks.length; bad - good > 1;) {
    const count = (good + bad) >> 1
    const decoded = decodeBlocks(frame, blocks.slice(0, count))
    if (decoded) [good, text] = [count, decoded]
    else bad = count
  }
  return text
}

/** Three equal bytes of four leave one chance in four million that the text is wrong and not the checksum. */
function checksumNearlyFits(text: Bytes, stored: Bytes) {
  return checksumOf(text).filter((byte, at) => byte === stored[at]).length >= CHECKSUM_BYTES - 1
}

function decodeFlipped(frame: Bytes, bit: number) {
  const byte = frame[bit >> 3] ?? 0
  frame[bit >> 3] = byte ^ (1 << (bit & 7))
  const { end, blocks } = frameAt(frame, 0)
  const checkable = end === frame.length && (frame[MAGIC.length] ?? 0) & CHECKSUM_FLAG
  const text = checkable ? decodeFrames(frame, blocks.length) : undefined
  frame[bit >> 3] = byte
  return text
}

/** By a frame's hash, the first bit that may be its flipped one. A repair meets the frames that the diagnosis tried. */
const ruledOut = new Map<string, number>()

export class Salvager {
  #budget = TRIAL_BUDGET

  salvage(bytes: Bytes): Salvaged | undefined {
    if (bytes.length < headerLength(0) + 4) return undefined
    const variants = [MAGIC, DSH_FRAME_HEADER].map((start) => concat([start, bytes.subarray(start.length)]))
    const attempts = variants.map((frame) => {
      const { state, end, blocks } = frameAt(frame, 0)
      const stored = frame.subarray(blocks.at(-1)?.end)
      return { frame, state, end, blocks, stored, text: decodeBlocks(frame, blocks) }
    })
    const exact = attempts.find(({ text, stored }) => text && checksumNearlyFits(text, stored))?.text
    if (exact) return { text: exact, trust: 'verified' }
    const [attempt] = attempts
    if (!attempt || !hasAt(bytes, MAGIC)) return undefined

    const { end } = attempt
    const hasTail = attempt.state === 'whole' && end < bytes.length
    const unflipped =
      this.#unflipOneBit(attempt.frame) ?? (hasTail ? this.#unflipOneBit(attempt.frame.subarray(0, end)) : undefined)
    if (unflipped) return { text: unflipped, trust: 'verified' }
    const text = attempt.text ?? longestStart(attempt.frame, attempt.blocks)
    // Noise decodes too: four bytes of it can spell 128 KiB of brackets.
    if (!text || find(text, KEY_END) === text.length) return undefined
    return { text, trust: attempt.text && attempt.state === 'whole' ? 'unverified' : 'partial' }
  }

  #unflipOneBit(frame: Bytes) {
    // If the lengths do not add up, the wrong bit is in one of them.
    const suspects = frameAt(frame, 0).end === frame.length ? frame.length : Math.min(LAYOUT_BYTES, frame.length)
    if (8 * suspects * frame.length > this.#budget) return undefined
    const key = checksumOf(frame).join()
    let bit = ruledOut.get(key) ?? 8 * MAGIC.length
    let text: Bytes | undefined
    while (bit < 8 * suspects && !(text = decodeFlipped(frame, bit))) bit++
    if (ruledOut.size >= REMEMBERED_FRAMES) ruledOut.clear()
    ruledOut.set(key, bit)
    // A call has a fixed cost, which matters for small frames. Remembered trials count too, so that reads agree.
    this.#budget -= (bit - 8 * MAGIC.length) * (frame.length + 1000)
    return text
  }
}
