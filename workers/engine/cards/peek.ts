import type { Card } from '../api/types.ts'
import { find, hasAt, readRange } from '../container/bytes.ts'
import { frameAt, MAGIC } from '../container/frames.ts'
import { KIB } from '../limits.ts'
import { indexLog } from './log-index.ts'
import { LogView } from './log-view.ts'

const HEAD_BYTES = 16 * KIB
const TAIL_BYTES = 64 * KIB
const PLAIN_TAIL_BYTES = 256 * KIB
const NEWLINE = [10]

/** The newest cards of a log of `MIN_PEEKED_BYTES` or more, from its header and its tail alone. Empty if that fails. */
export async function peekLog(file: Blob): Promise<Card[]> {
  const [head, end] = await Promise.all([
    readRange(file, 0, HEAD_BYTES),
    readRange(file, file.size - PLAIN_TAIL_BYTES, file.size),
  ])
  const isFramed = hasAt(head, MAGIC)
  const header = head.subarray(0, isFramed ? frameAt(head, 0).end : find(head, NEWLINE) + 1)
  const nearStart = isFramed ? find(end, MAGIC, end.length - TAIL_BYTES) : find(end, NEWLINE) + 1
  const tail = end.subarray(nearStart < end.length ? nearStart : find(end, MAGIC))
  const sample = new Blob([header, tail])
  const indexed = await indexLog(sample)
  if (!indexed.ok) return []
  // What the mender did here is about the cut that we made, and says nothing of the log.
  return new LogView(sample, indexed.value).cards(indexed.value.context).filter(({ repair }) => !repair)
}
