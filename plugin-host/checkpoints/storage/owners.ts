import { randomUUID } from 'node:crypto'
import { existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { isLocked, makePrivateFolder, openPrivateDatabase } from './database.ts'

const LOCK = 'PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE'

/**
 * Each open store holds a lock on a file of its own. The system frees it when the process dies, so that neither age
 * nor a reused process id can mislead. Create and ask only while holding the store's write lock.
 */
export class Owners {
  readonly self = randomUUID()
  readonly #folder: string
  readonly #lock: DatabaseSync

  constructor(storeFolder: string) {
    this.#folder = join(storeFolder, 'owners')
    makePrivateFolder(this.#folder)
    for (const owner of readdirSync(this.#folder)) {
      if (!this.isAlive(owner)) rmSync(join(this.#folder, owner), { force: true })
    }
    this.#lock = openPrivateDatabase(join(this.#folder, this.self))
    this.#lock.exec(LOCK)
  }

  isAlive(owner: string) {
    if (owner === this.self) return true
    const file = join(this.#folder, owner)
    if (!existsSync(file)) return false
    let probe
    try {
      probe = new DatabaseSync(file)
      probe.exec(LOCK)
      return false
    } catch (error) {
      return isLocked(error)
    } finally {
      probe?.close()
    }
  }

  close() {
    this.#lock.close()
    rmSync(join(this.#folder, this.self), { force: true })
  }
}
