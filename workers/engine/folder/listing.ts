// DSH reads the first line of every log when it starts. This does the same.
import type { Header } from '../api/types.ts'
import { type Bytes, hasAt, readRange } from '../container/bytes.ts'
import { frameAt, MAGIC } from '../container/frames.ts'
import { decodeFrames } from '../container/zstd.ts'
import { pathOf } from '../format/location.ts'
import { KIB, MIB } from '../limits.ts'
import { isCount, oddNumberIn, parseObject } from '../rows/json.ts'
import { type Folder, nameOf, parentOf } from './folder.ts'

const NEWLINE = 10
const MAX_HEADER_BYTES = 16 * MIB
const RESERVED_FLAGS = 0x18

/** `skipped`: DSH starts, and does not list the session. */
export type Listed = Header | 'throws' | 'skipped'

async function firstLine(file: Blob, isCompressed: boolean): Promise<Bytes | 'throws' | 'skipped'> {
  for (let size = 4 * KIB; size <= MAX_HEADER_BYTES; size *= 8) {
    const head = await readRange(file, 0, size)
    if (!isCompressed && head.includes(NEWLINE)) return head.subarray(0, head.indexOf(NEWLINE))
    if (isCompressed && head.length >= MAGIC.length) {
      const { state, end, blocks } = frameAt(head, 0)
      if (!hasAt(head, MAGIC) || state === 'invalid' || (head[MAGIC.length] ?? 0) & RESERVED_FLAGS) return 'throws'
      const text = state === 'whole' && decodeFrames(head.subarray(0, end), blocks.length)
      if (text !== false)
        return text?.length && text.indexOf(NEWLINE) === text.length - 1 ? text.subarray(0, -1) : 'throws'
    }
    if (size >= file.size) return 'skipped'
  }
  return 'throws'
}

export async function listedAs({ read, readLazily = read }: Folder, path: string): Promise<Listed> {
  // A file that cannot be read gets its error when it is examined.
  const line = await readLazily(path)
    .then((file) => firstLine(file, path.endsWith('.zstd')))
    .catch(() => 'skipped' as const)
  if (typeof line === 'string') return line
  const row = parseObject(line)
  const isHeader =
    row?.type === 'session' &&
    typeof row.id === 'string' &&
    [row.version, row.createdAt, row.delegationDepth].every(isCount) &&
    !oddNumberIn(row)
  if (!isHeader) return 'skipped'
  if ('sandboxMode' in row || 'approvalPolicy' in row || !['string', 'undefined'].includes(typeof row.cwd))
    return 'throws'
  const header = row as unknown as Header
  const [project, session] = pathOf(header)
  const folder = parentOf(path)
  return nameOf(folder) === session && parentOf(folder) === project ? header : 'throws'
}
