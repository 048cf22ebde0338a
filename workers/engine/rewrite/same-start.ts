import type { Entry } from '../format/events.ts'
import type { Source } from '../read-log.ts'

/** Follows a rewrite for as long as it repeats its input, whose frames then need not be compressed again. */
export class SameStart {
  readonly #source: Source
  /** Where the next row must lie in the input's text, until one differs. The header has the first piece to itself. */
  #offset?: number
  #nextPiece = 1
  #sharedPieces = 0

  constructor(source: Source) {
    this.#source = source
    this.#offset = source.pieces[0]?.length
  }

  /** Call for each entry that is written. True if `frames` now holds all of them. */
  catchesUp({ state, row }: Entry) {
    const isSame = state === 'stored' && row.stored !== undefined && row.offset === this.#offset
    this.#offset = isSame ? row.offset + row.length + 1 : undefined
    if (this.#offset === undefined) return false
    for (let piece; (piece = this.#source.pieces[this.#nextPiece])?.isOrdinary; this.#nextPiece++) {
      const end = piece.offset + piece.length
      if (end > this.#offset) break
      if (end < this.#offset) continue
      this.#sharedPieces = this.#nextPiece++
      return true
    }
    return false
  }

  get frames() {
    const { file, pieces } = this.#source
    return this.#sharedPieces ? [file.slice(pieces[1]?.start, pieces[this.#sharedPieces]?.end)] : []
  }
}
