import { setMaxListeners } from 'node:events'

/** Waits for `promise`, but no longer than until the signal fires. */
export function until<T>(signal: AbortSignal, promise: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason as Error)
    if (signal.aborted) abort()
    signal.addEventListener('abort', abort, { once: true })
    void promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}

/** Gives `job` a signal that fires when the call is cancelled or the time is up. */
export async function inTime<T>(cancelled: AbortSignal, ms: number, job: (signal: AbortSignal) => Promise<T>) {
  const deadline = new AbortController()
  const timer = setTimeout(() => deadline.abort(new Error('timed out')), Math.max(0, ms))
  const signal = AbortSignal.any([cancelled, deadline.signal])
  setMaxListeners(0, signal)
  try {
    return await job(signal)
  } finally {
    clearTimeout(timer)
  }
}

/** Runs jobs that share a key one after another. A job takes all its keys at once, so none can deadlock. */
export class KeyedQueue {
  readonly #last = new Map<string, Promise<unknown>>()

  run<T>(keys: readonly string[], signal: AbortSignal, job: () => Promise<T>): Promise<T> {
    const earlier = keys.flatMap((key) => this.#last.get(key) ?? [])
    const result = until(signal, Promise.all(earlier)).then(job)
    const over = Promise.allSettled([...earlier, result]).then(() => {
      for (const key of keys) if (this.#last.get(key) === over) this.#last.delete(key)
    })
    for (const key of keys) this.#last.set(key, over)
    return result
  }
}
