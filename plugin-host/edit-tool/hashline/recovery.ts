import { LineSearch } from '../match/search.ts'
import type { Span } from '../text/line-edit.ts'
import type { Text } from '../text/text.ts'

const LANDMARKS_TRIED = 20
/** In a longer run of repeated lines, no line can be told from its twins. */
const MAX_MARGIN = 1024

/** Follows lines from the text that was tagged into the text that is there now. */
export class Recovery {
  readonly #tagged: Text
  readonly #inTagged: LineSearch
  readonly #inLive: LineSearch

  constructor(tagged: Text, live: Text) {
    this.#tagged = tagged
    this.#inTagged = new LineSearch(tagged.lines)
    this.#inLive = new LineSearch(live.lines)
  }

  /** How far the span has moved, or undefined unless it and its neighbours are there exactly once, unchanged. */
  shiftOf({ start, end }: Span): number | undefined {
    const { lines } = this.#tagged
    if (!lines.length) return undefined
    const window = (margin: number) => lines.slice(Math.max(0, start - margin), end + margin)
    const isUnique = (margin: number) => this.#inTagged.find(window(margin)).length === 1

    // The narrowest margin that makes the window unique: doubled until it does, then bisected.
    let [tooNarrow, margin] = [0, 1]
    for (; !isUnique(margin); [tooNarrow, margin] = [margin, margin * 2]) if (margin >= MAX_MARGIN) return undefined
    while (margin - tooNarrow > 1) {
      const middle = (tooNarrow + margin) >>> 1
      if (isUnique(middle)) margin = middle
      else tooNarrow = middle
    }
    const [found, ...others] = this.#inLive.find(window(margin))
    return found === undefined || others.length ? undefined : found - Math.max(0, start - margin)
  }

  /** How far the nearest recognisable line has moved. Good for choosing lines to show, never for writing. */
  shiftNear({ start, end }: Span): number {
    for (let distance = 1; distance <= LANDMARKS_TRIED; distance++) {
      for (const index of [start - distance, end - 1 + distance]) {
        const line = this.#tagged.lines[index]
        const [found, ...others] = line ? this.#inLive.find([line]) : []
        if (found !== undefined && !others.length) return found - index
      }
    }
    return 0
  }
}
