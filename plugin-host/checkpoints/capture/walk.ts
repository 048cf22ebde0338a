import type { Stats } from 'node:fs'
import { checkDeadline, Refused } from '../refusal.ts'
import type { Limits } from '../settings.ts'
import { sameEntry, type Uncovered, uncovered } from '../storage/entries.ts'
import type { Sliced } from '../storage/storage.ts'
import { type Child, Folder } from './folder.ts'
import { isTracked, matchesRule, type Rules } from './ignore-rules.ts'
import type { HeadStart } from './lookahead.ts'
import { leftOut, modeOf } from './read-entry.ts'
import { idOf, lstatIfThere, NO_STAMP, sameStamp } from './stamps.ts'

const UNREADABLE = uncovered('unreadable')

/** Ignored files up to this size are covered, as a `.env` must be, unless their folder is ignored. */
export const SMALL_FILE_BYTES = 1024 * 1024
/** Past these, ignored files are a cache or a build's output. */
const HIDDEN_PER_FOLDER = 100
const HIDDEN_BYTES = 64 * 1024 * 1024
/** Keeping a file's stats until it is read saves a call, but they are the bulk of a first scan's memory. */
const KEPT_STATS = 20_000
const CHILDREN_AT_ONCE = 500

export interface WalkContext {
  limits: Limits
  excluded: Set<string>
  deadline: number
  headStart: HeadStart | undefined
  /** Called with a folder seen for the first time, before it is listed. */
  recall: (folder: Folder) => void
}

export interface Visit {
  folder: Folder
  stats: Stats
  /** Of the covered files directly in it. */
  bytes: number
  /** How many ignored files in it are covered. */
  hidden: number
}

interface Walk extends WalkContext {
  visits: Visit[]
  hiddenBytes: number
  unread: number
}

function leaveOut(folder: Folder, child: Child, entry: Uncovered | null) {
  if (child.folder || !sameEntry(child.entry, entry) || child.entry?.id !== entry?.id) folder.dirty = true
  child.entry = entry
  child.stamp = NO_STAMP
  child.folder = child.unread = undefined
}

/** The child's stats if it is to be covered, or else what to record for it. */
function examine(visit: Visit, child: Child, walk: Walk): Stats | Uncovered | null {
  const { rules } = visit.folder
  let stats
  try {
    stats = lstatIfThere(child.absolute)
  } catch {
    return UNREADABLE
  }
  // A name that is not valid UTF-8 is listed with replacement characters, and cannot be found by them.
  if (!stats) return child.name.includes('\ufffd') ? UNREADABLE : null
  if (child.barred) return leftOut(child.barred, stats)
  const isFolder = stats.isDirectory()
  if (child.ignored === undefined || child.judgedAsFolder !== isFolder) {
    child.ignored = matchesRule(rules, child.name, isFolder)
    child.judgedAsFolder = isFolder
  }
  const { maxFileBytes } = walk.limits
  child.hidden = child.ignored && !isTracked(rules, child.name)
  if (!child.hidden) return stats.size > maxFileBytes && stats.isFile() ? leftOut('too-large', stats) : stats
  const isSmall = !isFolder && stats.size <= Math.min(SMALL_FILE_BYTES, maxFileBytes)
  const hasRoom = visit.hidden < HIDDEN_PER_FOLDER && walk.hiddenBytes < HIDDEN_BYTES
  if (!isSmall || !hasRoom || rules.matching().allIgnored) return leftOut('ignored', stats)
  visit.hidden++
  walk.hiddenBytes += stats.size
  return stats
}

function visitChildren(visit: Visit, start: number, walk: Walk) {
  const { folder } = visit
  const { headStart, limits, recall } = walk
  const end = Math.min(start + CHILDREN_AT_ONCE, folder.children.length)
  for (let at = start; at < end; at++) {
    const child = folder.children[at] as Child
    if (child.ignored === false && headStart?.sawUnchanged(child) && child.stamp.size <= limits.maxFileBytes) {
      visit.bytes += child.stamp.size
      continue
    }
    const wasHidden = child.hidden
    const found = examine(visit, child, walk)
    if (!found || 'reason' in found) {
      leaveOut(folder, child, found)
    } else if (child.judgedAsFolder) {
      if (!child.folder) recall((child.folder = new Folder(child.absolute, child.name, folder)))
      child.stamp = NO_STAMP
      child.unread = undefined
      const mode = modeOf(found)
      // Spelling out an id costs as much as the stat itself.
      const id = (sameStamp(found, child.folder.stamp) ? child.folder.id : undefined) ?? idOf(found)
      if (child.folder.mode !== mode || child.folder.id !== id) folder.dirty = true
      child.folder.mode = mode
      child.folder.id = id
      walk.visits.push({ folder: child.folder, stats: found, bytes: 0, hidden: 0 })
    } else {
      if (!child.hidden) visit.bytes += found.size
      if (sameStamp(found, child.stamp) && child.hidden === wasHidden) continue
      child.stamp = NO_STAMP
      child.folder = undefined
      child.unread = walk.unread++ < KEPT_STATS ? found : true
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
export function* walk(root: Folder, stats: Stats, outerRules: Rules, context: WalkContext): Sliced<Folder[]> {
  const { maxFiles, maxWorkspaceBytes } = context.limits
  const visits: Visit[] = [{ folder: root, stats, bytes: 0, hidden: 0 }]
  const state = { ...context, visits, hiddenBytes: 0, unread: 0 }
  let [files, bytes, pauseAt] = [0, 0, CHILDREN_AT_ONCE]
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
    for (let start = 0; start < folder.children.length; start += CHILDREN_AT_ONCE) {
      visitChildren(visit, start, state)
      if (files < pauseAt && start === 0) continue
      pauseAt = files + CHILDREN_AT_ONCE
      yield
    }
    bytes += visit.bytes
    if (bytes > maxWorkspaceBytes) throw tooLarge(visits, `${maxWorkspaceBytes} bytes`, (seen) => seen.bytes)
  }
  return visits.map(({ folder }) => folder).filter(({ readable }) => readable)
}
