import { distinctLinesOf, likeness } from '../capture/moves.ts'
import { type Covered, isFile, isFolder, sameContent, sameEntry, type State } from '../storage/entries.ts'
import type { Objects } from '../storage/objects.ts'
import type { Conflict } from '../types.ts'
import { isBinary, mergeTextWithin, regionsIn } from './merge-text.ts'

/** Above these, changes on both sides are a conflict over the whole file. */
const MAX_MERGE_BYTES = 2 * 1024 * 1024
const MAX_MERGE_MS = 3000
const MOST_SINGLE_STEPS = 100

export interface Step {
  from: State
  to: State
  /** The path was empty in between, so the two may be different files. */
  isRemade?: boolean
}

export interface Merge {
  /** Follows the steps wherever they clash with the current state. */
  state: State
  clash: 'none' | 'lines' | 'whole'
  regions: Conflict['regions']
}

/** A mode that was changed later stays. */
function withMode(content: State, current: State, { from, to }: Step): State {
  if (!content || content.type !== current?.type || content.type !== to?.type) return content
  return { ...content, mode: from?.type === current.type && from.mode === current.mode ? to.mode : current.mode }
}

function mergeStep(objects: Objects, current: State, step: Step): Merge {
  const { from, to } = step
  const clean = (content: State): Merge => ({ state: withMode(content, current, step), clash: 'none', regions: [] })
  if (sameContent(current, from)) return clean(to)
  if (sameContent(to, from) || sameContent(to, current)) return clean(current)
  // A folder that has since become something else is gone already.
  if (isFolder(from) && !to) return clean(current)

  const mergeable = (state: State): state is Covered => state?.type === 'file' && state.size <= MAX_MERGE_BYTES
  if (mergeable(current) && mergeable(from) && mergeable(to)) {
    const sides = [objects.get(current.hash), objects.get(from.hash), objects.get(to.hash)] as const
    const isOneFile = !step.isRemade || likeness(distinctLinesOf(sides[1]), distinctLinesOf(sides[2])) > 0
    const merged = isOneFile && !sides.some(isBinary) && mergeTextWithin(MAX_MERGE_MS, ...sides)
    if (merged) {
      const { bytes, regions } = merged
      const { state } = clean({ ...current, size: bytes.length, hash: objects.put(bytes) })
      return { state, clash: regions.length > 0 ? 'lines' : 'none', regions }
    }
  }
  return { state: to, clash: 'whole', regions: [] }
}

/** Steps with nothing between them count as one, so that a change made and taken back clashes with nothing. */
function joinSteps(steps: Step[]) {
  const joined: Step[] = []
  for (const { from, to } of steps) {
    const last = joined.at(-1)
    if (last && sameEntry(last.to, from)) Object.assign(last, { to, isRemade: last.isRemade === true || !from })
    else joined.push({ from, to })
  }
  return joined
}

/** Makes each step's change in turn, keeping whatever else has happened to the path. */
export function mergeSteps(objects: Objects, current: State, steps: Step[]) {
  const joined = joinSteps(steps)
  const merge = mergeEach(objects, current, joined)
  if (merge.clash === 'none' || joined.length === steps.length || steps.length > MOST_SINGLE_STEPS) return merge
  // The path may stand where an earlier step left it, as after a hunk was reverted.
  const singly = mergeEach(objects, current, steps)
  return singly.clash === 'none' ? singly : merge
}

function mergeEach(objects: Objects, current: State, steps: Step[]) {
  let result: Merge = { state: current, clash: 'none', regions: [] }
  for (const step of steps) {
    const next = mergeStep(objects, result.state, step)
    const clash = result.clash === 'whole' || next.clash === 'none' ? result.clash : next.clash
    // A clash is shown as the file is now, and not as the steps before this one have left it.
    const isOnDisk = next.regions.length === 0 || sameContent(result.state, current) || !isFile(current)
    const regions = isOnDisk
      ? next.regions
      : regionsIn(objects.get(current.hash), objects.get((result.state as Covered).hash), next.regions)
    const earlier = result.regions.filter(({ line }) => !regions.some((region) => region.line === line))
    result = { state: next.state, clash, regions: [...earlier, ...regions].sort((a, b) => a.line - b.line) }
  }
  return result
}
