import { remember } from '../../remember.ts'
import { MoveHistory } from '../plan/move-history.ts'
import { OtherTurns } from '../plan/other-turns.ts'
import { type Span, spanOf } from '../plan/spans.ts'
import { stepsIn } from '../plan/work.ts'
import { type Entry, isUncovered } from '../storage/entries.ts'
import type { Step } from '../storage/steps.ts'
import type { Sliced, Storage } from '../storage/storage.ts'
import { findTurns } from '../storage/turns.ts'
import type { Turns } from '../types.ts'
import { absencesIn } from './absences.ts'
import { filesIn, type FileWork, type Recorded } from './file-work.ts'

export type TurnWork = ReturnType<typeof workIn> extends Sliced<infer Work> ? Work : never

export const isIgnored = (entry: Entry | null | undefined) =>
  isUncovered(entry) ? entry.reason === 'ignored' : entry?.ignored === true

/** The spans of the prompts that have a checkpoint. */
export const recordedSpans = (storage: Storage, turns: Turns) =>
  findTurns(storage, turns).flatMap(({ turn }) => (turn && spanOf(turn)) ?? [])

/** The files that some turns changed, from the store alone. With `checksRivals`, it knows of other sessions' calls. */
export function* workIn(storage: Storage, turns: Turns, { checksRivals = false } = {}) {
  const spans = recordedSpans(storage, turns)
  const rivals = checksRivals ? new OtherTurns(storage, turns.workspace, spans, { onlyAlongside: true }) : undefined
  const known = new Map<Span, Step[]>()
  const stepsOf = (span: Span) => remember(known, span, () => stepsIn(storage, span))
  const steps: Recorded[] = []
  for (const span of spans) {
    for (const step of stepsOf(span)) steps.push({ span, step: rivals?.withRivals(step) ?? step })
    yield undefined
  }
  steps.sort((a, b) => a.step.started - b.step.started)

  const { isReverted, absenceOfHunk, absenceOfFile, setRevertedApart } = absencesIn(storage)
  const asRecorded = filesIn(steps)
  const hasMoves = steps.some(({ step }) => step.moves.length > 0)
  const mayRename = hasMoves && asRecorded.all.some(({ changes }) => changes.some(isReverted))
  const moves = mayRename && new MoveHistory(storage, turns.workspace, { own: spans, arriving: spans, stepsOf })
  const work = moves ? filesIn(steps, { has: isReverted, placeAt: (clock) => moves.placeAt(clock) }) : asRecorded
  for (const file of work.files) if (file.changes.length > 1) setRevertedApart(file)

  return {
    spans,
    ...work,
    /** Under the names that the snapshots have. */
    asRecorded: asRecorded.all,
    absenceOf: absenceOfFile,
    absenceOfHunk,
    isPrivate({ path, firstPath, changes }: FileWork) {
      const ends = [
        storage.trees.find(changes[0]?.span.before ?? '', firstPath),
        storage.trees.find(changes.at(-1)?.span.after ?? '', path),
      ]
      const entries = [...ends, ...changes.flatMap(({ from, to }) => [from, to])]
      return [path, firstPath].some((each) => each.startsWith('../')) || entries.some(isIgnored)
    },
  }
}
