import { reactiveComputed } from '@vueuse/core'
import { type Batch, branchReasons } from '../../../workers/engine/api/edits.ts'
import { t } from '../../locales/edits.ts'
import { useOpenLog } from '../../services/open-log.ts'

/** What Apply will do with a batch, to say beforehand. The Host decides by the same rule. */
export function useWayOfApplying(batch: () => Pick<Batch, 'edits' | 'scrubs'>) {
  const log = useOpenLog()
  return reactiveComputed(() => {
    if (!log.entry?.sessionId) return { isInPlace: false, text: t('newLog') }
    const [reason] = branchReasons(batch())
    return { isInPlace: !reason, text: reason ? t('branch', { reason: t(reason) }) : t('inPlace') }
  })
}
