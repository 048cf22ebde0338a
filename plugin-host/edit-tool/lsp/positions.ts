import type { Position } from 'vscode-languageserver-protocol'
import { countBelow, type Text } from '../text/text.ts'

/** Converts between offsets and a server's positions. To a server a lone CR ends a line; to `read` it does not. */
export class Positions {
  readonly #text: Text
  readonly #starts: ArrayLike<number>

  constructor(text: Text) {
    this.#text = text
    this.#starts = /\r(?!\n)/.test(text.body)
      ? [0, ...Array.from(text.body.matchAll(/\r\n?|\n/g), (ending) => ending.index + ending[0].length)]
      : text.starts
  }

  /** A character past the end of its line means that line's end. */
  offsetOf({ line, character }: Position): number {
    const { body } = this.#text
    const next = this.#starts[line + 1]
    const end = next === undefined ? body.length : next - (body.startsWith('\r\n', next - 2) ? 2 : 1)
    return Math.min((this.#starts[line] ?? body.length) + character, end)
  }

  positionOf(offset: number): Position {
    const line = countBelow(this.#starts, offset + 1) - 1
    return { line, character: offset - (this.#starts[line] ?? 0) }
  }

  /** The line and column in `read`'s terms, from 0. */
  locate(position: Position): { line: number; column: number } {
    const offset = this.offsetOf(position)
    const line = this.#text.lineAt(offset)
    return { line, column: offset - this.#text.offset(line) }
  }
}
