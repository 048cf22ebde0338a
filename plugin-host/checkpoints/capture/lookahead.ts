import { availableParallelism } from 'node:os'
import type { MessagePort, Worker } from 'node:worker_threads'
import type { Child, Folder } from './folder.ts'
import { BYTES_PER_STAMP, lstatIfThere, NO_STAMP, sameStamp, stampAt, writeStamp } from './stamps.ts'

/** Below this, a second thread saves less than a few milliseconds. */
const MIN_FILES = 2000
/** The two cells of `positions`. */
const WALKER = 0
const HELPER = 1

interface Job {
  /** Joined by NUL. Left out if they are those of the last job. */
  paths: string | undefined
  stamps: Float64Array
  positions: Int32Array
}

/** The helper thread: stats the files from the last backwards, until it meets the walk. */
export function serveLookahead(port: MessagePort) {
  let paths: string[] = []
  port.on('message', (job: Job) => {
    paths = job.paths?.split('\0') ?? paths
    for (let slot = paths.length - 1; slot > Atomics.load(job.positions, WALKER); slot--) {
      try {
        writeStamp(job.stamps, slot, lstatIfThere(paths[slot] ?? '') ?? NO_STAMP)
      } catch {
        // Its stamp stays zero, so the walk meets the error itself.
      }
      Atomics.store(job.positions, HELPER, slot)
    }
  })
}

/**
 * Shares the `lstat` calls, which are nearly all of a warm scan, with a second thread. The walk never waits for it:
 * if the helper is late or dead, the walk does the work itself.
 */
export class Lookahead {
  readonly #startHelper: (() => Worker) | undefined
  #helper: Worker | undefined
  #sent: Child[] | undefined

  constructor(startHelper?: () => Worker) {
    this.#startHelper = availableParallelism() > 1 ? startHelper : undefined
  }

  /** Numbers the files of a finished walk for the next one. Returns `previous` while that still has nearly all. */
  static enrol(folders: Folder[], previous: Child[]) {
    let [files, unnumbered] = [0, 0]
    for (const { children } of folders) {
      for (const { entry, slot } of children) {
        if (entry?.type !== 'file') continue
        files++
        if (slot < 0) unnumbered++
      }
    }
    if (unnumbered + Math.abs(files - previous.length) < files / 20) return previous
    for (const child of previous) child.slot = -1
    const enrolled = folders.flatMap(({ children }) => children.filter(({ entry }) => entry?.type === 'file'))
    enrolled.forEach((child, slot) => (child.slot = slot))
    return enrolled
  }

  /** Starts the helper if it is worth having for this many files, and returns it. */
  getReady(fileCount: number) {
    if (fileCount < MIN_FILES || !this.#startHelper) return undefined
    if (!this.#helper) {
      this.#helper = this.#startHelper().on('error', () => undefined)
      this.#helper.unref()
    }
    return this.#helper
  }

  /** Sets the helper to work on `files`, if it is worth it. Stop it when the walk ends. */
  start(files: Child[]) {
    const helper = this.getReady(files.length)
    if (!helper) return undefined
    const job = {
      paths: this.#sent === files ? undefined : files.map(({ absolute }) => absolute).join('\0'),
      stamps: new Float64Array(new SharedArrayBuffer(files.length * BYTES_PER_STAMP)),
      positions: new Int32Array(new SharedArrayBuffer(8)),
    }
    job.positions[HELPER] = files.length
    helper.postMessage(job)
    this.#sent = files
    return new HeadStart(job)
  }
}

/** The helper's part in one walk. */
export class HeadStart {
  readonly #job: Job

  constructor(job: Job) {
    this.#job = job
  }

  stop() {
    Atomics.store(this.#job.positions, WALKER, this.#job.stamps.length)
  }

  /** Whether the helper has, during this walk, seen the file with the stamp that it had before. */
  sawUnchanged({ slot, stamp }: Child) {
    const job = this.#job
    if (slot < 0 || stamp.size < 0) return false
    if (slot >= Atomics.load(job.positions, HELPER)) return sameStamp(stampAt(job.stamps, slot), stamp)
    // Not at every file: the two threads would keep taking this memory from each other's cache.
    if (slot % 16 === 0) Atomics.store(job.positions, WALKER, slot)
    return false
  }
}
