import { type Change, isFolder, isUncovered, reversed, sameEntry } from '../storage/entries.ts'
import type { Step, StepChange } from '../storage/steps.ts'
import type { Storage } from '../storage/storage.ts'
import type { NotCovered } from '../types.ts'
import { isCovered } from './layout.ts'
import { mergeSteps } from './merge-states.ts'
import type { Span } from './spans.ts'
import type { WorkStep } from './work-step.ts'
import { stepsToMake, type Work } from './work.ts'

type StepsOf = (span: Span) => Step[]

const changesByPath = (steps: { changes: StepChange[] }[]) =>
  Map.groupBy(
    steps.flatMap(({ changes }) => changes),
    ({ path }) => path,
  )

/** Leaves in the workspace the earlier attempt's work that the later one began with. */
function withoutBasis(storage: Storage, leaving: WorkStep[], later: Span[], stepsOf: StepsOf) {
  const laterChanges = changesByPath(later.flatMap(stepsOf))
  const isBasis = ([path, backwards]: [string, StepChange[]]) => {
    const first = laterChanges.get(path)?.[0]
    const start = first ? first.from : storage.trees.find(later[0]?.before ?? '', path)
    if (isUncovered(start) || !backwards.every(isCovered)) return false
    const { state, clash } = mergeSteps(storage.objects, start, backwards.map(reversed).reverse())
    return clash === 'none' && sameEntry(state, start)
  }
  const basis = new Set([...changesByPath(leaving)].filter(isBasis).map(([path]) => path))
  return leaving.map((step) => ({
    ...step,
    changes: step.changes.filter(({ path }) => !basis.has(path)),
    moves: step.moves.filter(({ from }) => !basis.has(from)),
  }))
}

/** Takes back one attempt's changes and makes the other's. Work that both contain is left alone. */
export function switchSteps(storage: Storage, from: Span[], to: Span[], work: Work) {
  const leaving = stepsToMake(storage, from, 'out', work)
  const toIsLater = (to[0]?.started ?? 0) > (from[0]?.started ?? 0)
  return [
    ...(toIsLater ? withoutBasis(storage, leaving, to, work.stepsOf) : leaving),
    ...stepsToMake(storage, to, 'in', work),
  ]
}

/** The paths that either attempt changed, from how the first left them to how the second did. */
export function attemptDifferences(storage: Storage, first: Span[], second: Span[], stepsOf: StepsOf) {
  const a = changesByPath(first.flatMap(stepsOf))
  const b = changesByPath(second.flatMap(stepsOf))
  const endOf = (spans: Span[], own: StepChange[] | undefined, other: StepChange[] | undefined, path: string) => {
    const last = own?.at(-1)
    if (last) return last.to
    const root = spans.at(-1)?.after
    const scanned = root === undefined ? undefined : storage.trees.find(root, path)
    // An attempt with no turn yet stands where the other began, and so does one whose snapshot does not cover the path.
    return scanned === undefined || isUncovered(scanned) || path.startsWith('../')
      ? (other?.[0]?.from ?? null)
      : scanned
  }
  const changes: Change[] = []
  const notCovered: NotCovered[] = []
  for (const path of new Set([...a.keys(), ...b.keys()])) {
    const [ofA, ofB] = [a.get(path), b.get(path)]
    const change = { path, from: endOf(first, ofA, ofB, path), to: endOf(second, ofB, ofA, path) }
    const gap = [change.from, change.to].find(isUncovered)
    if (gap) notCovered.push({ path, reason: gap.reason, changed: true })
    if (isCovered(change) && !sameEntry(change.from, change.to)) changes.push(change)
  }
  const isFile = (change: Change) => [change.from, change.to].some((state) => state && !isFolder(state))
  return { changes: changes.filter(isFile), notCovered }
}
