import { until } from '@vueuse/core'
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
import { ownerOf } from '../../services/staged-storage.ts'
import { useStaging } from '../../services/staging.ts'
import { requestFor } from './request.ts'
import { readChoices, writeChoices } from './stored-choices.ts'

export const MEDIA_TYPES = { html: 'text/html', md: 'text/markdown', zip: 'application/zip' }

export const useShare = defineStore('share', () => {
  const log = useOpenLog()
  const staging = useStaging()
  const choices = shallowRef(defaultShareOptions())
  const options = computed(() => ({ ...choices.value, language: language.value }))
  const typed = shallowRef('')
  /** Of the preview. */
  const page = shallowRef(0)
  const readable = computed(() => new Set(choices.value.unmasked))
  /** Whose choices these are, once they are read. */
  let owner: string | undefined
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

  async function restore(id: string, worker: { ended: boolean }) {
    const stored = await readChoices(id)
    if (worker.ended) return
    choices.value = stored.options
    typed.value = stored.typed
    page.value = 0
    owner = id
  }

  async function load(worker: EngineWorker<ShareWorkerApi>) {
    if (!log.entry || !log.summary) return false
    const { entry, summary } = log
    await restore(ownerOf(entry) ?? entry.id, worker)
    const request = await requestFor(entry, summary.header, staging.staged)
    const refusal = await worker.call((api) => api.open(request, onProgress(worker)))
    if (refusal) failure.value = () => refusalText(refusal)
    return !refusal
  }

  async function refresh() {
    const [current, shown, at] = [opened, options.value, page.value]
    const isOvertaken = () => shown !== options.value || at !== page.value
    if (!current || !(await current.ready) || isOvertaken()) return
    const { worker } = current
    const latest = await worker.call((api) => api.review(shown, at, onProgress(worker))).catch(fail)
    if (!latest || isOvertaken()) return
    review.value = latest
    reviewed.value = shown
    progress.value = undefined
  }

  /** Ending the worker also frees its memory. */
  function close() {
    opened?.worker.end()
    if (isExporting.value) clearParked()
    opened = owner = review.value = reviewed.value = progress.value = finished.value = failure.value = undefined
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
    // Whoever typed a term and went straight to Download wants it masked.
    confirmTyped()
    await until(() => reviewed.value === options.value || Boolean(failure.value) || !opened).toBe(true)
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
  const isReadable = ({ kind, value }: Hit) => kind !== 'term' && readable.value.has(value)

  function setReadable(hits: Hit[], isWanted: boolean) {
    const values = new Set(hits.map(({ value }) => value))
    choose({ unmasked: [...choices.value.unmasked.filter((value) => !values.has(value)), ...(isWanted ? values : [])] })
  }

  function addTerms(texts: string[]) {
    const { terms } = choices.value
    const added = new Set(texts.map((text) => text.trim()).filter((term) => term && !terms.includes(term)))
    if (added.size) choose({ terms: [...terms, ...added] })
  }

  function confirmTyped() {
    addTerms([typed.value])
    typed.value = ''
  }

  watch(options, () => (finished.value = undefined), { flush: 'sync' })
  watch([options, page], refresh, { flush: 'sync' })
  watch([choices, typed], () => owner && writeChoices(owner, { options: choices.value, typed: typed.value }), {
    flush: 'sync',
  })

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
    typed,
    page,
    isReadable,
    setReadable,
    addTerms,
    confirmTyped,
    finish,
  }
})
