import { structuredPatch } from 'diff'
import { type Hunk, splitLines } from './code-lines.ts'

/** The search takes time by the square of this. Texts that differ in more lines are shown as replaced whole. */
const MOST_CHANGED_LINES = 1500

export function hunksBetween(before: string, after: string, context = 3): Hunk[] {
  const patch = structuredPatch('', '', before, after, '', '', { context, maxEditLength: MOST_CHANGED_LINES })
  if (patch) return patch.hunks
  const signed = (sign: string, text: string) => splitLines(text).map((line) => sign + line)
  return [{ oldStart: 1, newStart: 1, lines: [...signed('-', before), ...signed('+', after)] }]
}
