import { childPath } from '../paths.ts'
import { type Change, type Entry, isUncovered, sameEntry } from './entries.ts'
import type { Objects } from './objects.ts'

const CACHED_TREES = 2000

export type Tree = ReadonlyMap<string, Entry>

const treeHash = (entry: Entry | null) => (entry?.type === 'folder' ? entry.hash : undefined)

/** A snapshot is the hash of its root tree. Snapshots share every folder that did not change. */
export class Trees {
  readonly #objects: Objects
  readonly #parsed = new Map<string, Tree>()

  constructor(objects: Objects) {
    this.#objects = objects
  }

  /** `entries` are sorted by name. The trees just stored are the ones that a preview is most likely to compare. */
  put(entries: [string, Entry][]) {
    const hash = this.#objects.put(Buffer.from(JSON.stringify(entries)), 'trees')
    this.#cache(hash, entries)
    return hash
  }

  /** For one use: nothing is cached. */
  read(hash: string) {
    return JSON.parse(this.#objects.get(hash).toString()) as [string, Entry][]
  }

  get(hash: string | undefined): Tree {
    return hash === undefined ? new Map() : (this.#parsed.get(hash) ?? this.#cache(hash, this.read(hash)))
  }

  #cache(hash: string, entries: [string, Entry][]) {
    const tree = new Map(entries)
    if (this.#parsed.size >= CACHED_TREES) this.#parsed.clear()
    this.#parsed.set(hash, tree)
    return tree
  }

  /** What lies under an uncovered path is uncovered too. */
  find(root: string, path: string) {
    let entry: Entry | null = null
    let folder: string | undefined = root
    for (const name of path.split('/')) {
      entry = this.get(folder).get(name) ?? null
      if (isUncovered(entry)) break
      folder = treeHash(entry)
    }
    return entry
  }

  /** Every path that differs. Nothing is said of what lies under a path that either side did not cover. */
  *changes(before: string | undefined, after: string | undefined, folder = ''): Generator<Change<Entry | null>> {
    if (before === after) return
    const [old, next] = [this.get(before), this.get(after)]
    for (const name of new Set([...old.keys(), ...next.keys()])) {
      const from = old.get(name) ?? null
      const to = next.get(name) ?? null
      if (!sameEntry(from, to)) yield { path: childPath(folder, name), from, to }
      if (treeHash(from) === treeHash(to) || isUncovered(from) || isUncovered(to)) continue
      yield* this.changes(treeHash(from), treeHash(to), childPath(folder, name))
    }
  }
}
