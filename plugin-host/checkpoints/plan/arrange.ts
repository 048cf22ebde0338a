import type { DiskView } from '../capture/disk-view.ts'
import { ancestorsOf, byPath, childPath } from '../paths.ts'
import { type Change, folderEntry, isFolder } from '../storage/entries.ts'

const NEW_FOLDER = folderEntry(0o755)

/**
 * Completes a set of changes with the folders they need made or leave empty, and takes out those that cannot be made.
 * A folder goes only if all it holds is going. `implied` are folder changes to make only along with a path inside.
 */
export function arrange(chosen: Change[], implied: Change[], disk: DiskView) {
  const changes = new Map(chosen.map((change) => [change.path, change]))
  const optional = new Map(implied.map((change) => [change.path, change]))
  const blocked = new Set<string>()
  const needed = new Set<string>()
  const block = (path: string) => {
    changes.delete(path)
    blocked.add(path)
  }
  const canBeFolder = (path: string) => {
    const planned = changes.get(path)
    if (planned) return !planned.to || isFolder(planned.to)
    return disk.entry(path) === null || isFolder(disk.entry(path))
  }

  for (const { path, to } of chosen.toSorted(byPath)) {
    const ancestors = ancestorsOf(path)
    if (to && !ancestors.every(canBeFolder)) {
      block(path)
      continue
    }
    for (const folder of ancestors) {
      if (to) needed.add(folder)
      const [planned, hint] = [changes.get(folder), optional.get(folder)]
      // A file that is leaving makes room for the folder.
      if (to && planned && !planned.to && !isFolder(planned.from))
        changes.set(folder, { ...planned, to: hint?.to ?? NEW_FOLDER })
      if (planned) continue
      if (to && disk.entry(folder) === null)
        changes.set(folder, { path: folder, from: null, to: hint?.to ?? NEW_FOLDER })
      else if (hint?.to === null) changes.set(folder, hint)
    }
  }

  for (const { path, from, to } of [...changes.values()].sort(byPath).reverse()) {
    if (!isFolder(from) || isFolder(to)) continue
    const names = disk.names(path)
    const emptied = names && [...names].every((name) => changes.get(childPath(path, name))?.to === null)
    if (emptied && !needed.has(path)) continue
    if (to) block(path)
    else changes.delete(path)
  }

  // A read-only folder is opened for the restore. As a change to itself, it is closed again even after a kill.
  for (const path of new Set([...changes.keys()].flatMap(ancestorsOf))) {
    const folder = disk.entry(path)
    if (changes.has(path) || folder?.type !== 'folder' || folder.mode & 0o200) continue
    changes.set(path, { path, from: folder, to: folder })
  }
  return { changes: [...changes.values()].sort(byPath), blocked }
}
