// The layout of a Zstandard frame (RFC 8878, section 3.1), read without decoding it.
import { KIB } from '../limits.ts'
import { type Bytes, hasAt } from './bytes.ts'

export const MAGIC = [0x28, 0xb5, 0x2f, 0xfd]
export const CHECKSUM_FLAG = 0x04
export const CHECKSUM_BYTES = 4
export const MAX_BLOCK_BYTES = 128 * KIB
export const RESERVED_FLAGS = 0x18
const SINGLE_SEGMENT_FLAG = 0x20
const MAX_WINDOW_LOG = 27
const BLOCK_HEADER_BYTES = 3
const [RUN_BLOCK, RESERVED_BLOCK] = [1, 3]

export interface Block {
  start: number
  end: number
}

export interface FrameLayout {
  /** `cut`: the bytes end inside the frame. */
  state: 'whole' | 'cut' | 'invalid'
  end: number
  /** Only whole blocks. */
  blocks: Block[]
}

export function headerLength(descriptor: number) {
  const single = descriptor & SINGLE_SEGMENT_FLAG ? 1 : 0
  const dictionaryBytes = (1 << (descriptor & 3)) >> 1
  const sizeBytes = descriptor >> 6 ? 1 << (descriptor >> 6) : single
  return MAGIC.length + 2 - single + dictionaryBytes + sizeBytes
}

/** It has a checksum, and a window that DSH's decoder accepts. */
export function isOrdinaryFrame(bytes: Bytes, start: number) {
  const descriptor = bytes[start + MAGIC.length] ?? 0
  const windowLog = descriptor & SINGLE_SEGMENT_FLAG ? 0 : 10 + ((bytes[start + MAGIC.length + 1] ?? 0) >> 3)
  return (descriptor & CHECKSUM_FLAG) !== 0 && windowLog < MAX_WINDOW_LOG
}

export function frameAt(bytes: Bytes, start: number, maxBlockBytes = MAX_BLOCK_BYTES): FrameLayout {
  if (!hasAt(bytes, MAGIC, start)) return { state: 'invalid', end: start, blocks: [] }
  const descriptor = bytes[start + MAGIC.length] ?? 0
  return blocksAt(bytes, start + headerLength(descriptor), descriptor, maxBlockBytes)
}

/** The rest of a frame that has this descriptor, from the start of one of its blocks. */
export function blocksAt(bytes: Bytes, at: number, descriptor: number, maxBlockBytes = MAX_BLOCK_BYTES): FrameLayout {
  const blocks: Block[] = []
  for (let last = 0; !last;) {
    if (at + BLOCK_HEADER_BYTES > bytes.length) return { state: 'cut', end: at, blocks }
    const header = (bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8) | ((bytes[at + 2] ?? 0) << 16)
    const type = (header >> 1) & 3
    if (type === RESERVED_BLOCK || header >> 3 > maxBlockBytes) return { state: 'invalid', end: at, blocks }
    const end = at + BLOCK_HEADER_BYTES + (type === RUN_BLOCK ? 1 : header >> 3)
    if (end > bytes.length) return { state: 'cut', end: at, blocks }
    blocks.push({ start: at, end })
    last = header & 1
    at = end
  }
  const end = at + (descriptor & CHECKSUM_FLAG)
  return { state: end > bytes.length ? 'cut' : 'whole', end, blocks }
}

/** The most that one byte can give as a frame's size. */
export const MAX_RAW_BYTES = 255

/** The parts of a frame that holds `text` uncompressed, in one last block. */
export function rawFrame(text: Bytes) {
  const block = (text.length << 3) | 1
  return [[...MAGIC, SINGLE_SEGMENT_FLAG, text.length, block & 0xff, block >> 8, 0], text]
}

/** The length of the metadata frame that `bytes` begins with, or 0. */
export function skippableLength(bytes: Bytes) {
  if (bytes.length < 8) return 0
  const view = new DataView(bytes.buffer, bytes.byteOffset)
  const length = 8 + view.getUint32(4, true)
  return view.getUint32(0, true) >>> 4 === 0x184d2a5 && length <= bytes.length ? length : 0
}
