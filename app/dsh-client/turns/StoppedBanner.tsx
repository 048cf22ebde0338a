// Retry and Keep this attempt have no preview, so what they had to stop is said afterwards.
import { useEffect } from 'react'
import type { Activity, Moved } from '../../../plugin-host/protocol/attempts.ts'
import { ActionButton, Icon } from '../ActionButton.tsx'
import type { SessionProps } from '../adapter.ts'
import { useObserved, useTexts } from '../hooks.ts'
import { ICONS as ROLLBACK_ICONS, TEXTS as ROLLBACK_TEXTS } from '../rollback/texts.ts'
import { storesBySession } from '../store.ts'
import { ICONS } from './icons.ts'
import { TEXTS } from './texts.ts'

const stoppedFor = storesBySession<Activity[]>(() => [])

/** Gives the id of the session in which it is said. */
export function reportStopped({ sessionId, stopped }: Moved) {
  stoppedFor(sessionId).set(stopped)
  return sessionId
}

export function StoppedBanner({ dsh, sessionId }: SessionProps) {
  const t = useTexts(dsh, TEXTS)
  const { dismiss } = useTexts(dsh, ROLLBACK_TEXTS)
  const store = stoppedFor(sessionId)
  const stopped = useObserved(store)
  const isShown = stopped.length > 0
  // It is not said again at the next visit.
  useEffect(() => (isShown ? () => store.set([]) : undefined), [store, isShown])
  if (!isShown) return null
  return (
    <div className="forge-row forge-editing forge-rolled-back" role="status">
      <Icon path={ICONS.stopped} />
      <span>{t.stopped(stopped.map(({ kind, label }) => t.activity(kind, label)))}</span>
      <ActionButton label={dismiss} icon={ROLLBACK_ICONS.dismiss} onClick={() => store.set([])} />
    </div>
  )
}
