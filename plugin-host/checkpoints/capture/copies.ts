// Only right after a command can its copy of an uncovered file be told from a new one: the original may soon be gone.
import { readFileSync } from 'node:fs'
import { type Covered, isFile, sameContent } from '../storage/entries.ts'
import { hashOf } from '../storage/objects.ts'
import type { StepChange } from '../storage/steps.ts'
import type { DiskView } from './disk-view.ts'
import { statsOrNothing } from './stamps.ts'

/** Once this much has been read, a file of the same size is taken to be the original. */
const MOST_READ_BYTES = 64 * 1024 * 1024

function hashAt(absolute: string) {
  try {
    return hashOf(readFileSync(absolute))
  } catch {
    return undefined
  }
}

export function hasContent(absolute: string, { size, hash }: Covered) {
  const stats = statsOrNothing(absolute)
  return stats?.isFile() === true && stats.size === size && hashAt(absolute) === hash
}

/** The changes, with `copyOf` where one wrote the bytes of an uncovered file that is older than `time`. */
export function withOriginals(changes: StepChange[], uncoveredPaths: () => string[], disk: DiskView, time: number) {
  const writtenBy = ({ from, to }: StepChange) =>
    isFile(to) && to.size > 0 && !(isFile(from) && sameContent(from, to)) ? to : undefined
  const sizes = new Set(changes.flatMap((change) => writtenBy(change)?.size ?? []))
  if (sizes.size === 0) return changes

  const [byHash, unreadBySize] = [new Map<string | undefined, string>(), new Map<number, string>()]
  let read = 0
  for (const path of uncoveredPaths()) {
    const stats = statsOrNothing(disk.absolute(path))
    if (!stats?.isFile() || !sizes.has(stats.size) || stats.mtimeMs >= time + 1) continue
    if ((read += stats.size) > MOST_READ_BYTES) unreadBySize.set(stats.size, path)
    else byHash.set(hashAt(disk.absolute(path)), path)
  }
  return changes.map((change) => {
    const written = writtenBy(change)
    const copyOf = written && (byHash.get(written.hash) ?? unreadBySize.get(written.size))
    return copyOf && copyOf !== change.path ? { ...change, copyOf } : change
  })
}
