// Applies edits and injects drafts: through the Host for a live session, and as a new log for any other.
import { until } from '@vueuse/core'
import type { Remote } from 'comlink'
import { defineStore } from 'pinia'
import { computed, shallowRef, watch } from 'vue'
import type { Applied } from '../../plugin-host/protocol/edits.ts'
import type { Restoration } from '../../workers/engine/api/context.ts'
import { type Batch, type CardEdit, type DraftTurn, keyOf } from '../../workers/engine/api/edits.ts'
import type { Outcome, Progress, Refusal, WrittenLog } from '../../workers/engine/api/types.ts'
import type { LogWorkerApi } from '../../workers/log.worker.ts'
import type { OnProgress } from '../../workers/progress.ts'
import { t } from '../locales/edits.ts'
import { refusalText } from '../locales/refusals.ts'
import { Cancelled } from './engine.ts'
import { bridge, callHost, HostRefused, noteSessionChange, replyOf, surroundings } from './host.ts'
import { hintsOf, titleOf, useLibrary } from './library.ts'
import type { LogEntry } from './log-storage.ts'
import { explainFailure, notifyFailure } from './notices.ts'
import { useOpenLog } from './open-log.ts'
import { navigate, route } from './route.ts'
import { NOTHING_STAGED, ownerOfSession, type Staged, without, writeStaged } from './staged-storage.ts'
import { useStaging } from './staging.ts'
import { syncAllWork } from './work-sync.ts'

/** The last thing that was applied, and the log in which it shows. */
export type Result = { logId: string } & (
  | { way: 'in-place'; applied: Applied; batch: Batch }
  | { way: 'freed'; applied: Applied; tokens: number }
  | { way: 'injected'; applied: Applied }
  | { way: 'new-log'; written: WrittenLog; originalId: string }
)

type WriteLog = (api: Remote<LogWorkerApi>, file: Blob, onProgress: OnProgress) => Promise<Outcome<WrittenLog>>

const applying =
  (entry: LogEntry, batch: Batch): WriteLog =>
  (api, file, onProgress) =>
    api.applyBatch(file, batch, hintsOf(entry), onProgress)

class EditRefused extends Error {
  readonly refusal: Refusal

  constructor(refusal: Refusal) {
    super(refusal.code)
    this.refusal = refusal
  }
}

function valueOf<Value>(outcome: Outcome<Value>) {
  if (!outcome.ok) throw new EditRefused(outcome.refusal)
  return outcome.value
}

export const useApply = defineStore('apply', () => {
  const [library, log, staging] = [useLibrary(), useOpenLog(), useStaging()]
  const isBusy = shallowRef(false)
  const progress = shallowRef<Progress>()
  const failure = shallowRef<() => string>()
  const last = shallowRef<Result>()
  const result = computed(() => (last.value?.logId === log.entry?.id ? last.value : undefined))
  let wasRefusedAsBusy = false
  /** DSH tells only of the session whose tab or dialog this is. */
  const isRunning = computed(
    () => surroundings.value?.running === true && surroundings.value.sessionId === log.entry?.sessionId,
  )
  let running = new AbortController()

  /** One job at a time, so a double click acts once. Says whether it worked. */
  async function run(job: (entry: LogEntry) => Promise<unknown>) {
    if (isBusy.value || !log.entry) return false
    isBusy.value = true
    failure.value = undefined
    running = new AbortController()
    try {
      await job(log.entry)
      noteSessionChange()
      return true
    } catch (error) {
      wasRefusedAsBusy = error instanceof HostRefused && error.refusal.code === 'busy'
      if (error instanceof EditRefused) failure.value = () => refusalText(error.refusal)
      else if (!(error instanceof Cancelled)) failure.value = () => explainFailure(error)
      return false
    } finally {
      isBusy.value = false
      progress.value = undefined
    }
  }

  async function writeNewLog(entry: LogEntry, write: WriteLog) {
    const file = await library.requireFile(entry)
    progress.value = { phase: 'writing', fraction: 0 }
    const outcome = await log.write(
      running.signal,
      (latest) => (progress.value &&= latest),
      (api, onProgress) => write(api, file, onProgress),
    )
    const written = valueOf(outcome)
    const logs = [
      { name: written.path.slice(1).join('/'), file: written.file },
      ...(await library.subagentsOf(entry.id)),
    ]
    const [logId = ''] = library.add({ logs, media: await library.mediaOf(entry), imported: entry.imported })
    nameAsEdited(logId).catch(notifyFailure)
    last.value = { way: 'new-log', logId, written, originalId: entry.id }
    return logId
  }

  /** From its own title, because the original's may repeat what was removed. */
  async function nameAsEdited(logId: string) {
    await until(() => library.find(logId)?.facts).toBeTruthy()
    const entry = library.find(logId)
    if (entry) await library.change(logId, { name: t('editedName', { title: titleOf(entry) }) })
  }

  /** What is still staged goes along to the result, where the messages have the same ids. */
  const carryOver = (logId: string, left: Staged) => writeStaged(logId, NOTHING_STAGED, left).catch(notifyFailure)

  async function openNewLog(logId: string, left = staging.staged) {
    await carryOver(logId, left)
    navigate({ log: logId })
  }

  async function openBranch({ sessionId }: Applied, notice?: string, left = staging.staged) {
    await carryOver(ownerOfSession(sessionId), left)
    await syncAllWork()
    await bridge?.openSession(sessionId, notice)
    bridge?.dialog?.close()
  }

  async function send(entry: LogEntry, batch: Batch, asBranch: boolean) {
    const sent = new Set(batch.edits)
    // The user may have gone on editing meanwhile.
    async function unstage() {
      if (log.entry?.id !== entry.id) return NOTHING_STAGED
      const left = without(
        staging.staged,
        [...staging.staged.edits.values()].filter((edit) => sent.has(edit)).map(keyOf),
      )
      await staging.startOver(left)
      return left
    }
    const { sessionId } = entry
    if (!sessionId) return openNewLog(await writeNewLog(entry, applying(entry, batch)), await unstage())
    const applied = valueOf(replyOf(await bridge?.applyEdits({ sessionId, ...batch, asBranch })))
    const left = await unstage()
    if (applied.sessionId === sessionId) return void (last.value = { way: 'in-place', logId: entry.id, applied, batch })
    await openBranch(applied, undefined, left)
  }

  /** All that is staged, or only one card. */
  function apply({ only, asBranch = false }: { only?: CardEdit; asBranch?: boolean } = {}) {
    const { edits, scrubs } = staging.staged
    // A find and replace goes with the last of its cards.
    const batch =
      only && edits.size > 1 ? { edits: [only], scrubs: [] } : { edits: [...edits.values()], scrubs: [...scrubs] }
    return run((entry) => send(entry, { ...batch, drafts: [] }, asBranch))
  }

  /** Writes the same edits again into a branch, where they also reach the earlier versions. */
  function branchWithoutOldText({ applied, batch }: Extract<Result, { way: 'in-place' }>) {
    const bases = new Map(applied.swaps?.map((swap) => [keyOf(swap), swap.after]))
    const edits = batch.edits.map((edit) => ({ ...edit, base: bases.get(keyOf(edit)) }))
    return run((entry) => send(entry, { ...batch, edits }, true))
  }

  /** Applies a proposal that saves `tokens`, apart from what is staged. `notice` is for a branch, if it makes one. */
  function free(edits: CardEdit[], tokens: number, notice: string) {
    const batch = { edits, scrubs: [], drafts: [] }
    return run(async (entry) => {
      const { id: logId, sessionId } = entry
      last.value = undefined
      if (!sessionId) return openNewLog(await writeNewLog(entry, applying(entry, batch)))
      const applied = valueOf(
        replyOf(await bridge?.applyEdits({ sessionId, ...batch, asBranch: false, freesContext: true })),
      )
      if (applied.sessionId === sessionId) last.value = { way: 'freed', logId, applied, tokens }
      else await openBranch(applied, notice)
    })
  }

  /** Brings compacted messages back. `notice` is for the branch. */
  function restore(restoration: Restoration, notice: string) {
    return run(async (entry) => {
      const { sessionId } = entry
      if (sessionId)
        return openBranch(valueOf(replyOf(await bridge?.applyEdits({ sessionId, ...restoration }))), notice)
      const write: WriteLog = (api, file, onProgress) => api.restore(file, restoration, hintsOf(entry), onProgress)
      return openNewLog(await writeNewLog(entry, write))
    })
  }

  function inject(drafts: DraftTurn[]) {
    return run(async (entry) => {
      const { id: logId, sessionId } = entry
      if (sessionId) {
        const applied = valueOf(replyOf(await bridge?.injectDrafts({ sessionId, drafts })))
        if (applied.sessionId !== sessionId) return
        last.value = { way: 'injected', logId, applied }
        navigate({ log: logId })
        return
      }
      await openNewLog(await writeNewLog(entry, applying(entry, { edits: [], scrubs: [], drafts })))
    })
  }

  function revert({ entryId = '' }: Applied) {
    return run(async (entry) => {
      const { sessionId } = await callHost('edits.revert', { entryId })
      last.value = undefined
      if (sessionId === entry.sessionId) return
      await carryOver(ownerOfSession(sessionId), staging.staged)
      await syncAllWork()
      await bridge?.openSession(sessionId)
    })
  }

  /** A change that History has taken back is no longer one to report. */
  function noteUndone(entryId: string) {
    if (last.value?.way !== 'new-log' && last.value?.applied.entryId === entryId) last.value = undefined
  }

  watch([() => staging.staged, () => log.entry?.id, () => route.value.screen], () => (failure.value = undefined))
  // DSH tells only of the tab's own session. Any other shows that it has moved on when its log is read again.
  watch([() => surroundings.value?.running, () => log.summary], ([isRunning]) => {
    if (wasRefusedAsBusy && !isRunning) failure.value = undefined
  })

  return {
    ...{ isBusy, isRunning, progress, failure, result, apply, branchWithoutOldText, free, restore, inject, revert },
    noteUndone,
    cancel: () => running.abort(),
    dismiss: () => (last.value = undefined),
  }
})
