// The page's side of workers/log.worker.ts.
import { type Remote, wrap } from 'comlink'
import type { LogWorkerApi } from '../../workers/log.worker.ts'
import type { EventTypesMessage } from '../../workers/start-in-browser.ts'
import { dshEventTypes } from './event-types.ts'

/** What a call rejects with when its worker is ended on purpose. It is never shown as a failure. */
export class Cancelled extends Error {}

export class EngineWorker<Api = LogWorkerApi> {
  #worker: Worker
  #api: Remote<Api>
  #waiting = new Set<(reason: Error) => void>()
  #endedBy?: Error
  /** Inside DSH, calls wait until the worker has DSH's event types. */
  #informed?: Promise<void>

  constructor(worker = new Worker(new URL('../../workers/log.worker.ts', import.meta.url), { type: 'module' })) {
    this.#worker = worker
    this.#api = wrap<Api>(worker)
    this.#worker.onerror = ({ message }) => this.end(new Error(message || 'The log worker could not start.'))
    this.#informed = dshEventTypes()?.then((eventTypes) =>
      worker.postMessage({ eventTypes } satisfies EventTypesMessage),
    )
  }

  get ended() {
    return this.#endedBy !== undefined
  }

  /** Comlink alone would wait for ever on a worker that has ended. */
  call<Call extends Promise<unknown>>(job: (api: Remote<Api>) => Call) {
    return new Promise<Awaited<Call>>((resolve, reject) => {
      if (this.#endedBy) throw this.#endedBy
      this.#waiting.add(reject)
      void Promise.resolve(this.#informed?.then(async () => await job(this.#api)) ?? job(this.#api))
        .then(resolve, reject)
        .finally(() => this.#waiting.delete(reject))
    })
  }

  /** Also the only way to free the memory of zstd, whose heap never shrinks. */
  end(reason: Error = new Cancelled()) {
    this.#worker.terminate()
    this.#endedBy ??= reason
    for (const reject of this.#waiting) reject(reason)
  }
}

const WARM_UP_LOG = 'warm-up.jsonl.zstd'

let spare: EngineWorker | undefined

/** Has a worker ready for the next job. Call it when the cores are free. */
export function warmWorker(unused?: EngineWorker) {
  if (spare) return unused?.end()
  spare = unused ?? new EngineWorker()
  // It only saves time, so its failure is none.
  if (!unused) spare.call((api) => api.warmUp(new URL(WARM_UP_LOG, document.baseURI).href)).catch(() => undefined)
}

/** The caller must end it. */
export function takeWorker() {
  const worker = spare && !spare.ended ? spare : new EngineWorker()
  spare = undefined
  return worker
}

/** Runs one job on a worker of its own, which `signal` ends. */
export async function withWorker<Result>(signal: AbortSignal, job: (worker: EngineWorker) => Promise<Result>) {
  if (signal.aborted) throw new Cancelled()
  const worker = takeWorker()
  const end = () => worker.end()
  signal.addEventListener('abort', end)
  try {
    return await job(worker)
  } finally {
    signal.removeEventListener('abort', end)
    end()
    warmWorker()
  }
}
