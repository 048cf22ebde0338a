import { readdirSync } from 'node:fs'
import { isAbsolute, join, sep } from 'node:path'
import { remember } from '../../remember.ts'
import { isRepositoryName, isWithin, parentOf } from '../paths.ts'
import { type Entry, isFolder, isUncovered, type Uncovered, uncovered } from '../storage/entries.ts'
import { readEntry, type Reader } from './read-entry.ts'

const isPlainName = (name: string) => !['', '.', '..'].includes(name) && !name.includes(sep) && !name.includes('\0')

/** Single paths of a workspace, each read once, whatever the ignore rules say. It never passes through a link. */
export class DiskView {
  readonly workspace: string
  /** Those inside the workspace, each with a separator at its end. */
  readonly #excluded: string[]
  readonly #reader: Reader
  readonly #entries = new Map<string, Entry | null>()
  readonly #listings = new Map<string, Set<string> | undefined>()

  constructor(workspace: string, excluded: Set<string>, reader: Reader) {
    this.workspace = workspace
    this.#excluded = [...excluded]
      .filter((folder) => folder !== workspace && isWithin(workspace, folder))
      .map((folder) => folder + sep)
    this.#reader = reader
  }

  /** Why the path must never be read or written, if so. */
  bars(path: string): Uncovered | undefined {
    const names = path.split('/')
    if (isAbsolute(path) || !names.every(isPlainName)) return uncovered('outside')
    if (names.some(isRepositoryName)) return uncovered('repository')
    const absolute = join(this.workspace, path, sep)
    const isExcluded = this.#excluded.some((folder) => absolute.startsWith(folder))
    return isExcluded ? uncovered('excluded') : undefined
  }

  /** Undefined if the folder cannot be read. */
  names(folder: string) {
    return remember(this.#listings, folder, () => {
      try {
        return new Set(readdirSync(join(this.workspace, folder)))
      } catch {
        return undefined
      }
    })
  }

  entry(path: string): Entry | null {
    return this.#entries.get(path) ?? this.bars(path) ?? this.#unbarred(path)
  }

  #unbarred(path: string): Entry | null {
    return remember(this.#entries, path, () => this.#read(path))
  }

  #read(path: string) {
    const folder = parentOf(path)
    if (folder) {
      const parent = this.#unbarred(folder)
      if (!isFolder(parent)) return isUncovered(parent) ? parent : null
    }
    const names = this.names(folder)
    if (!names) return uncovered('unreadable')
    // Only the listing tells `readme` from `README` where the file system does not.
    if (!names.has(path.slice(path.lastIndexOf('/') + 1))) return null
    return readEntry(join(this.workspace, path), this.#reader).entry
  }
}
