import { readdirSync } from 'node:fs'
import { isAbsolute, resolve, sep } from 'node:path'
import { remember } from '../../remember.ts'
import { isAtOrUnder, isRepositoryName, isWithin, nameOf, parentOf } from '../paths.ts'
import { carriedEntry, type Entry, isFolder, isUncovered, type Uncovered, uncovered } from '../storage/entries.ts'
import { leftOut, readEntry, type Reader } from './read-entry.ts'
import { idOf, statsOrNothing } from './stamps.ts'

const isPlainName = (name: string) => !['', '.', '..'].includes(name) && !name.includes(sep) && !name.includes('\0')

/** Single paths of a workspace, each read once, whatever the ignore rules say. It never passes through a link. */
export class DiskView {
  readonly workspace: string
  /** What it may see beyond the workspace's own paths: folders where a session worked, and files of git. */
  readonly reach: string[]
  /** Each with a separator at its end. */
  readonly #excluded: string[]
  readonly #reader: Reader
  readonly #entries = new Map<string, Entry | null>()
  readonly #listings = new Map<string, Set<string> | undefined>()

  constructor(workspace: string, reach: string[], excluded: Set<string>, reader: Reader) {
    this.workspace = workspace
    this.reach = reach
    this.#excluded = [...excluded].filter((folder) => !isWithin(folder, workspace)).map((folder) => folder + sep)
    this.#reader = reader
  }

  absolute(path: string) {
    return resolve(this.workspace, path)
  }

  #leadsToReach(path: string) {
    return this.reach.some((reached) => isAtOrUnder(path, reached))
  }

  /** Why the path must never be read or written, if so. */
  bars(path: string): Uncovered | undefined {
    if (this.#leadsToReach(path)) return undefined
    const top = this.reach.find((reached) => isAtOrUnder(reached, path))
    const rest = top ? path.slice(top.length + 1) : path
    const names = rest.split('/')
    if (isAbsolute(rest) || !names.every(isPlainName)) return uncovered('outside')
    if (names.some(isRepositoryName)) return uncovered('repository')
    return this.isExcluded(this.absolute(path)) ? uncovered('excluded') : undefined
  }

  isExcluded(absolute: string) {
    return this.#excluded.some((folder) => (absolute + sep).startsWith(folder))
  }

  /** Undefined if the folder cannot be read. */
  names(folder: string) {
    return remember(this.#listings, folder, () => {
      try {
        return new Set(readdirSync(this.absolute(folder)))
      } catch {
        return undefined
      }
    })
  }

  entry(path: string): Entry | null {
    return this.#entries.get(path) ?? this.bars(path) ?? this.#unbarred(path)
  }

  /** Also outside the workspace, where only a size and a time are noted. */
  look(path: string) {
    const entry = this.entry(path)
    if (!isUncovered(entry) || entry.reason !== 'outside') return entry
    const stats = statsOrNothing(this.absolute(path))
    return stats ? leftOut('outside', stats) : null
  }

  /** What is at a path that a restore would rename, which may be a repository and is not read. */
  carried(path: string): Entry | null {
    const folder = parentOf(path)
    if (isAbsolute(path) || !isPlainName(nameOf(path))) return uncovered('outside')
    const parent = folder ? this.entry(folder) : undefined
    if (parent !== undefined && !isFolder(parent)) return isUncovered(parent) ? parent : null
    const stats = statsOrNothing(this.absolute(path))
    return stats ? carriedEntry(idOf(stats)) : null
  }

  #unbarred(path: string): Entry | null {
    return remember(this.#entries, path, () => this.#read(path))
  }

  #read(path: string) {
    const folder = parentOf(path)
    if (nameOf(path) === '..') return readEntry(this.absolute(path), this.#reader).entry
    if (folder) {
      const parent = this.#unbarred(folder)
      if (!isFolder(parent)) return isUncovered(parent) ? parent : null
    }
    const names = this.names(folder)
    if (!names) return uncovered('unreadable')
    // Only the listing tells `readme` from `README` where the file system does not.
    if (!names.has(nameOf(path))) return null
    return readEntry(this.absolute(path), this.#reader).entry
  }
}
