// No move of a step may touch another. A command that moves a folder, and a file within it, becomes two steps.
import { MoveIndex } from '../move-index.ts'
import { movedPath } from '../paths.ts'
import { isFolder, reversed } from '../storage/entries.ts'
import type { Objects } from '../storage/objects.ts'
import type { StepChange } from '../storage/steps.ts'
import type { Move } from '../types.ts'
import { movesAndRewritesIn } from './moves.ts'

interface Phase {
  changes: StepChange[]
  moves: Move[]
}

/** The folders move first, with all that they held. The moves into, out of and within them follow, if there are any. */
export function inPhases(whole: Phase, objects: Objects): Phase[] {
  const byPath = new Map(whole.changes.map((change) => [change.path, change]))
  const folderMoves = whole.moves.filter(
    ({ from, to }) => isFolder(byPath.get(from)?.from) && isFolder(byPath.get(to)?.to),
  )
  if (folderMoves.length === 0) return [whole]
  const [folders, moved] = [new MoveIndex(folderMoves), new MoveIndex(whole.moves)]

  /** What did not simply go along, under its path after the folders' moves, with the change that it stands for. */
  const rest = new Map<StepChange, StepChange>()
  for (const change of whole.changes) {
    const { path } = change
    const [left, entered] = [folders.above('from', path), folders.above('to', path)]
    if (left) {
      if (!change.to && !byPath.has(movedPath(left, path))) rest.set({ ...change, path: movedPath(left, path) }, change)
    } else if (entered) {
      if (!byPath.has(movedPath(reversed(entered), path))) rest.set(change, change)
    } else if (!moved.atOrAbove('from', path) && !moved.atOrAbove('to', path)) rest.set(change, change)
  }
  const moves = movesAndRewritesIn([...rest.keys()], objects).filter(
    ({ from, to }) => folders.above('to', from) ?? folders.above('to', to),
  )
  if (moves.length === 0) return [whole]

  const inner = new MoveIndex(moves)
  const second = [...rest].filter(([{ path }]) => inner.atOrAbove('from', path) ?? inner.atOrAbove('to', path))
  const postponed = new Set(second.map(([change]) => change))
  const wentAlong = second.flatMap(([change, recorded]) =>
    change === recorded ? [] : { ...change, from: null, to: change.from },
  )
  return [
    { changes: [...whole.changes.filter((change) => !postponed.has(change)), ...wentAlong], moves: whole.moves },
    { changes: [...postponed], moves },
  ]
}
