import type { Entry } from '../format/events.ts'
import type { Source } from '../read-log.ts'

/** Follows a rewrite for as long as it repeats its input, whose frames then need not be compressed again. */
export class SameStart {
  readonly #source: Source
  /** Where the next row must lie in the input's text. The header has the first piece to itself. */
  #offset: number
  #nextPiece = 1
  #sharedPieces = 0

  constructor(source: Source) {
    this.#source = source
    this.#offset = source.pieces[0]?.length ?? NaN
  }

  /** Call for each entry that is written. True if `frames` now holds all of them. */
  catchesUp({ state, row }: Entry) {
    const isSame = state === 'stored' && row.stored !== undefined && row.offset === this.#offset
    this.#offset = isSame ? row.offset + row.length + 1 : NaN
    for (let piece; (piece = this.#source.pieces[this.#nextPiece])?.isOrdinary; this.#nextPiece++) {
      if (piece.offset + piece.length === this.#offset) return Boolean((this.#sharedPieces = this.#nextPiece++))
      if (!(piece.offset + piece.length < this.#offset)) break
    }
    return false
  }

  get frames() {
    const { file, pieces } = this.#source
    return this.#sharedPieces ? [file.slice(pieces[1]?.start, pieces[this.#sharedPieces]?.end)] : []
  }
}
