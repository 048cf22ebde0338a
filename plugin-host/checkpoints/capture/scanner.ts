import { withholder } from '../erase/withheld.ts'
import { isWithin, realPath } from '../paths.ts'
import { checkDeadline, Refused } from '../refusal.ts'
import type { Settings } from '../settings.ts'
import { type Entry, folderEntry, isFolder, isUncovered, type Uncovered, uncovered } from '../storage/entries.ts'
import type { Sliced, Storage } from '../storage/storage.ts'
import { DiskView } from './disk-view.ts'
import { type Child, Folder } from './folder.ts'
import { Lookahead } from './lookahead.ts'
import { OuterRules } from './outer-rules.ts'
import { readEntry, type Reader } from './read-entry.ts'
import { recallFolders, saveFolder } from './saved-folders.ts'
import { lstatIfThere } from './stamps.ts'
import { SMALL_FILE_BYTES, walk } from './walk.ts'

/** Beside the one in use, workspaces stay in memory while together they have at most this many files. */
const REMEMBERED_FILES = 100_000

export interface Snapshot {
  root: string
  uncovered: (Uncovered & { path: string })[]
}

interface Remembered {
  root: Folder
  outerRules: OuterRules
  files: Child[]
  epoch: number
}

/** Takes snapshots, as sliced work. It trusts no watcher: every snapshot stats every path. */
export class Scanner {
  readonly #storage: Storage
  readonly #settings: Settings
  readonly #reader: Reader
  readonly #lookahead: Lookahead
  /** The least recently used first. */
  readonly #workspaces = new Map<string, Remembered>()
  readonly #inUse = new Set<string>()

  constructor(storage: Storage, settings: Settings, lookahead: Lookahead) {
    this.#lookahead = lookahead
    this.#storage = storage
    this.#settings = settings
    this.#reader = {
      maxFileBytes: settings.maxFileBytes,
      keep: (bytes) => storage.objects.put(bytes),
      withholds: withholder(settings.folder, () => storage.epoch()),
    }
  }

  #excluded() {
    return new Set([this.#settings.folder, ...this.#settings.exclude].map(realPath))
  }

  /** For looking at single paths. What it reads is stored. */
  view(workspace: string, reach: string[] = [], { smallFilesOnly = false } = {}) {
    const maxFileBytes = Math.min(this.#reader.maxFileBytes, smallFilesOnly ? SMALL_FILE_BYTES : Infinity)
    return new DiskView(workspace, reach, this.#excluded(), { ...this.#reader, maxFileBytes })
  }

  /** Whether the workspaces in memory have fewer files than this. */
  hasRoom(most = REMEMBERED_FILES) {
    return [...this.#workspaces.values()].reduce((sum, { files }) => sum + files.length, 0) < most
  }

  /** Loads what earlier runs saved of a workspace, ahead of its next snapshot. It reads the store alone. */
  *recall(workspace: string): Sliced<void> {
    if (!this.#inUse.has(workspace)) yield* this.#using(workspace, this.#remembered(workspace, this.#excluded()))
  }

  /** One that times out keeps what it has read, so the next gets further. */
  snapshot(workspace: string, deadline: number) {
    return this.#using(workspace, this.#snapshot(workspace, deadline))
  }

  *#using<Value>(workspace: string, work: Sliced<Value>): Sliced<Value> {
    while (this.#inUse.has(workspace)) yield true
    this.#inUse.add(workspace)
    try {
      return yield* work
    } finally {
      this.#inUse.delete(workspace)
    }
  }

  *#snapshot(workspace: string, deadline: number): Sliced<Snapshot> {
    const excluded = this.#excluded()
    const stats = lstatIfThere(workspace)
    if (!stats?.isDirectory()) throw new Refused('bad-workspace', `There is no folder at ${workspace}.`)
    if (excluded.has(workspace) || isWithin(realPath(this.#settings.folder), workspace)) {
      throw new Refused('bad-workspace', `${workspace} holds DSH's own data, which checkpoints leave alone.`)
    }
    const known = yield* this.#remembered(workspace, excluded)
    const { root, outerRules, files } = known
    const headStart = this.#lookahead.start(files)
    const recall = (folder: Folder) => Array.from(recallFolders(this.#storage, folder, excluded, this.#lookahead))
    let folders
    try {
      const context = { limits: this.#settings, excluded, deadline, headStart, recall }
      folders = yield* walk(root, stats, outerRules.read(workspace), context)
    } catch (error) {
      // Nothing of a tree over budget is stored, so remembering it would only cost memory.
      if (error instanceof Refused && error.refusal.code === 'too-large') this.#workspaces.delete(workspace)
      throw error
    } finally {
      headStart?.stop()
    }
    const previous = root.hash
    for (const folder of folders.toReversed()) if (folder.dirty) yield* this.#store(folder, deadline)
    if (root.hash !== previous) known.files = Lookahead.enrol(folders, files)
    // Past the deadline the turn is let go, and may have written already.
    checkDeadline(deadline)
    return { root: root.hash, uncovered: folders.flatMap((folder) => folder.uncovered) }
  }

  *#remembered(workspace: string, excluded: Set<string>): Sliced<Remembered> {
    const epoch = this.#storage.epoch()
    let known = this.#workspaces.get(workspace)
    this.#workspaces.delete(workspace)
    if (known?.epoch !== epoch) {
      const root = new Folder(workspace)
      const files = Lookahead.enrol(yield* recallFolders(this.#storage, root, excluded, this.#lookahead), [])
      known = { root, outerRules: new OuterRules(), files, epoch }
    }
    // The one used just before is spared, or two large workspaces would keep pushing each other out.
    for (const old of [...this.#workspaces.keys()].slice(0, -1)) if (!this.hasRoom()) this.#workspaces.delete(old)
    this.#workspaces.set(workspace, known)
    return known
  }

  *#store(folder: Folder, deadline: number): Sliced<void> {
    const present: (Child & { entry: Entry })[] = []
    for (const child of folder.children) {
      if (child.folder) {
        const { readable, mode, hash, id } = child.folder
        child.entry = readable ? folderEntry(mode, hash, id) : uncovered('unreadable', undefined, id)
      } else if (child.unread) {
        checkDeadline(deadline)
        const { entry, stamp } = readEntry(
          child.absolute,
          this.#reader,
          child.unread === true ? undefined : child.unread,
        )
        child.entry = isFolder(entry) ? uncovered('unsettled') : entry
        if (child.hidden && child.entry && !isUncovered(child.entry)) child.entry.ignored = true
        child.stamp = stamp
        child.unread = undefined
        yield
      }
      if (child.entry) present.push(child as Child & { entry: Entry })
    }
    const hash = this.#storage.trees.put(present.map(({ name, entry }) => [name, entry]))
    if (folder.parent && hash !== folder.hash) folder.parent.dirty = true
    folder.setTree(hash)
    saveFolder(this.#storage, folder, present)
  }
}
