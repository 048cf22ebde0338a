import type { JsonObject } from '../json.ts'
import type { Dialect } from './dialect.ts'
import { type Entry, isReplacement } from './events.ts'
import { PACKED_TYPES } from './packed-rows.ts'

/** A numbered entry as the row that DSH stores. */
export function rowOf(entry: Entry, { replaceKeys: [startKey, endKey] }: Dialect): JsonObject {
  const { type, seq, time, data, cites, rest } = entry
  if (PACKED_TYPES.has(type)) return { type, seq0: seq, time0: time, data }
  const row: JsonObject = { type, seq, time, data }
  if (cites) row.sourceEventSeqs = cites
  if (entry.op)
    row.surfaceOp = isReplacement(entry)
      ? { op: 'replace', [startKey]: entry.op.start, [endKey]: entry.op.end }
      : entry.op
  return rest ? { ...row, ...rest } : row
}
