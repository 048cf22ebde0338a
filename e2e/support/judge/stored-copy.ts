import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { peekHeader } from './container.ts'

/** A log, and the name that tells DSH its version and encoding. */
export interface NamedLog {
  bytes: Buffer
  name: string
}

const nonEmpty = (value) => (typeof value === 'string' && value ? value : undefined)

export const compressionOf = (name: string) => (name.endsWith('.zstd') ? 'zstd' : 'none')

/** Makes the folder in which the store looks for the session that the header names. The first bytes are enough. */
export async function makePlace(store, { bytes, name }: NamedLog) {
  const header = peekHeader(bytes, compressionOf(name) === 'zstd')
  const id = nonEmpty(header.id) ?? 'unknown'
  const folder = dirname(store.locate({ id, cwd: nonEmpty(header.cwd) }).path)
  await mkdir(folder, { recursive: true })
  return { id, path: join(folder, name) }
}

export async function storeCopy(store, log: NamedLog) {
  const place = await makePlace(store, log)
  await writeFile(place.path, log.bytes)
  return place
}

export function emptyTurnAfter(events) {
  const turn = (events.findLast(({ type }) => type === 'turn/start')?.data.turn ?? 0) + 1
  return [
    { type: 'turn/start', seq: events.length, time: 1, data: { turn } },
    { type: 'turn/end', seq: events.length + 1, time: 1, data: { turn, reason: { kind: 'completed' } } },
  ]
}
