// DSH reads the first line of every log when it starts. This does the same.
import type { Release } from '../api/codes.ts'
import type { Header } from '../api/types.ts'
import { type Bytes, hasAt, readRange } from '../container/bytes.ts'
import { frameAt, MAGIC, RESERVED_FLAGS } from '../container/frames.ts'
import { decodeFrames } from '../container/zstd.ts'
import { parseLogName } from '../format/location.ts'
import { KIB, MIB } from '../limits.ts'
import { isCount } from '../json.ts'
import { oddNumberIn, parseObject } from '../rows/json.ts'
import type { Effect } from './effects.ts'

const NEWLINE = 10
const MAX_HEADER_BYTES = 16 * MIB
const UNLISTED: Effect = { impact: 'unlisted' }

/** The header that DSH lists, or else what each release does about the file. */
export type Listing = { header: Header; effects?: never } | { header?: never; effects: Record<Release, Effect> }

const inBoth = (effect: Effect): Listing => ({ effects: { '0.1': effect, '0.2': effect } })
const badFrame = (reason?: string): Listing => ({
  effects: {
    '0.1': { impact: 'startup', quote: reason && `corrupt Zstandard session log: ${reason}` },
    '0.2': UNLISTED,
  },
})

async function firstLine(file: Blob, isFramed: boolean): Promise<Bytes | Listing> {
  for (let size = 4 * KIB; size <= MAX_HEADER_BYTES; size *= 8) {
    const head = await readRange(file, 0, size)
    if (!isFramed && head.includes(NEWLINE)) return head.subarray(0, head.indexOf(NEWLINE))
    if (isFramed && head.length >= MAGIC.length) {
      const { state, end, blocks } = frameAt(head, 0, Infinity)
      if (!hasAt(head, MAGIC)) return badFrame('invalid frame magic at byte 0')
      if (state === 'invalid' || (head[MAGIC.length] ?? 0) & RESERVED_FLAGS) return badFrame()
      if (state === 'whole') {
        const text = decodeFrames(head.subarray(0, end), blocks.length)
        if (!text) return badFrame('header frame failed validation')
        const isOneLine = text.length > 0 && text.indexOf(NEWLINE) === text.length - 1
        return isOneLine ? text.subarray(0, -1) : badFrame('first frame is not exactly one header line')
      }
    }
    if (size >= file.size) return inBoth(UNLISTED)
  }
  return isFramed ? badFrame() : inBoth(UNLISTED)
}

/** DSH goes by the name. A file of any other name is judged as if it had the one that fits its first bytes. */
export async function isReadAsFrames(file: Blob, fileName = '') {
  return parseLogName(fileName)?.compressed ?? !/^\W{0,4}[{[]/.test(await file.slice(0, 8).text())
}

export async function listingOf(file: Blob, fileName = ''): Promise<Listing> {
  const line = await firstLine(file, await isReadAsFrames(file, fileName))
  if (!(line instanceof Uint8Array)) return line
  const row = parseObject(line)
  if (row?.type !== 'session') return inBoth(UNLISTED)
  if ('sandboxMode' in row || 'approvalPolicy' in row)
    return inBoth({ impact: 'startup', quote: 'session header uses retired policy baseline fields' })
  const named = parseLogName(fileName)?.version
  if (isCount(row.version) && named !== undefined && named !== row.version) {
    const quote = `session generation filename identifies v${named}, but its header identifies v${row.version}`
    // DSH 0.1.0 knows only one name.
    return { effects: { '0.1': UNLISTED, '0.2': { impact: 'startup', quote } } }
  }
  const isWhole = typeof row.id === 'string' && [row.version, row.createdAt, row.delegationDepth].every(isCount)
  if (!isWhole || oddNumberIn(row)) return inBoth(UNLISTED)
  if (row.cwd !== undefined && typeof row.cwd !== 'string')
    return { effects: { '0.1': { impact: 'startup' }, '0.2': UNLISTED } }
  return { header: row as unknown as Header }
}
