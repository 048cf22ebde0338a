// Undo, under each message that a person sent.
import type { Message } from '../../../workers/engine/format/events.ts'
import { ActionButton } from '../ActionButton.tsx'
import type { Row, SessionProps } from '../adapter.ts'
import { Failure } from '../Failure.tsx'
import { useAction, useTexts } from '../hooks.ts'
import { rollBack } from '../rollback/actions.ts'
import { ICONS, TEXTS } from '../rollback/texts.ts'

function Undo({ dsh, sessionId, data: { messageId } }: SessionProps & { data: { messageId: string } }) {
  const t = useTexts(dsh, TEXTS)
  const { busy, failure, run } = useAction()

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
  match({ type, seq, data, surfaceOp }) {
    const message = type === 'user/message' && surfaceOp === 'append' ? (data as Message) : undefined
    return message?.source.kind === 'user' ? { at: seq + 0.01, data: { messageId: message.id } } : undefined
  },
  Component: Undo,
}
