// What putting back a restore that failed, or was killed, has to do.
import { unlinkSync } from 'node:fs'
import { join } from 'node:path'
import type { DiskView } from '../capture/disk-view.ts'
import { parentOf } from '../paths.ts'
import { arrange } from '../plan/arrange.ts'
import { type Change, isCarried, isFolder, isUncovered, sameEntry } from '../storage/entries.ts'
import type { Journal } from '../storage/history.ts'
import { stateAt } from './carried.ts'
import { temporaryPrefix } from './write-changes.ts'

export function removeTemporaries({ id, changes }: Journal, disk: DiskView) {
  for (const folder of new Set(changes.map(({ path }) => parentOf(path)))) {
    if (folder && !isFolder(disk.entry(folder))) continue
    for (const name of disk.names(folder) ?? []) {
      if (name.startsWith(temporaryPrefix(id))) unlinkSync(join(disk.absolute(folder), name))
    }
  }
}

/** The way back from wherever a restore, or an earlier try at this, stopped. A path that changed again is left. */
export function wayBack({ changes }: Journal, disk: DiskView) {
  const back: Change[] = []
  const left: string[] = []
  for (const change of changes) {
    const { path, from, to } = change
    const now = stateAt(disk, change)
    if (sameEntry(now, from)) continue
    const betweenTypes = now === null && (isFolder(from) !== isFolder(to) || isCarried(from) || isCarried(to))
    const ours = sameEntry(now, to) || betweenTypes || (isFolder(now) && (isFolder(from) || isFolder(to)))
    if (ours && !isUncovered(now)) back.push({ path, from: now, to: from })
    else left.push(path)
  }
  // What was renamed stays where it is if its old place has been taken.
  const homeless = new Set(
    changes.filter(({ path, from }) => isCarried(from) && left.includes(path)).map(({ from }) => from?.hash),
  )
  const arranged = arrange(
    back.filter(({ from }) => !isCarried(from) || !homeless.has(from?.hash)),
    [],
    disk,
  )
  return { changes: arranged.changes, left: [...left, ...arranged.blocked] }
}
