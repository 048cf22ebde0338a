import type { Blocks } from '../blocks/blocks.ts'
import { type Ladder, TRIMMED } from '../match/ladder.ts'
import { findText } from '../match/search.ts'
import { listLines, quote, Refusal } from '../refusal.ts'
import { remember } from '../../remember.ts'
import type { Span } from '../text/line-edit.ts'
import { countBelow, type Text } from '../text/text.ts'

const MAX_OUTER_LINES = 100
const MAX_STACKED = 32

export const ambiguousAnchor = (anchor: string, lines: readonly number[]): Refusal =>
  new Refusal(
    'ambiguous',
    `The anchor ${quote(anchor)} fits ${listLines(lines)}. Name a line that is unique, or stack "@@" lines.`,
  )

/** Finds the lines that "@@" names in one text. The hunks of a patch often name the same ones. */
export class Anchors {
  readonly #ladder: Ladder
  readonly #holding = new Map<string, number[]>()
  readonly #blocks: Blocks

  constructor(ladder: Ladder, blocks: Blocks) {
    this.#blocks = blocks
    this.#ladder = ladder
  }

  /** The lines that the last anchor may mean, after each anchor has narrowed the search for the next. */
  find(anchors: readonly string[]): readonly number[] {
    if (anchors.length > MAX_STACKED) throw new Refusal('syntax', `A hunk takes at most ${MAX_STACKED} "@@" lines.`)
    let outer: readonly number[] | undefined
    for (const [step, anchor] of anchors.entries()) {
      if (outer && outer.length > MAX_OUTER_LINES) throw ambiguousAnchor(anchors[step - 1] ?? '', outer)
      const fits = outer
        ? [...new Set(outer.flatMap((line) => this.#below(anchor, line)))].sort((a, b) => a - b)
        : this.#between(anchor, 0, Infinity)
      if (!fits.length) {
        const where = outer ? `under ${listLines(outer)}` : 'in the file'
        throw new Refusal('no_match', `The anchor ${quote(anchor)} is not ${where}. After "@@", quote a line as it is.`)
      }
      outer = fits
    }
    return outer ?? []
  }

  /**
   * Of the ascending `starts`, those that the anchor lines allow. One that opens a block allows only that block. Once
   * any does, the others can still make a hunk ambiguous, but cannot place it.
   */
  allow(lines: readonly number[], starts: readonly number[]): number[] {
    let [next, blocksEnd, isOpenEnded] = [0, 0, false]
    const inBlocks: number[] = []
    const allowed = starts.filter((start) => {
      for (let line; (line = lines[next]) !== undefined && line <= start; next++) {
        const end = this.#blocks.scopeEnd(line)
        isOpenEnded ||= end === undefined
        blocksEnd = Math.max(blocksEnd, end ?? 0)
      }
      if (start < blocksEnd) inBlocks.push(start)
      return start < blocksEnd || isOpenEnded
    })
    return inBlocks.length || !this.firstBlock(lines) ? allowed : []
  }

  firstBlock(lines: readonly number[]): Span | undefined {
    for (const start of lines) {
      const end = this.#blocks.scopeEnd(start)
      if (end) return { start, end }
    }
    return undefined
  }

  #below(anchor: string, line: number) {
    const end = this.#blocks.scopeEnd(line)
    return end ? this.#between(anchor, line + 1, end) : this.#between(anchor, line + 1, Infinity).slice(0, 1)
  }

  /** Whole lines, or failing that the lines that hold the anchor. */
  #between(anchor: string, start: number, end: number) {
    const inside = (lines: readonly number[]) => lines.slice(countBelow(lines, start), countBelow(lines, end))
    const whole = inside(this.#ladder.find(TRIMMED, [anchor]))
    return whole.length ? whole : inside(remember(this.#holding, anchor, () => linesHolding(this.#ladder.text, anchor)))
  }
}

function linesHolding(text: Text, part: string): number[] {
  const lines: number[] = []
  for (let at = findText(text.body, part); at >= 0;) {
    const line = text.lineAt(at)
    lines.push(line)
    at = findText(text.body, part, text.offset(line + 1))
  }
  return lines
}
