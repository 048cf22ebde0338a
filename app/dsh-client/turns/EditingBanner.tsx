import { useEffect, useState } from 'react'
import { Icon } from '../ActionButton.tsx'
import type { SessionProps } from '../adapter.ts'
import { Failure } from '../Failure.tsx'
import { reasonOf, useObserved, useTexts } from '../hooks.ts'
import { resend } from '../rollback/actions.ts'
import { TEXTS as ROLLBACK_TEXTS } from '../rollback/texts.ts'
import { editingIn, endEditing } from './editing.ts'
import { ICONS } from './icons.ts'
import { moveToBranch } from './move.ts'
import { TEXTS } from './texts.ts'

/** For as long as this shows, and no longer, sending makes a branch. */
function Banner({ dsh, sessionId, turn }: SessionProps & { turn: number }) {
  const t = useTexts(dsh, TEXTS)
  const [failure, setFailure] = useState<string>()

  useEffect(() => {
    function finish(branchId: string) {
      endEditing(dsh, sessionId)
      // DSH stores the draft of the open session, once it has drawn it.
      setTimeout(() => void moveToBranch(dsh, sessionId, branchId).catch(console.error))
    }
    return dsh.composer(sessionId).divert(async (content) => {
      try {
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

  return (
    <div className="forge-row forge-editing" role="status">
      <Icon path={ICONS.edit} />
      <span>
        <strong>{t.editing(turn)}</strong> {t.editingHint}
      </span>
      <button type="button" className="forge-action" onClick={() => endEditing(dsh, sessionId)}>
        {t.cancel}
      </button>
      <Failure reason={failure} />
    </div>
  )
}

export function EditingBanner(props: SessionProps) {
  const editing = useObserved(editingIn(props.sessionId))
  return editing ? <Banner key={editing.turn} {...props} turn={editing.turn} /> : null
}
