import { type Change, isFolder, isUncovered, sameEntry } from '../storage/entries.ts'
import type { Storage } from '../storage/storage.ts'
import type { NotCovered } from '../types.ts'
import { mergeSteps } from './merge-states.ts'
import type { OtherTurns } from './other-turns.ts'
import { groupByPath, isCoveredStep } from './proposal.ts'
import type { Span } from './spans.ts'
import { changesIn, reversed, type TurnChange } from './turn-changes.ts'

const changesOf = (storage: Storage, spans: Span[], others?: OtherTurns) =>
  spans.flatMap((span) => changesIn(storage, span, others))

/** Whether the later attempt began with the earlier one's work still in the file. */
function buildsOn(storage: Storage, later: Span[], earlierChanges: TurnChange[], path: string) {
  const [first] = later
  if (!first || earlierChanges.length === 0 || !earlierChanges.every(isCoveredStep)) return false
  const start = storage.trees.find(first.before, path)
  if (isUncovered(start)) return false
  const { state, clash } = mergeSteps(storage.objects, start, earlierChanges)
  return clash === 'none' && sameEntry(state, start)
}

/** Takes back one attempt's changes and makes the other's. Work that both contain is left alone. */
export function switchSteps(storage: Storage, from: Span[], to: Span[], others: OtherTurns) {
  const toIsLater = (to[0]?.turn?.started ?? 0) > (from[0]?.turn?.started ?? 0)
  const ownOnly = (spans: Span[], later: Span[] | undefined) =>
    [...groupByPath(changesOf(storage, spans, others))].flatMap(([path, changes]) =>
      later && buildsOn(storage, later, changes, path) ? [] : changes,
    )
  return [...reversed(ownOnly(from, toIsLater ? to : undefined)), ...ownOnly(to, toIsLater ? undefined : from)]
}

/** The paths that either attempt changed, from how the first left them to how the second did. */
export function attemptDifferences(storage: Storage, first: Span[], second: Span[]) {
  const a = groupByPath(changesOf(storage, first))
  const b = groupByPath(changesOf(storage, second))
  const endOf = (spans: Span[], own: TurnChange[] | undefined, path: string) => {
    // An attempt with no turn yet stands where the other began.
    const scanned = storage.trees.find(spans.at(-1)?.after ?? (first[0] ?? second[0])?.before ?? '', path)
    const last = own?.at(-1)
    return isUncovered(scanned) && last ? last.to : scanned
  }
  const changes: Change[] = []
  const notCovered: NotCovered[] = []
  for (const path of new Set([...a.keys(), ...b.keys()])) {
    const change = { path, from: endOf(first, a.get(path), path), to: endOf(second, b.get(path), path) }
    const gap = [change.from, change.to].find(isUncovered)
    if (gap) notCovered.push({ path, reason: gap.reason, changed: true })
    if (isCoveredStep(change) && !sameEntry(change.from, change.to)) changes.push(change)
  }
  const isFile = (change: Change) => [change.from, change.to].some((state) => state && !isFolder(state))
  return { changes: changes.filter(isFile), notCovered }
}
