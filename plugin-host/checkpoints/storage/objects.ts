import { hash as digest } from 'node:crypto'
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib'
import { Refused } from '../refusal.ts'
import type { Database } from './database.ts'

/** Small objects are compressed together, which is quicker and smaller than one by one. */
const BLOCK_BYTES = 32 * 1024
const CACHED_BLOCKS = 128
const ZSTD = { params: { [constants.ZSTD_c_compressionLevel]: 1 }, chunkSize: 16 * 1024 }

/** Trees get blocks of their own, so that walking them unpacks no file. */
export type Lane = 'content' | 'trees'

interface OpenBlock {
  id: number
  parts: Buffer[]
  size: number
}

export const hashOf = (bytes: Buffer) => digest('sha256', bytes)

export class Damaged extends Refused {
  readonly hash: string

  constructor(hash: string) {
    super('damaged', `The checkpoint store has lost or damaged object ${hash.slice(0, 12)}. Nothing was changed.`)
    this.hash = hash
  }
}

/** Bytes by their SHA-256. Use it inside a transaction, and flush before the commit. */
export class Objects {
  readonly #db: Database
  readonly #open = new Map<Lane, OpenBlock>()
  readonly #unpacked = new Map<number, Buffer>()
  /** Roughly the bytes that this transaction has added, before compression. */
  added = 0

  constructor(db: Database) {
    this.#db = db
  }

  put(bytes: Buffer, lane: Lane = 'content') {
    const hash = hashOf(bytes)
    if (this.#db.all('SELECT 1 FROM objects WHERE hash = unhex(?)', hash).length > 0) return hash
    if (bytes.length >= BLOCK_BYTES) this.#seal(lane)
    let block = this.#open.get(lane)
    if (!block) {
      const { lastInsertRowid } = this.#db.run("INSERT INTO blocks (size, data) VALUES (0, x'')")
      this.#open.set(lane, (block = { id: Number(lastInsertRowid), parts: [], size: 0 }))
    }
    this.#db.run('INSERT INTO objects VALUES (unhex(?), ?, ?, ?)', hash, block.id, block.size, bytes.length)
    block.parts.push(bytes)
    block.size += bytes.length
    this.added += bytes.length + hash.length
    if (block.size >= BLOCK_BYTES) this.#seal(lane)
    return hash
  }

  /** Returns the very bytes that were put, or throws `Damaged`. */
  get(hash: string) {
    const [place] = this.#db.all<{ block: number; start: number; size: number }>(
      'SELECT block, start, size FROM objects WHERE hash = unhex(?)',
      hash,
    )
    const bytes = place && this.#unpack(place.block)?.subarray(place.start, place.start + place.size)
    if (!bytes || hashOf(bytes) !== hash) throw new Damaged(hash)
    return bytes
  }

  flush() {
    for (const lane of this.#open.keys()) this.#seal(lane)
  }

  /** Throws unless each can be read back from what is stored, rather than from what is cached. */
  verify(hashes: string[]) {
    this.flush()
    this.#unpacked.clear()
    for (const hash of hashes) this.get(hash)
  }

  /** After a rollback. */
  discard() {
    this.#open.clear()
    this.#unpacked.clear()
  }

  #seal(lane: Lane) {
    const block = this.#open.get(lane)
    if (!block) return
    const { id, parts, size } = block
    const data = zstdCompressSync(Buffer.concat(parts), ZSTD)
    this.#db.run('UPDATE blocks SET size = ?, data = ? WHERE id = ?', size, data, id)
    this.#open.delete(lane)
  }

  #unpack(id: number) {
    for (const block of this.#open.values()) if (block.id === id) return Buffer.concat(block.parts)
    const cached = this.#unpacked.get(id)
    if (cached) return cached
    const [row] = this.#db.all<{ size: number; data: Uint8Array }>('SELECT size, data FROM blocks WHERE id = ?', id)
    if (!row) return undefined
    try {
      const bytes = zstdDecompressSync(row.data, { chunkSize: row.size + 64 })
      if (this.#unpacked.size >= CACHED_BLOCKS) this.#unpacked.clear()
      if (bytes.length < 2 * BLOCK_BYTES) this.#unpacked.set(id, bytes)
      return bytes
    } catch {
      return undefined
    }
  }
}

/** For jobs that can carry on without the object. */
export function unlessDamaged<Value>(read: () => Value) {
  try {
    return read()
  } catch (error) {
    if (error instanceof Damaged) return undefined
    throw error
  }
}
