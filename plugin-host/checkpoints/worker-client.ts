import { extname, join } from 'node:path'
import { MessageChannel, Worker } from 'node:worker_threads'
import { type Remote, wrap } from 'comlink'
import type { Engine } from './engine.ts'
import { refusalOf } from './refusal.ts'
import type { Settings } from './settings.ts'
import type { Refusal } from './types.ts'

const besideThisModule = () => join(import.meta.dirname, `checkpoint-worker${extname(import.meta.filename)}`)

/** Calls into the worker. It starts the worker when needed, also after a crash, and an idle one holds no process open. */
export class WorkerClient {
  readonly #settings: Settings
  readonly #url: URL | string | undefined
  readonly #waiting = new Set<(refusal: Refusal) => void>()
  #running: { worker: Worker; engine: Remote<Engine> } | undefined
  #closed = false

  constructor(settings: Settings, url: URL | string | undefined) {
    this.#settings = settings
    this.#url = typeof url === 'string' && url.startsWith('file:') ? new URL(url) : url
  }

  #start() {
    const { port1, port2 } = new MessageChannel()
    const workerData = { settings: this.#settings, port: port2 }
    // DSH's own flags, such as a loader's, are not meant for this worker. Node 22 would warn of SQLite.
    const execArgv = ['--disable-warning=ExperimentalWarning']
    // During a large scan, V8 would grow the space for new objects by over 100 MiB.
    const resourceLimits = { maxYoungGenerationSizeMb: 24 }
    const worker = new Worker(this.#url ?? besideThisModule(), {
      workerData,
      transferList: [port2],
      execArgv,
      resourceLimits,
    })
    let cause = ''
    worker.on('error', (error) => (cause = `: ${refusalOf(error).message}`))
    worker.on('exit', () => {
      this.#running = undefined
      for (const fail of this.#waiting) fail(refusalOf(`The checkpoint worker stopped${cause}`))
    })
    const engine = wrap<Engine>(port1)
    port1.unref()
    return { worker, engine }
  }

  /** Never rejects. */
  async call<Call extends Promise<unknown>>(job: (engine: Remote<Engine>) => Call): Promise<Awaited<Call> | Refusal> {
    if (this.#closed) return refusalOf('The checkpoint store is closed.')
    const stopped = Promise.withResolvers<Refusal>()
    this.#waiting.add(stopped.resolve)
    try {
      const { worker, engine } = (this.#running ??= this.#start())
      worker.ref()
      return await Promise.race([job(engine), stopped.promise])
    } catch (error) {
      return refusalOf(error)
    } finally {
      this.#waiting.delete(stopped.resolve)
      if (this.#waiting.size === 0) this.#running?.worker.unref()
    }
  }

  /** Lets the calls already made finish. */
  async close() {
    const closing = this.#running && this.call((engine) => engine.close())
    this.#closed = true
    await closing
    await this.#running?.worker.terminate()
  }
}
