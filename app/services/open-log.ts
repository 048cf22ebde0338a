// The log that the route names, and the worker that holds it open.
import { promiseTimeout, refAutoReset } from '@vueuse/core'
import { proxy, type Remote } from 'comlink'
import { defineStore } from 'pinia'
import { computed, shallowRef, watch } from 'vue'
import { MIN_PEEKED_BYTES } from '../../workers/engine/api/peek.ts'
import type { Card, LogSummary, Progress } from '../../workers/engine/api/types.ts'
import type { LogWorkerApi } from '../../workers/log.worker.ts'
import type { OnProgress } from '../../workers/progress.ts'
import { refusalText } from '../locales/refusals.ts'
import { diagnose, keepDiagnosis } from './diagnosis.ts'
import { hasGrownFrom } from './dsh-logs.ts'
import { Cancelled, type EngineWorker, takeWorker, warmWorker } from './engine.ts'
import { useLibrary } from './library.ts'
import type { LogEntry } from './log-storage.ts'
import { explainFailure, notifyFailure } from './notices.ts'
import { navigate, route } from './route.ts'

/** The next worker starts once the page has drawn this log. */
const DRAWING_MS = 300
/** A hidden tab paints nothing. */
const LONGEST_PAINT_MS = 50

/** DSH writes the events of a step in a burst, which is over after this much quiet. */
const BURST_MS = 400

const painted = () =>
  Promise.race([
    new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))),
    promiseTimeout(LONGEST_PAINT_MS),
  ])

export const useOpenLog = defineStore('open-log', () => {
  const library = useLibrary()
  const entry = computed(() => library.find(route.value.log))
  /** The newest cards, unverified, to show until the diagnosis is done. */
  const peeked = shallowRef<Card[]>([])
  const progress = shallowRef<Progress>()
  const summary = shallowRef<LogSummary>()
  const failure = shallowRef<() => string>()
  /** A live log is being written to. Work on its whole context can wait, so that the new cards come first. */
  const isGrowing = refAutoReset(false, BURST_MS)
  let worker: EngineWorker | undefined
  /** The file that the summary is of, and the latest that the Host has sent. */
  let shownFile: Blob | undefined
  let latestFile: Blob | undefined
  let [fetching, reading] = [Promise.resolve(), Promise.resolve(0)]

  async function read(reader: EngineWorker, log: LogEntry) {
    // No waiting for a picked file: the worker then reads its tail while the page draws the viewer.
    const file = library.pickedFileOf(log.id) ?? (await library.requireFile(log))
    if (!reader.ended) shownFile = file
    if (log.facts && !log.place) {
      summary.value = await reader.call((api) => api.reopen(log.id, file))
      if (summary.value) return
    }
    if (file.size >= MIN_PEEKED_BYTES) {
      peeked.value = await reader.call((api) => api.peek(file))
      // The diagnosis takes both cores, and would make the page several times slower to draw these.
      await painted()
    }
    const outcome = await diagnose(reader, log, file, (latest) => (progress.value = latest))
    if (reader.ended) return
    if (!outcome.ok) return void (failure.value = () => refusalText(outcome.refusal))
    summary.value = outcome.value
    keepDiagnosis(reader, log.id, outcome.value).catch(notifyFailure)
  }

  async function open() {
    worker?.end()
    worker = latestFile = summary.value = progress.value = failure.value = undefined
    peeked.value = []
    try {
      if (entry.value) await read((worker = takeWorker()), entry.value)
    } catch (error) {
      if (error instanceof Cancelled) return
      failure.value = () => explainFailure(error)
    }
    setTimeout(warmWorker, DRAWING_MS)
  }

  async function fetchLatest() {
    const [reader, log] = [worker, entry.value]
    if (!reader || !log?.place) return
    isGrowing.value = true
    const file = await library.fileOf(log.id)
    if (!reader.ended) latestFile = file
  }

  async function readLatest() {
    const [reader, log, file] = [worker, entry.value, latestFile]
    if (!reader || !log || !file || file === shownFile) return 0
    const outcome = await diagnose(reader, log, file, () => undefined, hasGrownFrom(file, shownFile))
    if (reader.ended || !outcome.ok) return 0
    shownFile = file
    isGrowing.value = true
    summary.value = outcome.value
    await keepDiagnosis(reader, log.id, outcome.value)
    return outcome.readingMs
  }

  // Each runs one at a time, so that an older file never replaces a newer one.
  const fetchNewBytes = () => (fetching = fetching.then(fetchLatest, fetchLatest))
  /** Gives the milliseconds that the worker took. The old summary stands until the new one is ready. */
  const readNewBytes = () => (reading = reading.then(readLatest, readLatest))
  /** Takes in what DSH has added to the log. */
  const refresh = () => fetchNewBytes().then(readNewBytes)

  const call: EngineWorker['call'] = (job) => worker?.call(job) ?? Promise.reject(new Cancelled())

  /** Runs a repair or an Apply, until `signal` cancels it. */
  function write<Call extends Promise<unknown>>(
    signal: AbortSignal,
    onProgress: OnProgress,
    job: (api: Remote<LogWorkerApi>, onProgress: OnProgress) => Call,
  ) {
    const writer = worker
    const stop = () => void writer?.call((api) => api.stopWrite()).catch(() => undefined)
    const checkCancelled = () => {
      signal.removeEventListener('abort', stop)
      if (signal.aborted) throw new Cancelled()
    }
    checkCancelled()
    signal.addEventListener('abort', stop)
    const report = proxy((latest: Progress) => signal.aborted || onProgress(latest))
    return call((api) => job(api, report)).finally(checkCancelled)
  }

  // In the file of an upgraded session, the cards have other places.
  watch([() => entry.value?.id, () => entry.value?.path], open, { immediate: true, flush: 'sync' })
  // The log was refused, deleted in another tab, or never in this browser.
  watch(
    () => library.isLoaded && route.value.log !== undefined && !entry.value,
    (isGone) => isGone && navigate({}, { replace: true }),
  )

  return {
    entry,
    peeked,
    progress,
    summary,
    failure,
    isGrowing,
    call,
    write,
    open,
    fetchNewBytes,
    readNewBytes,
    refresh,
  }
})
