// The open log's staged edits: what they are, what they would do, and the way back through them.
import { until, useEventListener } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, shallowRef, watch } from 'vue'
import type { StagedChanges } from '../../workers/edit-api.ts'
import { type CardEdit, type Forecast, keyOf, type Scrub, type Substitution } from '../../workers/engine/api/edits.ts'
import { Cancelled } from './engine.ts'
import { oneAtATime } from './one-at-a-time.ts'
import { useOpenLog } from './open-log.ts'
import {
  NOTHING_STAGED,
  ownerOf,
  readStaged,
  type Staged,
  STAGED_CHANNEL,
  without,
  writeStaged,
} from './staged-storage.ts'

const UNDO_STEPS = 200
/** Typing in one field is one undo step, until a pause this long. */
const TYPING_PAUSE_MS = 2000

export const useStaging = defineStore('staging', () => {
  const log = useOpenLog()
  const staged = shallowRef(NOTHING_STAGED)
  const past = shallowRef<Staged[]>([])
  const future = shallowRef<Staged[]>([])
  const forecast = shallowRef<Forecast>()
  const loadedId = shallowRef<string>()
  const otherTabs = new BroadcastChannel(STAGED_CHANNEL)
  let typing = { field: '', at: 0 }
  let mirrored = { summary: log.summary, edits: NOTHING_STAGED.edits }

  const isLoaded = computed(() => loadedId.value === ownerOf(log.entry))
  const isReady = computed(() => isLoaded.value && log.summary?.health !== 'unsupported')
  const count = computed(() => staged.value.edits.size || staged.value.scrubs.length)
  const changes = computed(() => new Map(forecast.value?.cards.map((change) => [change.key, change])))

  let lastInTurn: Promise<unknown> = Promise.resolve()

  /** Keeps the user's actions in their order, though some must wait for the worker or for the stored edits. */
  function inTurn<Result>(action: () => Result | Promise<Result>) {
    const owner = ownerOf(log.entry)
    const result = lastInTurn.then(async () => {
      await until(isLoaded).toBe(true)
      if (owner !== loadedId.value) throw new Cancelled()
      return action()
    })
    lastInTurn = result.catch(() => undefined)
    return result
  }

  function changesForWorker(): StagedChanges {
    const known = mirrored.summary === log.summary ? mirrored.edits : NOTHING_STAGED.edits
    const { edits } = staged.value
    mirrored = { summary: log.summary, edits }
    return {
      keys: [...edits.keys()],
      fresh: [...edits].flatMap(([key, edit]) => (known.get(key) === edit ? [] : edit)),
    }
  }

  const refresh = oneAtATime(async () => {
    const { summary } = log
    const latest = summary && count.value ? await log.call((api) => api.forecast(changesForWorker())) : undefined
    if (summary === log.summary) forecast.value = latest
  })

  /** What is on disk and what should be, by log: the user may open another while a write is under way. */
  const unsaved = new Map<string, { stored: Staged; wanted: Staged }>()
  const save = oneAtATime(async () => {
    for (const [logId, pending] of unsaved) {
      const { stored, wanted } = pending
      await writeStaged(logId, stored, wanted)
      pending.stored = wanted
      if (pending.wanted === wanted) unsaved.delete(logId)
      otherTabs.postMessage(logId)
    }
  })

  function show(next: Staged) {
    const logId = loadedId.value
    if (!logId) return Promise.resolve()
    unsaved.set(logId, Object.assign(unsaved.get(logId) ?? { stored: staged.value }, { wanted: next }))
    staged.value = next
    return save()
  }

  async function load() {
    const logId = ownerOf(log.entry)
    const stored = logId ? await readStaged(logId).catch(() => NOTHING_STAGED) : NOTHING_STAGED
    if (logId !== ownerOf(log.entry)) return
    staged.value = unsaved.get(logId ?? '')?.wanted ?? stored
    past.value = future.value = []
    loadedId.value = logId
  }

  /** `field` names what is being typed in. */
  function commit(next: Staged, field = '') {
    const continues = field && field === typing.field && Date.now() - typing.at < TYPING_PAUSE_MS
    typing = { field, at: Date.now() }
    if (!continues) past.value = [...past.value.slice(1 - UNDO_STEPS), staged.value]
    future.value = []
    return show(next)
  }

  /** An edit that changes nothing is a reset, after which a find and replace leaves that card alone. */
  function stage(edits: CardEdit[], field?: string, added: Scrub[] = []) {
    const isReset = ({ excluded, patch }: CardEdit) => !excluded && !patch
    const reset = edits.filter(isReset).map(keyOf)
    const all = new Map([...staged.value.edits, ...edits.map((edit) => [keyOf(edit), edit] as const)])
    const { scrubs } = staged.value
    const spared = reset.length ? scrubs.map((scrub) => ({ ...scrub, spared: [...scrub.spared, ...reset] })) : scrubs
    const next = { edits: all, scrubs: added.length ? [...spared, ...added] : spared }
    void commit(reset.length ? without(next, reset) : next, field)
  }

  function reset(key: string) {
    const edit = staged.value.edits.get(key)
    if (edit) stage([{ kind: edit.kind, messageId: edit.messageId }])
  }

  /** Gives the number of live cards that changed, or nothing if the log does not have the text at all. */
  async function replaceAll(substitution: Substitution) {
    const logId = loadedId.value
    const edits = await log.call((api) => api.substitute(substitution, changesForWorker()))
    if (!edits.length && !(await log.call((api) => api.mentions(substitution)))) return undefined
    if (logId === loadedId.value) stage(edits, undefined, [{ ...substitution, spared: [] }])
    return edits.length
  }

  function travel(from: typeof past, to: typeof past) {
    const next = from.value.at(-1)
    if (!next) return
    typing.field = ''
    from.value = from.value.slice(0, -1)
    to.value = [...to.value, staged.value]
    void show(next)
  }

  /** After Apply. Undo must not bring back edits to messages that have changed since. */
  function startOver(left: Staged) {
    past.value = future.value = []
    return show(left)
  }

  watch(
    () => ownerOf(log.entry),
    () => {
      staged.value = NOTHING_STAGED
      loadedId.value = forecast.value = undefined
      void load()
    },
    { immediate: true, flush: 'sync' },
  )
  watch([staged, () => log.summary], refresh)
  useEventListener(otherTabs, 'message', ({ data }: MessageEvent) => data === loadedId.value && void load())

  return {
    ...{ staged, isLoaded, isReady, count, forecast, changes, past, future },
    ...{ stage, reset, commit, startOver, inTurn },
    /** Changes what is staged with no step for undo, as for a change that the user did not make. */
    amend: show,
    replaceAll: (substitution: Substitution) => inTurn(() => replaceAll(substitution)),
    /** Has the worker get ready while the user reads a card, so that the first edit is as quick as the rest. */
    warmUp: () => log.call((api) => api.forecast(changesForWorker())),
    undo: () => inTurn(() => travel(past, future)),
    redo: () => inTurn(() => travel(future, past)),
  }
})
