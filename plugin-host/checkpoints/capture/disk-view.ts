import { readdirSync } from 'node:fs'
import { isAbsolute, join, sep } from 'node:path'
import { ancestorsOf, isRepositoryName } from '../paths.ts'
import { type Entry, isFolder, isUncovered, type Uncovered, uncovered } from '../storage/entries.ts'
import { readEntry, type Reader } from './read-entry.ts'

const isPlainName = (name: string) => !['', '.', '..'].includes(name) && !name.includes(sep) && !name.includes('\0')

/** Single paths of a workspace, each read once, whatever the ignore rules say. It never passes through a link. */
export class DiskView {
  readonly workspace: string
  readonly #excluded: Set<string>
  readonly #reader: Reader
  readonly #entries = new Map<string, Entry | null>()
  readonly #listings = new Map<string, Set<string> | undefined>()

  constructor(workspace: string, excluded: Set<string>, reader: Reader) {
    this.workspace = workspace
    this.#excluded = excluded
    this.#reader = reader
  }

  /** Why the path must never be read or written, if so. */
  bars(path: string): Uncovered | undefined {
    const names = path.split('/')
    if (isAbsolute(path) || !names.every(isPlainName)) return uncovered('outside')
    if (names.some(isRepositoryName)) return uncovered('repository')
    const isExcluded = [...ancestorsOf(path), path].some((part) => this.#excluded.has(join(this.workspace, part)))
    return isExcluded ? uncovered('excluded') : undefined
  }

  /** Undefined if the folder cannot be read. */
  names(folder: string) {
    if (!this.#listings.has(folder)) {
      try {
        this.#listings.set(folder, new Set(readdirSync(join(this.workspace, folder))))
      } catch {
        this.#listings.set(folder, undefined)
      }
    }
    return this.#listings.get(folder)
  }

  entry(path: string): Entry | null {
    if (!this.#entries.has(path)) this.#entries.set(path, this.bars(path) ?? this.#read(path))
    return this.#entries.get(path) ?? null
  }

  #read(path: string) {
    const folder = ancestorsOf(path).at(-1) ?? ''
    if (folder) {
      const parent = this.entry(folder)
      if (!isFolder(parent)) return isUncovered(parent) ? parent : null
    }
    const names = this.names(folder)
    if (!names) return uncovered('unreadable')
    // Only the listing tells `readme` from `README` where the file system does not.
    if (!names.has(path.slice(path.lastIndexOf('/') + 1))) return null
    return readEntry(join(this.workspace, path), this.#reader).entry
  }
}
