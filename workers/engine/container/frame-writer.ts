import { KIB } from '../limits.ts'
import { type Bytes, concat, encodeText } from './bytes.ts'
import { join, keep } from './store.ts'

/** Large enough to compress well, small enough that a later fault in one frame costs little. */
const FRAME_TEXT_BYTES = 256 * KIB
const NEWLINE = 10

/** Writes rows as checksummed frames that each end on a line end. */
export class FrameWriter {
  readonly #encodeFrame: (text: Bytes) => Blob | Promise<Blob>
  readonly #frames: Promise<Blob>[] = []
  #text: Bytes = new Uint8Array(2 * FRAME_TEXT_BYTES)
  #length = 0
  readonly #encoder = new TextEncoder()

  constructor(encodeFrame: (text: Bytes) => Blob | Promise<Blob>) {
    this.#encodeFrame = encodeFrame
  }

  write(row: Bytes | string) {
    // One UTF-16 unit takes three bytes at most.
    const atMost = typeof row === 'string' ? 3 * row.length : row.length
    if (atMost >= FRAME_TEXT_BYTES) {
      this.#flush()
      this.#addFrame(concat([typeof row === 'string' ? encodeText(row) : row, [NEWLINE]]))
      return
    }
    if (typeof row === 'string') {
      this.#length += this.#encoder.encodeInto(row, this.#text.subarray(this.#length)).written
    } else {
      this.#text.set(row, this.#length)
      this.#length += row.length
    }
    this.#text[this.#length++] = NEWLINE
    if (this.#length >= FRAME_TEXT_BYTES) this.#flush()
  }

  /** The header comes last, because a rewrite can move the fork boundary that it names. */
  async finish(headerRow: string) {
    this.#flush()
    return join(await Promise.all([keep(this.#encodeFrame(encodeText(`${headerRow}\n`))), ...this.#frames]))
  }

  #flush() {
    if (this.#length) this.#addFrame(this.#text.subarray(0, this.#length))
    this.#length = 0
  }

  #addFrame(text: Bytes) {
    this.#frames.push(keep(this.#encodeFrame(text)))
  }
}
