// Which changes are not in the workspace, by the marks of restores.
import { remember } from '../../remember.ts'
import { isAtOrUnder } from '../paths.ts'
import { sameEntry } from '../storage/entries.ts'
import { hunkReverts, revertedPath, takenOut } from '../storage/marks.ts'
import type { Storage } from '../storage/storage.ts'
import { type FileChange, type FileWork, isAllInHunks } from './file-work.ts'
import { diffedParts, type FoundHunk } from './hunks.ts'
import type { Absence } from './types.ts'

/** A file that only went along with its folder has no mark of its own. */
const markedPath = ({ path, from, to, step }: FileChange) =>
  (sameEntry(from, to) ? step.moves.find((move) => isAtOrUnder(move.to, path))?.to : undefined) ?? path

export function absencesIn(storage: Storage) {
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
  function setRevertedApart({ changes }: FileWork) {
    const reverts = changes.map((change) => (isReverted(change) ? 'all' : revertedHunksOf(change).join()))
    if (new Set(reverts).size === 1) return
    // A hunk that was reverted from a range of turns is found only while they are joined.
    const ids = () => new Set(diffedParts(storage.objects, changes).flatMap(({ hunks }) => hunks.map(({ id }) => id)))
    if (!reverts.includes('all') && new Set(changes.flatMap(revertedHunksOf)).isSubsetOf(ids())) return
    for (const [at, change] of changes.entries()) change.reverts = reverts[at]
  }

  const isRevertedByHunks = (file: FileWork) =>
    file.changes.some(lacksHunks) &&
    isAllInHunks(file) &&
    diffedParts(storage.objects, file.changes).every(
      ({ hunks }) => hunks.length > 0 && hunks.every((hunk) => absenceOfHunk(hunk) === 'reverted'),
    )
  const absenceOfFile = (file: FileWork) => (isRevertedByHunks(file) ? 'reverted' : absenceOf(file.changes))
  return { isReverted, absenceOfHunk, absenceOfFile, setRevertedApart }
}
