// Takes files into the library, however they arrive.
import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import type { Progress } from '../../workers/engine/api/types.ts'
import { t } from '../locales/shell.ts'
import { diagnose, keepDiagnosis, notifyRefusal } from './diagnosis.ts'
import { Cancelled, takeWorker, warmWorker, withWorker } from './engine.ts'
import { useLibrary } from './library.ts'
import { explainFailure, notify } from './notices.ts'
import { navigate } from './route.ts'

export const useIntake = defineStore('intake', () => {
  const library = useLibrary()
  /** What is being unpacked or checked in the background. */
  const working = shallowRef<{ name: string; progress?: Progress }>()
  let cancelling = new AbortController()
  let checks = Promise.resolve()

  /** One bad file does not stop the others. */
  async function attempt<Result>(name: string, signal: AbortSignal, job: () => Promise<Result>) {
    if (signal.aborted) return undefined
    working.value = { name }
    try {
      return await job()
    } catch (error) {
      if (error instanceof Cancelled) return undefined
      notify({ tone: 'error', title: () => t('cannotOpen', { name }), detail: () => explainFailure(error) })
    } finally {
      working.value = undefined
    }
  }

  async function unpack(file: File, signal: AbortSignal) {
    const worker = takeWorker()
    const end = () => worker.end()
    signal.addEventListener('abort', end)
    try {
      const outcome = await worker.call((api) => api.unpack({ name: file.name, file }))
      if (outcome.ok) return library.add(outcome.value)
      notifyRefusal(file.name, outcome.refusal)
    } finally {
      signal.removeEventListener('abort', end)
      // The same worker goes on to the first cards, which saves starting one.
      warmWorker(worker)
    }
  }

  async function check(id: string, signal: AbortSignal) {
    const entry = library.find(id)
    if (!entry || entry.facts) return
    await attempt(entry.path, signal, () =>
      withWorker(signal, async (worker) => {
        const file = (await library.storedFileOf(id)) ?? (await library.fileOf(id))
        if (!file) return
        const outcome = await diagnose(worker, entry, file, (progress) => {
          if (!worker.ended) working.value = { name: entry.path, progress }
        })
        if (outcome.ok) await keepDiagnosis(worker, id, outcome.value)
      }),
    )
  }

  /** A single file opens at once. Several are checked one by one in the library. */
  async function addFiles(files: File[]) {
    const { signal } = cancelling
    if (files.length > 1) navigate({})
    for (const file of files) {
      const ids = (await attempt(file.name, signal, () => unpack(file, signal))) ?? []
      if (files.length === 1 && ids.length) navigate({ log: ids.shift() })
      for (const id of ids) checks = checks.then(() => check(id, signal))
    }
  }

  function cancel() {
    cancelling.abort()
    cancelling = new AbortController()
  }

  return { working, addFiles, cancel }
})
