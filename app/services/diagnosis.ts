import { proxy } from 'comlink'
import type { LogSummary, Refusal } from '../../workers/engine/api/types.ts'
import type { OnProgress } from '../../workers/progress.ts'
import { refusalText } from '../locales/refusals.ts'
import { t } from '../locales/shell.ts'
import type { EngineWorker } from './engine.ts'
import { hintsOf, useLibrary } from './library.ts'
import type { LogEntry } from './log-storage.ts'
import { notify } from './notices.ts'

const TITLE_CHARACTERS = 200

export const notifyRefusal = (name: string, refusal: Refusal) =>
  notify({ tone: 'error', title: () => t('cannotOpen', { name }), detail: () => refusalText(refusal) })

/** Diagnoses a log of the library and leaves it open in `worker`. A new file that is no log is dropped again. */
export async function diagnose(
  worker: EngineWorker,
  entry: LogEntry,
  file: Blob,
  onProgress: OnProgress,
  hasGrown = false,
) {
  const library = useLibrary()
  const live = entry.place && { hasGrown }
  const read = (from: Blob) =>
    worker.call((api) => api.diagnose(entry.id, from, hintsOf(entry), proxy(onProgress), live))
  const outcome = await read(file).catch(async (error: unknown) => {
    // DSH may have appended to the picked file since the library took its copy.
    const copy = error instanceof Error && error.name === 'NotReadableError' && (await library.storedFileOf(entry.id))
    if (!copy) throw error
    return read(copy)
  })
  if (!outcome.ok) {
    notifyRefusal(entry.path, outcome.refusal)
    if (!entry.facts) await library.remove(entry.id, { alone: true })
  }
  return outcome
}

/** Records a diagnosis, so that the log is listed with its health and reopens at once. */
export async function keepDiagnosis(worker: EngineWorker, id: string, { title, header, health, turns }: LogSummary) {
  const library = useLibrary()
  const shortTitle = (title || turns[0]?.preview)?.slice(0, TITLE_CHARACTERS)
  const facts = { title: shortTitle, formatVersion: header.version, health, turns: turns.length }
  await library.change(id, { facts })
  const copy = await library.storedFileOf(id)
  if (copy) await worker.call((api) => api.keep(copy))
}
