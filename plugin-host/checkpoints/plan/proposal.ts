import type { DiskView } from '../capture/disk-view.ts'
import { ancestorsOf } from '../paths.ts'
import {
  type Change,
  type Entry,
  isFolder,
  isUncovered,
  sameContent,
  sameEntry,
  type State,
} from '../storage/entries.ts'
import type { Storage } from '../storage/storage.ts'
import type { Turn } from '../storage/turns.ts'
import type { Conflict, NotCovered, PlannedFile } from '../types.ts'
import { arrange } from './arrange.ts'
import { mergeSteps, type Step } from './merge-states.ts'
import { movedInTest } from './moved-in.ts'
import type { TurnChange } from './turn-changes.ts'

/** A change to offer. In a conflict, `to` is the whole checkpoint, and `merge` the other way to settle it. */
export interface Proposed
  extends Change, Pick<PlannedFile, 'selected' | 'byEditTool' | 'merged' | 'ignored' | 'doubt'> {
  conflict?: { regions: Conflict['regions']; merge?: State }
}

export interface Proposal {
  files: Proposed[]
  /** Folders to make or remove only along with something in them. */
  implied: Change[]
  notCovered: NotCovered[]
}

export const isCoveredStep = (step: Change<Entry | null>): step is Change =>
  !isUncovered(step.from) && !isUncovered(step.to)

export const groupByPath = (steps: TurnChange[]) => Map.groupBy(steps, ({ path }) => path)

function proposeOne(storage: Storage, path: string, from: State, steps: (TurnChange & Step)[], ignored: boolean) {
  const { state, clash, regions } = mergeSteps(storage.objects, from, steps)
  const checkpoint = steps.at(-1)?.to ?? null
  const to = clash === 'none' ? state : checkpoint
  if (sameEntry(from, to)) return undefined
  const doubt = steps.find((step) => step.doubt)?.doubt
  const proposed: Proposed = {
    path,
    from,
    to,
    selected: clash === 'none' && !doubt,
    byEditTool: steps.some((step) => step.byEditTool),
    merged: !sameContent(to, checkpoint),
    ignored,
    ...(doubt && { doubt }),
  }
  if (clash !== 'none') proposed.conflict = clash === 'lines' ? { regions, merge: state } : { regions: [] }
  return proposed
}

/**
 * Works out what making `steps`, in order, would do to the workspace whose snapshot is now `current`.
 * `since` is the first turn that they take back, if any.
 */
export function propose(
  storage: Storage,
  steps: TurnChange[],
  current: string,
  disk: DiskView,
  since?: Turn,
): Proposal {
  const candidates: Proposed[] = []
  const notCovered: NotCovered[] = []
  for (const [path, own] of groupByPath(steps)) {
    const scanned = disk.bars(path) ?? storage.trees.find(current, path)
    const ignored = isUncovered(scanned) && scanned.reason === 'ignored'
    const now = ignored && own.some((step) => step.despiteIgnore) ? disk.entry(path) : scanned
    const gap = [now, ...own.flatMap(({ from, to }) => [from, to])].find(isUncovered)
    if (gap) notCovered.push({ path, reason: gap.reason, changed: true })
    if (isUncovered(now) || !own.every(isCoveredStep)) continue
    const proposed = proposeOne(storage, path, now, own, ignored)
    if (proposed) candidates.push(proposed)
  }
  const wasMovedIn = since && movedInTest(storage, since, current, candidates)
  for (const file of candidates) {
    if (!file.selected || !wasMovedIn?.(file)) continue
    file.selected = false
    file.doubt = { reason: 'moved-in' }
  }

  const { changes, blocked } = arrange(candidates, [], disk)
  for (const path of blocked) notCovered.push({ path, reason: 'obstructed', changed: true })
  const possiblePaths = new Set(changes.map(({ path }) => path))
  const possible = candidates.filter(({ path }) => possiblePaths.has(path))
  const parents = new Set(possible.flatMap(({ path }) => ancestorsOf(path)))
  const isImplied = ({ path, from, to, conflict }: Proposed) =>
    parents.has(path) && !conflict && (from === null || to === null) && isFolder(from ?? to)
  const implied = possible.filter(isImplied)
  const files = possible.filter((file) => !isImplied(file))

  const ticked = files.filter(({ selected }) => selected)
  const waiting = arrange(ticked, implied, disk).blocked
  for (const file of files) if (waiting.has(file.path)) file.selected = false
  return { files, implied, notCovered }
}
