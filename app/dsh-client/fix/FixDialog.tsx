import { useEffect, useId, useRef } from 'react'
import type { FixPreview } from '../../../workers/engine/api/fix.ts'
import { ActionButton } from '../ActionButton.tsx'
import type { ClientAdapter } from '../adapter.ts'
import { Failure } from '../Failure.tsx'
import { useAction, useTexts } from '../hooks.ts'
import { ICONS, TEXTS } from './texts.ts'

const LISTED = 50

interface Props {
  dsh: ClientAdapter
  preview: FixPreview
  apply: () => Promise<void>
  onClose: () => void
}

export function FixDialog({ dsh, preview: { cause, changes, continues }, apply, onClose }: Props) {
  const t = useTexts(dsh, TEXTS)
  const action = useAction()
  const [dialog, titleId] = [useRef<HTMLDialogElement>(null), useId()]
  useEffect(() => dialog.current?.showModal(), [dialog])

  return (
    <dialog ref={dialog} className="forge-fix-dialog" aria-labelledby={titleId} onClose={onClose}>
      <h2 id={titleId}>{t.fix}</h2>
      <p>{t.plans[cause] ?? t.otherPlan}</p>
      <ul tabIndex={0} aria-labelledby={titleId}>
        {changes.slice(0, LISTED).map((change, at) => (
          <li key={at}>
            <h3>{t.heading(change.turn, change.role)}</h3>
            {(['before', 'after'] as const).map((side) => {
              const { text, length } = change[side]
              return (
                <div key={side}>
                  <small>{t[side]}</small>
                  <pre>{text.trim() ? text : t.nothing}</pre>
                  {length > text.length && <small>{t.length(length)}</small>}
                </div>
              )
            })}
          </li>
        ))}
        {changes.length > LISTED && <li>{t.more(changes.length - LISTED)}</li>}
      </ul>
      <p>{continues ? t.continues : t.retries}</p>
      <div className="forge-row">
        <Failure reason={action.failure} />
        <ActionButton label={t.cancel} icon={ICONS.cancel} labelled onClick={() => dialog.current?.close()} />
        <ActionButton
          label={t.apply}
          icon={ICONS.apply}
          labelled
          disabled={action.busy}
          onClick={() => action.run(apply)}
        />
      </div>
    </dialog>
  )
}
