// Walks a file once, and turns it into pieces of decoded text whatever its frames have been through.
import type { FindingCode } from '../api/codes.ts'
import { KIB, MAX_DECODED_BYTES, MAX_FRAME_BYTES, MIB, Refused } from '../limits.ts'
import { type Bytes, encodeText, find, hasAt, readRange, sendAway } from './bytes.ts'
import { frameAt, type FrameLayout, isOrdinaryFrame, MAGIC, MAX_BLOCK_BYTES, skippableLength } from './frames.ts'
import { Salvager } from './salvage.ts'
import { decodeFrames } from './zstd.ts'

const BATCH_BYTES = 128 * KIB
const READ_BYTES = 2 * MIB
const TEXT_BYTES = 256 * KIB
/** Real logs shrink 3 to 30 times. */
const BOMB_RATIO = 1000
/** Real damage never leads this many blocks astray. */
const MAX_STRAY_BLOCKS = 100_000
const ROW_SIGN = encodeText('"type"')

/** A stretch of the file, and where its text lies in the text of the whole log. */
export interface Piece {
  start: number
  end: number
  offset: number
  length: number
  /** `skipped` has no text. `salvaged` keeps its text, because the file cannot give it again. */
  kind: 'frames' | 'text' | 'salvaged' | 'skipped'
  blocks?: number
  /** Its frames may stand in a rewritten log as they are. */
  isOrdinary?: boolean
  salvage?: Bytes
  damage?: FindingCode
}

export interface Scanned {
  piece: Piece
  text: Bytes
}

type Found = Pick<Piece, 'kind' | 'blocks' | 'isOrdinary' | 'salvage' | 'damage'> & { size: number; text?: Bytes }

class Scanner {
  readonly #file: Blob
  readonly #salvager = new Salvager()
  /** The unread bytes that are in memory. */
  #ahead: Bytes = new Uint8Array()
  #at = 0
  #offset = 0
  /** Up to here, frames are decoded one by one: first the header's, later those of a batch that failed. */
  #singlyUntil = 1
  #inText = false
  /** The blocks of broken frames that were followed past the next frame's start. */
  #strayBlocks = 0

  constructor(file: Blob) {
    this.#file = file
  }

  async next(): Promise<Scanned | undefined> {
    if (this.#at >= this.#file.size) return undefined
    await this.#readAhead(TEXT_BYTES + MAGIC.length)
    while (this.#frameAt(0).state === 'cut' && (await this.#readAhead(2 * this.#ahead.length)));
    const { size, text = new Uint8Array(), ...found } = this.#wholeFrames() ?? this.#anythingElse()
    const piece = { start: this.#at, end: this.#at + size, offset: this.#offset, length: text.length, ...found }
    this.#ahead = this.#ahead.subarray(size)
    this.#at += size
    this.#offset += text.length
    this.#inText = found.kind === 'text'
    if (this.#offset > MAX_DECODED_BYTES) throw new Refused('too-large')
    return { piece, text }
  }

  async #readAhead(wanted: number) {
    if (this.#ahead.length >= wanted || this.#at + this.#ahead.length >= this.#file.size) return false
    if (wanted > MAX_FRAME_BYTES) throw new Refused('frame-too-large')
    if (this.#at) sendAway(this.#ahead)
    this.#ahead = await readRange(this.#file, this.#at, this.#at + Math.max(wanted, READ_BYTES))
    return true
  }

  /** False starts can each lead through all that follow. Once they do, a frame ends where the next might start. */
  #frameAt(start: number): FrameLayout {
    if (this.#strayBlocks < MAX_STRAY_BLOCKS) return frameAt(this.#ahead, start)
    const next = hasAt(this.#ahead, MAGIC, start) ? find(this.#ahead, MAGIC, start + 1) : start
    const frame = frameAt(this.#ahead.subarray(0, next), start)
    return frame.state === 'cut' && next < this.#ahead.length ? { ...frame, state: 'invalid' } : frame
  }

  #wholeFrames(): Found | undefined {
    const limit = this.#at < this.#singlyUntil ? 1 : BATCH_BYTES
    let [size, blocks, frames, isOrdinary] = [0, 0, 0, true]
    // Frames of several blocks are large, so few of them fill a batch.
    while (size < limit && blocks - frames < 32) {
      const frame = this.#frameAt(size)
      if (frame.state !== 'whole') break
      const atMost = frame.blocks.length * MAX_BLOCK_BYTES
      if (atMost > MAX_DECODED_BYTES && atMost > BOMB_RATIO * (frame.end - size)) {
        // Or it is a false start that leads through others.
        if (find(this.#ahead, MAGIC, size + 1) < frame.end) break
        throw new Refused('too-large')
      }
      isOrdinary &&= isOrdinaryFrame(this.#ahead, size)
      size = frame.end
      blocks += frame.blocks.length
      frames++
    }
    const text = frames ? decodeFrames(this.#ahead.subarray(0, size), blocks) : undefined
    if (text) return { kind: 'frames', size, blocks, isOrdinary, text }
    if (frames < 2) return undefined
    this.#singlyUntil = this.#at + size
    return this.#wholeFrames()
  }

  /** Where plain rows follow the frame ahead, if they do. */
  #startOfPlainRows() {
    const { state, end } = this.#frameAt(0)
    return state === 'whole' && hasAt(this.#ahead, ROW_SIGN, end + 1) ? end : Infinity
  }

  /** Takes the bytes up to the next place where a frame might start. UTF-8 never holds the magic number. */
  #anythingElse(): Found {
    const skippable = this.#inText ? 0 : skippableLength(this.#ahead)
    if (skippable) return { kind: 'skipped', size: skippable, damage: 'skippable-frame' }

    const isFrame = hasAt(this.#ahead, MAGIC)
    const window = isFrame ? this.#ahead : this.#ahead.subarray(0, TEXT_BYTES + MAGIC.length)
    const size = Math.min(find(window, MAGIC, 1), isFrame ? this.#startOfPlainRows() : TEXT_BYTES)
    const stretch = window.subarray(0, size)
    this.#strayBlocks += this.#frameAt(0).blocks.filter(({ start }) => start >= size).length
    const isTorn = isFrame && this.#at + size === this.#file.size && frameAt(stretch, 0).state === 'cut'

    const salvaged = this.#inText && !isFrame ? undefined : this.#salvager.salvage(stretch)
    if (salvaged) {
      const { text, trust } = salvaged
      const damage = { verified: 'frame-recovered', unverified: 'frame-unverified', partial: 'frame-lost' } as const
      return { kind: 'salvaged', size, text, salvage: text.slice(), damage: isTorn ? 'torn-tail' : damage[trust] }
    }
    if (isFrame) return { kind: 'skipped', size, damage: isTorn ? 'torn-tail' : 'frame-lost' }
    if (this.#inText || find(stretch, ROW_SIGN) < size || (this.#at === 0 && stretch[0] === '{'.charCodeAt(0))) {
      return { kind: 'text', size, text: stretch.slice() }
    }
    if (size < MAGIC.length && hasAt(stretch, MAGIC.slice(0, size)))
      return { kind: 'skipped', size, damage: 'torn-tail' }
    return { kind: 'skipped', size, damage: stretch.some(Boolean) ? 'junk-bytes' : 'zero-fill' }
  }
}

export async function* scanPieces(file: Blob): AsyncGenerator<Scanned> {
  const scanner = new Scanner(file)
  let sized = false
  for (let scanned; (scanned = await scanner.next());) {
    const { offset, length, end } = scanned.piece
    if (!sized && offset + length > Math.max(8 * MIB, BOMB_RATIO * end) && end < file.size) {
      // Decoding alone reaches the size limit far sooner than reading rows would.
      for (const sizer = new Scanner(file); await sizer.next(););
      sized = true
    }
    yield scanned
  }
}
