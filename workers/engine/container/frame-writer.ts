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

  /** Writes the parts of a row, and ends its line. */
  write(...parts: (Bytes | string)[]) {
    // One UTF-16 unit takes three bytes at most.
    const atMost = parts.reduce((sum, part) => sum + (typeof part === 'string' ? 3 : 1) * part.length, 0)
    if (atMost >= FRAME_TEXT_BYTES) {
      this.#flush()
      this.#addFrame(concat([...parts.map((part) => (typeof part === 'string' ? encodeText(part) : part)), [NEWLINE]]))
      return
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
