import { useEffect, useState } from 'react'
import { Icon } from '../ActionButton.tsx'
import type { SessionProps } from '../adapter.ts'
import { Failure } from '../Failure.tsx'
import { reasonOf, useObserved, useTexts } from '../hooks.ts'
import { resend } from '../rollback/actions.ts'
import { TEXTS as ROLLBACK_TEXTS } from '../rollback/texts.ts'
import { beginEditing, editingIn, endEditing, restoreAttachments, saveEditing, takePrompt } from './editing.ts'
import { numberOf, useTurnFacts } from './facts.ts'
import { ICONS } from './icons.ts'
import { moveToBranch } from './move.ts'
import { TEXTS } from './texts.ts'

/** For as long as this shows, and no longer, sending makes a branch. */
function Banner({ dsh, sessionId, turn, wanted }: SessionProps & { turn: number; wanted?: number }) {
  const t = useTexts(dsh, TEXTS)
  const facts = useTurnFacts(dsh, sessionId)
  const [failure, setFailure] = useState<string>()

  useEffect(() => {
    restoreAttachments(dsh, sessionId).catch((error: unknown) => setFailure(reasonOf(error)))
    return dsh.composer(sessionId).watch(() => saveEditing(dsh, sessionId))
  }, [dsh, sessionId])

  useEffect(() => {
    function finish(branchId: string) {
      endEditing(dsh, sessionId)
      // DSH stores the draft of the open session, once it has drawn it.
      setTimeout(() => void moveToBranch(dsh, sessionId, branchId).catch(console.error))
    }
    return dsh.composer(sessionId).divert(async (content) => {
      try {
        // The prompt would go without the attachments that are still on their way back.
        if (editingIn(sessionId).get()?.missing?.length) return ROLLBACK_TEXTS[dsh.language.get()].notSent
        const branchId = await resend(dsh, { sessionId, turn, content })
        if (!branchId) return ROLLBACK_TEXTS[dsh.language.get()].notSent
        // The composer empties itself first.
        setTimeout(finish, 0, branchId)
        return undefined
      } catch (error) {
        setFailure(reasonOf(error))
        return reasonOf(error)
      }
    })
  }, [dsh, sessionId, turn])

  const edit = (job: typeof takePrompt, other: number) => () =>
    void job(dsh, sessionId, other).catch((error: unknown) => setFailure(reasonOf(error)))
  const button = (label: string, onClick: () => void, autoFocus = false) => (
    <button key={label} type="button" className="forge-action" autoFocus={autoFocus} onClick={onClick}>
      {label}
    </button>
  )
  const shown = (each: number) => (facts ? numberOf(facts, each) : each)
  return (
    <div className="forge-row forge-editing" role="status">
      <Icon path={ICONS.edit} />
      <span>
        <strong>{t.editing(shown(turn))}</strong> {wanted ? t.askToDiscard(shown(wanted)) : t.editingHint}
      </span>
      <div className="forge-group">
        {wanted
          ? [button(t.discard, edit(takePrompt, wanted)), button(t.keepEditing, edit(beginEditing, turn), true)]
          : button(t.cancel, () => endEditing(dsh, sessionId))}
      </div>
      <Failure reason={failure} />
    </div>
  )
}

export function EditingBanner(props: SessionProps) {
  const editing = useObserved(editingIn(props.sessionId))
  return editing ? <Banner key={editing.turn} {...props} turn={editing.turn} wanted={editing.wanted} /> : null
}
