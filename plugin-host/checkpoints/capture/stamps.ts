import { lstatSync, type Stats } from 'node:fs'

/** While these four stay the same, so do the bytes. A tool can put back the mtime, but not the ctime. */
export type Stamp = Pick<Stats, 'size' | 'mtimeMs' | 'ctimeMs' | 'ino'>

/** Matches no file. */
export const NO_STAMP: Stamp = { size: -1, mtimeMs: 0.5, ctimeMs: 0.5, ino: 0.5 }

const MAY_BE_MISSING = { throwIfNoEntry: false } as const

export const lstatIfThere = (path: string) => lstatSync(path, MAY_BE_MISSING)

export const sameStamp = (a: Stamp, b: Stamp) =>
  a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino

/** A time with no fraction comes from a file system that counts in whole seconds, or in twos. */
const isRecent = (time: number, now: number) => Math.abs(now - time) < (time % 1000 === 0 ? 2500 : 25)

/** The stamp to remember, given when reading began. None, if a write in the same clock tick could still hide behind it. */
export function trustedStamp({ size, mtimeMs, ctimeMs, ino }: Stamp, readAt: number): Stamp {
  return isRecent(ctimeMs, readAt) || isRecent(mtimeMs, readAt) ? NO_STAMP : { size, mtimeMs, ctimeMs, ino }
}

export const packStamps = (stamps: Stamp[]) =>
  new Uint8Array(new Float64Array(stamps.flatMap((at) => [at.size, at.mtimeMs, at.ctimeMs, at.ino])).buffer)

export function unpackStamps(bytes: Uint8Array): Stamp[] {
  const numbers = new Float64Array(bytes.slice().buffer)
  const at = (index: number) => numbers[index] ?? -1
  return Array.from({ length: numbers.length / 4 }, (_, n) => ({
    size: at(4 * n),
    mtimeMs: at(4 * n + 1),
    ctimeMs: at(4 * n + 2),
    ino: at(4 * n + 3),
  }))
}
