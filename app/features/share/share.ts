import { proxy } from 'comlink'
import { defineStore } from 'pinia'
import { computed, shallowRef, watch } from 'vue'
import {
  defaultShareOptions,
  type Hit,
  type ShareOptions,
  type ShareReview,
} from '../../../workers/engine/api/share.ts'
import type { Progress } from '../../../workers/engine/api/types.ts'
import { clearParked } from '../../../workers/parked-blobs.ts'
import type { ShareWorkerApi } from '../../../workers/share.worker.ts'
import { refusalText } from '../../locales/refusals.ts'
import { Cancelled, EngineWorker } from '../../services/engine.ts'
import { explainFailure } from '../../services/notices.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { language } from '../../services/preferences.ts'
import { useStaging } from '../../services/staging.ts'
import { requestFor } from './request.ts'

export const MEDIA_TYPES = { html: 'text/html', md: 'text/markdown', zip: 'application/zip' }

export const useShare = defineStore('share', () => {
  const log = useOpenLog()
  const staging = useStaging()
  const choices = shallowRef(defaultShareOptions())
  const options = computed(() => ({ ...choices.value, language: language.value }))
  const review = shallowRef<ShareReview>()
  /** The options that `review` shows. Nothing is exported that was not on the screen. */
  const reviewed = shallowRef<ShareOptions>()
  const progress = shallowRef<Progress>()
  const isExporting = shallowRef(false)
  const finished = shallowRef<File>()
  const failure = shallowRef<() => string>()
  let opened: { worker: EngineWorker<ShareWorkerApi>; ready: Promise<boolean> } | undefined

  const canExport = computed(
    () => reviewed.value === options.value && Boolean(review.value?.turns) && !isExporting.value,
  )
  const onProgress = (worker: { ended: boolean }) =>
    proxy((latest: Progress) => {
      if (!worker.ended) progress.value = latest
    })

  function fail(error: unknown) {
    if (!(error instanceof Cancelled)) failure.value = () => explainFailure(error)
    return undefined
  }

  async function load(worker: EngineWorker<ShareWorkerApi>) {
    if (!log.entry || !log.summary) return false
    const request = await requestFor(log.entry, log.summary.header, staging.staged)
    const refusal = await worker.call((api) => api.open(request, onProgress(worker)))
    if (refusal) failure.value = () => refusalText(refusal)
    return !refusal
  }

  async function refresh() {
    finished.value = undefined
    const [current, shown] = [opened, options.value]
    if (!current || !(await current.ready) || shown !== options.value) return
    const { worker } = current
    const latest = await worker.call((api) => api.review(shown, onProgress(worker))).catch(fail)
    if (!latest || shown !== options.value) return
    review.value = latest
    reviewed.value = shown
    progress.value = undefined
  }

  /** Ending the worker also frees its memory. */
  function close() {
    opened?.worker.end()
    if (isExporting.value) clearParked()
    opened = review.value = reviewed.value = progress.value = finished.value = failure.value = undefined
  }

  /** Takes the session as it is now. What it gains while the user reviews it is not shared. */
  function open() {
    close()
    const worker = new EngineWorker<ShareWorkerApi>(
      new Worker(new URL('../../../workers/share.worker.ts', import.meta.url), { type: 'module' }),
    )
    opened = { worker, ready: load(worker).catch(fail).then(Boolean) }
    return refresh()
  }

  async function finish() {
    const [worker, wanted] = [opened?.worker, options.value]
    if (finished.value || !worker || !canExport.value) return finished.value
    isExporting.value = true
    failure.value = undefined
    const outcome = await worker.call((api) => api.export(wanted, onProgress(worker))).catch(fail)
    isExporting.value = false
    progress.value = undefined
    if (!outcome || wanted !== options.value) return undefined
    if (outcome.ok)
      finished.value = new File([outcome.value.file], outcome.value.name, { type: MEDIA_TYPES[wanted.format] })
    else failure.value = () => refusalText(outcome.refusal)
    return finished.value
  }

  const choose = (change: Partial<ShareOptions>) => (choices.value = { ...choices.value, ...change })
  const isReadable = ({ kind, value }: Hit) => kind !== 'term' && options.value.unmasked.includes(value)

  watch(options, refresh, { flush: 'sync' })
  watch(
    () => log.entry?.id,
    () => (choices.value = defaultShareOptions()),
    { flush: 'sync' },
  )

  return {
    options,
    review,
    reviewed,
    progress,
    isExporting,
    canExport,
    finished,
    failure,
    open,
    close,
    choose,
    isReadable,
    finish,
  }
})
