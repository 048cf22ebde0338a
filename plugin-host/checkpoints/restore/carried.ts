// What no checkpoint holds goes back by being renamed. It waits under another name while the files around it change.
import { ancestorsOf, childPath } from '../paths.ts'
import type { DiskView } from '../capture/disk-view.ts'
import { type Change, isCarried, sameEntry } from '../storage/entries.ts'
import type { Journal } from '../storage/history.ts'

/** By id, where each waits: in the deepest folder above both its places, which the restore does not remove. */
export function waitingPlaces({ id, changes }: Journal) {
  const sources = new Map(changes.flatMap(({ path, from }) => (isCarried(from) ? [[from?.hash, path]] : [])))
  const places = new Map<string, string>()
  for (const { path, to } of changes) {
    if (!to || !isCarried(to)) continue
    const above = ancestorsOf(sources.get(to.hash) ?? '')
    const folder = ancestorsOf(path).findLast((each) => above.includes(each)) ?? ''
    places.set(to.hash, childPath(folder, `.message-forge-moving-${id}-${places.size}`))
  }
  return places
}

/** What is at a change's path, in the terms of that change. */
export function stateAt(disk: DiskView, { path, from, to }: Change) {
  if (!isCarried(from) && !isCarried(to)) return disk.entry(path)
  const carried = disk.carried(path)
  return !carried || sameEntry(carried, from) || sameEntry(carried, to) ? carried : disk.entry(path)
}
