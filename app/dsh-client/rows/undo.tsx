// Undo, by each message that a person sent.
import type { Message } from '../../../workers/engine/api/messages.ts'
import { ActionButton } from '../ActionButton.tsx'
import type { Row, SessionProps } from '../adapter.ts'
import { Failure } from '../Failure.tsx'
import { useAction, useTexts } from '../hooks.ts'
import { rollBack } from '../rollback/actions.ts'
import { ICONS, TEXTS } from '../rollback/texts.ts'
import { useTurnFacts } from '../turns/facts.ts'

function Undo({ dsh, sessionId, data: { messageId } }: SessionProps & { data: { messageId: string } }) {
  const t = useTexts(dsh, TEXTS)
  const { busy, failure, run } = useAction()
  const facts = useTurnFacts(dsh, sessionId)
  // Rows that grow after DSH has scrolled to the end would push the last reply out of sight.
  if (!facts) return <div className="forge-row forge-undo" />
  if (!facts.canBranch) return null

  const undo = () => rollBack(dsh, sessionId, { kind: 'undo', sessionId, messageId })
  return (
    <div className="forge-row forge-undo">
      <ActionButton label={t.undo} icon={ICONS.undo} labelled disabled={busy} onClick={() => run(undo)} />
      <Failure reason={failure} />
    </div>
  )
}

export const row: Row<{ messageId: string }> = {
  kind: 'forge-undo',
  offset: 0.01,
  match({ type, seq, data, surfaceOp }) {
    const message = type === 'user/message' && surfaceOp === 'append' ? (data as Message) : undefined
    return message?.source.kind === 'user' ? { below: seq, data: { messageId: message.id } } : undefined
  },
  Component: Undo,
}
