// Keeps the index of one set of logs in step with them. Its worker lives as long as the page, and so stays warm.
import { shallowRef } from 'vue'
import { indexedLogIds } from '../../workers/search-records.ts'
import type { SearchWorkerApi } from '../../workers/search.worker.ts'
import { EngineWorker } from './engine.ts'
import { HostRefused } from './host.ts'
import { hintsOf } from './library.ts'
import type { LogEntry } from './log-storage.ts'
import { oneAtATime } from './one-at-a-time.ts'
import { forgetSearched } from './search-index.ts'
import { searchedLogOf, type SearchSource } from './search-sources.ts'

/** Some files are on their way while another is indexed. */
const READERS = 3
const LONGEST_REST_MS = 10_000

function createIndexer(source: SearchSource) {
  let worker: EngineWorker<SearchWorkerApi> | undefined
  /** By id. Missing until the logs have been listed. */
  const entries = shallowRef<Map<string, LogEntry>>()
  /** How many logs are still to be read. */
  const waiting = shallowRef(0)
  /** Changes whenever a search might find something else. */
  const revision = shallowRef(0)
  let listed = ''
  let restsUntil = 0

  const call: EngineWorker<SearchWorkerApi>['call'] = (job) => {
    worker ??= new EngineWorker(
      new Worker(new URL('../../workers/search.worker.ts', import.meta.url), { type: 'module' }),
    )
    return worker.call(job)
  }

  const storedIds = async () => (await indexedLogIds().catch(() => [])).filter((id) => source.owns(id))

  async function listAndForget() {
    // First, or a log that another tab has just indexed would count as gone.
    const stored = await storedIds()
    const listing = await source.list()
    // Two folders can claim one session. The newer file stands for it.
    const byId = new Map(listing.entries.toReversed().map((entry) => [entry.id, entry]))
    await forgetSearched(stored.filter((id) => !byId.has(id)))
    return { ...listing, byId, entries: listing.entries.filter((entry) => byId.get(entry.id) === entry) }
  }

  async function indexEach(queue: LogEntry[]) {
    for (let entry; (entry = queue.shift()); waiting.value--, revision.value++) {
      const [log, hints] = [searchedLogOf(entry), hintsOf(entry)]
      try {
        const file = await source.read(entry)
        await call((api) => api.index(log, file, hints))
      } catch (error) {
        // It does not hold up the others, and the screen says how many logs were not searched.
        if (!(error instanceof HostRefused)) console.warn(error)
      }
    }
  }

  async function catchUp() {
    if (worker?.ended) worker = undefined
    const listing = await listAndForget()
    const logs = listing.entries.map(searchedLogOf)
    const stale = await call((api) => api.list(logs, listing.conversations))
    const queue = stale.flatMap((id) => listing.byId.get(id) ?? [])
    entries.value = listing.byId
    waiting.value = queue.length
    const before = listed
    listed = JSON.stringify([logs, listing.conversations])
    if (listed !== before) revision.value++
    if (!queue.length) return
    await Promise.all(Array.from({ length: READERS }, () => indexEach(queue)))
    // A log may have been deleted while it was read.
    await listAndForget()
  }

  const update = oneAtATime(async () => {
    const start = Date.now()
    restsUntil = Infinity
    await catchUp().finally(() => (restsUntil = Date.now() + Math.min(Date.now() - start, LONGEST_REST_MS)))
  })

  /** A large log that keeps growing would otherwise be read without a pause. */
  const updateIfRested = () => Date.now() > restsUntil && update()

  /** No text is copied into the browser until the user first searches. From then on, the index follows. */
  const updateIfUsed = async () => (worker ?? (await storedIds()).length) && update()

  return { entries, waiting, revision, call, update, updateIfRested, updateIfUsed }
}

const indexers = new Map<SearchSource, ReturnType<typeof createIndexer>>()

export function indexerOf(source: SearchSource) {
  const indexer = indexers.get(source) ?? createIndexer(source)
  indexers.set(source, indexer)
  return indexer
}
