// Where the engine puts the large files that it makes: in memory, unless its host lends it a disk.
import { MIB } from '../limits.ts'
import type { Bytes } from './bytes.ts'

const SPOOL_BYTES = 2 * MIB
const MAX_UNKEPT_PARTS = 6

export interface Store {
  /** Copies bytes before it returns, so that the caller can use their buffer again. */
  keep(part: Bytes | Blob): Blob | Promise<Blob>
  /** `new Blob` need not understand what `keep` gives. */
  join(parts: (Blob | string)[]): Blob
}

export const IN_MEMORY = {
  keep: (part) => (part instanceof Blob ? part : new Blob([part])),
  join: (parts) => new Blob(parts),
} satisfies Store

let store: Store = IN_MEMORY
const unkept = new Set<Promise<unknown>>()

export const useStore = (other: Store) => void (store = other)
export const join = (parts: (Blob | string)[]) => store.join(parts)

/** A failure comes out when the result is awaited, however much later that is. */
export function keep(part: Bytes | Blob | Promise<Blob>) {
  const kept = part instanceof Promise ? part.then((file) => store.keep(file)) : Promise.resolve(store.keep(part))
  const over: Promise<unknown> = kept.catch(() => undefined).finally(() => unkept.delete(over))
  unkept.add(over)
  return kept
}

/** A sink cannot wait for the store, so whoever feeds it does. Otherwise a slow disk lets the parts pile up. */
export async function storeCaughtUp() {
  while (unkept.size > MAX_UNKEPT_PARTS) await Promise.race(unkept)
}

/** Makes a file from start to end, with only its last part in memory. */
export class Spool {
  readonly #parts: Promise<Blob>[] = []
  readonly #buffer = new Uint8Array(SPOOL_BYTES)
  readonly #encoder = new TextEncoder()
  #length = 0

  write(part: Uint8Array | string) {
    for (let rest = part; (rest = this.#fill(rest)).length > 0;) this.#flush()
  }

  /** For a source that can wait for the store. */
  readonly put = async (part: Uint8Array | string) => {
    this.write(part)
    await this.#parts.at(-2)
  }

  /** All that was written since the last call. */
  take() {
    this.#flush()
    return Promise.all(this.#parts.splice(0)).then(join)
  }

  /** Returns what did not fit. */
  #fill(part: Uint8Array | string) {
    const room = this.#buffer.subarray(this.#length)
    if (typeof part === 'string') {
      const { read, written } = this.#encoder.encodeInto(part, room)
      this.#length += written
      return part.slice(read)
    }
    room.set(part.subarray(0, room.length))
    this.#length += Math.min(part.length, room.length)
    return part.subarray(room.length)
  }

  #flush() {
    if (this.#length) this.#parts.push(keep(this.#buffer.subarray(0, this.#length)))
    this.#length = 0
  }
}

export async function spooled(parts: AsyncIterable<Uint8Array | string>) {
  const spool = new Spool()
  for await (const part of parts) await spool.put(part)
  return spool.take()
}
