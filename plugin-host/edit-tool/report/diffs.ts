import type { Outcome } from '../plan.ts'
import { clip } from '../refusal.ts'
import type { Span } from '../text/line-edit.ts'
import type { Change } from '../text/revision.ts'
import { type Text, toLf } from '../text/text.ts'

/** One hunk with its context, before and after. */
export interface FileDiff {
  path: string
  oldText: string | null
  newText: string
}

const CONTEXT_LINES = 3
// Diffs are stored in the session's log, and drawn whole.
const MAX_HUNKS = 200
const MAX_SIDE_CHARACTERS = 100_000

export function diffsOf({ from, to, place, revision: { base, text, changes } }: Outcome): FileDiff[] {
  const hunks: Change[] = []
  for (const { before, after } of changes) {
    const last = hunks.at(-1)
    if (last && after.start - last.after.end <= 2 * CONTEXT_LINES) {
      last.before.end = before.end
      last.after.end = after.end
    } else {
      hunks.push({ before: { ...before }, after: { ...after } })
    }
  }
  const path = from && to && from !== to ? `${from.path} → ${to.path}` : place.path
  const diffs = hunks.slice(0, MAX_HUNKS).map(({ before, after }) => ({
    path,
    oldText: base.count ? side(base, before) : null,
    newText: side(text, after),
  }))
  if (hunks.length > MAX_HUNKS)
    diffs.push({ path, oldText: null, newText: `… ${hunks.length - MAX_HUNKS} more changes` })
  return diffs.length ? diffs : [{ path, oldText: null, newText: '' }]
}

function side(text: Text, { start, end }: Span): string {
  const lines = text.body.slice(text.offset(Math.max(0, start - CONTEXT_LINES)), text.offset(end + CONTEXT_LINES))
  return toLf(clip(lines, MAX_SIDE_CHARACTERS)).replace(/\n$/, '')
}
