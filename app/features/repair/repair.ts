import { defineStore } from 'pinia'
import { computed, ref, shallowRef, watch } from 'vue'
import { SHARED_CWD } from '../../../workers/engine/api/share.ts'
import type { NamedFile, Progress, WrittenLog } from '../../../workers/engine/api/types.ts'
import { refusalText } from '../../locales/refusals.ts'
import { t } from '../../locales/repair.ts'
import { copiesOfLog } from '../../services/copies.ts'
import { download } from '../../services/download.ts'
import { readDshCopies } from '../../services/dsh-logs.ts'
import { Cancelled } from '../../services/engine.ts'
import { hintsOf, useLibrary } from '../../services/library.ts'
import type { LogEntry } from '../../services/log-storage.ts'
import { explainFailure } from '../../services/notices.ts'
import { useOpenLog } from '../../services/open-log.ts'

/** A subagent's parent finds it by its id, and DSH lists it nowhere else. */
const noChoices = (isSubagent = false) => ({
  keepId: isSubagent,
  id: '',
  cwd: '',
  agentPreset: '',
  dropToolChanges: false,
  dropAttachments: [] as string[],
})

export const useRepair = defineStore('repair', () => {
  const library = useLibrary()
  const log = useOpenLog()
  const choices = ref(noChoices())
  const progress = shallowRef<Progress>()
  const written = shallowRef<WrittenLog>()
  const failure = shallowRef<() => string>()
  const copies = computed(() => copiesOfLog.get(log.entry?.id ?? '') ?? [])
  let running = new AbortController()

  function reset() {
    running.abort()
    progress.value = written.value = failure.value = undefined
  }

  async function write(entry: LogEntry, signal: AbortSignal) {
    const file = await library.requireFile(entry)
    const { id, cwd, agentPreset, dropAttachments, ...switches } = choices.value
    const options = {
      ...switches,
      cwd: cwd.trim() || undefined,
      agentPreset: agentPreset.trim() || undefined,
      dropAttachments: [...dropAttachments],
      imported: switches.keepId ? undefined : entry.imported,
      mustBeFound: true,
      copies: [...(entry.place ? await readDshCopies(entry.place) : []), ...copies.value],
      hints: { ...hintsOf(entry), ...(id.trim() && { sessionFolder: id.trim() }) },
    }
    return log.write(
      signal,
      (latest) => (progress.value &&= latest),
      (api, onProgress) => api.repair(file, options, onProgress),
    )
  }

  /** A second download is the same file, so that the instructions on screen fit both. */
  async function repairAndDownload() {
    if (log.summary?.header.cwd === SHARED_CWD && !choices.value.cwd.trim())
      return void (failure.value = () => t('cwdShared'))
    if (!written.value && log.entry) {
      reset()
      running = new AbortController()
      progress.value = { phase: 'reading', fraction: 0 }
      try {
        const outcome = await write(log.entry, running.signal)
        if (outcome.ok) written.value = outcome.value
        else failure.value = () => refusalText(outcome.refusal)
      } catch (error) {
        if (error instanceof Cancelled) return
        failure.value = () => explainFailure(error)
      }
      progress.value = undefined
    }
    if (written.value) download(written.value.file, written.value.path[2])
  }

  function addCopies(files: NamedFile[]) {
    if (log.entry) copiesOfLog.set(log.entry.id, [...copies.value, ...files])
    reset()
  }

  const isSubagent = computed(() => log.summary?.header.origin === 'subagent' && !log.entry?.imported)
  watch([() => log.entry?.id, isSubagent], () => (choices.value = noChoices(isSubagent.value)), { immediate: true })
  watch(choices, reset, { deep: true, flush: 'sync' })

  return { choices, copies, addCopies, progress, written, failure, repairAndDownload, cancel: reset }
})
