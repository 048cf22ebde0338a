// The changes of a range of turns: what the Host says, what the user has ticked, and what can be done with them.
import { fromBase64 } from '@exodus/bytes/base64.js'
import { computed, proxyRefs, reactive, shallowReactive, shallowRef, watch } from 'vue'
import type { FileAddress, Piece, ReviewedHunk } from '../../../plugin-host/checkpoints/review/types.ts'
import type { ChangedFile, Changes, TurnChanges, TurnRange } from '../../../plugin-host/protocol/changes.ts'
import { t } from '../../locales/changes.ts'
import { download } from '../../services/download.ts'
import { bridge, callHost, surroundings } from '../../services/host.ts'
import { explainFailure, notify } from '../../services/notices.ts'

/** DSH's page gives the focus back to this iframe's element at most, and not to the button in it. */
export async function openOver(screen: string | undefined, params: unknown) {
  const opener = document.activeElement as HTMLElement | null
  const result = await bridge?.openDialog(screen, params)
  window.focus()
  opener?.focus()
  return result
}

export function useReview(start: TurnRange) {
  const range = shallowRef(start)
  /** With the range that they are of, which is the one to act on until the next has loaded. */
  const loaded = shallowRef<{ range: TurnRange; changes: Changes }>()
  const turns = shallowRef<TurnChanges[]>()
  const failure = shallowRef<string>()
  /** The files whose hunks were asked for one by one. */
  const fetched = shallowReactive(new Map<string, ChangedFile>())
  /** Where the user has departed from the default, by path, or by path and hunk. */
  const ticks = reactive(new Map<string, boolean>())
  const keyOf = (...parts: unknown[]) => JSON.stringify(parts)

  async function fetchFile(of: TurnRange, { path, byOthers = false }: FileAddress) {
    const { files, others } = await callHost('changes.review', { ...of, only: { path, byOthers } })
    const file = files[0] ?? others[0]
    if (file && of === loaded.value?.range) fetched.set(keyOf(path, byOthers), file)
  }

  let asked = 0
  async function load() {
    const [wanted, ask] = [range.value, ++asked]
    try {
      const changes = await callHost('changes.review', wanted)
      if (ask !== asked) return
      if (wanted !== loaded.value?.range) ticks.clear()
      fetched.clear()
      ;[loaded.value, failure.value] = [{ range: wanted, changes }, undefined]
    } catch (error) {
      if (ask === asked) [loaded.value, failure.value] = [undefined, explainFailure(error)]
    }
  }

  /** The list of turns comes second, since a long session's takes longer than one turn's changes. */
  async function reload() {
    await load()
    turns.value = await callHost('changes.turns', { sessionId: start.sessionId }).catch(() => turns.value)
  }
  watch(range, load)
  watch(() => surroundings.value?.running, reload, { immediate: true })

  const files = computed(() => loaded.value?.changes.files ?? [])
  const absence = computed(() => loaded.value?.changes.absence)
  const detailed = (file: ChangedFile, byOthers = false) => fetched.get(keyOf(file.path, byOthers)) ?? file

  // What was reverted is left out of a patch, unless there is nothing else.
  const isTicked = (file: ChangedFile) =>
    !file.isPrivate && (ticks.get(keyOf(file.path)) ?? (absence.value === 'reverted' || file.absence !== 'reverted'))
  const isHunkTicked = (file: ChangedFile, hunk: ReviewedHunk) =>
    isTicked(file) &&
    (ticks.get(keyOf(file.path, hunk.id)) ?? (file.absence === 'reverted' || hunk.absence !== 'reverted'))
  const ticked = computed(() => files.value.filter(isTicked))

  function tick(file: ChangedFile, isOn: boolean) {
    ticks.set(keyOf(file.path), isOn)
    for (const { id } of detailed(file).hunks ?? []) ticks.delete(keyOf(file.path, id))
  }

  function tickHunk(file: ChangedFile, hunk: ReviewedHunk, isOn: boolean) {
    const on = (file.hunks ?? []).filter((each) => (each === hunk ? isOn : isHunkTicked(file, each)))
    for (const each of file.hunks ?? []) ticks.set(keyOf(file.path, each.id), on.includes(each))
    ticks.set(keyOf(file.path), on.length > 0)
  }

  async function downloadPatch() {
    if (!loaded.value) return
    const { range: of, changes } = loaded.value
    const selection = ticked.value.map((file) => {
      const { path, hunks } = detailed(file)
      return { path, without: hunks?.filter((hunk) => !isHunkTicked(file, hunk)).map(({ id }) => id) }
    })
    const { base64, leftOut } = await callHost('changes.patch', { ...of, files: selection })
    if (leftOut.length > 0) notify({ tone: 'info', title: () => t('leftOut', { paths: leftOut.join(', ') }) })
    if (!base64) {
      notify({ tone: 'info', title: () => t('emptyPatch') })
      return
    }
    const numbers = [...new Set(changes.numbers)].join('-')
    download(new Blob([fromBase64(base64)]), of.first === undefined ? 'session.patch' : `turn-${numbers}.patch`)
  }

  async function revert(piece?: Piece) {
    const intent = { kind: 'revert-changes', ...loaded.value?.range, piece }
    if (await openOver('rollback', intent)) await reload()
  }

  return proxyRefs({
    ...{ range, turns, failure, files, ticked, absence },
    changes: computed(() => loaded.value?.changes),
    ...{ detailed, isTicked, isHunkTicked, tick, tickHunk, downloadPatch, revert },
    fetchFile: (address: FileAddress) => loaded.value && fetchFile(loaded.value.range, address),
  })
}

export type ReviewState = ReturnType<typeof useReview>
