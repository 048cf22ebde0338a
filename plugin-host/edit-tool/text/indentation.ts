import type { Span } from './line-edit.ts'
import type { Text } from './text.ts'

const TAB_WIDTH = 8
const LINES_SAMPLED_AROUND = 200

export const isBlank = (line: string): boolean => line.trim() === ''

export const indentOf = (line: string): string => /^[ \t\u00A0]*/.exec(line)?.[0] ?? ''

export function widthOf(indent: string): number {
  let width = 0
  for (const character of indent) width += character === '\t' ? TAB_WIDTH - (width % TAB_WIDTH) : 1
  return width
}

export const depthOf = (line: string): number => widthOf(indentOf(line))

/** One level of indentation as the lines around `span` write it, or undefined if none is indented. */
export function indentUnit(text: Text, { start, end }: Span): string | undefined {
  const sample = text.slice(Math.max(0, start - LINES_SAMPLED_AROUND), Math.min(text.count, end + LINES_SAMPLED_AROUND))
  const votes = new Map<string, number>()
  let previous = ''
  for (const line of sample) {
    if (isBlank(line)) continue
    const indent = indentOf(line)
    const step = indent.startsWith(previous) ? indent.slice(previous.length) : ''
    // A single space aligns a comment's stars; it is not a level.
    const unit = step.startsWith('\t') ? '\t' : step.length > 1 && step
    if (unit) votes.set(unit, (votes.get(unit) ?? 0) + 1)
    previous = indent
  }
  return [...votes].sort((a, b) => b[1] - a[1] || a[0].length - b[0].length)[0]?.[0]
}
