import type { Stats } from 'node:fs'
import { checkDeadline, Refused } from '../refusal.ts'
import type { Limits } from '../settings.ts'
import { sameEntry, type Uncovered, uncovered } from '../storage/entries.ts'
import { type Child, Folder } from './folder.ts'
import { isTracked, matchesRule, type Rules } from './ignore-rules.ts'
import type { Lookahead } from './lookahead.ts'
import { markOf, modeOf } from './read-entry.ts'
import { lstatIfThere, NO_STAMP, sameStamp } from './stamps.ts'

const UNREADABLE = uncovered('unreadable')

export interface WalkContext {
  limits: Limits
  excluded: Set<string>
  deadline: number
  lookahead: Lookahead
  /** Called with a folder seen for the first time, before it is listed. */
  recall: (folder: Folder) => void
}

export interface Visit {
  folder: Folder
  stats: Stats
  /** Of the covered files directly in it. */
  bytes: number
}

function leaveOut(folder: Folder, child: Child, entry: Uncovered | null) {
  if (child.folder || !sameEntry(child.entry, entry)) folder.dirty = true
  child.entry = entry
  child.stamp = NO_STAMP
  child.folder = child.unread = undefined
}

/** The child's stats if it is to be covered, or else what to record for it. */
function examine({ rules }: Folder, child: Child, maxFileBytes: number): Stats | Uncovered | null {
  if (child.barred) return child.barred
  let stats
  try {
    stats = lstatIfThere(child.absolute)
  } catch {
    return UNREADABLE
  }
  // A name that is not valid UTF-8 is listed with replacement characters, and cannot be found by them.
  if (!stats) return child.name.includes('\ufffd') ? UNREADABLE : null
  const isFolder = stats.isDirectory()
  if (child.ignored === undefined || child.judgedAsFolder !== isFolder) {
    child.ignored = matchesRule(rules, child.name, isFolder)
    child.judgedAsFolder = isFolder
  }
  if (child.ignored && !isTracked(rules, child.name)) return uncovered('ignored', isFolder ? undefined : markOf(stats))
  return stats.size > maxFileBytes && stats.isFile() ? uncovered('too-large', markOf(stats)) : stats
}

function visitChildren(visit: Visit, queue: Visit[], { lookahead, limits, recall }: WalkContext) {
  const { folder } = visit
  for (const child of folder.children) {
    if (child.ignored === false && lookahead.sawUnchanged(child) && child.stamp.size <= limits.maxFileBytes) {
      visit.bytes += child.stamp.size
      continue
    }
    const found = examine(folder, child, limits.maxFileBytes)
    if (!found || 'reason' in found) {
      leaveOut(folder, child, found)
    } else if (child.judgedAsFolder) {
      if (!child.folder) recall((child.folder = new Folder(child.absolute, child.name, folder)))
      child.stamp = NO_STAMP
      child.unread = undefined
      if (child.folder.mode !== modeOf(found)) folder.dirty = true
      child.folder.mode = modeOf(found)
      queue.push({ folder: child.folder, stats: found, bytes: 0 })
    } else {
      visit.bytes += found.size
      if (sameStamp(found, child.stamp)) continue
      child.folder = undefined
      child.unread = found
      folder.dirty = true
    }
  }
}

function tooLarge(visits: Visit[], excess: string, weigh: (visit: Visit) => number) {
  const weights = new Map<string, number>()
  for (const visit of visits) {
    const top = visit.folder.path.replace(/\/.*/s, '') || '.'
    weights.set(top, (weights.get(top) ?? 0) + weigh(visit))
  }
  const paths = [...weights]
    .filter(([, weight]) => weight > 0)
    .sort(([, a], [, b]) => b - a)
    .slice(0, 5)
    .map(([path]) => path)
  const advice = `Its largest folders are ${paths.join(', ')}. Add them to .gitignore, or open a smaller folder.`
  return new Refused('too-large', `The workspace holds more than ${excess}. ${advice}`, { paths })
}

/**
 * Stats every path and marks what changed, but reads no file: a tree over budget is refused before any of it is stored.
 * Returns the folders, parents first.
 */
export function walk(root: Folder, stats: Stats, outerRules: Rules, context: WalkContext) {
  const { maxFiles, maxWorkspaceBytes } = context.limits
  const visits: Visit[] = [{ folder: root, stats, bytes: 0 }]
  let [files, bytes] = [0, 0]
  for (const visit of visits) {
    const { folder } = visit
    checkDeadline(context.deadline)
    let readable = true
    try {
      folder.list(visit.stats, context.excluded)
    } catch (error) {
      if (!folder.parent) throw error
      readable = false
    }
    if (folder.parent && folder.readable !== readable) folder.parent.dirty = true
    folder.readable = readable
    if (!readable) continue
    files += folder.children.length
    if (files > maxFiles) throw tooLarge(visits, `${maxFiles} files`, (seen) => seen.folder.children.length)
    folder.updateRules(folder.parent?.rules ?? outerRules)
    visitChildren(visit, visits, context)
    bytes += visit.bytes
    if (bytes > maxWorkspaceBytes) throw tooLarge(visits, `${maxWorkspaceBytes} bytes`, (seen) => seen.bytes)
  }
  return visits.map(({ folder }) => folder).filter(({ readable }) => readable)
}
