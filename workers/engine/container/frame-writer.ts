import { KIB, MIB } from '../limits.ts'
import { type Bytes, concat, encodeText } from './bytes.ts'
import { join, keep } from './store.ts'
import { encodeFrame } from './zstd.ts'

/** Large enough to compress well, small enough that a later fault in one frame costs little. */
const FRAME_TEXT_BYTES = 256 * KIB
/** Frames are compressed a few at a time, because a browser takes a millisecond to make a Blob. */
const BATCH_BYTES = 2 * MIB
const NEWLINE = 10

/** `ends` are where the frames end in `text`. */
export function encodeBatch(text: Bytes, ends: number[]) {
  const frames = ends.map((end, at) => encodeFrame(text.subarray(ends[at - 1] ?? 0, end)))
  return new Blob(frames)
}

export type BatchEncoder = (text: Bytes, ends: number[]) => Promise<Blob>

/** Writes rows as checksummed frames that each end on a line end. */
export class FrameWriter {
  readonly #encodeBatch: BatchEncoder
  readonly #batches: Promise<Blob>[] = []
  readonly #encoder = new TextEncoder()
  #text: Bytes = new Uint8Array()
  #length = 0
  #ends: number[] = []

  constructor(encodeBatch: BatchEncoder) {
    this.#encodeBatch = encodeBatch
  }

  /** Writes the parts of a row, and ends its line. */
  write(parts: (Bytes | string)[]) {
    // One UTF-16 unit takes three bytes at most.
    const atMost = parts.reduce((sum, part) => sum + (typeof part === 'string' ? 3 : 1) * part.length, 1)
    if (this.#length + atMost > this.#text.length) {
      this.#flush()
      if (atMost > BATCH_BYTES) return void this.#batches.push(this.#alone(parts))
      this.#text = new Uint8Array(BATCH_BYTES)
    }
    for (const part of parts) {
      if (typeof part === 'string') {
        this.#length += this.#encoder.encodeInto(part, this.#text.subarray(this.#length)).written
      } else {
        this.#text.set(part, this.#length)
        this.#length += part.length
      }
    }
    this.#text[this.#length++] = NEWLINE
    if (this.#length - (this.#ends.at(-1) ?? 0) >= FRAME_TEXT_BYTES) this.#ends.push(this.#length)
  }

  /** The frames of all rows that were written. */
  async body() {
    this.#flush()
    return join(await Promise.all(this.#batches))
  }

  /** The header comes last, because a rewrite can move the fork boundary that it names. `copied` follows it. */
  async finish(headerRow: string, copied: Promise<Blob>[] = []) {
    return join(await Promise.all([this.#alone([headerRow]), ...copied, this.body()]))
  }

  #flush() {
    if (this.#length > (this.#ends.at(-1) ?? 0)) this.#ends.push(this.#length)
    if (this.#length) this.#batches.push(keep(this.#encodeBatch(this.#text, this.#ends)))
    this.#text = new Uint8Array()
    this.#length = 0
    this.#ends = []
  }

  #alone(parts: (Bytes | string)[]) {
    const text = concat([...parts.map((part) => (typeof part === 'string' ? encodeText(part) : part)), [NEWLINE]])
    return keep(this.#encodeBatch(text, [text.length]))
  }
}
