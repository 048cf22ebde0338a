import { join } from 'node:path'
import { lstatIfThere } from '../capture/stamps.ts'
import { ancestorsOf } from '../paths.ts'
import { type Change, contentHashes } from '../storage/entries.ts'
import type { Storage } from '../storage/storage.ts'
import type { Turn } from '../storage/turns.ts'

/** The times of files come from a coarser clock than `Date.now()`. */
const CLOCK_SLACK_MS = 50

/**
 * Tells which changes would throw away a file that is older than the turn. It was moved in from an ignored path or
 * from outside, where no restore puts it back, so it may be the only copy.
 */
export function movedInTest({ trees }: Storage, turn: Turn, current: string, changes: Change[]) {
  const since = turn.time - CLOCK_SLACK_MS
  const displaced = [...trees.changes(turn.before ?? current, current)].map(({ from }) => from)
  const held = new Set(contentHashes([...displaced, ...changes.map(({ to }) => to)]))
  const removed = new Set(changes.filter(({ to }) => !to).map(({ path }) => path))
  const statsOf = (path: string) => lstatIfThere(join(turn.workspace, path))

  return ({ path, from }: Change) => {
    const file = from?.type === 'file' && !held.has(from.hash) && statsOf(path)
    // A copy can keep its modification time, but not its time of birth. That is 0 where the system has none.
    if (!file || file.nlink > 1 || !file.birthtimeMs || Math.max(file.birthtimeMs, file.mtimeMs) >= since) return false
    // A move sets the ctime of what is moved. Without one, the disk's clock is merely behind ours.
    const movable = [path, ...ancestorsOf(path).filter((folder) => removed.has(folder))]
    return movable.some((each) => (statsOf(each)?.ctimeMs ?? 0) >= since)
  }
}
