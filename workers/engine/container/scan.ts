// Walks a file once, and turns it into pieces of decoded text whatever its frames have been through.
import type { FindingCode } from '../api/codes.ts'
import { Refused } from '../refused.ts'
import { KIB, MAX_DECODED_BYTES, MAX_FRAME_BYTES, MIB } from '../limits.ts'
import { type Bytes, encodeText, find, hasAt, readRange } from './bytes.ts'
import { frameAt, type FrameLayout, isOrdinaryFrame, MAGIC, MAX_BLOCK_BYTES, skippableLength } from './frames.ts'
import { LARGE_FRAME_BLOCKS, layoutAt, partsOf } from './large-frame.ts'
import { Salvager } from './salvage.ts'
import { withoutBadBytes } from './utf8.ts'
import { decodeFrames } from './zstd.ts'

const BATCH_BYTES = 128 * KIB
const READ_BYTES = 2 * MIB
const TEXT_BYTES = 256 * KIB
/** Real logs shrink 3 to 30 times. */
const BOMB_RATIO = 1000
/** Real damage never leads this many blocks astray. */
const MAX_STRAY_BLOCKS = 100_000
const ROW_SIGN = encodeText('"type"')

/** A range of the file's bytes, and where its text lies in the text of the whole log. */
export interface Piece {
  start: number
  end: number
  offset: number
  length: number
  /** `skipped` has no text. `salvaged` keeps its text, because the file cannot give it again. */
  kind: 'frames' | 'text' | 'salvaged' | 'skipped'
  blocks?: number
  /** Set if it is one part of this large frame. If it also has `damage`, the parts before it cannot be trusted. */
  partOf?: { start: number; end: number }
  /** Its frames may stand in a rewritten log as they are. */
  isOrdinary?: boolean
  salvage?: Bytes
  damage?: FindingCode
  /** Its bytes are not UTF-8, and `salvage` has the text as DSH reads it. */
  isMisencoded?: boolean
}

export interface Scanned {
  piece: Piece
  text: Bytes
}

export interface ScanOptions {
  /** The frames hold another file and not text, so its bytes must stay as they are. */
  isBinary?: boolean
  /** Large frames come in parts. The reader must be ready to start again if one of them fails. */
  inParts?: boolean
  /** The scan goes on after this piece. */
  after?: Pick<Piece, 'end' | 'offset' | 'length'>
}

type Found = Omit<Piece, 'start' | 'end' | 'offset' | 'length'> & { size: number; text?: Bytes }

function asUtf8(found: Found): Found {
  const text = found.text && withoutBadBytes(found.text)
  return text ? { ...found, text, salvage: text.slice(), isOrdinary: false, isMisencoded: !found.damage } : found
}

function isBomb({ blocks, end }: FrameLayout, start: number) {
  const atMost = blocks.length * MAX_BLOCK_BYTES
  return atMost > MAX_DECODED_BYTES && atMost > BOMB_RATIO * (end - start)
}

class Scanner {
  readonly #file: Blob
  readonly #options: ScanOptions
  readonly #salvager = new Salvager()
  /** The unread bytes that are in memory. */
  #ahead: Bytes = new Uint8Array()
  #at: number
  #offset: number
  /** Up to here, frames are decoded one by one: first the header's, later those of a batch that failed. */
  #singlyUntil = 1
  #inText = false
  /** The blocks of broken frames that were followed past the next frame's start. */
  #strayBlocks = 0

  constructor(file: Blob, options: ScanOptions) {
    const { end = 0, offset = 0, length = 0 } = options.after ?? {}
    this.#file = file
    this.#options = options
    this.#at = end
    this.#offset = offset + length
  }

  async *pieces() {
    while (this.#at < this.#file.size) {
      await this.#readAhead(TEXT_BYTES + MAGIC.length)
      const frame = await this.#largeFrame()
      if (!frame) {
        yield this.#take(this.#wholeFrames() ?? this.#anythingElse())
        continue
      }
      const partOf = { start: this.#at, end: this.#at + frame.end }
      for await (const { end, text } of partsOf(this.#file, this.#at, frame)) {
        const size = partOf.start + end - this.#at
        yield this.#take({
          kind: 'frames',
          size,
          text,
          partOf,
          isOrdinary: true,
          damage: text ? undefined : 'frame-lost',
        })
      }
    }
  }

  /** The frame ahead, if it is to come in parts. Any other is read whole. */
  async #largeFrame() {
    const ifLarge = (frame: FrameLayout) => (this.#comesInParts(frame) && !isBomb(frame, 0) ? frame : undefined)
    for (let isWalked = !this.#options.inParts; this.#frameAt(0).state === 'cut';) {
      if (!isWalked && this.#ahead.length >= READ_BYTES) {
        isWalked = true
        const large = ifLarge(await layoutAt(this.#file, this.#at))
        if (large) return large
      }
      if (!(await this.#readAhead(2 * this.#ahead.length))) break
    }
    return ifLarge(this.#frameAt(0))
  }

  #comesInParts({ state, blocks }: FrameLayout) {
    return this.#options.inParts === true && state === 'whole' && blocks.length > LARGE_FRAME_BLOCKS
  }

  #take(stored: Found): Scanned {
    const { size, text = new Uint8Array(), ...found } = this.#options.isBinary ? stored : asUtf8(stored)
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
      if (frame.state !== 'whole' || (frames && this.#comesInParts(frame))) break
      if (isBomb(frame, size)) {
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
    const bytes = window.subarray(0, size)
    this.#strayBlocks += this.#frameAt(0).blocks.filter(({ start }) => start >= size).length
    const isTorn = isFrame && this.#at + size === this.#file.size && frameAt(bytes, 0).state === 'cut'

    const salvaged = this.#inText && !isFrame ? undefined : this.#salvager.salvage(bytes)
    if (salvaged) {
      const { text, trust } = salvaged
      const damage = { verified: 'frame-recovered', unverified: 'frame-unverified', partial: 'frame-lost' } as const
      return { kind: 'salvaged', size, text, salvage: text.slice(), damage: isTorn ? 'torn-tail' : damage[trust] }
    }
    if (isFrame) return { kind: 'skipped', size, damage: isTorn ? 'torn-tail' : 'frame-lost' }
    if (this.#inText || find(bytes, ROW_SIGN) < size || (this.#at === 0 && bytes[0] === '{'.charCodeAt(0))) {
      return { kind: 'text', size, text: bytes.slice() }
    }
    if (size < MAGIC.length && hasAt(bytes, MAGIC.slice(0, size))) return { kind: 'skipped', size, damage: 'torn-tail' }
    return { kind: 'skipped', size, damage: bytes.some(Boolean) ? 'junk-bytes' : 'zero-fill' }
  }
}

export async function* scanPieces(file: Blob, options: ScanOptions = {}): AsyncGenerator<Scanned> {
  let sized = false
  for await (const scanned of new Scanner(file, options).pieces()) {
    const { offset, length, end } = scanned.piece
    if (!sized && offset + length > Math.max(8 * MIB, BOMB_RATIO * end) && end < file.size) {
      // Decoding alone reaches the size limit far sooner than reading rows would.
      for (const all = new Scanner(file, { ...options, isBinary: true }).pieces(); !(await all.next()).done;);
      sized = true
    }
    yield scanned
  }
}
