// Taking sessions out of the search index.
import { deleteIndexed } from '../../workers/search-records.ts'

/** A message on it says that logs have left the index. */
export const INDEX_CHANNEL = 'message-forge:search'

const searches = new BroadcastChannel(INDEX_CHANNEL)

/** A log that still exists is read again at the next search. */
export async function forgetSearched(logIds: string[]) {
  if (!logIds.length) return
  await deleteIndexed(logIds)
  searches.postMessage('forgotten')
}
