import { clip } from '../refusal.ts'
import type { Span } from '../text/line-edit.ts'
import type { Text } from '../text/text.ts'

const LIMITS = {
  result: { lines: 40, width: 400, bytes: 8000 },
  // Leaves room for the rest of a refusal, so that no line counts as shown and is then cut off.
  hint: { lines: 16, width: 200, bytes: 1000 },
}

export interface Excerpt {
  lines: string[]
  /** The indexes of the lines that appear in full. */
  shown: number[]
}

/** Prints ascending spans in `read`'s numbering. They may overlap, and reach outside the text. */
export function excerpt(text: Text, spans: Iterable<Span>, purpose: keyof typeof LIMITS): Excerpt {
  const limit = LIMITS[purpose]
  const lines: string[] = []
  const shown: number[] = []
  let [next, bytes] = [0, 0]
  for (const span of spans) {
    for (let index = Math.max(next, span.start); index < Math.min(span.end, text.count); index++) {
      const line = text.line(index)
      const row = `${index + 1}: ${clip(line, limit.width)}`
      bytes += Buffer.byteLength(row) + 1
      if (lines.length && index > next) lines.push('…')
      if (lines.length >= limit.lines || bytes > limit.bytes) {
        return { lines: [...lines.slice(0, limit.lines), `… (not shown from line ${index + 1} on)`], shown }
      }
      lines.push(row)
      if (line.length <= limit.width) shown.push(index)
      next = index + 1
    }
  }
  return { lines, shown }
}
