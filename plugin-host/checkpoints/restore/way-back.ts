// What putting back a restore that failed, or was killed, has to do.
import { unlinkSync } from 'node:fs'
import { join } from 'node:path'
import type { DiskView } from '../capture/disk-view.ts'
import { parentOf } from '../paths.ts'
import { arrange } from '../plan/arrange.ts'
import { type Change, isFolder, isUncovered, sameEntry } from '../storage/entries.ts'
import type { Journal } from '../storage/history.ts'
import { temporaryPrefix } from './write-changes.ts'

export function removeTemporaries({ id, changes }: Journal, disk: DiskView) {
  for (const folder of new Set(changes.map(({ path }) => parentOf(path)))) {
    if (folder && !isFolder(disk.entry(folder))) continue
    for (const name of disk.names(folder) ?? []) {
      if (name.startsWith(temporaryPrefix(id))) unlinkSync(join(disk.workspace, folder, name))
    }
  }
}

/** The way back from wherever a restore, or an earlier try at this, stopped. A path that changed again is left. */
export function wayBack({ changes }: Journal, disk: DiskView) {
  const back: Change[] = []
  const left: string[] = []
  for (const { path, from, to } of changes) {
    const now = disk.entry(path)
    if (sameEntry(now, from)) continue
    const betweenTypes = now === null && isFolder(from) !== isFolder(to)
    const ours = sameEntry(now, to) || betweenTypes || (isFolder(now) && (isFolder(from) || isFolder(to)))
    if (ours && !isUncovered(now)) back.push({ path, from: now, to: from })
    else left.push(path)
  }
  const arranged = arrange(back, [], disk)
  return { changes: arranged.changes, left: [...left, ...arranged.blocked] }
}
