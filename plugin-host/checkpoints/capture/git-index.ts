import { hash } from 'node:crypto'

const HEADER_BYTES = 12
const MODE_AT = 24
const STAT_BYTES = 40
const EXTENDED_FLAG = 0x4000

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

/** What an index stages, by path and stage. `content` leaves out the times, which any `git status` may renew. */
function stagedIn(index: Buffer, hashBytes: number) {
  const staged = new Map<string, { path: string; fixed: Buffer; content: string }>()
  for (const { path, start, end } of indexEntries(index, hashBytes, 'latin1')) {
    const stage = (index.readUInt16BE(start + STAT_BYTES + hashBytes) >> 12) & 3
    const content = `${index.readUInt32BE(start + MODE_AT)} ${index.toString('latin1', start + STAT_BYTES, end)}`
    staged.set(`${path}\0${stage}`, { path, fixed: index.subarray(start, end), content })
  }
  return staged
}

/** The paths that two indexes stage differently. */
export function differingPaths(a: Buffer, b: Buffer, hashBytes: number) {
  const [first, second] = [stagedIn(a, hashBytes), stagedIn(b, hashBytes)]
  const differing = [...first, ...second].filter(([key]) => first.get(key)?.content !== second.get(key)?.content)
  return differing.map(([, { path }]) => Buffer.from(path, 'latin1').toString())
}

/**
 * Makes in `now` the change from `from` to `to`, and keeps what else has been staged. Undefined if both changed one
 * path, or if the index is split or sparse, where its entries are not all that it holds.
 */
export function mergeIndex(now: Buffer, from: Buffer, to: Buffer, hashBytes: number) {
  if (differingPaths(now, from, hashBytes).length === 0) return to
  if ([now, to].some((index) => ['link\0', 'sdir\0'].some((name) => hasExtension(index, name, hashBytes))))
    return undefined
  const [merged, old, next] = [stagedIn(now, hashBytes), stagedIn(from, hashBytes), stagedIn(to, hashBytes)]
  for (const key of new Set([...old.keys(), ...next.keys()])) {
    const [current, was, wanted] = [merged.get(key), old.get(key), next.get(key)]
    if (was?.content === wanted?.content || current?.content === wanted?.content) continue
    if (current?.content !== was?.content) return undefined
    if (wanted) merged.set(key, wanted)
    else merged.delete(key)
  }
  const header = Buffer.from('DIRC\0\0\0\x03\0\0\0\0', 'latin1')
  header.writeUInt32BE(merged.size, 8)
  const entries = [...merged]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([, { path, fixed }]) => [
      fixed,
      Buffer.from(path, 'latin1'),
      Buffer.alloc(8 - ((fixed.length + path.length) % 8)),
    ])
  const body = Buffer.concat([header, ...entries])
  return Buffer.concat([body, hash(hashBytes === 32 ? 'sha256' : 'sha1', body, 'buffer')])
}

/** Extensions follow the last entry. A false match only means that an index is left alone. */
const hasExtension = (index: Buffer, name: string, hashBytes: number) =>
  index.includes(name, [...indexEntries(index, hashBytes, 'latin1')].at(-1)?.end ?? 0, 'latin1')
