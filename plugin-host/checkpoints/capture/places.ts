// A session may work in a worktree or in an ignored folder. Such a place is scanned beside its workspace.
import { resolve } from 'node:path'
import { childPath, isAtOrUnder, isWithin, realPath, relativePath } from '../paths.ts'
import { type Change, type Entry, isFolder } from '../storage/entries.ts'
import type { Trees } from '../storage/trees.ts'
import { GitRepository } from './git-repository.ts'

/** Snapshots of a workspace and of its places, as one tree. Paths are relative to the workspace, whose own is empty. */
export class Places {
  readonly #trees: Trees
  readonly #workspace: string
  readonly roots: Map<string, string>

  constructor(trees: Trees, workspace: string, roots: Iterable<[place: string, root: string]> = []) {
    this.#trees = trees
    this.#workspace = workspace
    this.roots = new Map(roots)
  }

  get others() {
    return [...this.roots.keys()].filter(Boolean)
  }

  /** The innermost place that holds the path. */
  #placeOf(path: string) {
    if (this.roots.size === 1 && this.roots.has('')) return isAtOrUnder('..', path) ? undefined : ''
    const absolute = resolve(this.#workspace, path)
    const folders = [...this.roots.keys()].map((place) => ({ place, folder: resolve(this.#workspace, place) }))
    return folders
      .filter(({ folder }) => folder !== absolute && isWithin(folder, absolute))
      .sort((a, b) => b.folder.length - a.folder.length)[0]?.place
  }

  /** Undefined outside all places. */
  find(path: string) {
    const place = this.#placeOf(path)
    const root = place === undefined ? undefined : this.roots.get(place)
    if (root === undefined) return undefined
    const inside = place ? relativePath(resolve(this.#workspace, place), resolve(this.#workspace, path)) : path
    return this.#trees.find(root, inside)
  }

  /** Spells a path of a place's snapshot. */
  pathIn(place: string, path: string) {
    return place ? relativePath(this.#workspace, resolve(this.#workspace, childPath(place, path))) : path
  }

  /** In the places that both have. */
  *changesTo(later: Places): Generator<Change<Entry | null>> {
    for (const [place, root] of this.roots) {
      for (const change of this.#trees.changes(root, later.roots.get(place) ?? root)) {
        const path = this.pathIn(place, change.path)
        if (this.#placeOf(path) === place) yield { ...change, path }
      }
    }
  }

  /** The place to scan for a session that works in `directory`, unless the workspace's own snapshot covers that. */
  placeFor(directory: string) {
    const real = realPath(directory)
    const path = relativePath(this.#workspace, real)
    const root = this.roots.get('')
    if (!path || (root && isFolder(this.#trees.find(root, path)))) return ''
    const repository = GitRepository.around(real)?.root
    return repository && !isWithin(repository, this.#workspace) ? relativePath(this.#workspace, repository) : path
  }
}
