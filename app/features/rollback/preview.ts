// One preview: what the Host proposes, what the user makes of it, and carrying it out.
import { computed, reactive, shallowRef } from 'vue'
import type { Choice, PlannedFile } from '../../../plugin-host/checkpoints/types.ts'
import type { Intent, Preview } from '../../../plugin-host/protocol/rollback.ts'
import { callHost, HostRefused } from '../../services/host.ts'
import { explainFailure } from '../../services/notices.ts'

export type Scope = 'both' | 'chat' | 'files'

/** The files that these rows stand for. A file in a moved folder may have a row of its own too. */
export function countOf(rows: PlannedFile[]) {
  const folders = rows.flatMap(({ move, movedFiles }) => (move && movedFiles ? `${move.from}/` : []))
  const single = rows.filter(
    ({ git, movedFiles, path, from }) =>
      !git && !movedFiles && !(from && folders.some((folder) => path.startsWith(folder))),
  )
  return rows.reduce((sum, { movedFiles = 0 }) => sum + movedFiles, single.length)
}

export function usePreview(intent: Intent) {
  const preview = shallowRef<Preview>()
  const failure = shallowRef<string>()
  const isRenewed = shallowRef(false)
  const isBusy = shallowRef(false)
  const scope = shallowRef<Scope>('both')
  /** By path, where the user has departed from the plan. */
  const choices = reactive(new Map<string, Choice>())

  const files = computed(() => preview.value?.plan?.files ?? [])
  const choiceOf = ({ path, selected }: PlannedFile) => choices.get(path) ?? (selected ? 'restore' : 'keep')
  const ticked = computed(() => (scope.value === 'chat' ? [] : files.value.filter((file) => choiceOf(file) !== 'keep')))
  const withChat = computed(() => scope.value !== 'files' && Boolean(preview.value?.chat))
  const isTurnRunning = computed(
    () =>
      Boolean(preview.value?.plan ?? intent.kind !== 'revert') &&
      Boolean(preview.value?.blockers.some(({ kind }) => kind === 'session')),
  )
  /** Less what the user has chosen to overwrite. */
  const kept = computed(() => {
    const { items = [], total = 0 } = preview.value?.plan?.kept ?? {}
    const gone = new Set(
      ticked.value.filter((file) => file.conflict && choiceOf(file) === 'restore').map(({ path }) => path),
    )
    const staying = items.filter(({ path }) => !gone.has(path))
    return { items: staying, total: total - items.length + staying.length }
  })
  const isBlocked = computed(
    () => isTurnRunning.value || (ticked.value.length > 0 && Boolean(preview.value?.blockers.length)),
  )

  async function work<Result>(job: () => Promise<Result>) {
    if (isBusy.value) return undefined
    isBusy.value = true
    failure.value = undefined
    try {
      return await job()
    } catch (error) {
      failure.value = explainFailure(error)
      return undefined
    } finally {
      isBusy.value = false
    }
  }

  async function ask() {
    preview.value = await callHost('rollback.preview', intent)
    if (!preview.value.plan) scope.value = 'chat'
    // Leave to overwrite a file was given for the content shown then.
    for (const [path, choice] of choices) if (choice !== 'keep') choices.delete(path)
  }

  async function apply(previewId: string, chosen: PlannedFile[]) {
    const decided = chosen.map((file) => ({ path: file.path, choice: choiceOf(file) }))
    try {
      return await callHost('rollback.apply', { previewId, chat: withChat.value, files: decided })
    } catch (error) {
      if (!(error instanceof HostRefused)) throw error
      // A preview serves once, and the next may have to name what is running.
      await ask().catch(() => undefined)
      isRenewed.value = error.refusal.code === 'stale'
      if (!isRenewed.value) throw error
      return undefined
    }
  }

  void work(ask)
  return reactive({
    ...{
      preview,
      failure,
      isRenewed,
      isBusy,
      scope,
      files,
      ticked,
      withChat,
      isTurnRunning,
      isBlocked,
      kept,
      choiceOf,
    },
    choose(file: PlannedFile, choice: Choice) {
      const others = files.value.filter((other) => other.group && other.group === file.group)
      for (const other of others)
        if (choice === 'keep' || choiceOf(other) === 'keep')
          choices.set(other.path, choice === 'keep' ? choice : 'restore')
      choices.set(file.path, choice)
    },
    reload: () => work(ask),
    /** Undefined if nothing was changed. */
    apply: (chosen: PlannedFile[]) => work(() => apply(preview.value?.id ?? '', chosen)),
  })
}

export type PreviewState = ReturnType<typeof usePreview>
