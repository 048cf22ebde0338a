import { useEffect } from 'react'
import { Icon } from '../ActionButton.tsx'
import type { SessionProps } from '../adapter.ts'
import { Failure } from '../Failure.tsx'
import { useAction, useObserved, useTexts } from '../hooks.ts'
import { editingIn } from '../turns/editing.ts'
import { offerOwnFiles, rollBack, useAnswer } from './actions.ts'
import { ICONS, TEXTS } from './texts.ts'

/** Paging moves the chat alone, so a prompt sent here would work on another attempt's files. */
export function OtherFilesBanner({ dsh, sessionId }: SessionProps) {
  const t = useTexts(dsh, TEXTS)
  const { busy, failure, run } = useAction()
  const files = useAnswer(dsh, 'rollback.attempts', { sessionId, turn: 0 })
  const holdsOthers = files?.held === false
  // An edited prompt has a preview of its own.
  const asksFirst = useObserved(editingIn(sessionId)) === undefined && holdsOthers
  useEffect(
    () => (asksFirst ? dsh.composer(sessionId).confirmSending?.(() => offerOwnFiles(dsh, sessionId)) : undefined),
    [dsh, sessionId, asksFirst],
  )
  if (!holdsOthers) return null

  const bring = () => rollBack(dsh, sessionId, { kind: 'switch', sessionId, turn: 0 })
  return (
    <div className="forge-row forge-editing forge-rolled-back" role="status">
      <Icon path={ICONS.useFiles} />
      <span>{t.otherFiles}</span>
      <button type="button" className="forge-action" aria-disabled={busy} onClick={() => run(bring)}>
        {t.switchFiles}
      </button>
      <Failure reason={failure} />
    </div>
  )
}
