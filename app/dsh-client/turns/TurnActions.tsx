// Retry, Edit prompt, Continue and the attempts pager, for each finished turn.
import type { ModelChoice } from '../../../plugin-host/protocol/shapes.ts'
import { ActionButton } from '../ActionButton.tsx'
import type { TurnProps } from '../adapter.ts'
import { Failure } from '../Failure.tsx'
import { FixOffer, useFix } from '../fix/FixOffer.tsx'
import { ask, useAction, useIsRunning, useObserved, useTexts } from '../hooks.ts'
import { offerOwnFiles, resend, rollBack } from '../rollback/actions.ts'
import { ICONS as ROLLBACK_ICONS, TEXTS as ROLLBACK_TEXTS } from '../rollback/texts.ts'
import { beginEditing, editingIn } from './editing.ts'
import { shownTurnOf, useTurnFacts } from './facts.ts'
import { ICONS } from './icons.ts'
import { ModelMenu } from './ModelMenu.tsx'
import { moveToBranch } from './move.ts'
import { Pager } from './Pager.tsx'
import { TEXTS } from './texts.ts'

export function TurnActions({ dsh, sessionId, turn, seq, isInDshRow }: TurnProps) {
  const t = useTexts(dsh, TEXTS)
  const { undo } = useTexts(dsh, ROLLBACK_TEXTS)
  const action = useAction()
  // While a prompt is edited, whatever is sent takes its place.
  const isEditing = useObserved(editingIn(sessionId)) !== undefined
  const isRunning = useIsRunning(dsh, sessionId)
  const facts = useTurnFacts(dsh, sessionId, seq)
  const fix = useFix(dsh, sessionId, turn, facts?.refused === turn && !isRunning ? seq : undefined)
  const className = isInDshRow ? 'forge-row forge-in-row' : 'forge-row forge-turn'
  // Rows that grow after DSH has scrolled to the end would push the last reply out of sight.
  if (!facts) return <div className={className} />

  const hasPrompt = facts.prompted.includes(turn)
  // With no prompt for Undo to stand by, it stands here.
  const messageId = facts.unprompted[turn]
  const canContinue = facts.continuable === turn && !isRunning && !isEditing && !fix
  const groups = facts.groups.filter((group) => shownTurnOf(facts, group.turn) === turn)
  if (!hasPrompt && !messageId && !canContinue && !fix && groups.length === 0)
    return facts.empty.includes(turn) ? <div className="forge-empty-turn" /> : null

  async function retry(model?: ModelChoice) {
    const branchId = await resend(dsh, { sessionId, turn, model })
    if (branchId) await moveToBranch(dsh, sessionId, branchId)
  }
  async function goOn() {
    if (await offerOwnFiles(dsh, sessionId)) await ask(dsh, 'turn.continue', { sessionId })
  }
  const button = (name: 'retry' | 'edit' | 'continue', job: () => Promise<unknown>) => (
    <ActionButton
      label={t[name]}
      icon={ICONS[name]}
      labelled={!isInDshRow || name === 'continue'}
      disabled={action.busy}
      onClick={() => action.run(job)}
    />
  )

  return (
    <div
      className={className}
      data-stays-visible={canContinue || Boolean(fix ?? messageId) || groups.length > 0 || Boolean(action.failure)}
    >
      {fix && !isEditing && <FixOffer dsh={dsh} sessionId={sessionId} turn={turn} preview={fix} />}
      {hasPrompt && (
        <span className="forge-group forge-split">
          {button('retry', () => retry())}
          <ModelMenu dsh={dsh} action={action} onChoose={(model) => action.run(() => retry(model))} />
        </span>
      )}
      {hasPrompt && button('edit', () => beginEditing(dsh, sessionId, turn))}
      {messageId && (
        <ActionButton
          label={undo}
          icon={ROLLBACK_ICONS.undo}
          labelled
          disabled={action.busy}
          onClick={() => action.run(() => rollBack(dsh, sessionId, { kind: 'undo', sessionId, messageId }))}
        />
      )}
      {canContinue && button('continue', goOn)}
      {groups.map((group) => (
        <Pager key={group.turn} dsh={dsh} sessionId={sessionId} facts={facts} group={group} action={action} />
      ))}
      <Failure reason={action.failure} />
    </div>
  )
}
