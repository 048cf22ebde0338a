// The search index in IndexedDB: three records for each log. It is only a cache of what the logs say.
import { get, getMany, promisifyRequest } from 'idb-keyval'
import { database, keysUnder, logKey, write } from './database.ts'
import type { IndexedLog, LogHead } from './engine/search/session-index.ts'
import type { SearchedCard } from './engine/search/open-searched.ts'

export type CardGroup = 'said' | 'records'

const keyOf = (logId: string, part: 'head' | CardGroup) => [...logKey(logId, 'search'), part]

export async function indexedLogIds() {
  const keys = await database('readonly', (store) => promisifyRequest(store.getAllKeys(keysUnder('log'))))
  return (keys as string[][]).flatMap(([, logId = '', kind, part]) =>
    kind === 'search' && part === 'head' ? logId : [],
  )
}

export const readHeads = (logIds: string[]) =>
  getMany<LogHead | undefined>(
    logIds.map((logId) => keyOf(logId, 'head')),
    database,
  )

export const readCards = (logId: string, group: CardGroup) => get<SearchedCard[]>(keyOf(logId, group), database)

export const storeIndexed = (logId: string, { head, said, records }: IndexedLog) =>
  write((store) => {
    store.put(head, keyOf(logId, 'head'))
    store.put(said, keyOf(logId, 'said'))
    store.put(records, keyOf(logId, 'records'))
  })

export const deleteIndexed = (logIds: string[]) =>
  write((store) => {
    for (const logId of logIds) store.delete(keysUnder(...logKey(logId, 'search')))
  })
