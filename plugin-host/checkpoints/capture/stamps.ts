import { lstatSync, type Stats } from 'node:fs'

/** While these four stay the same, so do the bytes. A tool can put back the mtime, but not the ctime. */
export type Stamp = Pick<Stats, 'size' | 'mtimeMs' | 'ctimeMs' | 'ino'>

/** Matches no file. */
export const NO_STAMP: Stamp = { size: -1, mtimeMs: 0, ctimeMs: 0, ino: 0 }

const MAY_BE_MISSING = { throwIfNoEntry: false } as const

export const lstatIfThere = (path: string) => lstatSync(path, MAY_BE_MISSING)

/** An inode's number alone is given to the next new file, so its time of birth goes with it. */
export const idOf = ({ ino, birthtimeMs }: Stats) => `${ino}@${birthtimeMs}`

/** 0 where the system keeps no time of birth. */
export const birthOf = (id: string) => Number(id.split('@')[1])

/** For a look that may fail: the path may lead through a file, or be unreadable. */
export function statsOrNothing(path: string) {
  try {
    return lstatIfThere(path)
  } catch {
    return undefined
  }
}

export const sameStamp = (a: Stamp, b: Stamp) =>
  a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino

/** A time with no fraction comes from a file system that counts in whole seconds, or in twos. */
const isRecent = (time: number, now: number) => Math.abs(now - time) < (time % 1000 === 0 ? 2500 : 25)

/** The stamp to remember, given when reading began. None, if a write in the same clock tick could still hide behind it. */
export function trustedStamp({ size, mtimeMs, ctimeMs, ino }: Stamp, readAt: number): Stamp {
  return isRecent(ctimeMs, readAt) || isRecent(mtimeMs, readAt) ? NO_STAMP : { size, mtimeMs, ctimeMs, ino }
}

export const NUMBERS_PER_STAMP = 4
export const BYTES_PER_STAMP = NUMBERS_PER_STAMP * Float64Array.BYTES_PER_ELEMENT

export function writeStamp(numbers: Float64Array, slot: number, { size, mtimeMs, ctimeMs, ino }: Stamp) {
  numbers[4 * slot] = size
  numbers[4 * slot + 1] = mtimeMs
  numbers[4 * slot + 2] = ctimeMs
  numbers[4 * slot + 3] = ino
}

export const stampAt = (numbers: Float64Array, slot: number): Stamp => ({
  size: numbers[4 * slot] ?? -1,
  mtimeMs: numbers[4 * slot + 1] ?? 0,
  ctimeMs: numbers[4 * slot + 2] ?? 0,
  ino: numbers[4 * slot + 3] ?? 0,
})
