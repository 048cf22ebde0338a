import type { Progress } from './engine/api/types.ts'

export type OnProgress = (progress: Progress) => void

const PROGRESS_EVERY_MS = 100

/** Progress is reported far more often than a page can use it. Once `signal` aborts, the next report stops the job. */
export function throttled<Report>(onProgress: (progress: Report) => void, signal?: AbortSignal) {
  let sentAt = performance.now()
  return (progress: Report) => {
    signal?.throwIfAborted()
    if (performance.now() - sentAt < PROGRESS_EVERY_MS) return
    sentAt = performance.now()
    onProgress(progress)
  }
}
