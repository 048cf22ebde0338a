import { isObject, type JsonObject } from '../rows/json.ts'
import type { Dialect } from './dialect.ts'
import { PACKED_TYPES } from './packed-rows.ts'
import { V0, V1 } from './v0.ts'
import { V2 } from './v2.ts'
import { V3 } from './v3.ts'
import { V4 } from './v4.ts'

const DIALECTS = [V0, V1, V2, V3, V4]

export const isKnownVersion = (version: number) => version in DIALECTS

/** An unknown version is read as the newest known one. */
export const dialectOf = (version: number): Dialect => DIALECTS[version] ?? V4

export const isDshEventType = (type: unknown) =>
  typeof type === 'string' && (PACKED_TYPES.has(type) || [V0, V4].some(({ payloads }) => Object.hasOwn(payloads, type)))

/** The versions that could have written this row. */
function versionsOf({ type, data, surfaceOp }: JsonObject): number[] | undefined {
  if (type === 'assistant/chunk' || PACKED_TYPES.has(type)) return [0, 1]
  if (!isObject(data)) return undefined
  const message = type === 'user/message' ? data : data.message
  const kind = isObject(message) && isObject(message.source) ? message.source.kind : undefined
  if (type === 'tool/result' && isObject(message)) return message.role === 'tool' ? [4] : [0, 1, 2, 3]
  if (type === 'system/message') return kind === 'plugin' ? [3] : [4]
  if (type === 'assistant/message') return 'stream' in data ? [2, 3, 4] : [0, 1]
  if (type === 'request/header' && isObject(data.header) && 'system' in data.header) return [0, 1, 2]
  if (isObject(surfaceOp)) return 'startSeq' in surfaceOp ? [3, 4] : [0, 1, 2]
  return undefined
}

/** The version that fits most rows. Among equals the one that the file's name gives wins, then the most common. */
export function inferVersion(rows: JsonObject[], named?: number) {
  const fits = rows.map(versionsOf)
  const score = (version: number) => fits.filter((versions) => versions?.includes(version)).length
  const candidates = [...(named !== undefined && isKnownVersion(named) ? [named] : []), 0, 4, 3, 2]
  return candidates.reduce((best, version) => (score(version) > score(best) ? version : best))
}
