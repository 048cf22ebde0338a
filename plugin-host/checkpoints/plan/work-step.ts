import { isFolder } from '../storage/entries.ts'
import type { Mark, Side } from '../storage/marks.ts'
import type { GitChange, StashChange, Step, StepChange } from '../storage/steps.ts'
import type { Move } from '../types.ts'

export interface WorkChange extends StepChange {
  /** What to note if a restore takes away what `from` has, and if it puts `to` in place. A move parts the two. */
  marks: Record<Side, Mark[]>
  /** An edit tool wrote it, in a step that has no call to say so. */
  byEditTool?: boolean
  /** The paths under which it was recorded, once `placed` has given it one. */
  formerPaths?: string[]
}

export interface WorkStep extends Omit<Step, 'changes' | 'git'> {
  changes: WorkChange[]
  git: (GitChange & { marks: Mark[] })[]
  /** Only of a restore. */
  stashes?: StashChange[]
}

/** The changes that do more than edit a file where it is: they make, delete or replace one. */
export function replacementsIn<Item extends StepChange>({ changes, moves }: { changes: Item[]; moves: Move[] }) {
  const ends = new Set(moves.flatMap(({ from, to }) => [from, to]))
  return changes.filter(({ path, from, to }) => !from || !to || isFolder(from) !== isFolder(to) || ends.has(path))
}

/** The step under other paths. Each side of a change goes to its own, since the two may be different files. */
export function placed<Placed extends { changes: WorkChange[]; moves: Move[] }>(
  step: Placed,
  placeOf: Record<Side, (path: string) => string>,
): Placed {
  const changes: WorkChange[] = []
  const byPlace = new Map<string, WorkChange>()
  for (const change of step.changes) {
    for (const side of ['from', 'to'] as const) {
      if (!change[side]) continue
      const path = placeOf[side](change.path)
      let there = byPlace.get(path)
      // Two files that claim one place stay two changes, which then clash.
      if (!there || there[side]) {
        there = { ...change, path, from: null, to: null, marks: { from: [], to: [] }, formerPaths: [] }
        byPlace.set(path, there)
        changes.push(there)
      }
      there[side] = change[side]
      there.marks[side] = change.marks[side]
      there.formerPaths?.push(...(change.formerPaths ?? [change.path]))
    }
  }
  const moves = step.moves.map(({ from, to }) => ({ from: placeOf.from(from), to: placeOf.to(to) }))
  return { ...step, changes, moves: moves.filter(({ from, to }) => from !== to) }
}

export const isCommand = ({ call }: WorkStep) => call?.kind !== 'edit'

/** A call can be recorded as two steps. */
export const isSameCall = (step: WorkStep, other?: WorkStep) =>
  step === other || (step.call !== undefined && step.call.id === other?.call?.id)
