import { diffArrays } from 'diff'

/** Lines `start` up to but not including `end`. */
export interface Span {
  start: number
  end: number
}

/** Replaces a span, or inserts if it is empty. The new lines have no endings. */
export interface LineEdit extends Span {
  lines: readonly string[]
  /** The ending of the last new line, where that ending lay outside the replaced text. */
  lastEnding?: string
}

/** What one mode wants done to one file. The edits ascend and do not overlap. */
export interface Rewrite {
  edits: LineEdit[]
  /** Left out, the file keeps or lacks its final newline as before. */
  finalNewline?: boolean
  notes: string[]
}

const MAX_ALIGNED_CHANGES = 300

/** Splits the change from `before` to `after` into edits that leave the lines they share alone. */
export function narrow(before: readonly string[], after: readonly string[], start = 0): LineEdit[] {
  const shorter = Math.min(before.length, after.length)
  let [head, tail] = [0, 0]
  while (head < shorter && before[head] === after[head]) head++
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++
  const removed = before.slice(head, before.length - tail)
  const added = after.slice(head, after.length - tail)
  let at = start + head
  if (!removed.length && !added.length) return []

  const mayShareLines = removed.length + added.length > 2 && head + tail < shorter
  const parts = mayShareLines ? diffArrays(removed, added, { maxEditLength: MAX_ALIGNED_CHANGES }) : undefined
  if (!parts) return [{ start: at, end: at + removed.length, lines: added }]

  const edits: LineEdit[] = []
  for (const part of parts) {
    const end = part.added ? at : at + part.count
    if (part.added || part.removed) {
      const previous = edits.at(-1)?.end === at ? edits.pop() : undefined
      edits.push({ start: previous?.start ?? at, end, lines: part.added ? part.value : (previous?.lines ?? []) })
    }
    at = end
  }
  return edits
}
