const HEADER_BYTES = 12
const STAT_BYTES = 40
const EXTENDED_FLAG = 0x4000

/** The paths in a git index of version 2, 3 or 4 (see gitformat-index). A cut or foreign file gives what it can. */
export function* indexPaths(index: Buffer, hashBytes: number) {
  if (index.length < HEADER_BYTES || index.toString('latin1', 0, 4) !== 'DIRC') return
  const sharesPrefixes = index.readUInt32BE(4) === 4
  let previous: Buffer = Buffer.alloc(0)
  let start = HEADER_BYTES
  for (let left = index.readUInt32BE(8); left > 0; left--) {
    let at = start + STAT_BYTES + hashBytes
    if (at + 2 > index.length) return
    at += index.readUInt16BE(at) & EXTENDED_FLAG ? 4 : 2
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
      yield previous.toString()
      start = end + 1
    } else {
      yield index.toString('utf8', at, end)
      start += (end - start + 8) & ~7
    }
  }
}
