// Applies edits and injects drafts: through the Host for a live session, and as a new log for any other.
import { until } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, shallowRef, watch } from 'vue'
import type { Applied } from '../../plugin-host/protocol/edits.ts'
import { type Batch, type CardEdit, type DraftTurn, keyOf } from '../../workers/engine/api/edits.ts'
import type { Outcome, Progress, Refusal, WrittenLog } from '../../workers/engine/api/types.ts'
import { t } from '../locales/edits.ts'
import { refusalText } from '../locales/refusals.ts'
import { Cancelled } from './engine.ts'
import { bridge, callHost, replyOf } from './host.ts'
import { hintsOf, titleOf, useLibrary } from './library.ts'
import type { LogEntry } from './log-storage.ts'
import { explainFailure, notifyFailure } from './notices.ts'
import { useOpenLog } from './open-log.ts'
import { navigate } from './route.ts'
import { NOTHING_STAGED, ownerOfSession, type Staged, without, writeStaged } from './staged-storage.ts'
import { useStaging } from './staging.ts'

/** The last thing that was applied, and the log in which it shows. */
export type Result = { logId: string } & (
  | { way: 'in-place'; applied: Applied; batch: Batch }
  | { way: 'injected'; applied: Applied }
  | { way: 'new-log'; written: WrittenLog; originalId: string }
)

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
  let running = new AbortController()

  /** One job at a time, so a double click acts once. Says whether it worked. */
  async function run(job: (entry: LogEntry) => Promise<unknown>) {
    if (isBusy.value || !log.entry) return false
    isBusy.value = true
    failure.value = undefined
    running = new AbortController()
    try {
      await job(log.entry)
      return true
    } catch (error) {
      if (error instanceof EditRefused) failure.value = () => refusalText(error.refusal)
      else if (!(error instanceof Cancelled)) failure.value = () => explainFailure(error)
      return false
    } finally {
      isBusy.value = false
      progress.value = undefined
    }
  }

  async function writeNewLog(entry: LogEntry, batch: Batch) {
    const file = await library.requireFile(entry)
    progress.value = { phase: 'writing', fraction: 0 }
    const outcome = await log.write(
      running.signal,
      (latest) => (progress.value &&= latest),
      (api, onProgress) => api.applyBatch(file, batch, hintsOf(entry), onProgress),
    )
    const written = valueOf(outcome)
    const logs = [{ name: written.path.slice(1).join('/'), file: written.file }]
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
    if (!sessionId) {
      const logId = await writeNewLog(entry, batch)
      await carryOver(logId, await unstage())
      navigate({ log: logId })
      return
    }
    const applied = valueOf(await callHost('edits.apply', { sessionId, ...batch, asBranch }))
    const left = await unstage()
    if (applied.sessionId === sessionId) return void (last.value = { way: 'in-place', logId: entry.id, applied, batch })
    await carryOver(ownerOfSession(applied.sessionId), left)
    await bridge?.openSession(applied.sessionId)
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
      const newId = await writeNewLog(entry, { edits: [], scrubs: [], drafts })
      await carryOver(newId, staging.staged)
      navigate({ log: newId })
    })
  }

  function revert({ entryId = '' }: Applied) {
    return run(async (entry) => {
      const { sessionId } = await callHost('edits.revert', { entryId })
      last.value = undefined
      if (sessionId !== entry.sessionId) await bridge?.openSession(sessionId)
    })
  }

  watch([() => staging.staged, () => log.entry?.id], () => (failure.value = undefined))

  return {
    ...{ isBusy, progress, failure, result, apply, branchWithoutOldText, inject, revert },
    cancel: () => running.abort(),
    dismiss: () => (last.value = undefined),
  }
})
