import { Database } from './database.ts'
import { Damaged, Objects } from './objects.ts'
import { Owners } from './owners.ts'
import { Trees } from './trees.ts'

const LARGE_WRITE_BYTES = 1024 * 1024

/** Everything on disk, and the one way to change it. */
export class Storage {
  readonly db: Database
  readonly objects: Objects
  readonly trees: Trees
  readonly owners: Owners
  #losses = 0

  constructor(folder: string) {
    this.db = new Database(folder)
    this.objects = new Objects(this.db)
    this.trees = new Trees(this.objects)
    try {
      this.db.begin(false)
      this.owners = new Owners(folder)
      this.db.exec('COMMIT')
    } catch (error) {
      this.db.close()
      throw error
    }
  }

  /** Changes whenever objects may have gone, in any process. What was remembered in another epoch is void. */
  epoch() {
    return this.#losses + this.db.number("SELECT value FROM counters WHERE name = 'sweeps'")
  }

  /** Runs `job` as the store's only writer. Calls must not overlap. */
  async transaction<Value>(job: () => Value | Promise<Value>, { durable = false } = {}) {
    this.db.begin(durable)
    this.objects.added = 0
    let value: Value
    try {
      value = await job()
      this.objects.flush()
      this.db.exec('COMMIT')
    } catch (error) {
      if (this.objects.added > 0) this.#losses++
      this.objects.discard()
      this.db.rollBack()
      if (error instanceof Damaged) await this.transaction(() => this.#forget(error.hash))
      throw error
    }
    if (this.objects.added > LARGE_WRITE_BYTES) this.db.settle()
    return value
  }

  /** Makes the next scan read every file, and so store the object again if the workspace still has it. */
  #forget(hash: string) {
    this.db.run('DELETE FROM objects WHERE hash = unhex(?)', hash)
    this.db.run('DELETE FROM stamps')
    this.db.advance('sweeps')
  }

  close() {
    this.owners.close()
    this.db.close()
  }
}
