import type { DraftFile } from './draft-file.ts'
import type { Draft } from './draft.ts'
import { Refusal } from '../refusal.ts'
import { Revision } from '../text/revision.ts'
import { Text } from '../text/text.ts'
import type { Place, Step } from '../workspace.ts'

/** What the call does to one file. It has no `from` if it is new, and no `to` if it is deleted. */
export interface Outcome {
  from?: Place
  to?: Place
  /** The path to report it under. */
  place: Place
  revision: Revision
  notes: string[]
}

function isChanged(file: DraftFile): boolean {
  if (!file.planned) return file.planned === null && file.stored !== undefined
  return file.planned.source !== file || file.planned.revision.text.raw !== file.original.raw
}

export function outcomesOf({ files }: Draft): Outcome[] {
  const sources = new Set(files.map((file) => file.planned?.source))
  const outcomes = files.filter(isChanged).flatMap((file) => {
    const { place, planned } = file
    const own: Outcome[] = []
    if (file.stored && !sources.has(file)) {
      own.push({ from: place, place, revision: Revision.between(file.original, new Text('')), notes: [] })
    }
    if (planned)
      own.push({ from: planned.source?.place, to: place, place, revision: planned.revision, notes: planned.notes })
    return own
  })
  if (!outcomes.length) throw new Refusal('no_change', 'Taken together, the edits change nothing.')
  return outcomes
}

/** Removals come last, so that a crash between two steps never leaves a moved file in neither place. */
export function stepsOf({ files }: Draft, outcomes: readonly Outcome[]): Step[] {
  const written = new Map(outcomes.map((outcome) => [outcome.to, outcome]))
  const steps = files.filter(isChanged).map((file): Step => {
    const outcome = written.get(file.place)
    return {
      place: file.place,
      before: file.stored && { version: file.stored.version, content: file.original.raw },
      content: outcome?.revision.text.raw,
      movedFrom: outcome?.from === file.place ? undefined : outcome?.from,
    }
  })
  const rank = ({ before, content }: Step) => (content === undefined ? 2 : before ? 1 : 0)
  return steps.sort((a, b) => rank(a) - rank(b))
}
