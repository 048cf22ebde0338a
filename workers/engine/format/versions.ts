import { type KnownEventTypes, stampOfEventTypes } from '../api/event-types.ts'
import { isObject, type JsonObject } from '../json.ts'
import type { Dialect } from './dialect.ts'
import { PACKED_TYPES } from './packed-rows.ts'
import { anyObject } from './shape.ts'
import { V0, V1 } from './v0.ts'
import { V2 } from './v2.ts'
import { V3 } from './v3.ts'
import { V4 } from './v4.ts'

const DIALECTS = [V0, V1, V2, V3, V4].map((dialect) => Object.freeze(dialect))

export const isKnownVersion = (version: number) => version in DIALECTS

let runningDsh: { dialect: Dialect; stamp: string } | undefined

/** Inside DSH, its own list of event types takes the place of ours: it may have more, or fewer. */
export function useEventTypes(known: KnownEventTypes | null) {
  const dialect = known && DIALECTS[known.formatVersion]
  if (!dialect) return void (runningDsh = undefined)
  const payloads = Object.fromEntries(known.types.map((type) => [type, dialect.payloads[type] ?? anyObject]))
  runningDsh = { dialect: Object.freeze({ ...dialect, payloads }), stamp: stampOfEventTypes(known) }
}

/** The format that DSH writes, if the engine runs inside one that has said so. */
export const runningFormat = () => runningDsh?.dialect.version

export const eventTypesStamp = () => runningDsh?.stamp ?? stampOfEventTypes()

/** An unknown version is read as the newest known one. */
export const dialectOf = (version: number): Dialect =>
  version === runningDsh?.dialect.version ? runningDsh.dialect : (DIALECTS[version] ?? V4)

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
