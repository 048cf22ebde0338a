// The secrets on a card. Only cards that stay in view are read, so the size of the log does not matter.
import { promiseTimeout } from '@vueuse/core'
import { shallowRef, watch } from 'vue'
import type { Card } from '../../../workers/engine/api/types.ts'
import type { Flagged } from '../../../workers/engine/erase/flags.ts'
import { useLibrary } from '../../services/library.ts'
import { bridge } from '../../services/host.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { startWorker } from './worker.ts'

const SETTLE_MS = 200
const ENDS_SHOWN = 4

export interface EraseParams {
  sessionId?: string
  /** Without it, the user chooses among the secrets in `file`, or names one. */
  value?: string
  file?: Blob
}

/** In memory only. */
const known = new Map<string, Promise<Flagged[]>>()
let worker: ReturnType<typeof startWorker> | undefined

/** Enough to tell one key from another. */
export function abridged(value: string) {
  const shown = Math.min(ENDS_SHOWN, Math.floor(value.length / 6))
  return `${value.slice(0, 2 * shown)}…${value.slice(value.length - shown)}`
}

export function useSecretsOf(card: () => Card) {
  const log = useOpenLog()
  const secrets = shallowRef<Flagged[]>([])

  async function read({ index }: Card) {
    const { parts } = await log.call((api) => api.body(index))
    return (worker ??= startWorker()).call((api) => api.secretsInCard(parts.filter((part) => 'text' in part)))
  }

  // A call's card changes when its result comes.
  const keyOf = ({ index, seq, tokens, messageId }: Card) => [log.entry?.id, index, seq, tokens, messageId].join()
  watch(
    () => log.summary && keyOf(card()),
    async (key, _, onCleanup) => {
      const left = new AbortController()
      onCleanup(() => left.abort())
      secrets.value = []
      if (!key) return
      if (!known.has(key)) await promiseTimeout(SETTLE_MS)
      if (!known.has(key) && !left.signal.aborted) known.set(key, read(card()))
      // The log may have been closed meanwhile.
      const found = await known.get(key)?.catch(() => void known.delete(key))
      if (!left.signal.aborted) secrets.value = found ?? []
    },
    { immediate: true },
  )
  return secrets
}

export function useEraseDialog() {
  const [log, library] = [useOpenLog(), useLibrary()]
  return async (value?: string) => {
    const file = value === undefined && log.entry ? await library.fileOf(log.entry.id) : undefined
    await bridge?.openDialog('erase', { sessionId: log.entry?.sessionId, value, file } satisfies EraseParams)
  }
}
