import { isWithin, realPath } from '../paths.ts'
import { checkDeadline, Refused } from '../refusal.ts'
import type { Settings } from '../settings.ts'
import { type Entry, folderEntry, isFolder, uncovered } from '../storage/entries.ts'
import type { Storage } from '../storage/storage.ts'
import { DiskView } from './disk-view.ts'
import { type Child, Folder } from './folder.ts'
import { Lookahead } from './lookahead.ts'
import { OuterRules } from './outer-rules.ts'
import { readEntry, type Reader } from './read-entry.ts'
import { recallFolders, saveFolder } from './saved-folders.ts'
import { lstatIfThere } from './stamps.ts'
import { walk } from './walk.ts'

const REMEMBERED_WORKSPACES = 4

export type Snapshot = ReturnType<Scanner['snapshot']>

/** Takes snapshots, inside a transaction. It trusts no watcher: every snapshot stats every path. */
export class Scanner {
  readonly #storage: Storage
  readonly #settings: Settings
  readonly #reader: Reader
  readonly #lookahead: Lookahead
  /** The least recently used first. */
  readonly #workspaces = new Map<string, { root: Folder; outerRules: OuterRules; files: Child[]; epoch: number }>()

  constructor(storage: Storage, settings: Settings, lookahead: Lookahead) {
    this.#lookahead = lookahead
    this.#storage = storage
    this.#settings = settings
    this.#reader = { maxFileBytes: settings.maxFileBytes, keep: (bytes) => storage.objects.put(bytes) }
  }

  #excluded() {
    return new Set([this.#settings.folder, ...this.#settings.exclude].map(realPath))
  }

  /** For looking at single paths. What it reads is stored. */
  view(workspace: string) {
    return new DiskView(workspace, this.#excluded(), this.#reader)
  }

  /** Loads what earlier runs saved of a workspace, ahead of its next snapshot. It reads the store alone. */
  recall(workspace: string) {
    this.#remembered(workspace, this.#excluded())
  }

  /** One that times out keeps what it has read, so the next gets further. */
  snapshot(workspace: string, deadline: number) {
    const excluded = this.#excluded()
    const stats = lstatIfThere(workspace)
    if (!stats?.isDirectory()) throw new Refused('bad-workspace', `There is no folder at ${workspace}.`)
    if (excluded.has(workspace) || isWithin(realPath(this.#settings.folder), workspace)) {
      throw new Refused('bad-workspace', `${workspace} holds DSH's own data, which checkpoints leave alone.`)
    }
    const known = this.#remembered(workspace, excluded)
    const { root, outerRules, files } = known
    const lookahead = this.#lookahead
    const context = {
      limits: this.#settings,
      excluded,
      deadline,
      lookahead,
      recall: (folder: Folder) => recallFolders(this.#storage, folder, excluded, lookahead),
    }
    const folders = lookahead.during(files, () => walk(root, stats, outerRules.read(workspace), context))
    const previous = root.hash
    for (const folder of folders.toReversed()) if (folder.dirty) this.#store(folder, deadline)
    if (root.hash !== previous) known.files = Lookahead.enrol(folders, files)
    // Past the deadline the turn is let go, and may have written already.
    checkDeadline(deadline)
    return { root: root.hash, uncovered: () => folders.flatMap((folder) => folder.uncovered) }
  }

  #remembered(workspace: string, excluded: Set<string>) {
    const epoch = this.#storage.epoch()
    let known = this.#workspaces.get(workspace)
    if (known?.epoch !== epoch) {
      const root = new Folder(workspace)
      const files = Lookahead.enrol(recallFolders(this.#storage, root, excluded, this.#lookahead), [])
      known = { root, outerRules: new OuterRules(), files, epoch }
    }
    this.#workspaces.delete(workspace)
    this.#workspaces.set(workspace, known)
    for (const old of [...this.#workspaces.keys()].slice(0, -REMEMBERED_WORKSPACES)) this.#workspaces.delete(old)
    return known
  }

  #store(folder: Folder, deadline: number) {
    const present: (Child & { entry: Entry })[] = []
    for (const child of folder.children) {
      if (child.folder) {
        const { readable, mode, hash } = child.folder
        child.entry = readable ? folderEntry(mode, hash) : uncovered('unreadable')
      } else if (child.unread) {
        checkDeadline(deadline)
        const { entry, stamp } = readEntry(child.absolute, this.#reader, child.unread)
        child.entry = isFolder(entry) ? uncovered('unsettled') : entry
        child.stamp = stamp
        child.unread = undefined
      }
      if (child.entry) present.push(child as Child & { entry: Entry })
    }
    const hash = this.#storage.trees.put(present.map(({ name, entry }) => [name, entry]))
    if (folder.parent && hash !== folder.hash) folder.parent.dirty = true
    folder.setTree(hash)
    saveFolder(this.#storage, folder, present)
  }
}
