const PROGRESS_EVERY_MS = 100

/** Progress is reported far more often than a page can use it. */
export function throttled<Progress>(onProgress: (progress: Progress) => void) {
  let sentAt = performance.now()
  return (progress: Progress) => {
    if (performance.now() - sentAt < PROGRESS_EVERY_MS) return
    sentAt = performance.now()
    onProgress(progress)
  }
}
