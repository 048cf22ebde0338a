// The library in IndexedDB. Each log has records of its own, so two tabs never write over each other's logs.
import { get, promisifyRequest } from 'idb-keyval'
import type { Place } from '../../plugin-host/protocol/logs.ts'
import { database, keysUnder, logKey, write } from '../../workers/database.ts'
import type { Health, Hints, NamedFile } from '../../workers/engine/api/types.ts'

/** Covers the entry and its `file` and `media` records. The cached index has the engine's own version. */
export const ENTRY_VERSION = 1

export interface LogEntry {
  version: number
  id: string
  /** The file's own name, or its path in the export zip. */
  path: string
  bytes: number
  addedAt: number
  /** For a subagent's log, the main log of the same export. That one also holds the media. */
  parentId?: string
  /** Inside DSH, where the log lies in the sessions folder. Such an entry is never stored, and its id is stable. */
  place?: Place
  /** Inside DSH, the session that this is the live log of. */
  sessionId?: string
  /** It came as an export zip or a shared page, so it may be someone else's. */
  imported?: true
  /** For a log taken from a checked sessions folder: what its bytes were, and what the folder said about it. */
  checked?: { sha256: string; hints: Hints }
  /** Given by the user. */
  name?: string
  /** From the diagnosis, once it has run. */
  facts?: { title?: string; formatVersion: number; health: Health; turns: number }
}

export interface NewLog {
  entry: LogEntry
  file: Blob
  media: NamedFile[]
}

const entryKey = (id: string) => ['entry', id]
const entriesIn = (store: IDBObjectStore) =>
  promisifyRequest(store.getAll(keysUnder('entry')) as IDBRequest<LogEntry[]>)

export const readEntries = () => database('readonly', entriesIn)
export const readFile = (id: string) => get<Blob>(logKey(id, 'file'), database)
export const readMedia = (id: string) => get<NamedFile[]>(logKey(id, 'media'), database)

export const storeLogs = (logs: NewLog[]) =>
  write((store) => {
    for (const { entry, file, media } of logs) {
      store.put(entry, entryKey(entry.id))
      store.put(file, logKey(entry.id, 'file'))
      if (media.length) store.put(media, logKey(entry.id, 'media'))
    }
  })

/** Changes only the given fields, and never brings back an entry that another tab has deleted. */
export const changeEntry = (id: string, change: Partial<LogEntry>) =>
  write(async (store) => {
    const entry = await promisifyRequest(store.get(entryKey(id)) as IDBRequest<LogEntry | undefined>)
    if (entry) store.put({ ...entry, ...change }, entryKey(id))
  })

export const deleteLogs = (ids: string[]) =>
  write((store) => {
    for (const id of ids) {
      store.delete(entryKey(id))
      store.delete(keysUnder('log', id))
    }
  })
