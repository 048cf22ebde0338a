// Up to v1, consecutive deltas of one block are stored as one row. The engine keeps them packed.
import { isCount, isList, isObject, type JsonObject } from '../json.ts'
import { anything, count, type Mending, object, or, string } from './shape.ts'

export const PACKED_TYPES = new Set<unknown>(['text-chunks', 'reasoning-chunks', 'tool-call-chunks'])

const shared = { turn: or(count, 0), step: or(count, 0), index: count, dt: or(anything, []) }
const TEXT_RUN = object({ ...shared, texts: anything })
const CALL_RUN = object({ ...shared, id: or(string, ''), args: anything }, { name: string })

function membersOf({ type, data }: JsonObject) {
  const members = isObject(data) ? (type === 'tool-call-chunks' ? data.args : data.texts) : undefined
  return isList(members) && members.length ? members : undefined
}

/** How many events a row stands for. */
export const eventCount = (row: JsonObject) => (PACKED_TYPES.has(row.type) ? (membersOf(row)?.length ?? 1) : 1)

export const seqOf = (row: JsonObject) => [row.seq, row.seq0].find(isCount)

export function timeOf(row: JsonObject) {
  const time = row.time ?? row.time0
  return Number.isSafeInteger(time) ? (time as number) : undefined
}

/** Mends the row's payload in place. False if it is beyond mending. */
export function mendPackedRow(row: JsonObject, mending: Mending) {
  const members = membersOf(row)
  const data = (row.type === 'tool-call-chunks' ? CALL_RUN : TEXT_RUN)(row.data, mending)
  if (!members?.every((member) => typeof member === 'string') || !isObject(data)) return false
  const gaps = isList(data.dt) ? data.dt : []
  if (gaps !== data.dt || gaps.length !== members.length - 1 || !gaps.every(Number.isSafeInteger)) {
    mending.fixes.push(['dt', data.dt])
    data.dt = members.slice(1).map((_, at) => (Number.isSafeInteger(gaps[at]) ? gaps[at] : 0))
  }
  return true
}

/** The events that a row stands for: itself, unless it is packed. */
export function expandRow(row: JsonObject): JsonObject[] {
  const members = PACKED_TYPES.has(row.type) ? membersOf(row) : undefined
  if (!members) return [row]
  const { turn, step, index, dt, id, name } = row.data as JsonObject
  let time = timeOf(row) ?? 0
  return members.map((member, at) => {
    const gap = isList(dt) ? dt[at - 1] : 0
    time += typeof gap === 'number' ? gap : 0
    const chunk =
      row.type === 'tool-call-chunks'
        ? { type: 'tool-call-delta', index, id, ...(name !== undefined && { name }), argumentsDelta: member }
        : { type: row.type === 'text-chunks' ? 'text-delta' : 'reasoning-delta', index, text: member }
    return { type: 'assistant/chunk', seq: (seqOf(row) ?? 0) + at, time, data: { turn, step, chunk } }
  })
}
