// What a restore does not bring back. A change runs backwards here: `to` is what was there before it.
import { isRebuilt } from '../capture/unscanned.ts'
import { type Change, contentHashes, type Entry, isFile, isUncovered, sameContent } from '../storage/entries.ts'
import type { TrackChange } from './layout.ts'
import type { Origins } from './origins.ts'
import { isSameCall, type WorkStep } from './work-step.ts'

/** Past this many, the losses of each step are judged as one, or a large step would take quadratic time. */
const JUDGED_SINGLY = 100

export interface Loss {
  /** Empty if the step removed something, and nothing shows what. */
  path: string
  /** The step that destroyed it. None if someone else did. */
  step?: WorkStep
  /** Undefined if no checkpoint holds it. */
  lines?: Set<string>
  /** Of a file that someone else changed, the words that it no longer has. A converted copy still has them. */
  words?: Set<string>
  /** It is a ref of git's, which this step named. */
  drawnOnBy?: WorkStep
  /** Nothing is left at its path. */
  isGone: boolean
  /** The copy of it that this step destroyed, if not the path itself. */
  via?: string
  /** It stands for many paths, so any command may have named one. */
  isMany?: boolean
  /** Nothing is on record. It is a place whose times have yet to show that anything was lost. */
  isUnrecorded?: boolean
}

/** Whether the step could still read what was lost. */
export const ranBefore = (step: WorkStep, { step: destroyer }: Loss) =>
  step.started < (destroyer?.started ?? Infinity) || isSameCall(step, destroyer)

export function pooled(losses: Loss[]) {
  if (losses.length <= JUDGED_SINGLY) return losses
  return [...Map.groupBy(losses, ({ step }) => step).values()].map((own): Loss => {
    const lines = own.every((loss) => loss.lines) ? new Set(own.flatMap((loss) => [...(loss.lines ?? [])])) : undefined
    const isGone = own.some((loss) => loss.isGone)
    return { path: own[0]?.path ?? '', step: own[0]?.step, lines, isGone, isMany: true }
  })
}

/** Whether the step destroyed something uncovered. */
function destroys({ path, from: after, to: before, step }: TrackChange) {
  if (!isUncovered(before) || isRebuilt(path) || ['special', 'excluded'].includes(before.reason)) return false
  // An edit tool's failed or outside write, and a change of the ignore rules alone, leave the same thing in place.
  const sizeOf = (entry: Entry) => (isUncovered(entry) ? entry.mark?.split('@')[0] : String(entry.size))
  const isSame = (entry: Entry | null) =>
    entry !== null &&
    entry.id === before.id &&
    (!before.mark || (isUncovered(entry) ? entry.mark === before.mark : sizeOf(entry) === sizeOf(before)))
  return !isSame(after) && !(before.id && step.changes.some(({ from }) => isSame(from)))
}

/** What the change has destroyed, if it is not taken back. `now` is what its path holds. */
export function lossesBy(change: TrackChange, now: Entry | null, origins: Origins): Loss[] {
  const { path, from: after, to: before, step } = change
  if (destroys(change)) return [{ path, step, isGone: !after }]
  if (!isFile(before) || isRebuilt(path) || (!isUncovered(now) && sameContent(before, now))) return []
  // Lines that the step kept were not lost by it.
  const lines = origins.linesOnlyIn(before, now)?.difference(origins.linesOf(after) ?? new Set())
  return lines?.size === 0 ? [] : [{ path, step, lines: lines ?? new Set([before.hash]), isGone: !after }]
}

/** The files that others have deleted, and not just moved, or have changed. These changes run forwards. */
export function lossesByOthers(changes: Change<Entry | null>[], origins: Origins) {
  const elsewhere = new Set(contentHashes(changes.map(({ to }) => to)))
  const arrived = new Set(changes.flatMap(({ from, to }) => (to?.id === from?.id ? [] : to?.id)))
  return changes.flatMap(({ path, from, to }): Loss[] => {
    if (!from || isRebuilt(path) || (from.id && arrived.has(from.id))) return []
    if (!isFile(from)) return !to && isUncovered(from) && from.mark ? [{ path, isGone: true }] : []
    if (elsewhere.has(from.hash) || (to && !isFile(to))) return []
    const lines = origins.linesOf(from) ?? new Set([from.hash])
    // Other files often share a line with one that was merely edited, so only its words count.
    const isEdited = !lines.isDisjointFrom(origins.linesOf(to) ?? new Set())
    const words = origins.wordsOf(from)?.difference(origins.wordsOf(to) ?? new Set())
    return [{ path, lines: isEdited ? new Set() : lines, words, isGone: !to }]
  })
}
