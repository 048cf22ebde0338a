// What the workbench has to say of a session that it opens, since its own iframe is gone by then.
import { ActionButton, Icon } from './ActionButton.tsx'
import type { SessionProps } from './adapter.ts'
import { ICONS as FIX_ICONS } from './fix/texts.ts'
import { useObserved, useTexts } from './hooks.ts'
import { ICONS, TEXTS } from './rollback/texts.ts'
import { storesBySession } from './store.ts'

export const noticeFor = storesBySession<string | undefined>(() => undefined)

export function NoticeBanner({ dsh, sessionId }: SessionProps) {
  const { dismiss } = useTexts(dsh, TEXTS)
  const store = noticeFor(sessionId)
  const notice = useObserved(store)
  if (!notice) return null
  return (
    <div className="forge-row forge-editing forge-rolled-back" role="status">
      <Icon path={FIX_ICONS.fix} />
      <span>{notice}</span>
      <ActionButton label={dismiss} icon={ICONS.dismiss} onClick={() => store.set(undefined)} />
    </div>
  )
}
