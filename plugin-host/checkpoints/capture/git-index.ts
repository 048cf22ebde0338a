import { hash } from 'node:crypto'
import { remember } from '../../remember.ts'

const HEADER_BYTES = 12
const MODE_AT = 24
const STAT_BYTES = 40
const EXTENDED_FLAG = 0x4000
/** The bits of the flags that hold the length of the path. */
const PATH_LENGTH = 0xfff

export interface IndexEntry {
  path: string
  /** Where the bytes before its path start and end: times, mode, size, object id and flags. */
  start: number
  end: number
}

/** The entries of a git index of version 2, 3 or 4 (see gitformat-index). A cut or foreign file gives what it can. */
export function* indexEntries(index: Buffer, hashBytes: number, encoding: 'utf8' | 'latin1'): Generator<IndexEntry> {
  if (index.length < HEADER_BYTES || index.toString('latin1', 0, 4) !== 'DIRC') return
  const sharesPrefixes = index.readUInt32BE(4) === 4
  let previous: Buffer = Buffer.alloc(0)
  let start = HEADER_BYTES
  for (let left = index.readUInt32BE(8); left > 0; left--) {
    let at = start + STAT_BYTES + hashBytes
    if (at + 2 > index.length) return
    at += index.readUInt16BE(at) & EXTENDED_FLAG ? 4 : 2
    const pathAt = at
    let dropped = -1
    for (let more = sharesPrefixes; more; at++) {
      const byte = index[at] ?? 0
      dropped = (dropped + 1) * 128 + (byte & 127)
      more = byte > 127
    }
    const end = index.indexOf(0, at)
    if (end < 0) return
    if (sharesPrefixes) {
      previous = Buffer.concat([previous.subarray(0, previous.length - dropped), index.subarray(at, end)])
      yield { path: previous.toString(encoding), start, end: pathAt }
      start = end + 1
    } else {
      yield { path: index.toString(encoding, at, end), start, end: pathAt }
      start += (end - start + 8) & ~7
    }
  }
}

/** What is staged at one path. */
export interface Staged {
  /** The bytes before the path: of its one entry, or of each side of a conflict. */
  heads: Buffer[]
  /** Leaves out the path, and the times, which any `git status` may renew. */
  content: string
}

/** By path, with one character for each byte, since a path need not be UTF-8. */
export function stagedIn(index: Buffer, hashBytes: number) {
  const staged = new Map<string, Staged>()
  for (const { path, start, end } of indexEntries(index, hashBytes, 'latin1')) {
    const flagsAt = start + STAT_BYTES + hashBytes
    const id = index.toString('latin1', start + STAT_BYTES, flagsAt)
    const flags = `${index.readUInt16BE(flagsAt) & ~PATH_LENGTH} ${index.toString('latin1', flagsAt + 2, end)}`
    const entry = remember(staged, path, (): Staged => ({ heads: [], content: '' }))
    entry.heads.push(index.subarray(start, end))
    entry.content += `${index.readUInt32BE(start + MODE_AT)} ${id} ${flags}`
  }
  return staged
}

/** The paths that two indexes stage differently. */
export function differingPaths(a: Buffer, b: Buffer, hashBytes: number) {
  const [first, second] = [stagedIn(a, hashBytes), stagedIn(b, hashBytes)]
  const differing = [...first, ...second].filter(([path]) => first.get(path)?.content !== second.get(path)?.content)
  return differing.map(([path]) => Buffer.from(path, 'latin1').toString())
}

/** An index of version 3, with no extensions. */
export function indexOf(staged: Map<string, Staged>, hashBytes: number) {
  const flagsAt = STAT_BYTES + hashBytes
  function entryOf(head: Buffer, path: string) {
    const entry = Buffer.alloc((head.length + path.length + 8) & ~7)
    entry.write(path, head.copy(entry), 'latin1')
    entry.writeUInt16BE((head.readUInt16BE(flagsAt) & ~PATH_LENGTH) | Math.min(path.length, PATH_LENGTH), flagsAt)
    return entry
  }
  const entries = [...staged]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([path, { heads }]) => heads.map((head) => entryOf(head, path)))
  const header = Buffer.from('DIRC\0\0\0\x03\0\0\0\0', 'latin1')
  header.writeUInt32BE(entries.length, 8)
  const body = Buffer.concat([header, ...entries])
  return Buffer.concat([body, hash(hashBytes === 32 ? 'sha256' : 'sha1', body, 'buffer')])
}

/** A split or sparse index holds more than its entries. A false match only means that an index is left alone. */
export function isPartial(index: Buffer, hashBytes: number) {
  const extensionsAt = [...indexEntries(index, hashBytes, 'latin1')].at(-1)?.end ?? 0
  return ['link\0', 'sdir\0'].some((name) => index.includes(name, extensionsAt, 'latin1'))
}
