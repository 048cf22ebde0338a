import { computedAsync, reactiveComputed } from '@vueuse/core'
import { computed } from 'vue'
import { type Batch, branchReasons } from '../../../workers/engine/api/edits.ts'
import { t } from '../../locales/edits.ts'
import { callHost } from '../../services/host.ts'
import { useOpenLog } from '../../services/open-log.ts'

/** What Apply will do with a batch, to say beforehand. The Host decides by the same rule. */
export function useWayOfApplying(batch: () => Pick<Batch, 'edits' | 'scrubs'>) {
  const log = useOpenLog()
  // One string, so that typing into a card does not ask again.
  const targets = computed(() =>
    branchReasons(batch()).length
      ? ''
      : batch()
          .edits.map(({ messageId }) => messageId)
          .join('\n'),
  )
  const wouldUpload = computedAsync(async () => {
    const sessionId = log.summary && log.entry?.sessionId
    if (!sessionId || !targets.value) return false
    return callHost('edits.wouldUpload', { sessionId, messageIds: targets.value.split('\n') }).catch(() => false)
  })
  return reactiveComputed(() => {
    if (!log.entry?.sessionId) return { isInPlace: false, text: t('newLog') }
    const [reason = wouldUpload.value ? 'upload' : undefined] = branchReasons(batch())
    return { isInPlace: !reason, text: reason ? t('branch', { reason: t(reason) }) : t('inPlace') }
  })
}
