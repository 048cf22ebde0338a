import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  type Stats,
} from 'node:fs'
import { resolve } from 'node:path'
import { hasCode } from '../../reason.ts'
import { type Entry, folderEntry, uncovered } from '../storage/entries.ts'
import type { UncoveredReason } from '../types.ts'
import { idOf, lstatIfThere, NO_STAMP, sameStamp, type Stamp, trustedStamp } from './stamps.ts'

const ATTEMPTS = 3
/** Should the path have just become a link or a FIFO, opening it neither follows nor waits. */
const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK

export interface Reader {
  maxFileBytes: number
  /** Returns the bytes' hash, and may store them. */
  keep: (bytes: Buffer) => string
  /** Whether the bytes hold a secret that was erased, and must not be stored again. */
  withholds?: (bytes: Buffer) => boolean
}

export const modeOf = (stats: Stats) => stats.mode & 0o7777

export const markOf = (stats: Stamp) => `${stats.size}@${stats.mtimeMs}`

export const leftOut = (reason: UncoveredReason, stats: Stats) =>
  uncovered(reason, stats.isFile() && reason !== 'repository' ? markOf(stats) : undefined, idOf(stats))

/** Undefined unless the file is, after the read, still the one that `stats` describes. */
function readUnchanged(path: string, stats: Stats) {
  const file = openSync(path, READ_FLAGS)
  try {
    const bytes = Buffer.allocUnsafe(stats.size)
    for (let filled = 0; filled < bytes.length;) {
      const count = readSync(file, bytes, filled, bytes.length - filled, filled)
      if (count === 0) return undefined
      filled += count
    }
    return sameStamp(fstatSync(file), stats) ? bytes : undefined
  } finally {
    closeSync(file)
  }
}

const unstamped = (entry: Entry | null) => ({ entry, stamp: NO_STAMP })

/** Reads one path as it is, following no link. `known` saves the first `lstat`. */
export function readEntry(path: string, reader: Reader, known?: Stats): { entry: Entry | null; stamp: Stamp } {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const readAt = Date.now()
    let stats, bytes
    try {
      stats = (attempt === 0 ? known : undefined) ?? lstatIfThere(path)
      if (!stats) return unstamped(null)
      if (stats.isDirectory()) return unstamped(folderEntry(modeOf(stats), '', idOf(stats)))
      if (stats.isSymbolicLink()) bytes = readlinkSync(path, 'buffer')
      else if (!stats.isFile()) return unstamped(leftOut('special', stats))
      else if (stats.size > reader.maxFileBytes) return unstamped(leftOut('too-large', stats))
      else bytes = readUnchanged(path, stats)
    } catch (error) {
      if (hasCode(error, 'ENOENT', 'ELOOP', 'EINVAL', 'EISDIR')) continue
      return unstamped(uncovered('unreadable'))
    }
    if (!bytes) continue
    if (reader.withholds?.(bytes)) return unstamped(leftOut('erased', stats))
    const [type, mode] = stats.isFile() ? (['file', modeOf(stats)] as const) : (['link', 0o777] as const)
    const entry = { type, mode, size: bytes.length, hash: reader.keep(bytes), id: idOf(stats) }
    return { entry, stamp: trustedStamp(stats, readAt) }
  }
  return unstamped(uncovered('unsettled'))
}

/** A file that is only consulted, such as one of git's. It counts as empty unless it is a regular file that can be read. */
export function readPlainFile(path: string) {
  try {
    return lstatIfThere(path)?.isFile() ? readFileSync(path) : Buffer.alloc(0)
  } catch {
    return Buffer.alloc(0)
  }
}

/** A folder that is only consulted. It counts as empty unless it can be read. */
export function list(start: string, folder = '') {
  try {
    return readdirSync(resolve(start, folder), { withFileTypes: true })
  } catch {
    return []
  }
}
