// The IndexedDB store that the page and its workers share.
import { createStore } from 'idb-keyval'

export const database = createStore('message-forge', 'records')

/** Every record that belongs to a log is keyed like this, so that deleting the log deletes them all. */
export const logKey = (logId: string, kind: string) => ['log', logId, kind]

/** The keys that extend `prefix`. An array sorts after every string. */
export const keysUnder = (...prefix: string[]) => IDBKeyRange.bound(prefix, [...prefix, []])

/** One transaction: all of it is written, or none. Unlike idb-keyval's writes, a throw in `change` also undoes it. */
export const write = (change: (store: IDBObjectStore) => unknown) =>
  database('readwrite', async (store) => {
    const { transaction } = store
    const finished = new Promise<void>((resolve, reject) => {
      transaction.oncomplete = () => resolve()
      transaction.onabort = () => reject(transaction.error ?? new DOMException('The write was undone.', 'AbortError'))
    })
    const apply = async () => {
      try {
        await change(store)
      } catch (error) {
        if (!transaction.error) transaction.abort()
        throw error
      }
    }
    await Promise.all([apply(), finished])
  })
