// A store for the engine that moves Blobs from the browser's memory to its disk.
import { clear, createStore, promisifyRequest, set } from 'idb-keyval'
import { IN_MEMORY, type Store } from './engine/container/store.ts'
import { MIB } from './engine/limits.ts'

/** Most sessions need no more, and never touch the disk. */
const IN_MEMORY_BYTES = 16 * MIB

/** Frames are small and many, and each trip to the disk has its price. */
const GATHER_MS = 250

const scratch = createStore('message-forge-scratch', 'parts')
/**
 * A Blob's memory is freed only by the collector, which takes every Blob for tiny and lets hundreds of MiB pile up.
 * An unused buffer of the same size tells it the truth, and takes no memory itself.
 */
const weights = new WeakMap<Blob, ArrayBuffer>()
let keptBytes = 0
let gathering: { parts: Blob[]; size: number; parked: Promise<Blob> } | undefined

/** A Blob that comes back from IndexedDB is a file, which outlives its record for as long as it is in use. */
async function park(part: Blob) {
  const key = Math.random()
  await set(key, part, scratch)
  const parked = await scratch('readwrite', (records) => {
    const found = promisifyRequest(records.get(key) as IDBRequest<Blob | undefined>)
    records.delete(key)
    return found
  })
  return parked ?? part
}

async function parkWithOthers(part: Blob) {
  const parts: Blob[] = []
  const batch = (gathering ??= {
    parts,
    size: 0,
    parked: new Promise((resolve) => setTimeout(resolve, GATHER_MS)).then(() => {
      gathering = undefined
      return park(new Blob(parts))
    }),
  })
  const [start, end] = [batch.size, (batch.size += part.size)]
  batch.parts.push(part)
  return (await batch.parked).slice(start, end)
}

/** A worker that is ended between the two steps of parking leaves a record. */
export const clearParked = () => void clear(scratch).catch(() => undefined)

export function parkedBlobs(): Store {
  clearParked()
  return {
    ...IN_MEMORY,
    keep(bytes) {
      const part = IN_MEMORY.keep(bytes)
      if ((keptBytes += part.size) <= IN_MEMORY_BYTES) return part
      // With no room on the disk, it stays where it is.
      weights.set(part, new ArrayBuffer(part.size))
      return (part.size < MIB ? parkWithOthers(part) : park(part)).catch(() => part)
    },
  }
}
