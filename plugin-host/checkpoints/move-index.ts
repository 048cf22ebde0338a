import { ancestorsOf } from './paths.ts'
import type { Move } from './types.ts'

/** Finds one of a step's moves by a path, in a time that does not grow with their number. */
export class MoveIndex<Item extends Move = Move> {
  readonly #byEnd: Record<keyof Move, Map<string, Item>>

  constructor(moves: Item[]) {
    const by = (end: keyof Move) => new Map(moves.map((move) => [move[end], move]))
    this.#byEnd = { from: by('from'), to: by('to') }
  }

  /** The move that has the path itself at that end. */
  at(end: keyof Move, path: string) {
    return this.#byEnd[end].get(path)
  }

  /** The move that has a folder above the path at that end. */
  above(end: keyof Move, path: string) {
    if (this.#byEnd[end].size === 0) return undefined
    return ancestorsOf(path)
      .map((folder) => this.at(end, folder))
      .find(Boolean)
  }

  atOrAbove(end: keyof Move, path: string) {
    return this.at(end, path) ?? this.above(end, path)
  }
}
