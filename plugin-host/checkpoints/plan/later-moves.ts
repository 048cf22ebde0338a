// Work that stays, such as a later turn, may have moved the files whose changes are taken back.
import { remember } from '../../remember.ts'
import { ancestorsOf, isAtOrUnder, movedPath } from '../paths.ts'
import { type Entry, isFolder } from '../storage/entries.ts'
import { type Mark, revertMarks, type Side } from '../storage/marks.ts'
import type { MoveBatch, MoveHistory } from './move-history.ts'
import type { Present } from './present.ts'
import { placed, type WorkChange } from './work-change.ts'
import type { WorkStep } from './work.ts'

/** Where later moves have taken a path. */
interface Trail {
  place: string
  /** The destination of the last of them, which is a folder above `place` if the path only went along. */
  target: string
  /** What to note if those moves are reverted too. */
  marks: Mark[]
  /** What they overwrote, by path. */
  overwritten: Map<string, { entry: Entry; marks: Mark[] }>
}

/** `vacatedAt` has the clock's reading when a path lost its file. What is moved from there afterwards is another file. */
function trailOf(path: string, step: WorkStep, later: MoveBatch[], vacatedAt: Map<string, number>) {
  const lineage = [...ancestorsOf(path), path]
  const trail: Trail = { place: path, target: '', marks: [], overwritten: new Map() }
  for (const { messageId, started, moves } of later) {
    const source = trail.place
    const move = moves.find(({ from, to }) => from !== to && isAtOrUnder(from, source))
    // Another file has taken its place.
    if (!move && moves.some(({ from, to }) => from !== to && to === source)) break
    if (!move) continue
    // The move takes the path itself, or a folder so many levels above it.
    const levels = ancestorsOf(source).length - ancestorsOf(move.from).length
    const taken = lineage.slice(0, Math.max(0, lineage.length - levels))
    if (taken.some((each) => (vacatedAt.get(each) ?? Infinity) <= Math.max(started, step.started))) continue
    const place = movedPath(move, source)
    Object.assign(trail, { place, target: move.to })
    const marksOf = (path: string, side: Side) => revertMarks({ messageId, path, step: started, side })
    for (const [end, side] of [
      [source, 'from'],
      [place, 'to'],
    ] as const)
      trail.marks.push(...marksOf(movedPath({ from: move[side], to: move.recorded[side] }, end), side))
    if (move.overwritten && place === move.to && !trail.overwritten.has(place))
      trail.overwritten.set(place, { entry: move.overwritten, marks: marksOf(move.recorded.to, 'from') })
  }
  return trail
}

/** The changes that do more than edit a file where it is: they make, delete or replace one. */
function replacementsIn({ changes, moves }: WorkStep) {
  const ends = new Set(moves.flatMap(({ from, to }) => [from, to]))
  return changes.filter(({ path, from, to }) => !from || !to || isFolder(from) !== isFolder(to) || ends.has(path))
}

/** If a file is deleted, its later moves go with it. So what they overwrote must come back now, or it never would. */
function deletedAtEndOf({ marks, overwritten }: Trail, change: WorkChange) {
  const deletion = { ...change, marks: { ...change.marks, from: [...change.marks.from, ...marks] } }
  const returning = [...overwritten].map(([path, { entry, marks }]) => ({
    ...change,
    path,
    from: null,
    to: entry,
    marks: { from: [], to: marks },
  }))
  return { deletion, returning }
}

/** The steps, which run backwards, with their paths where later moves have put them, and the paths that were left. */
export function followLaterMoves(steps: WorkStep[], { moves, present }: { moves: MoveHistory; present: Present }) {
  const left = new Set<string>()
  const vacatedAt = new Map<string, number>()
  const replaced = new Set(steps.flatMap(replacementsIn).map(({ path }) => path))

  function follow(path: string, step: WorkStep, later: MoveBatch[]) {
    const trail = trailOf(path, step, later, vacatedAt)
    // The disk has the last word, since the user's own moves are on no record.
    if (trail.place === path || !present.entry(trail.target)) return undefined
    // If the old name has a file again, the moved one may be just its backup. An edit is then looked for under the name.
    if (present.entry(path) && !(replaced.has(path) && present.entry(trail.place))) return undefined
    // A move cannot be told apart from a later one that brought the file back over another.
    if (trail.overwritten.size > 0 && step.moves.some(({ from, to }) => from === path && to === trail.place))
      return undefined
    left.add(path)
    return trail
  }

  const followed = steps.map((step): WorkStep => {
    const later = moves.after(step)
    // What the step left at a path follows that file's moves. What it took from there follows only its folder's.
    const paths = [
      ...step.changes.flatMap(({ path, from }) => (from ? path : [])),
      ...step.moves.map(({ from }) => from),
    ]
    const leaving = new Map(paths.map((path) => [path, later.length > 0 ? follow(path, step, later) : undefined]))
    for (const { path, to } of replacementsIn(step)) if (to) vacatedAt.set(path, step.started)
    if (later.length === 0) return step
    const arriving = new Map<string, string>()
    const placeOf = {
      from: (path: string) => leaving.get(path)?.place ?? path,
      to: (path: string) => remember(arriving, path, () => follow(path, step, later)?.place ?? path),
    }

    const overwritten: WorkChange[] = []
    const changes = step.changes.map((change) => {
      const trail = leaving.get(change.path)
      if (!trail || step.moves.some(({ from }) => isAtOrUnder(from, change.path))) return change
      if (change.to && placeOf.to(change.path) === trail.place) return change
      const { deletion, returning } = deletedAtEndOf(trail, change)
      overwritten.push(...returning)
      return deletion
    })
    const moved = placed({ ...step, changes }, placeOf)
    return { ...moved, changes: [...moved.changes, ...overwritten] }
  })
  return { steps: followed, left }
}
