import { KeyedQueue, until } from '../waiting.ts'
import { Connection } from './connection.ts'
import { Documents } from './documents.ts'
import type { ServerSpec } from './server-choice.ts'
import { Watcher } from './watcher.ts'

const IDLE_MS = 10 * 60_000
/** Long enough for a large project to load. */
const HUNG_MS = 120_000

/** A running server for one workspace. Jobs take turns, because each sets the text that the server sees. */
export class Server {
  readonly connection: Connection
  readonly documents: Documents
  readonly watcher: Watcher
  readonly #jobs = new KeyedQueue()
  readonly #idle = setTimeout(() => void this.stop(), IDLE_MS).unref()

  #stopping?: Promise<void>

  constructor(spec: ServerSpec, root: string, languageIdOf: (path: string) => string) {
    this.connection = new Connection(spec, root)
    this.documents = new Documents(this.connection, languageIdOf)
    this.watcher = new Watcher(root)
    this.connection.gone.addEventListener('abort', () => void this.stop())
  }

  get isUsable(): boolean {
    return !this.#stopping && !this.watcher.overwhelmed && this.connection.silentFor < HUNG_MS
  }

  /** Runs a job once the server knows the disk's state, apart from `paths`, whose text the job shows it. */
  use<T>(paths: readonly string[], signal: AbortSignal, job: () => Promise<T>): Promise<T> {
    this.#idle.refresh()
    const prepared = async () => {
      await until(signal, this.connection.ready)
      const [changes] = await Promise.all([this.watcher.takeEvents(), this.documents.refresh(new Set(paths))])
      if (changes.length) this.connection.notify('workspace/didChangeWatchedFiles', { changes })
      signal.throwIfAborted()
      return job()
    }
    return until(signal, this.#jobs.run([''], signal, prepared))
  }

  stop(): Promise<void> {
    clearTimeout(this.#idle)
    this.watcher.close()
    return (this.#stopping ??= this.connection.stop())
  }
}
