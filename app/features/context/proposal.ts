// The open log's proposal, and which of its cuts are ticked.
import { defineStore } from 'pinia'
import { computed, shallowReactive, shallowRef, watch } from 'vue'
import { type Cut, effectOf, isSafe } from '../../../workers/engine/api/context.ts'
import { keyOf } from '../../../workers/engine/api/edits.ts'
import { useApply } from '../../services/apply.ts'
import { oneAtATime } from '../../services/one-at-a-time.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { useStaging } from '../../services/staging.ts'

/** A result keeps its tick when a later turn gives another reason to cut it. */
const idOf = ({ edit, reason }: Cut) => `${keyOf(edit)} ${reason === 'arguments' ? 'arguments' : 'result'}`

export const totalOf = (tokens: Record<string, number> = {}) =>
  Object.values(tokens).reduce((sum, each) => sum + each, 0)

const useStore = defineStore('proposal', () => {
  const [log, staging] = [useOpenLog(), useStaging()]
  const cuts = shallowRef<Cut[]>()
  /** Only those that the user has changed. */
  const ticks = shallowReactive(new Map<string, boolean>())
  let madeFor: { summary: unknown; stagedKeys: string } | undefined

  // One string, so that typing into a card asks for no new proposal.
  const stagedKeys = computed(() =>
    [...staging.staged.edits.keys()].filter((key) => key.startsWith('tool:')).join('\n'),
  )
  /** A log that is no live session becomes a new log in any case, so there its arguments cost nothing more. */
  const isSuggested = ({ reason }: Cut) => isSafe(reason) || (reason === 'arguments' && !log.entry?.sessionId)
  const isTicked = (cut: Cut) => ticks.get(idOf(cut)) ?? isSuggested(cut)
  const ticked = computed(() => cuts.value?.filter(isTicked) ?? [])
  const effect = computed(() => effectOf(ticked.value))

  const refresh = oneAtATime(async () => {
    const wanted = { summary: log.summary, stagedKeys: stagedKeys.value }
    if (!wanted.summary || (wanted.summary === madeFor?.summary && wanted.stagedKeys === madeFor.stagedKeys)) return
    const logId = log.entry?.id
    const latest = await log.call((api) => api.proposeCuts(wanted.stagedKeys.split('\n')))
    if (logId !== log.entry?.id) return
    cuts.value = latest
    madeFor = wanted
  })

  function tick(some: Cut[], isOn: boolean) {
    for (const cut of some) ticks.set(idOf(cut), isOn)
  }

  function forget() {
    cuts.value = madeFor = undefined
    ticks.clear()
  }
  watch(() => log.entry?.id, forget, { flush: 'sync' })

  return { cuts, stagedKeys, ticked, effect, isTicked, tick, refresh, forget }
})

/** Keeps the proposal up to date while the calling component lives and `wants` holds. */
export function useProposal(wants: (hasOne: boolean) => boolean = () => true) {
  const [proposal, log, staging, applier] = [useStore(), useOpenLog(), useStaging(), useApply()]
  const isWanted = () => wants(proposal.cuts !== undefined)
  watch(
    [() => log.summary, () => proposal.stagedKeys, () => staging.isReady, () => applier.isRunning, isWanted],
    () => {
      // A running turn changes the log many times a second, and nothing can be applied until it ends.
      if (isWanted() && staging.isReady && !(applier.isRunning && proposal.cuts)) void proposal.refresh()
    },
    { immediate: true },
  )
  return proposal
}
