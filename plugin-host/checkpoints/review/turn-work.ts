import { remember } from '../../remember.ts'
import { isAtOrUnder } from '../paths.ts'
import { MoveHistory } from '../plan/move-history.ts'
import { OtherTurns } from '../plan/other-turns.ts'
import { type Span, spanOf } from '../plan/spans.ts'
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
    const isMarked = (change: FileChange) =>
      [undefined, hunkId].some((id) => isOut(change, revertedPath(markedPath(change), id)))
    if (changes.every(isMarked)) return 'reverted'
    return changes.every((change) => isMarked(change) || isOut(change, markedPath(change))) ? 'out' : undefined
  }
  const absenceOfHunk = ({ id, authors }: FoundHunk<FileChange>) => absenceOf(authors, id)

  const revertedIn = new Map<string, Map<string, { hunkId: string }[]>>()
  const revertedHunksOf = ({ span: { messageId }, path }: FileChange) =>
    remember(revertedIn, messageId, () => Map.groupBy(hunkReverts(storage, messageId), (each) => each.path))
      .get(path)
      ?.map(({ hunkId }) => hunkId) ?? []
  const lacksHunks = (change: FileChange) => revertedHunksOf(change).length > 0
  const isReverted = (change: FileChange) => absenceOf([change]) === 'reverted'

  /** A hunk that joins reverted lines to others could be neither marked nor left out of a patch. */
  function partReverted({ changes }: FileWork) {
    const reverts = changes.map((change) => (isReverted(change) ? 'all' : revertedHunksOf(change).join()))
    if (new Set(reverts).size === 1) return
    const hunks = diffedParts(storage.objects, changes).flatMap((part) => part.hunks)
    const isJoined =
      hunks.length === 0 ||
      hunks.some(({ authors }) => authors.some(isReverted) && !authors.every(isReverted)) ||
      !new Set(changes.flatMap(revertedHunksOf)).isSubsetOf(new Set(hunks.map(({ id }) => id)))
    if (isJoined) for (const [at, change] of changes.entries()) change.reverts = reverts[at]
  }

  const asRecorded = filesIn(steps)
  const movers = new Set(steps.flatMap(({ step }) => (step.moves.length > 0 ? step : [])))
  const hasRevertedMove = asRecorded.all.some(({ changes }) =>
    changes.some((each) => movers.has(each.step) && isReverted(each)),
  )
  const stepsOf = (span: Span) => stepsIn(storage, span)
  const moves = hasRevertedMove && new MoveHistory(storage, turns.workspace, { own: spans, arriving: spans, stepsOf })
  const work = moves
    ? filesIn(steps, { has: isReverted, namesIn: ({ started }) => moves.placeAt(started) })
    : asRecorded
  for (const file of work.files) if (file.changes.length > 1) partReverted(file)

  const isRevertedByHunks = (file: FileWork) =>
    file.changes.some(lacksHunks) &&
    isAllInHunks(file) &&
    diffedParts(storage.objects, file.changes).every(
      ({ hunks }) => hunks.length > 0 && hunks.every((hunk) => absenceOfHunk(hunk) === 'reverted'),
    )
  return {
    spans,
    ...work,
    /** Under the names that the snapshots have. */
    asRecorded: asRecorded.all,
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
