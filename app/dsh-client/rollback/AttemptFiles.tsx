import { ActionButton } from '../ActionButton.tsx'
import type { SessionProps } from '../adapter.ts'
import { openDialog } from '../iframe.ts'
import { type useAction, useTexts } from '../hooks.ts'
import { rollBack, useAnswer } from './actions.ts'
import { ICONS, TEXTS } from './texts.ts'

interface Props extends SessionProps {
  turn: number
  attemptIds: string[]
  action: ReturnType<typeof useAction>
}

/** The pager's buttons for attempts that changed files. */
export function AttemptFiles({ dsh, sessionId, turn, attemptIds, action: { busy, run } }: Props) {
  const t = useTexts(dsh, TEXTS)
  const files = useAnswer(dsh, 'rollback.attempts', { sessionId, turn })
  if (!files?.changed) return null

  const bring = () => rollBack(dsh, sessionId, { kind: 'switch', sessionId, turn })
  const compare = () => openDialog(dsh, sessionId, 'attempt-files', { sessionId, turn, attemptIds })
  return (
    <>
      {!files.held && (
        <ActionButton label={t.useFiles} icon={ICONS.useFiles} labelled disabled={busy} onClick={() => run(bring)} />
      )}
      <ActionButton label={t.compareFiles} icon={ICONS.compareFiles} disabled={busy} onClick={() => run(compare)} />
    </>
  )
}
