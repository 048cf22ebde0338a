import type { FrameWriter } from '../container/frame-writer.ts'
import type { Entry } from '../format/events.ts'
import type { Source } from '../read-log.ts'
import { firstIndexWhere } from '../sorted.ts'

/** Rows that repeat the input from the start of one of its pieces. */
interface Repeat {
  /** Where it starts in the file. */
  start: number
  /** Where its next row must lie in the input's text, and in which piece. */
  offset: number
  piece: number
}

/** Finds where a rewrite repeats whole pieces of its input, whose frames then need not be compressed again. */
export class SameFrames {
  readonly #source: Source
  readonly #writer: FrameWriter
  #repeat?: Repeat

  constructor(source: Source, writer: FrameWriter) {
    this.#source = source
    this.#writer = writer
  }

  /** Call for each entry before it is written. True if the input's frames already stand for it. */
  covers({ state, row }: Entry) {
    const { file, pieces } = this.#source
    if (state !== 'stored' || !row.stored) this.#repeat = undefined
    else if (row.offset !== this.#repeat?.offset || !pieces[this.#repeat.piece]?.isOrdinary) this.#startAt(row.offset)
    const repeat = this.#repeat
    if (!repeat) return false

    repeat.offset += row.length + 1
    for (let piece; (piece = pieces[repeat.piece])?.isOrdinary; repeat.piece++) {
      const beyond = repeat.offset - (piece.offset + piece.length)
      if (beyond < 0) return false
      if (beyond > 0) continue
      const { end } = piece
      this.#writer.replaceSinceMark(() => file.slice(repeat.start, end))
      repeat.piece++
      return true
    }
    this.#repeat = undefined
    return false
  }

  #startAt(offset: number) {
    const { pieces } = this.#source
    const at = firstIndexWhere(pieces, (piece) => piece.offset + piece.length > offset)
    const piece = pieces[at]
    this.#repeat = piece?.offset === offset && piece.isOrdinary ? { start: piece.start, offset, piece: at } : undefined
    if (this.#repeat) this.#writer.mark()
  }
}
