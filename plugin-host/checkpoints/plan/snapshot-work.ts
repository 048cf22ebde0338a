// Where no steps were recorded, two snapshots stand in: for turns of format 1, and for those that were never seen.
import { CLOCK_SLACK_MS } from '../capture/attribution.ts'
import { statsOrNothing } from '../capture/stamps.ts'
import { ancestorsOf } from '../paths.ts'
import { contentHashes, type Entry, isFile, isUncovered, sameEntry } from '../storage/entries.ts'
import type { Storage } from '../storage/storage.ts'
import { editsOf } from '../storage/turns.ts'
import type { Present } from './present.ts'
import type { Span } from './spans.ts'
import type { WorkChange } from './work-step.ts'

/** A file that is older than the turn came from an ignored path or from outside, so it may be the only copy. */
function wasMovedIn({ disk }: Present, path: string, since: number) {
  const statsOf = (each: string) => statsOrNothing(disk.absolute(each))
  const file = statsOf(path)
  if (!file || file.nlink > 1 || !file.birthtimeMs || Math.max(file.birthtimeMs, file.mtimeMs) >= since) return false
  return [path, ...ancestorsOf(path)].some((each) => (statsOf(each)?.ctimeMs ?? 0) >= since)
}

/** Where a snapshot did not cover a path, an edit tool's record fills in, and the disk does for a record that lacks its end. */
export function snapshotChanges(storage: Storage, { turn, before, after, complete, time }: Span, present?: Present) {
  const { trees } = storage
  const changes = new Map<string, Omit<WorkChange, 'marks'>>()
  for (const change of trees.changes(before, after)) changes.set(change.path, change)
  for (const { path, ...edit } of turn ? editsOf(storage, turn) : []) {
    const side = (root: string, recorded: Entry | null | undefined) => {
      const entry = trees.find(root, path)
      return isUncovered(entry ?? recorded) && recorded !== undefined ? recorded : entry
    }
    const from = side(before, edit.before)
    const to = side(after, edit.after === undefined ? present?.entry(path) : edit.after)
    if (sameEntry(from, to) && !isUncovered(from)) changes.delete(path)
    else changes.set(path, { path, from, to, byEditTool: true })
  }
  const held = new Set(contentHashes([...changes.values()].map(({ from }) => from)))
  for (const change of changes.values()) {
    const isNew = isFile(change.to) && !held.has(change.to.hash)
    if (!complete) change.doubt = { reason: 'incomplete-turn' }
    else if (isNew && present && wasMovedIn(present, change.path, time - CLOCK_SLACK_MS))
      change.doubt = { reason: 'moved-in' }
  }
  return [...changes.values()]
}
