// Retry, Edit prompt, Continue and the attempts pager, under each finished turn.
import type { ModelChoice } from '../../../plugin-host/protocol/shapes.ts'
import type { Payloads } from '../../../workers/engine/format/events.ts'
import { ActionButton } from '../ActionButton.tsx'
import type { Row, SessionProps } from '../adapter.ts'
import { Failure } from '../Failure.tsx'
import { useAction, useObserved, useTexts } from '../hooks.ts'
import { resend } from '../rollback/actions.ts'
import { beginEditing, editingIn } from '../turns/editing.ts'
import { useTurnFacts } from '../turns/facts.ts'
import { ICONS } from '../turns/icons.ts'
import { ModelMenu } from '../turns/ModelMenu.tsx'
import { moveToBranch } from '../turns/move.ts'
import { Pager } from '../turns/Pager.tsx'
import { TEXTS } from '../turns/texts.ts'

const CONTINUE_PROMPT = 'Continue from where you left off'

function TurnActions({ dsh, sessionId, data: { turn } }: SessionProps & { data: { turn: number } }) {
  const t = useTexts(dsh, TEXTS)
  const action = useAction()
  // While a prompt is edited, whatever is sent takes its place.
  const isEditing = useObserved(editingIn(sessionId)) !== undefined
  const { isKnown, hasPrompt, canContinue, attempts } = useTurnFacts(dsh, sessionId, turn)
  // Rows that grow after DSH has scrolled to the end would push the last reply out of sight.
  if (!isKnown) return <div className="forge-turn" />
  if (!hasPrompt && !canContinue && attempts.length < 2) return null

  async function retry(model?: ModelChoice) {
    const branchId = await resend(dsh, { sessionId, turn, model })
    if (branchId) await moveToBranch(dsh, sessionId, branchId)
  }
  const button = (name: 'retry' | 'edit' | 'continue', job: () => Promise<unknown>) => (
    <ActionButton label={t[name]} icon={ICONS[name]} labelled disabled={action.busy} onClick={() => action.run(job)} />
  )

  return (
    <div className="forge-row forge-turn">
      {hasPrompt && (
        <span className="forge-group forge-split">
          {button('retry', () => retry())}
          <ModelMenu dsh={dsh} action={action} onChoose={(model) => action.run(() => retry(model))} />
        </span>
      )}
      {hasPrompt && button('edit', () => beginEditing(dsh, sessionId, turn))}
      {canContinue && !isEditing && button('continue', () => dsh.send(sessionId, CONTINUE_PROMPT))}
      {attempts.length > 1 && <Pager dsh={dsh} sessionId={sessionId} turn={turn} attempts={attempts} action={action} />}
      <Failure reason={action.failure} />
    </div>
  )
}

export const row: Row<{ turn: number }> = {
  kind: 'forge-turn',
  match: ({ type, seq, data }) =>
    type === 'turn/end' ? { at: seq + 0.5, data: data as Payloads['turn/end'] } : undefined,
  Component: TurnActions,
}
