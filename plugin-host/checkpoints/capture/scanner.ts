import { childPath, isWithin, realPath } from '../paths.ts'
import { checkDeadline, Refused } from '../refusal.ts'
import type { Settings } from '../settings.ts'
import { type Entry, folderEntry, isFolder, isUncovered, uncovered } from '../storage/entries.ts'
import { unlessDamaged } from '../storage/objects.ts'
import type { Storage } from '../storage/storage.ts'
import { DiskView } from './disk-view.ts'
import { type Child, Folder } from './folder.ts'
import { OuterRules } from './ignore-rules.ts'
import { Lookahead } from './lookahead.ts'
import { readEntry, type Reader } from './read-entry.ts'
import { lstatIfThere, NO_STAMP, stampAt, writeStamp } from './stamps.ts'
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

  /** One that times out keeps what it has read, so the next gets further. */
  snapshot(workspace: string, deadline: number) {
    const excluded = this.#excluded()
    const stats = lstatIfThere(workspace)
    if (!stats?.isDirectory()) throw new Refused('bad-workspace', `There is no folder at ${workspace}.`)
    if (excluded.has(workspace) || isWithin(realPath(this.#settings.folder), workspace)) {
      throw new Refused('bad-workspace', `${workspace} holds DSH's own data, which checkpoints leave alone.`)
    }
    const known = this.#remembered(workspace)
    const { root, outerRules, files } = known
    const lookahead = this.#lookahead
    const context = {
      limits: this.#settings,
      excluded,
      deadline,
      lookahead,
      recall: (folder: Folder) => this.#recall(folder),
    }
    const folders = lookahead.during(files, () => walk(root, stats, outerRules.read(workspace), context))
    const previous = root.hash
    for (const folder of folders.toReversed()) if (folder.dirty) this.#store(folder, deadline)
    if (root.hash !== previous) known.files = Lookahead.enrol(folders, files)
    // Past the deadline the turn is let go, and may have written already.
    checkDeadline(deadline)
    return { root: root.hash, uncovered: () => folders.flatMap((folder) => folder.uncovered) }
  }

  #remembered(workspace: string) {
    const epoch = this.#storage.epoch()
    let known = this.#workspaces.get(workspace)
    if (known?.epoch !== epoch) known = { root: new Folder(workspace), outerRules: new OuterRules(), files: [], epoch }
    this.#workspaces.delete(workspace)
    this.#workspaces.set(workspace, known)
    for (const old of [...this.#workspaces.keys()].slice(0, -REMEMBERED_WORKSPACES)) this.#workspaces.delete(old)
    return known
  }

  /** Takes up the stamps that an earlier run saved, so that a restart does not read every file again. */
  #recall(folder: Folder) {
    const { db, trees } = this.#storage
    const [saved] = db.all<{ tree: string; data: Uint8Array }>('SELECT * FROM stamps WHERE folder = ?', folder.absolute)
    const tree = saved && unlessDamaged(() => trees.get(saved.tree))
    if (!tree) return
    const stamps = new Float64Array(saved.data.slice().buffer)
    const children = new Map(folder.children.map((child) => [child.name, child]))
    let index = 0
    for (const [name, entry] of tree) {
      const child = children.get(name)
      const stamp = stampAt(stamps, index++)
      if (!child) continue
      child.entry = entry
      child.stamp = stamp
    }
  }

  #store(folder: Folder, deadline: number) {
    const { db, trees } = this.#storage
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
    const hash = trees.put(present.map(({ name, entry }) => [name, entry]))
    if (present.some(({ stamp }) => stamp !== NO_STAMP)) {
      const stamps = new Float64Array(4 * present.length)
      present.forEach(({ stamp }, slot) => writeStamp(stamps, slot, stamp))
      db.run('INSERT OR REPLACE INTO stamps VALUES (?, ?, ?)', folder.absolute, hash, new Uint8Array(stamps.buffer))
    }
    if (folder.parent && hash !== folder.hash) folder.parent.dirty = true
    folder.hash = hash
    folder.uncovered = present.flatMap(({ name, entry }) =>
      isUncovered(entry) ? [{ path: childPath(folder.path, name), reason: entry.reason }] : [],
    )
    folder.dirty = false
  }
}
