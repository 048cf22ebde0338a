// What a command may have copied from, and no step shows the fate of: ignored folders, and paths outside the workspace.
// A script can read and overwrite there without naming anything, so the preview looks at the folders' times.
import { remember } from '../../remember.ts'
import { CLOCK_SLACK_MS, names } from '../capture/attribution.ts'
import { hasContent } from '../capture/copies.ts'
import type { DiskView } from '../capture/disk-view.ts'
import { blobIdOf, GitRepository } from '../capture/git-repository.ts'
import type { Snapshot } from '../capture/scanner.ts'
import { birthOf, statsOrNothing } from '../capture/stamps.ts'
import { isCache, isInstalled, isRebuilt, isScratch } from '../capture/unscanned.ts'
import { ancestorsOf, childPath, nameOf, parentOf } from '../paths.ts'
import { type Change, contentHashes, type Entry, isFile, isUncovered } from '../storage/entries.ts'
import type { TrackChange } from './layout.ts'
import type { WorkStep } from './work-step.ts'

/** A folder with more paths than this is taken to have changed. */
const MOST_PATHS = 200_000
/** How far to look in a folder where no copy is at stake, only to say that it changed. */
const GLANCED_PATHS = 1000
const COPY_NAME = /back-?up|\.(bak|orig|old|tar|t?gz|zip|7z|xz|bz2|zst)(\/|$)/i

const PATCH_NAME = /\.(patch|diff)$/
/** To run an installed program is not to read the packages. */
const INSTALLED_PROGRAM = /[^\s"']*(node_modules|venv)\/(\.?bin|Scripts)\//g

/** Whether the command, or a script that it ran, named the path. */
export const isNamedBy = ({ call, sources }: WorkStep, path: string) =>
  names(call?.text ?? '', path) || sources?.includes(path) === true

/** A command that does not name what it makes has run a program, which may have read anything. */
export const isMadeUnnamed = ({ path, to: before, step, isNamedByScript }: TrackChange) =>
  !before && !isNamedByScript && !names(step.call?.text ?? '', path)

const isIgnoredFolder = (path: string, entry: Entry | null | undefined) =>
  isUncovered(entry) && entry.reason === 'ignored' && !entry.mark && !isCache(path)

/** What is asked of a change before a folder's times are worth reading. */
function mayCopyFrom(folder: string, { path, step }: TrackChange, isMade: boolean) {
  if (!isInstalled(folder)) return isMade || !isScratch(folder) || isNamedBy(step, folder)
  const text = step.call?.text.replaceAll(INSTALLED_PROGRAM, '') ?? ''
  return PATCH_NAME.test(path) || (isMade && (names(text, folder) || step.sources?.includes(folder) === true))
}

/** The times at which the paths in a folder last changed, by name. A deletion shows in the time of its folder. */
interface Times {
  byName: Map<string, number>
  latest: number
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
  /** Every path of the workspace as it is now, as a change from nothing. */
  present: () => Iterable<Change<Entry | null>>
}

export class Originals {
  readonly #disk: DiskView
  readonly #folders: { path: string; id?: string }[]
  readonly #recorded: Set<string>
  readonly #git: GitRepository | undefined
  readonly #before: Meanwhile['before']
  readonly #present: Meanwhile['present']
  #unchangedHashes: Set<string> | undefined
  readonly #gone = new Map<string, boolean>()
  readonly #times = new Map<string, Times>()
  readonly #removedNames = new Map<WorkStep, Set<string>>()

  constructor(disk: DiskView, snapshot: Snapshot, { recorded, since, before, present }: Meanwhile) {
    this.#present = present
    this.#disk = disk
    this.#before = before
    this.#git = GitRepository.around(disk.workspace)
    this.#recorded = new Set([...recorded].flatMap((path) => [path, parentOf(path)]))
    this.#folders = snapshot.uncovered.filter((gap) => isIgnoredFolder(gap.path, gap))
    const moved = new Set(since.flatMap(({ to }) => to?.id ?? []))
    for (const { path, from, to } of since) {
      // The steps answer for what they removed, but for installed packages.
      const isAnswered = recorded.has(path) && !isInstalled(path)
      if (to || isAnswered || !isIgnoredFolder(path, from) || moved.has(from?.id ?? '')) continue
      this.#folders.push({ path })
      this.#times.set(path, { byName: new Map(), latest: Infinity, isWhole: true })
    }
  }

  #timesIn(folder: string, most: number): Times {
    const [paths, byName] = [[folder], new Map<string, number>()]
    const isSkipped = isInstalled(folder) ? isCache : isRebuilt
    let latest = 0
    for (const [count, path] of paths.entries()) {
      if (count >= most) return { byName, latest, isWhole: false }
      const stats = isSkipped(path) ? undefined : statsOrNothing(this.#disk.absolute(path))
      if (stats && !this.#recorded.has(path)) {
        latest = Math.max(latest, stats.ctimeMs)
        byName.set(nameOf(path), Math.max(byName.get(nameOf(path)) ?? 0, stats.ctimeMs))
      }
      if (stats?.isDirectory()) for (const name of this.#disk.names(path) ?? []) paths.push(childPath(path, name))
    }
    return { byName, latest, isWhole: true }
  }

  /** The ignored folders in which something is seen to have changed since that time. */
  changedSince(time: number) {
    const paths = this.#folders.map(({ path }) => path).filter((path) => !isInstalled(path))
    return new Set(paths.filter((path) => (this.#times.get(path) ?? this.#timesIn(path, GLANCED_PATHS)).latest >= time))
  }

  /** Whether a covered file that the work did not touch has these bytes. */
  isUnchangedElsewhere(hash: string) {
    const untouched = () => [...this.#present()].filter(({ path }) => !this.#recorded.has(path))
    return (this.#unchangedHashes ??= new Set(contentHashes(untouched().map(({ to }) => to)))).has(hash)
  }

  /** What git had before the step came from there, as in a checkout or from the stash, and git still has it. */
  isFromGit(bytes: Buffer, { time }: WorkStep) {
    return this.#git?.has(blobIdOf(bytes, this.#git.hashBytes()), time) ?? false
  }

  /** A new file with the name of a recorded one that its command removed came from there. */
  #wasMoved({ path, step }: TrackChange) {
    const removed = () => step.changes.filter(({ from, to }) => !from && isFile(to)).map((each) => nameOf(each.path))
    return remember(this.#removedNames, step, () => new Set(removed())).has(nameOf(path))
  }

  isGone(path: string) {
    return remember(this.#gone, path, () => !statsOrNothing(this.#disk.absolute(path)))
  }

  /** The first that someone else has removed. What the steps removed is judged as a loss of theirs. */
  vanishedOf(paths: string[] = []) {
    return paths.find((path) => !this.#recorded.has(path) && this.isGone(path))
  }

  /** The original whose lost content a command's change may hold. It runs backwards, so `from` is what was written. */
  heldBy(change: TrackChange) {
    const { path, from: written, to: before, step, copyOf } = change
    if (this.#wasMoved(change)) return undefined
    if (copyOf && isFile(written) && !hasContent(this.#disk.absolute(copyOf), written)) return copyOf
    const hasCopyName = COPY_NAME.test(path)
    const isMade = !before || hasCopyName
    const outside = step.sources?.filter((each) => each.startsWith('../'))
    const source = isMade ? outside?.find((each) => this.isGone(each)) : this.vanishedOf(outside)
    if (source) return source
    const writtenAt = Math.max(step.time - CLOCK_SLACK_MS, birthOf(written?.id ?? '') || 0)
    return this.#folders.find(({ path: folder, id = '' }) => {
      // A folder that is younger than the command may stand where an older one was removed.
      const isNew = birthOf(id) > step.time && !isIgnoredFolder(folder, this.#before(step, folder))
      if (isNew || path.startsWith(`${folder}/`) || !mayCopyFrom(folder, change, isMade)) return false
      const { byName, latest, isWhole } = remember(this.#times, folder, () => this.#timesIn(folder, MOST_PATHS))
      if (isWhole && latest < writtenAt) return false
      const isNamed = [folder, ...ancestorsOf(folder)].some((each) => isNamedBy(step, each))
      if (!isScratch(folder) || isNamed || hasCopyName || isMadeUnnamed(change)) return true
      // It has the name of a file that changed there, or its own command changed one.
      const isAlongside = (time: number) => time >= writtenAt && Math.floor(time) <= (step.endTime ?? 0)
      return (byName.get(nameOf(path)) ?? 0) >= writtenAt || byName.values().some(isAlongside)
    })?.path
  }
}
