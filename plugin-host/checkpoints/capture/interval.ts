import { ancestorsOf, isAtOrUnder, isWithin, parentOf, realPath, relativePath } from '../paths.ts'
import { type Change, type Entry, isFolder, isUncovered, sameEntry } from '../storage/entries.ts'
import type { DiskView } from './disk-view.ts'
import { outsidePathsIn } from './outside-paths.ts'
import type { Places } from './places.ts'
import { leftOut } from './read-entry.ts'
import { homeFoldersChangedSince, saysItRemoves } from './removals.ts'
import { type Script, scriptsRunBy } from './scripts.ts'
import { statsOrNothing } from './stamps.ts'
import { Inventory, isCommonGround, namesOutright, pathsNamedBy, resolveNamed, searches } from './unscanned.ts'

type Found = Change<Entry | null>

/**
 * The time from one scan to the next. Edits wait for no scan, so they can fall anywhere in it, or into the scans
 * themselves. What they wrote is noted here, and never put down to a command.
 */
export class Interval {
  /** A reading of the store's clock, and the time. */
  readonly started: number
  readonly time = Date.now()
  readonly places: Places
  /** How paths stood at the start, where the snapshots do not tell or are out of date. */
  readonly known = new Map<string, Entry | null>()
  readonly #edited = new Map<string, { first: Entry | null; last: Entry | null; editedAt: number }>()
  #inventories: Inventory[] = []
  #ignoredFolders: string[] = []
  /** The uncovered paths that the commands or their scripts name. */
  readonly #named = new Set<string>()
  /** Each command's text: with the scripts that it runs, with all files that it reads, and with the covered of those. */
  readonly #commands: { run: string; read: string; covered: string }[] = []

  constructor(started: number, places: Places) {
    this.started = started
    this.places = places
  }

  #atStart(path: string) {
    return this.known.has(path) ? this.known.get(path) : this.places.find(path)
  }

  isUnscanned(path: string) {
    const entry = path && !this.places.roots.has(path) ? this.places.find(path) : null
    return entry === undefined || isUncovered(entry)
  }

  /** Notes what the command may destroy outside the snapshots. Small files that it names are kept whole. */
  watch(text: string, directory: string, disk: DiskView) {
    const { scripts, mentioned } = scriptsRunBy(text, directory)
    const join = (files: Script[]) => [text, ...files.map((file) => file.text)].join('\n')
    const isCovered = ({ file }: Script) => !this.isUnscanned(relativePath(disk.workspace, realPath(file)))
    const all = [...scripts, ...mentioned]
    this.#commands.push({ run: join(scripts), read: join(all), covered: join(all.filter(isCovered)) })
    const named = [...pathsNamedBy(text, directory), ...outsidePathsIn(join(all), directory)]
    const { paths, searched: folders, matches } = resolveNamed(named, disk.workspace, (path) => this.isUnscanned(path))
    for (const path of paths) {
      if (this.known.has(path) || !this.isUnscanned(parentOf(path)) || disk.bars(path)?.reason === 'repository')
        continue
      const entry = disk.look(path)
      this.known.set(path, entry)
      if (isFolder(entry)) folders.push(path)
    }
    this.#inventories.push(new Inventory(disk.workspace, folders, []))
    const isOriginal = (path: string) => {
      const entry = this.#atStart(path)
      return isUncovered(entry)
        ? entry.mark || ['ignored', 'outside'].includes(entry.reason)
        : entry && this.known.has(path)
    }
    for (const path of [...folders, ...matches, ...paths.filter(isOriginal)]) {
      if (!isCommonGround(disk.absolute(path), disk.workspace)) this.#named.add(path)
    }
  }

  takeStock(workspace: string, ignoredFolders: string[]) {
    this.#ignoredFolders = ignoredFolders
    this.#inventories.push(new Inventory(workspace, [], ignoredFolders))
  }

  /** What the commands may have copied, though their text alone does not show it or it may be gone later. */
  sources() {
    const isNamed = (path: string) =>
      this.#commands.some(({ run, read }) => namesOutright(read, path) || searches(run, path))
    return [...new Set([...this.#named, ...this.#ignoredFolders.filter(isNamed)])]
  }

  /** The text of the commands, and of the covered files that they use. */
  inputs() {
    return this.#commands.map(({ covered }) => covered).join('\n')
  }

  /** The uncovered paths that the commands named and left as they were, and so may have shown. */
  shownUpTo(changes: Found[]) {
    const touched = new Set(changes.flatMap(({ path }) => [path, ...ancestorsOf(path)]))
    return [...this.#named].filter((path) => !touched.has(path))
  }

  /** Whether the commands seem to have removed something that none of the changes shows. */
  removesUnseen(changes: Found[], disk: DiskView) {
    if (changes.every(({ to }) => to) && this.#commands.some(({ run }) => saysItRemoves(run))) return true
    const watched = [disk.workspace, ...[...this.known.keys(), ...this.#named].map((path) => disk.absolute(path))]
    const isWatched = (folder: string) => disk.isExcluded(folder) || watched.some((path) => isWithin(folder, path))
    return !homeFoldersChangedSince(this.time).map(realPath).every(isWatched)
  }

  /** Gives the change that others have made to the path since an earlier edit of it. */
  beforeEdit(path: string, entry: Entry | null, disk: DiskView): Found | undefined {
    const earlier = this.#edited.get(path)
    const start = this.#atStart(path)
    const stats = isUncovered(start) && start.mark && statsOrNothing(disk.absolute(path))
    // A snapshot has no bytes to compare with those of an ignored file, only its size and time.
    const unchanged = isUncovered(start) && (!start.mark || (stats && sameEntry(start, leftOut(start.reason, stats))))
    this.#edited.set(path, {
      first: earlier ? earlier.first : unchanged ? start : entry,
      last: entry,
      editedAt: Infinity,
    })
    return earlier && !sameEntry(earlier.last, entry) ? { path, from: earlier.last, to: entry } : undefined
  }

  afterEdit(path: string, entry: Entry | null) {
    const edited = this.#edited.get(path)
    if (edited) Object.assign(edited, { last: entry, editedAt: performance.now() })
  }

  /** Passes on the paths that were edited during the scan which began `next`: it may have seen them either way. */
  handOver(next: Interval, scanStartedAt: number) {
    for (const [path, { last, editedAt }] of this.#edited) {
      if (editedAt < scanStartedAt) continue
      next.known.set(path, last)
      if (editedAt === Infinity) next.#edited.set(path, { first: last, last, editedAt })
    }
  }

  /** What changed up to `next` other than by edits: before each path's first edit, and after its last. */
  changesUpTo(next: Interval, disk: DiskView, smallDisk: DiskView) {
    const early = new Map<string, Found>()
    const late: Found[] = []
    for (const change of this.places.changesTo(next.places)) early.set(change.path, change)
    const atEnd = (path: string, before: Entry | null) => {
      const scanned = next.places.find(path)
      return scanned === undefined || isUncovered(scanned)
        ? (isUncovered(before) ? smallDisk : disk).look(path)
        : scanned
    }
    for (const [path, from] of this.known) {
      if (!this.#edited.has(path)) early.set(path, { path, from, to: atEnd(path, from) })
    }
    for (const [path, { first, last }] of this.#edited) {
      const from = this.#atStart(path)
      if (from !== undefined) early.set(path, { path, from, to: first })
      if (!next.known.has(path)) late.push({ path, from: last, to: atEnd(path, last) })
    }
    const differs = ({ from, to }: Found) => !sameEntry(from, to)
    const changes = [...early.values()].filter(differs)
    const changed = new Set(changes.map(({ path }) => path))
    const arrived = new Set(changes.map(({ to }) => to?.id))
    // Of a folder that a command only named, nothing inside is on record. It goes along if the folder has moved.
    const standsForContents = (folder: string) => {
      const named = this.known.get(folder)
      return changed.has(folder) && (!isFolder(named) || arrived.has(named?.id))
    }
    const isKnown = (path: string) =>
      this.#edited.has(path) ||
      changed.has(path) ||
      ancestorsOf(path).some(standsForContents) ||
      this.places.others.some((place) => isAtOrUnder(place, path))
    const gone = new Map(
      this.#inventories.flatMap((each) => each.gone(isKnown)).map((change) => [change.path, change]),
    ).values()
    return { early: [...changes, ...gone], late: late.filter(differs) }
  }
}
