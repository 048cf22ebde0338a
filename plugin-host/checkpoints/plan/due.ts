// What is left to do of a step, by the marks of earlier restores.
import { MoveIndex } from '../move-index.ts'
import { ancestorsOf, gitPathOf, movedPath } from '../paths.ts'
import { isUncovered, reversed, sameEntry } from '../storage/entries.ts'
import { revertedPath, revertMarks, type Side, type takenOut } from '../storage/marks.ts'
import type { Step } from '../storage/steps.ts'
import type { Move } from '../types.ts'
import { placed, type WorkStep } from './work-step.ts'

export type Way = 'out' | 'revert' | 'in'

interface Task {
  messageId: string
  way: Way
  isOut: ReturnType<typeof takenOut>
}

/** Where a folder needs no move, what the step changed inside it is changed where the folder is. `toPlaces` lead there. */
function withinFolders(due: WorkStep, toPlaces: Move[], recorded: Step): WorkStep {
  const moves = new MoveIndex(toPlaces)
  function placeOf(path: string) {
    const move = moves.above('from', path)
    return move ? movedPath(move, path) : path
  }
  // What is not covered at one end went along unseen: it was neither made nor deleted.
  const unseen = new Set(
    recorded.changes.filter(({ from, to }) => isUncovered(from) || isUncovered(to)).map(({ path }) => placeOf(path)),
  )
  for (const { from, to } of toPlaces) if (unseen.has(from)) unseen.add(to)
  const { changes } = placed(due, { from: placeOf, to: placeOf })
  return {
    ...due,
    changes: changes.filter(
      ({ path, from, to }) =>
        !moves.above('to', path) ||
        !(sameEntry(from, to) || [path, ...ancestorsOf(path)].some((each) => unseen.has(each))),
    ),
  }
}

export function dueOf(step: Step, { messageId, way, isOut }: Task): WorkStep {
  const isReverted = (path: string, side: Side) => isOut(revertedPath(path), step.started, side)
  const isDue = (path: string, side: Side) =>
    way === 'in' ? isOut(path, step.started, side) && !isReverted(path, side) : !isOut(path, step.started, side)
  function marksFor(path: string, side: Side) {
    const change = { messageId, path, step: step.started, side }
    return way === 'revert' ? revertMarks(change) : [{ ...change, isOut: way === 'out' }]
  }

  // Where one end of a move was a conflict, the other may have gone alone. What is left is then a plain change.
  const moves = step.moves.filter(({ from, to }) => isDue(from, 'from') && isDue(to, 'to'))
  const dueMoves = new MoveIndex(moves)
  // What went out along with its folder has no marks of its own.
  const comesAlong = (path: string, side: Side) => way === 'in' && dueMoves.above(side, path) && !isReverted(path, side)
  const changes = step.changes.flatMap((change) => {
    const { path } = change
    const dueSide = (side: Side) => (isDue(path, side) || comesAlong(path, side) ? change[side] : null)
    const [from, to] = [dueSide('from'), dueSide('to')]
    const marks = { from: from ? marksFor(path, 'from') : [], to: to ? marksFor(path, 'to') : [] }
    return from || to ? { ...change, from, to, marks } : []
  })
  const git = step.git
    .filter((each) => isDue(gitPathOf(each), 'to'))
    .map((each) => ({ ...each, marks: marksFor(gitPathOf(each), 'to') }))
  const due = { ...step, changes, moves, git }

  const toPlaces = step.moves
    .filter(({ from, to }) => !isDue(from, 'from') && !isDue(to, 'to'))
    .map((move) => (isOut(move.to, step.started, 'to') ? reversed(move) : move))
  return toPlaces.length > 0 ? withinFolders(due, toPlaces, step) : due
}
