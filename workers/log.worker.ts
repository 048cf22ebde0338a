// The engine in the browser. A worker holds at most one open log, and the page cancels reading by ending the worker.
import { expose } from 'comlink'
import { get, promisifyRequest } from 'idb-keyval'
import { contextApi } from './context-api.ts'
import { database, logKey, write } from './database.ts'
import { editApi } from './edit-api.ts'
import type { Restoration } from './engine/api/context.ts'
import type { Batch } from './engine/api/edits.ts'
import { foldRecords } from './engine/cards/records.ts'
import { restoreInLog } from './engine/context/restore.ts'
import { editLog } from './engine/edits/apply.ts'
import type * as Api from './engine/api/types.ts'
import {
  indexLog,
  indexStamp,
  type LogIndex,
  LogView,
  peekLog,
  repairLog,
  ResumePoints,
  type SavedPass,
  unpack,
  warmSecondCore,
} from './engine/index.ts'
import { type OnProgress, throttled } from './progress.ts'
import { startInBrowser } from './start-in-browser.ts'

/** More text than this in one message would stall the page. */
const SHOWN_CHARACTERS = 200_000

/** `whole` is there when `text` is only the start. */
export interface ShownText {
  text: string
  whole?: Blob
}
export type TextPart = Extract<Api.CardPart, { text: string }> & ShownText
export interface ShownBody {
  parts: (TextPart | Extract<Api.CardPart, { attachment: Api.Attachment }>)[]
  raw: ShownText
}

const started = startInBrowser()
let view: LogView | undefined
let opened: { logId: string; index: LogIndex } | undefined
/** Where a rewrite of the open log can start, or where the diagnosis of a live one can go on. */
let points: ResumePoints | undefined
let savedEnd: SavedPass | undefined
let runningQuery = new AbortController()
let runningWrite = new AbortController()

function openView() {
  if (!view) throw new Error('No log is open in this worker.')
  return view
}

const shown = (text: string): ShownText =>
  text.length > SHOWN_CHARACTERS ? { text: text.slice(0, SHOWN_CHARACTERS), whole: new Blob([text]) } : { text }

/** The cache only saves time, so a full disk is no error here. A log that was deleted or never stored gets none. */
const cacheIndex = (logId: string, index: LogIndex) =>
  write(async (store) => {
    if (await promisifyRequest(store.count(logKey(logId, 'file')))) store.put(index, logKey(logId, 'index'))
  }).catch(() => undefined)

/** A write runs beside the open log, where the engine is already warm. It stops at its next report of progress. */
async function startWrite(onProgress: OnProgress): Promise<OnProgress> {
  const { signal } = (runningWrite = new AbortController())
  await started
  return throttled(onProgress, signal)
}

const openLog = () => ({ view: openView(), index: opened?.index as LogIndex })

const api = {
  ...editApi(openLog),
  ...contextApi(openLog),

  /** Reads a small log, so that the engine is compiled before the user's file comes. */
  async warmUp(url: string) {
    const [file] = await Promise.all([fetch(url).then((response) => response.blob()), started])
    await indexLog(file)
    warmSecondCore()
  },

  async unpack(picked: Api.NamedFile) {
    await started
    return unpack(picked)
  },

  async peek(file: Blob) {
    await started
    return peekLog(file)
  },

  /** Opens the log from its cached index, if that is current. */
  async reopen(logId: string, file: Blob) {
    const index = await get<LogIndex>(logKey(logId, 'index'), database).catch(() => undefined)
    if (index?.stamp !== indexStamp()) return undefined
    await started
    points = savedEnd = undefined
    view = new LogView(file, index)
    opened = { logId, index }
    return index.summary
  },

  /** Diagnoses the log and opens it. `live` is for one that DSH writes to. It has grown if it continues the open one. */
  async diagnose(logId: string, file: Blob, hints: Api.Hints, onProgress: OnProgress, live?: { hasGrown: boolean }) {
    await started
    const start = performance.now()
    const from = live?.hasGrown ? savedEnd : undefined
    savedEnd = undefined
    points = live ? undefined : new ResumePoints(file)
    const saver = points ?? { atEnd: (saved: SavedPass) => (savedEnd = saved) }
    const outcome = await indexLog(file, { hints, from, saver, onProgress: throttled(onProgress) })
    if (!outcome.ok) return outcome
    view = new LogView(file, outcome.value)
    opened = { logId, index: outcome.value }
    return { ok: true as const, value: outcome.value.summary, readingMs: performance.now() - start }
  },

  /** Caches the index, and reads bodies from the stored copy from now on. */
  async keep(storedFile: Blob) {
    if (!opened) return
    view = new LogView(storedFile, opened.index)
    await cacheIndex(opened.logId, opened.index)
  },

  /** `page` is the slice of the list whose cards come along. Gives nothing if a later query overtakes this one. */
  async query(query: Api.CardQuery, page: [start: number, end?: number], onProgress: OnProgress) {
    runningQuery.abort()
    const { signal } = (runningQuery = new AbortController())
    try {
      const { view, index } = openLog()
      const found = foldRecords(index, await view.query(query, { signal, onProgress: throttled(onProgress) }), query)
      return { ...found, cards: view.cards(found.order.slice(...page)) }
    } catch (error) {
      if (signal.aborted) return undefined
      throw error
    }
  },

  cards: (indexes: Uint32Array) => openView().cards(indexes),

  async body(index: number): Promise<ShownBody> {
    const { parts, raw } = await openView().body(index)
    return { parts: parts.map((part) => ('text' in part ? { ...part, ...shown(part.text) } : part)), raw: shown(raw) }
  },

  async applyBatch(file: Blob, batch: Batch, hints: Api.Hints, onProgress: OnProgress) {
    return editLog(file, batch, { hints, points, onProgress: await startWrite(onProgress) })
  },

  async restore(file: Blob, restoration: Restoration, hints: Api.Hints, onProgress: OnProgress) {
    return restoreInLog(file, restoration, { hints, onProgress: await startWrite(onProgress) })
  },

  async repair(file: Blob, options: Api.RepairOptions & { hints: Api.Hints }, onProgress: OnProgress) {
    return repairLog(file, { ...options, points, onProgress: await startWrite(onProgress) })
  },

  stopWrite: () => runningWrite.abort(),
}

export type LogWorkerApi = typeof api
expose(api)
