// Work that stays, such as a later turn, may have moved the files whose changes are taken back.
import { remember } from '../../remember.ts'
import { MoveIndex } from '../move-index.ts'
import { isAtOrUnder, movedPath } from '../paths.ts'
import { reversed } from '../storage/entries.ts'
import type { MoveBatch, MoveHistory } from './move-history.ts'
import type { Present } from './present.ts'
import { type Trail, trailOf } from './trail.ts'
import { placed, replacementsIn, type WorkChange, type WorkStep } from './work-step.ts'

/** If a file is deleted, its later moves go with it. So what they overwrote must come back now, or it never would. */
function deletedAtEndOf({ marks, overwritten }: Trail, change: WorkChange) {
  const deletion = { ...change, marks: { ...change.marks, from: [...change.marks.from, ...marks] } }
  const returning = [...overwritten].map(([path, { entry, marks }]) => ({
    ...change,
    ...{ path, from: null, to: entry, marks: { from: [], to: marks } },
  }))
  return { deletion, returning }
}

/** Takes the steps one by one. They run backwards, so a change's `from` is what the step left at its path. */
class Follower {
  readonly left = new Set<string>()
  readonly #present: Present
  readonly #history: MoveHistory
  /** The paths that any of the steps does more than edit. */
  readonly #replaced: Set<string>
  /** When a step took a path's file away, or put another there. */
  readonly #vacatedAt = new Map<string, number>()

  constructor(steps: WorkStep[], history: MoveHistory, present: Present) {
    this.#history = history
    this.#present = present
    this.#replaced = new Set(steps.flatMap(replacementsIn).map(({ path }) => path))
  }

  #recordedTrailOf(path: string, step: WorkStep, later: MoveBatch[]) {
    return trailOf(
      path,
      later,
      (each, clock) => (this.#vacatedAt.get(each) ?? Infinity) <= Math.max(clock, step.started),
    )
  }

  /** To take back the move of a file that later work has deleted would bring the file back, so the user decides. */
  #withoutDeletedMoves(step: WorkStep, later: MoveBatch[]): WorkStep {
    const deleted = step.moves.filter(({ from }) => {
      const stops = [{ path: from, since: step.started }, ...this.#recordedTrailOf(from, step, later).stops]
      return stops.some(({ path, since }, at) => this.#history.hasEnded(path, since, stops[at + 1]?.since ?? Infinity))
    })
    if (deleted.length === 0) return step
    const ends = new MoveIndex(deleted)
    const isAtEnd = (path: string) => ends.atOrAbove('from', path) ?? ends.atOrAbove('to', path)
    const doubt = { reason: 'deleted-later' } as const
    return {
      ...step,
      moves: step.moves.filter(({ from }) => !ends.at('from', from)),
      changes: step.changes.map((change) => (isAtEnd(change.path) ? { ...change, doubt } : change)),
    }
  }

  #trailOf(path: string, step: WorkStep, own: MoveIndex, later: MoveBatch[]) {
    const trail = this.#recordedTrailOf(path, step, later)
    // A mere edit of a file that is gone stays where it was made, to be shown as a conflict.
    if (trail.isOverwritten) return this.#replaced.has(path) ? trail : undefined
    // The disk has the last word, since the user's own moves are on no record.
    if (!trail.target || !this.#present.entry(trail.target)) return undefined
    if (this.#present.entry(path) && !this.#present.entry(trail.place)) return undefined
    // The file is back where this step found it, but over another, which it cannot make room for.
    const isBack = own.at('from', path)?.to === trail.place
    if (isBack && trail.overwritten.size > 0) return undefined
    this.left.add(path)
    return trail
  }

  follow(recorded: WorkStep): WorkStep {
    const later = this.#history.after(recorded)
    const step = this.#withoutDeletedMoves(recorded, later)
    const own = new MoveIndex(step.moves)
    // What the step left at a path follows that file's moves. What it took from there follows only its folder's.
    const paths = [
      ...step.changes.filter(({ from }) => from).map(({ path }) => path),
      ...step.moves.map(({ from }) => from),
    ]
    const trails = new Map(later.length > 0 ? paths.map((path) => [path, this.#trailOf(path, step, own, later)]) : [])
    const replacements = new Map(replacementsIn(step).map(({ path, to }) => [path, to]))
    for (const [path, to] of replacements) if (to) this.#vacatedAt.set(path, step.started)
    if (later.length === 0) return step
    const arrivals = new Map<string, string>()
    const placeOf = {
      from: (path: string) => trails.get(path)?.place ?? path,
      to: (path: string) => remember(arrivals, path, () => arrivalOf(path)),
    }
    /** A file in a moved folder goes back with the folder only, so a later move within it or out of it stands. */
    const arrivalOf = (path: string): string => {
      const folder = own.above('to', path)
      const trail = folder && trails.get(movedPath(reversed(folder), path))
      if (!folder || !trail || trail.isOverwritten) return this.#trailOf(path, step, own, later)?.place ?? path
      const move = { from: placeOf.from(folder.from), to: placeOf.to(folder.to) }
      return isAtOrUnder(move.from, trail.place) ? movedPath(move, trail.place) : trail.place
    }

    const overwritten: WorkChange[] = []
    const changes = step.changes.flatMap((change) => {
      const trail = trails.get(change.path)
      if (!trail) return change
      if (trail.isOverwritten) return replacements.has(change.path) ? { ...change, from: null } : []
      const isMoved = own.atOrAbove('from', change.path)
      const isDeleted = !isMoved && (!change.to || placeOf.to(change.path) !== trail.place)
      if (!isDeleted) return change
      const { deletion, returning } = deletedAtEndOf(trail, change)
      overwritten.push(...returning)
      return deletion
    })
    const moves = step.moves.filter(({ from }) => !trails.get(from)?.isOverwritten)
    const followed = placed({ ...step, changes, moves }, placeOf)
    return { ...followed, changes: [...followed.changes, ...overwritten] }
  }
}

/** The steps, which run backwards, with their paths where later moves have put them, and the paths that were left. */
export function followLaterMoves(steps: WorkStep[], { moves, present }: { moves: MoveHistory; present: Present }) {
  const follower = new Follower(steps, moves, present)
  return { steps: steps.map((step) => follower.follow(step)), left: follower.left }
}

/** The step that undoes a restore, with its paths where moves have put them since that reading of the clock. */
export function followedSince(clock: number, step: WorkStep, scene: { moves: MoveHistory; present: Present }) {
  const placeOf = scene.moves.placeAt(clock + 1)
  return followLaterMoves([{ ...placed(step, { from: placeOf, to: placeOf }), started: clock }], scene).steps
}
