import { checkResultSize } from './limits.ts'
import { narrow, type Rewrite, type Span } from './line-edit.ts'
import type { Text } from './text.ts'

/** A run of lines that differs between the base text and the revised one. */
export interface Change {
  before: Span
  after: Span
}

const NEW_LINE = -1

/** A text together with where each of its lines came from, so that no diff of whole files is ever needed. */
export class Revision {
  readonly base: Text
  readonly text: Text
  /** For each line, its index in `base`, or -1 if it is new. Absent until the first rewrite. */
  readonly #origins: Int32Array | undefined
  #changes?: Change[]

  constructor(base: Text, text = base, origins?: Int32Array) {
    this.base = base
    this.text = text
    this.#origins = origins
  }

  /** The revision that arrives at exactly `text`, for when only the two ends are known. */
  static between(base: Text, text: Text): Revision {
    const edits = narrow(base.lines, text.lines)
    return new Revision(base, text, new Revision(base).rewrite({ edits, finalNewline: text.hasFinalNewline }).#origins)
  }

  originOf(index: number): number | undefined {
    const origin = this.#origins ? this.#origins[index] : index
    return origin === NEW_LINE ? undefined : origin
  }

  rewrite({ edits, finalNewline = this.text.hasFinalNewline }: Omit<Rewrite, 'notes'>): Revision {
    const { text } = this
    const count = edits.reduce((sum, edit) => sum + edit.lines.length - (edit.end - edit.start), text.count)
    checkResultSize({ lines: count })
    const origins = new Int32Array(count).fill(NEW_LINE)
    const starts = new Int32Array(count + 1)
    const pieces: string[] = []
    let [next, written, length] = [0, 0, 0]
    // Every line is written with an ending, and the last ending is taken off again if the file is to have none.
    let ending = ''
    const write = (content: string, lines: number) => {
      pieces.push(content, ending)
      checkResultSize({ characters: (length += content.length + ending.length) })
      starts[(written += lines)] = length
    }
    const keepUpTo = (end: number) => {
      if (end <= next) return
      if (this.#origins) origins.set(this.#origins.subarray(next, end), written)
      else countUp(origins.subarray(written, written + end - next), next)
      copyShifted(text.starts.subarray(next, end), length - text.offset(next), starts.subarray(written))
      ending = text.ending(end - 1) || nearestEnding(text, end - 1)
      write(text.body.slice(text.offset(next), text.offset(end) - text.ending(end - 1).length), end - next)
    }
    for (const { start, end, lines, lastEnding } of edits) {
      keepUpTo(start)
      for (const [index, line] of lines.entries()) {
        const replaced = start + index < end ? text.ending(start + index) : ''
        ending = (index === lines.length - 1 && lastEnding) || replaced || ending || nearestEnding(text, start)
        write(line, 1)
      }
      next = end
    }
    keepUpTo(text.count)
    const dropsEnding = !finalNewline && count > 0
    if (dropsEnding) pieces.pop()
    if (finalNewline !== text.hasFinalNewline && edits.at(-1)?.end !== text.count) origins.fill(NEW_LINE, -1)

    const revised = text.withBody(pieces, dropsEnding ? starts.subarray(0, count) : starts)
    return new Revision(this.base, revised, origins.subarray(0, revised.count))
  }

  get changes(): readonly Change[] {
    if (this.#changes) return this.#changes
    const changes: Change[] = []
    const { count } = this.text
    let [before, after] = [0, 0]
    for (let index = 0; index <= count; index++) {
      const origin = index < count ? this.originOf(index) : this.base.count
      if (origin === undefined) continue
      if (origin > before || index > after) {
        changes.push({ before: { start: before, end: origin }, after: { start: after, end: index } })
      }
      before = origin + 1
      after = index + 1
    }
    return (this.#changes = changes)
  }
}

function countUp(values: Int32Array, first: number) {
  for (let index = 0; index < values.length; index++) values[index] = first + index
}

function copyShifted(from: Int32Array, shift: number, to: Int32Array) {
  for (let index = 0; index < from.length; index++) to[index] = (from[index] ?? 0) + shift
}

const nearestEnding = (text: Text, index: number) => text.ending(index - 1) || text.ending(index) || '\n'
