// The steps of some turns, sorted by the file that they changed.
import { MoveIndex } from '../move-index.ts'
import { byPath, isAtOrUnder, movedPath } from '../paths.ts'
import type { Span } from '../plan/spans.ts'
import { type Change, type Entry, isFolder, isUncovered, sameEntry, type State } from '../storage/entries.ts'
import type { Step, StepChange } from '../storage/steps.ts'
import type { NotCovered } from '../types.ts'

export interface Recorded {
  span: Span
  step: Step
}

/** Others' changes have no step. Changes whose `reverts` differ never share a hunk. */
export type Sides = Omit<Change, 'path'> & { step?: Step; reverts?: string }

/** `path` is where the step left the file. */
export interface FileChange extends Change, Recorded, Pick<StepChange, 'doubt'>, Pick<Sides, 'reverts'> {}

/** One file or link, under whatever names. */
export interface FileWork<Item extends Sides = FileChange> {
  path: string
  firstPath: string
  changes: Item[]
}

/** Changes with nothing between them. Others' changes to a file divide its work into such parts. */
export interface Part<Item extends Sides = Sides> extends Sides {
  changes: Item[]
}

/** A folder has no content of its own. */
export const contentOf = (entry: Entry | null): State => (isFolder(entry) || isUncovered(entry) ? null : entry)

export function partsOf<Item extends Sides>(changes: Item[]) {
  const parts: Part<Item>[] = []
  for (const change of changes) {
    const last = parts.at(-1)
    if (last && sameEntry(last.to, change.from) && last.changes[0]?.reverts === change.reverts) {
      last.to = change.to
      last.changes.push(change)
    } else parts.push({ from: change.from, to: change.to, changes: [change] })
  }
  return parts.filter(({ from, to }) => !sameEntry(from, to))
}

/** By where it came from, the change that brings each moved file to a free path. */
function arrivalsIn({ changes, moves }: Step) {
  const arrivals = new Map<string, StepChange>()
  if (moves.length === 0) return arrivals
  const [index, changeAt] = [new MoveIndex(moves), new Map(changes.map((each) => [each.path, each]))]
  for (const { path, from, to } of changes) {
    const move = index.atOrAbove('from', path)
    const arrival = move && contentOf(from) && !to && changeAt.get(movedPath(move, path))
    if (arrival && !arrival.from && contentOf(arrival.to)) arrivals.set(path, arrival)
  }
  return arrivals
}

/** What the user has reverted of the steps' work. */
export interface Reverted {
  has: (change: FileChange) => boolean
  /** From a path at that reading of the clock, to what it would have been without the reverted moves. */
  placeAt: (clock: number) => (path: string) => string
}

/**
 * `steps` are oldest first. `all` has the files that came to nothing too, such as one that was made and deleted.
 * A move that is `reverted` is shown only for a file with no other work, which else keeps its old name.
 */
export function filesIn(steps: Recorded[], reverted?: Reverted) {
  const current = new Map<string, FileWork>()
  const unmoved: FileWork[] = []
  /** Files whose deletion was reverted, with their content. A folder's move that was made without one takes it along. */
  const revived = new Map<FileWork, State>()
  const notCovered = new Map<string, NotCovered>()
  for (const { span, step } of steps) {
    const placeAt = (clock: number) => reverted?.placeAt(clock) ?? ((path: string) => path)
    const [before, after] = [placeAt(step.started), placeAt(step.started + 1)]
    // A move onto a path that has work of its own is shown as a deletion and a change.
    const arrivals = new Map([...arrivalsIn(step)].filter(([, { path }]) => !current.has(before(path))))
    const arrived = new Set(arrivals.values())
    for (const change of step.changes) {
      const gap = [change.from, change.to].find(isUncovered)
      if (gap) notCovered.set(change.path, { path: change.path, reason: gap.reason, changed: true })
      const { path, to: entry, doubt } = arrivals.get(change.path) ?? change
      const [from, to] = [contentOf(change.from), contentOf(entry)]
      if (gap || arrived.has(change) || (!from && !to)) continue
      const [own, firstPath] = [{ path, from, to, doubt, span, step }, (from ? before : after)(change.path)]
      if (path !== change.path && reverted?.has(own)) {
        unmoved.push({ path: before(path), firstPath, changes: [own] })
        continue
      }
      const file = current.get(firstPath) ?? { path, firstPath, changes: [] }
      current.delete(firstPath)
      current.set((file.path = to ? after(path) : firstPath), file)
      file.changes.push(own)
      if (!to && reverted?.has(own)) revived.set(file, from)
      else revived.delete(file)
    }
    for (const [file, content] of revived) {
      const move = step.moves.find(({ from }) => before(from) !== file.path && isAtOrUnder(before(from), file.path))
      if (!move || file.changes.at(-1)?.step === step) continue
      const path = movedPath({ from: before(move.from), to: move.to }, file.path)
      const carried = { path, from: content, to: content, span, step }
      if (reverted?.has(carried) || current.has(after(path))) continue
      current.delete(file.path)
      current.set((file.path = after(path)), file)
      file.changes.push(carried)
    }
  }
  const named = new Set([...current.values()].flatMap(({ path, firstPath }) => [path, firstPath]))
  for (const file of unmoved) if (!named.has(file.path) && !named.has(file.firstPath)) current.set(file.path, file)
  const all = [...current.values()].sort(byPath)
  const isMoved = ({ path, firstPath, changes }: FileWork) =>
    path !== firstPath && changes[0]?.from && changes.at(-1)?.to
  return {
    all,
    files: all.filter((file) => isMoved(file) || partsOf(file.changes).length > 0),
    notCovered: [...notCovered.values()].sort(byPath),
  }
}

/** A move or a change of mode is no part of any hunk. */
export const isAllInHunks = (file: FileWork) =>
  namesOf(file).size === 1 &&
  partsOf(file.changes).every(({ from, to }) => from?.type !== to?.type || from?.mode === to?.mode)

/** Every path that the file has had. */
export const namesOf = ({ firstPath, changes }: FileWork) => new Set([firstPath, ...changes.map(({ path }) => path)])
