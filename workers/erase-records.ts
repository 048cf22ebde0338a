// Finds a secret in this browser's records, and erases it there.
import { del, get, keys, set, update } from 'idb-keyval'
import { database, keysUnder, logKey, write } from './database.ts'
import type { NamedFile } from './engine/api/types.ts'
import type { Eraser } from './engine/erase/eraser.ts'
import { eraseInFile } from './engine/erase/file.ts'

export interface BrowserPlace {
  kind: 'library' | 'browserWork' | 'browserCache'
  /** Of a log in the library. */
  name: string
  copies: number
}

interface LibraryEntry {
  path: string
  name?: string
  bytes: number
  facts?: { title?: string }
}

/** They are made again from the logs. */
const CACHES = new Set(['index', 'search', 'session-verdicts'])

const kindOf = (key: string[]) => (key[0] === 'log' ? key[2] : key[0]) ?? ''

const dropCachesOf = (logId: string) =>
  write((store) => {
    for (const kind of CACHES) store.delete(keysUnder(...logKey(logId, kind)))
  })

/** Each gives the number of copies that it found. */
async function inLog(eraser: Eraser, logId: string, writes: boolean) {
  const file = await get<Blob>(logKey(logId, 'file'), database)
  const { copies = 0, cleaned } = file ? await eraseInFile(file, eraser, { name: 'session.jsonl', writes }) : {}
  if (!cleaned) return copies
  await dropCachesOf(logId)
  const entry = await get<LibraryEntry>(['entry', logId], database)
  await write((store) => {
    store.put(cleaned, logKey(logId, 'file'))
    if (entry) store.put({ ...entry, bytes: cleaned.size }, ['entry', logId])
  })
  return copies
}

async function inMedia(eraser: Eraser, key: string[], writes: boolean) {
  const media = (await get<NamedFile[]>(key, database)) ?? []
  let copies = 0
  for (const each of media) {
    const found = await eraseInFile(each.file, eraser, { name: each.name, writes })
    copies += found.copies + eraser.counting(() => (each.name = eraser.mask(each.name)))
    each.file = found.cleaned ?? each.file
  }
  if (writes && copies > 0) await set(key, media, database)
  return copies
}

async function inRecord(eraser: Eraser, key: string[], writes: boolean) {
  const record: unknown = await get(key, database)
  const copies = eraser.counting(() => eraser.maskRecord(record))
  if (!writes || copies === 0) return copies
  if (!CACHES.has(kindOf(key))) await update(key, eraser.maskRecord, database)
  else await (key[0] === 'log' ? dropCachesOf(key[1] ?? '') : del(key, database))
  return copies
}

/** Tells what held the value. */
export async function searchRecords(eraser: Eraser, erases: boolean) {
  const places = new Map<string, BrowserPlace>()
  for (const key of await keys<string[]>(database)) {
    const [kind, [, logId = '']] = [kindOf(key), key]
    const copies = await (kind === 'file'
      ? inLog(eraser, logId, erases)
      : (kind === 'media' ? inMedia : inRecord)(eraser, key, erases))
    if (copies === 0) continue
    const entry = ['file', 'media', 'entry'].includes(kind) && (await get<LibraryEntry>(['entry', logId], database))
    const place: BrowserPlace = entry
      ? { kind: 'library', name: eraser.mask(entry.name || entry.facts?.title || entry.path), copies: 0 }
      : { kind: CACHES.has(kind) ? 'browserCache' : 'browserWork', name: '', copies: 0 }
    const id = entry ? logId : place.kind
    places.set(id, { ...place, copies: copies + (places.get(id)?.copies ?? 0) })
  }
  return [...places.values()]
}
