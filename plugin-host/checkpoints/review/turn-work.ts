import { remember } from '../../remember.ts'
import { isAtOrUnder } from '../paths.ts'
import { OtherTurns } from '../plan/other-turns.ts'
import { spanOf } from '../plan/spans.ts'
import { stepsIn } from '../plan/work.ts'
import { type Entry, isUncovered, sameEntry } from '../storage/entries.ts'
import { hunkReverts, revertedPath, takenOut } from '../storage/marks.ts'
import type { Sliced, Storage } from '../storage/storage.ts'
import { findTurns } from '../storage/turns.ts'
import type { Turns } from '../types.ts'
import { type FileChange, filesIn, type FileWork, isAllInHunks, type Recorded } from './file-work.ts'
import { diffedParts, type FoundHunk } from './hunks.ts'
import type { Absence } from './types.ts'

export type TurnWork = ReturnType<typeof workIn> extends Sliced<infer Work> ? Work : never

export const isIgnored = (entry: Entry | null | undefined) =>
  isUncovered(entry) ? entry.reason === 'ignored' : entry?.ignored === true

/** A file that only went along with its folder has no mark of its own. */
const markedPath = ({ path, from, to, step }: FileChange) =>
  (sameEntry(from, to) ? step.moves.find((move) => isAtOrUnder(move.to, path))?.to : undefined) ?? path

/** The spans of the prompts that have a checkpoint. */
export const recordedSpans = (storage: Storage, turns: Turns) =>
  findTurns(storage, turns).flatMap(({ turn }) => (turn && spanOf(turn)) ?? [])

/** The files that some turns changed, from the store alone. With `checksRivals`, it knows of other sessions' calls. */
export function* workIn(storage: Storage, turns: Turns, { checksRivals = false } = {}) {
  const spans = recordedSpans(storage, turns)
  const rivals = checksRivals ? new OtherTurns(storage, turns.workspace, spans, { onlyAlongside: true }) : undefined
  const steps: Recorded[] = []
  for (const span of spans) {
    for (const step of stepsIn(storage, span)) steps.push({ span, step: rivals?.withRivals(step) ?? step })
    yield undefined
  }
  steps.sort((a, b) => a.step.started - b.step.started)

  const marks = new Map<string, ReturnType<typeof takenOut>>()
  const isOut = ({ span: { messageId }, step, to }: FileChange, path: string) =>
    remember(marks, messageId, () => takenOut(storage, messageId))(path, step.started, to ? 'to' : 'from')

  /** With an id, of that hunk in these changes. */
  function absenceOf(changes: FileChange[], hunkId?: string): Absence | undefined {
    const isReverted = (change: FileChange) =>
      [undefined, hunkId].some((id) => isOut(change, revertedPath(markedPath(change), id)))
    if (changes.every(isReverted)) return 'reverted'
    return changes.every((change) => isReverted(change) || isOut(change, markedPath(change))) ? 'out' : undefined
  }
  const absenceOfHunk = ({ id, authors }: FoundHunk<FileChange>) => absenceOf(authors, id)

  const revertedIn = new Map<string, Set<string>>()
  const lacksHunks = ({ span: { messageId }, path }: FileChange) =>
    remember(revertedIn, messageId, () => new Set(hunkReverts(storage, messageId).map((each) => each.path))).has(path)
  const isRevertedByHunks = (file: FileWork) =>
    file.changes.some(lacksHunks) &&
    isAllInHunks(file) &&
    diffedParts(storage.objects, file.changes).every(
      ({ hunks }) => hunks.length > 0 && hunks.every((hunk) => absenceOfHunk(hunk) === 'reverted'),
    )
  return {
    spans,
    ...filesIn(steps),
    absenceOf: (file: FileWork) => (isRevertedByHunks(file) ? 'reverted' : absenceOf(file.changes)),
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
