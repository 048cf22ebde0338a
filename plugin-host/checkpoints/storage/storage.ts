import { Database } from './database.ts'
import { Damaged, Objects } from './objects.ts'
import { Owners } from './owners.ts'
import { Trees } from './trees.ts'

const LARGE_WRITE_BYTES = 1024 * 1024
/** Long work looks this often for other calls to let in. */
const SLICE_MS = 4
/** SQLite cannot be interrupted while it moves a transaction into the file, so none grows much past this. */
const SLICE_BYTES = 32 * 1024 * 1024

/** Long work. It yields wherever other calls may run, and yields true if it has to wait for one of them. */
export type Sliced<Value> = Generator<boolean | undefined, Value, void>

/** Everything on disk, and the one way to change it. */
export class Storage {
  readonly db: Database
  readonly objects: Objects
  readonly trees: Trees
  readonly owners: Owners
  #losses = 0
  #last: Promise<unknown> = Promise.resolve()
  /** Transactions that run or wait. */
  #wanted = 0
  #slicing = 0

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

  /** Runs `job` as the store's only writer, after the transactions asked for before it. */
  transaction<Value>(job: () => Value | Promise<Value>, { durable = false } = {}) {
    this.#wanted++
    const result = this.#last.then(() => this.#transact(job, durable)).finally(() => this.#wanted--)
    this.#last = result.catch(() => undefined)
    return result
  }

  /** Runs long work in as few transactions as other calls allow. It starts afresh if objects go between two of them. */
  async sliced<Value>(start: () => Sliced<Value>) {
    let work: Sliced<Value> | undefined
    let epoch: number | undefined
    const abandon = () => void work?.return(undefined as Value)
    const advance = async () => {
      if (!work || epoch !== this.epoch()) {
        abandon()
        ;[work, epoch] = [start(), this.epoch()]
      }
      for (let pause = performance.now() + SLICE_MS; ;) {
        const step = work.next()
        if (step.done) return step
        if (!step.value && performance.now() < pause) continue
        await new Promise(setImmediate)
        if (step.value || this.#wanted > 1 || this.objects.added > SLICE_BYTES) return undefined
        pause = performance.now() + SLICE_MS
      }
    }
    this.#slicing++
    try {
      for (;;) {
        const ended = await this.transaction(advance)
        if (ended) return ended.value
      }
    } finally {
      this.#slicing--
      abandon()
    }
  }

  isSlicing() {
    return this.#slicing > 0
  }

  /** Gives back the write-ahead log's space, between two transactions. */
  settle() {
    return this.#between(() => this.db.settle())
  }

  /** Leaves nothing in the files but what the tables hold. */
  compact() {
    return this.#between(() => this.db.compact())
  }

  #between(job: () => void) {
    const settled = this.#last.then(job)
    this.#last = settled.catch(() => undefined)
    return settled
  }

  async #transact<Value>(job: () => Value | Promise<Value>, durable: boolean): Promise<Value> {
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
      if (error instanceof Damaged) await this.#transact(() => this.#forget(error.hash), false)
      throw error
    }
    if (this.objects.added > LARGE_WRITE_BYTES && this.#wanted === 1) this.db.settle()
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
