import type { Outcome } from '../plan/outcomes.ts'
import type { Change } from '../text/revision.ts'
import { excerpt } from './excerpt.ts'

const CONTEXT_LINES = 1
const MAX_NOTES = 10

function* withContext(changes: readonly Change[]) {
  for (const { after } of changes) yield { start: after.start - CONTEXT_LINES, end: after.end + CONTEXT_LINES }
}

/** One file's part of the result, with the lines of the changes in `shows`. `tag` is told which lines the model gets to see. */
export function fileReport(outcome: Outcome, shows: readonly Change[], tag?: (shown: number[]) => string): string[] {
  const { from, to, place, revision, notes } = outcome
  if (!to) return [`Deleted ${place.path} (-${revision.base.count})`]

  const total = (side: keyof Change) =>
    revision.changes.reduce((sum, change) => sum + change[side].end - change[side].start, 0)
  const action = !from ? 'Created' : from === to ? 'Updated' : `Moved ${from.path} to`
  const { lines, shown } = excerpt(revision.text, withContext(shows), 'result')
  return [
    `${action} ${place.path} (+${total('after')} -${total('before')})${tag ? ` ${tag(shown)}` : ''}`,
    ...lines,
    ...notes.slice(0, MAX_NOTES).map((note) => `Note: ${note}.`),
    ...(notes.length > MAX_NOTES ? [`Note: and ${notes.length - MAX_NOTES} more like these.`] : []),
  ]
}
