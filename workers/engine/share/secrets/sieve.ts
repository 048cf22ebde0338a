// Rules out that UTF-8 bytes hold any of some strings, several times faster than they could be decoded.
import { encodeText } from '../../container/bytes.ts'

const SAMPLE_BYTES = 8
const SLOT_SHIFT = 16

const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
const hashAt = (view: DataView, at: number) =>
  Math.imul(Math.imul(view.getInt32(at, true), 0x9e3779b1) + view.getInt32(at + 4, true), 0x85ebca6b)

export class Sieve {
  readonly #hashes = new Set<number>()
  /** Spares most samples the look into the set. */
  readonly #slots = new Uint8Array(1 << (32 - SLOT_SHIFT))
  readonly #stride: number

  /** No text may be shorter than `width`. Wherever one stands, its first `width` bytes cover one of the samples. */
  constructor(width: number, texts: string[]) {
    this.#stride = width - SAMPLE_BYTES + 1
    for (const text of texts) {
      const view = viewOf(encodeText(text.slice(0, width + 1)))
      for (let at = 0; at < this.#stride; at++) {
        this.#hashes.add(hashAt(view, at))
        this.#slots[hashAt(view, at) >>> SLOT_SHIFT] = 1
      }
    }
  }

  mayHold(bytes: Uint8Array) {
    const [view, slots, stride] = [viewOf(bytes), this.#slots, this.#stride]
    for (let at = 0, last = bytes.length - SAMPLE_BYTES; at <= last; at += stride) {
      const hash = hashAt(view, at)
      if (slots[hash >>> SLOT_SHIFT] && this.#hashes.has(hash)) return true
    }
    return false
  }
}
