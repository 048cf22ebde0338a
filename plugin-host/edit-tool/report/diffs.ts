import type { Outcome } from '../plan/outcomes.ts'
import { clip } from '../refusal.ts'
import type { Span } from '../text/line-edit.ts'
import { type Text, toLf } from '../text/text.ts'

/** One run of changed lines. It has no context, which DSH would draw as removed and added again. */
export interface FileDiff {
  path: string
  oldText: string | null
  newText: string
}

// Diffs are stored in the session's log, and drawn whole.
const MAX_RUNS = 500
const MAX_SIDE_CHARACTERS = 100_000

export function diffsOf({ from, to, place, revision: { base, text, changes } }: Outcome): FileDiff[] {
  const path = from && to && from !== to ? `${from.path} → ${to.path}` : place.path
  const diffs = changes.slice(0, MAX_RUNS).map(({ before, after }) => ({
    path,
    oldText: before.end > before.start ? side(base, before) : null,
    newText: side(text, after),
  }))
  if (changes.length > MAX_RUNS)
    diffs.push({ path, oldText: null, newText: `… ${changes.length - MAX_RUNS} more changes` })
  return diffs.length ? diffs : [{ path, oldText: null, newText: '' }]
}

/** The last ending is left off, unless that would hide a blank line. */
function side(text: Text, { start, end }: Span): string {
  const lines = toLf(clip(text.body.slice(text.offset(start), text.offset(end)), MAX_SIDE_CHARACTERS))
  return lines.replace(/(?<=[^\n])\n$/, '')
}
