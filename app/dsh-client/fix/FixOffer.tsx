// Under a turn that the provider refused: why, and the way out.
import { useEffect, useState } from 'react'
import type { FixPreview } from '../../../workers/engine/api/fix.ts'
import { ActionButton } from '../ActionButton.tsx'
import type { ClientAdapter, SessionProps } from '../adapter.ts'
import { ask, useTexts } from '../hooks.ts'
import { moveToBranch } from '../turns/move.ts'
import { reportStopped } from '../turns/StoppedBanner.tsx'
import { FixDialog } from './FixDialog.tsx'
import { ICONS, TEXTS } from './texts.ts'

/** `state` changes whenever the session may have, and is missing unless the turn was refused. */
export function useFix(dsh: ClientAdapter, sessionId: string, turn: number, state?: number) {
  const [preview, setPreview] = useState<FixPreview>()
  useEffect(() => {
    let isWanted = state !== undefined
    setPreview(undefined)
    if (isWanted)
      void dsh.call('turn.previewFix', { sessionId, turn }).then((answer) => {
        if (isWanted && answer.ok) setPreview(answer.value ?? undefined)
      })
    return () => void (isWanted = false)
  }, [dsh, sessionId, turn, state])
  return preview
}

export function FixOffer({ dsh, sessionId, turn, preview }: SessionProps & { turn: number; preview: FixPreview }) {
  const t = useTexts(dsh, TEXTS)
  const [isOpen, setOpen] = useState(false)

  async function apply() {
    const branchId = reportStopped(await ask(dsh, 'turn.fix', { sessionId, turn }))
    await moveToBranch(dsh, sessionId, branchId)
    setOpen(false)
  }

  return (
    <div className="forge-row forge-fix" role="note">
      <span>{t.causes[preview.cause] ?? t.otherCause}</span>
      <ActionButton label={t.fix} icon={ICONS.fix} labelled onClick={() => setOpen(true)} />
      {isOpen && <FixDialog dsh={dsh} preview={preview} apply={apply} onClose={() => setOpen(false)} />}
    </div>
  )
}
