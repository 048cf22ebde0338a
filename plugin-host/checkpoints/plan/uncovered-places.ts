// No step shows what happens in an ignored folder or outside the workspace, so the preview reads the times there.
import { remember } from '../../remember.ts'
import { CLOCK_SLACK_MS } from '../capture/attribution.ts'
import type { DiskView } from '../capture/disk-view.ts'
import type { Snapshot } from '../capture/scanner.ts'
import { birthOf, statsOrNothing } from '../capture/stamps.ts'
import { isCache, isInstalled, isRebuilt } from '../capture/unscanned.ts'
import { childPath, isRepositoryName, nameOf, parentOf } from '../paths.ts'
import { type Change, type Entry, isUncovered } from '../storage/entries.ts'
import type { TrackChange } from './layout.ts'
import type { WorkStep } from './work-step.ts'

/** A folder with more paths than this is taken to have changed. */
const MOST_PATHS = 200_000
/** How far to look in a folder where no copy is at stake, only to say that it changed. */
const GLANCED_PATHS = 1000

const isIgnoredFolder = (path: string, entry: Entry | null | undefined) =>
  isUncovered(entry) && entry.reason === 'ignored' && !entry.mark && !isCache(path)

/** When something last changed in a place, other than the paths on record. A deletion shows in its folder's time. */
interface Times {
  latest: number
  /** The same for the folders that hold paths on record. */
  latestBesideRecord: number
  isWhole: boolean
}

/** What is known of the time since the work began. */
interface Meanwhile {
  /** The paths whose changes the steps show. */
  recorded: Set<string>
  /** All that has changed, whoever changed it. */
  since: Change<Entry | null>[]
  /** How a path stood when the step's turn began. */
  before: (step: WorkStep, path: string) => Entry | null | undefined
}

export class UncoveredPlaces {
  /** With the id of each that still exists. */
  readonly ignoredFolders: Map<string, string | undefined>
  readonly #disk: DiskView
  readonly #recorded: Set<string>
  readonly #besideRecord: Set<string>
  readonly #before: Meanwhile['before']
  readonly #gone = new Map<string, boolean>()
  readonly #times = new Map<string, Times>()

  constructor(disk: DiskView, snapshot: Snapshot, { recorded, since, before }: Meanwhile) {
    this.#disk = disk
    this.#before = before
    this.#recorded = recorded
    this.#besideRecord = new Set([...recorded].map(parentOf))
    const folders = snapshot.uncovered.filter((gap) => isIgnoredFolder(gap.path, gap))
    this.ignoredFolders = new Map(folders.map(({ path, id }) => [path, id]))
    const moved = new Set(since.flatMap(({ to }) => to?.id ?? []))
    for (const { path, from, to } of since) {
      if (!to && isIgnoredFolder(path, from) && !moved.has(from?.id ?? '')) this.ignoredFolders.set(path, undefined)
    }
  }

  #timesIn(place: string, most: number) {
    const [paths, times] = [[place], { latest: 0, latestBesideRecord: 0, isWhole: true }]
    const isSkipped = isInstalled(place) ? isCache : isRebuilt
    for (const [count, path] of paths.entries()) {
      if (count >= most) return { ...times, isWhole: false }
      const stats = !isSkipped(path) && !isRepositoryName(nameOf(path)) && statsOrNothing(this.#disk.absolute(path))
      if (!stats) continue
      const kind = this.#besideRecord.has(path) ? 'latestBesideRecord' : 'latest'
      // A new hard link sets the ctime too.
      const time = stats.isFile() && stats.nlink > 1 ? stats.mtimeMs : stats.ctimeMs
      if (!this.#recorded.has(path)) times[kind] = Math.max(times[kind], time)
      if (stats.isDirectory()) for (const name of this.#disk.names(path) ?? []) paths.push(childPath(path, name))
    }
    return times
  }

  /** The ignored folders in which something is seen to have changed since that time. */
  changedSince(time: number) {
    const hasChanged = (path: string) =>
      this.isGone(path) || (this.#times.get(path) ?? this.#timesIn(path, GLANCED_PATHS)).latest >= time
    return new Set(this.ignoredFolders.keys().filter((path) => !isInstalled(path) && hasChanged(path)))
  }

  /** An outside path is easier to recognise from the root. */
  shownPath(path: string) {
    return path.startsWith('../') ? this.#disk.absolute(path) : path
  }

  isGone(path: string) {
    return remember(this.#gone, path, () => !statsOrNothing(this.#disk.absolute(path)))
  }

  /** A quick look, which rules out most paths that a long session has named. An ignored folder stands for all in it. */
  mayHaveChanged(path: string, time: number) {
    if (this.ignoredFolders.has(path) || this.isGone(path)) return true
    const stats = path.startsWith('../') && statsOrNothing(this.#disk.absolute(path))
    return Boolean(stats && (stats.isDirectory() || stats.ctimeMs >= time - CLOCK_SLACK_MS))
  }

  /** Whether it has gone in a way that the steps do not answer for. They pass over installed packages. */
  hasVanished(path: string) {
    return (!this.#recorded.has(path) || isInstalled(path)) && this.isGone(path)
  }

  /** Whether the place may have lost something that it held when the change's command began. */
  hasChangedAfter(place: string, { path, step, from: written }: TrackChange) {
    if (this.isGone(place)) return this.hasVanished(place)
    // A folder that is younger than the command may stand where an older one was removed.
    const isYounger = birthOf(this.ignoredFolders.get(place) ?? '') > step.time - CLOCK_SLACK_MS
    if ((isYounger && !isIgnoredFolder(place, this.#before(step, place))) || path.startsWith(`${place}/`)) return false
    // The file's birth is by the clock of the disk, and so needs no slack.
    const start = Math.max(step.time - CLOCK_SLACK_MS, Math.min(step.time, birthOf(written?.id ?? '') || 0))
    const times = remember(this.#times, place, () => this.#timesIn(place, MOST_PATHS))
    return !times.isWhole || times.latest >= start || times.latestBesideRecord > (step.endTime ?? Infinity) + 1
  }
}
