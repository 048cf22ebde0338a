// A store for the engine that moves Blobs from the browser's memory to its disk.
import { createStore, promisifyRequest, set } from 'idb-keyval'
import { IN_MEMORY, type Store } from './engine/container/store.ts'
import { MIB } from './engine/limits.ts'

/** Most sessions need no more, and never touch the disk. */
const IN_MEMORY_BYTES = 16 * MIB

const scratch = createStore('message-forge-scratch', 'parts')
const owner = Math.random()
let keptBytes = 0

/** A Blob that comes back from IndexedDB is a file, which outlives its record for as long as it is in use. */
async function park(part: Blob, key: number[]) {
  await set(key, part, scratch)
  return scratch('readwrite', (records) => {
    const parked = promisifyRequest(records.get(key) as IDBRequest<Blob | undefined>)
    records.delete(key)
    return parked
  })
}

export function parkedBlobs(): Store {
  // A worker that was ended between the two steps has left a record.
  scratch('readwrite', (records) => void records.clear()).catch(() => undefined)
  return {
    ...IN_MEMORY,
    async keep(bytes) {
      const part = IN_MEMORY.keep(bytes)
      if ((keptBytes += part.size) <= IN_MEMORY_BYTES) return part
      // With no room on the disk, it stays where it is.
      return (await park(part, [owner, keptBytes]).catch(() => undefined)) ?? part
    },
  }
}
