// A file or a hunk of some turns' work, in the terms of the planner.
import type { MoveHistory } from '../plan/move-history.ts'
import type { WorkStep } from '../plan/work-step.ts'
import { revertedPath } from '../storage/marks.ts'
import type { Sliced, Storage } from '../storage/storage.ts'
import type { Turns } from '../types.ts'
import { isAllInHunks, namesOf } from './file-work.ts'
import { diffedParts } from './hunks.ts'
import { noSuchChange } from './reviewer.ts'
import { workIn } from './turn-work.ts'
import type { Piece } from './types.ts'

/** `paths` are those that the file has had. `step` takes out the hunk, unless that is all that happened to the file. */
export function* findPiece(
  storage: Storage,
  turns: Turns,
  { path, hunk: id }: Piece,
  moves: MoveHistory,
): Sliced<{ paths: Set<string>; step?: WorkStep }> {
  const { all } = yield* workIn(storage, turns)
  const file = all.find((each) => each.path === path) ?? all.find((each) => namesOf(each).has(path))
  const paths = file ? namesOf(file) : new Set([path])
  if (id === undefined) return { paths }

  const parts = file ? diffedParts(storage.objects, file.changes) : []
  const part = parts.find(({ hunks }) => hunks.some((each) => each.id === id))
  const [hunk, last] = [part?.hunks.find((each) => each.id === id), file?.changes.at(-1)]
  if (!file || !part || !hunk || !last) throw noSuchChange(path)
  // The moves of a file that was made or deleted cannot stay without it.
  const isWholeFile = isAllInHunks(file) || !part.from || !part.to
  if (parts.length === 1 && part.hunks.length === 1 && isWholeFile) return { paths }

  const marks = hunk.authors.map(({ span, path }) => ({
    messageId: span.messageId,
    path: revertedPath(path, id),
    step: null,
    side: null,
    isOut: true,
  }))
  const to = part.withOnly(part.hunks.filter((each) => each !== hunk))
  const doubt = hunk.authors.find((change) => change.doubt)?.doubt
  const { started, ended, time, places } = last.step
  const place = moves.placeAt(started + 1)(last.path)
  const changes = [{ path: place, from: part.to, to, marks: { from: marks, to: marks }, doubt }]
  return {
    paths: new Set([...paths, ...marks.map((mark) => mark.path)]),
    step: { call: hunk.authors.at(-1)?.step.call, started, ended, time, places, changes, moves: [], git: [] },
  }
}
