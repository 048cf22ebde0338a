import { useEventListener } from '@vueuse/core'
import { proxy, type Remote } from 'comlink'
import { defineStore } from 'pinia'
import { computed, shallowRef } from 'vue'
import type {
  FolderProgress,
  FolderReport,
  RepairRun,
  RepairStep,
  SessionRow,
  UndoRun,
} from '../../../workers/engine/api/folder.ts'
import type { FolderWorkerApi, PickedFolder } from '../../../workers/folder.worker.ts'
import { isWindows } from '../../locales/dsh-home.ts'
import { t } from '../../locales/folder.ts'
import { copiesOfLog } from '../../services/copies.ts'
import { download } from '../../services/download.ts'
import { EngineWorker } from '../../services/engine.ts'
import { useLibrary } from '../../services/library.ts'
import { notify } from '../../services/notices.ts'
import { navigate } from '../../services/route.ts'

type Job = 'checking' | 'repairing' | 'undoing'
type OnProgress = (progress: FolderProgress) => void
type Permissions = { requestPermission?: (wanted: { mode: 'readwrite' }) => Promise<PermissionState> }

export const useFolder = defineStore('folder', () => {
  const picked = shallowRef<PickedFolder>()
  const report = shallowRef<FolderReport>()
  const working = shallowRef<{ job: Job; progress?: FolderProgress }>()
  const outcome = shallowRef<RepairRun | UndoRun>()
  const isReadOnly = computed(() => picked.value !== undefined && 'files' in picked.value)
  let worker: EngineWorker<FolderWorkerApi> | undefined

  async function run<Result>(
    job: Job,
    call: (api: Remote<FolderWorkerApi>, onProgress: OnProgress) => Promise<Result>,
  ) {
    const own = (worker ??= new EngineWorker<FolderWorkerApi>(
      new Worker(new URL('../../../workers/folder.worker.ts', import.meta.url), { type: 'module' }),
    ))
    let isOver = false
    const onProgress = proxy((progress: FolderProgress) => {
      if (!isOver) working.value = { job, progress }
    })
    working.value = { job }
    try {
      return await own.call((api) => call(api, onProgress))
    } finally {
      isOver = true
      working.value = undefined
    }
  }

  async function check() {
    const folder = picked.value
    if (folder) report.value = await run('checking', (api, onProgress) => api.check(folder, isWindows, onProgress))
  }

  function close() {
    worker?.end()
    worker = picked.value = report.value = outcome.value = undefined
  }

  function open(folder: PickedFolder) {
    close()
    picked.value = folder
    return check()
  }

  /** Asked for only now, so that a check alone never has the right to write. */
  async function mayWrite() {
    const isGranted =
      ((await (picked.value as Permissions).requestPermission?.({ mode: 'readwrite' })) ?? 'granted') === 'granted'
    if (!isGranted) notify({ tone: 'error', title: () => t('denied') })
    return isGranted
  }

  async function repair(steps: RepairStep[], cwd?: string) {
    if (!(await mayWrite())) return
    try {
      const { archive, ...done } = await run('repairing', (api, onProgress) => api.repair(steps, cwd, onProgress))
      outcome.value = done
      if (archive) download(archive, 'repaired-sessions.zip')
    } finally {
      if (!isReadOnly.value) await check()
    }
  }

  async function undo(record: string) {
    if (!(await mayWrite())) return
    try {
      outcome.value = await run('undoing', (api, onProgress) => api.undo(record, onProgress))
    } finally {
      await check()
    }
  }

  /** A repair stops after the file that it is at. An undo is short, and runs to its end. */
  function cancel() {
    if (working.value?.job === 'checking') close()
    else void worker?.call((api) => api.stopRepair())
  }

  /** The library takes one copy of a file, however often it is shown. */
  async function showLog({ path, hints, donor }: SessionRow) {
    const read = await worker?.call((api) => api.read(path, donor !== undefined))
    if (!read) return
    const library = useLibrary()
    const checked = { sha256: read.sha256, hints }
    const known = library.entries.find((entry) => JSON.stringify(entry.checked) === JSON.stringify(checked))
    const [id = ''] = known ? [known.id] : library.add({ logs: [{ name: path, file: read.file }], media: [] })
    if (!known) await library.change(id, { checked })
    copiesOfLog.set(id, read.copies)
    navigate({ log: id })
  }

  useEventListener(
    'beforeunload',
    (event) => working.value && working.value.job !== 'checking' && event.preventDefault(),
  )

  return { picked, report, working, outcome, isReadOnly, open, close, check, repair, undo, cancel, showLog }
})
