import { useState } from 'react'
import { ActionButton, Icon } from '../ActionButton.tsx'
import type { SessionProps } from '../adapter.ts'
import { Failure } from '../Failure.tsx'
import { useAction, useObserved, useTexts } from '../hooks.ts'
import { rollBack, useAnswer } from './actions.ts'
import { ICONS, TEXTS } from './texts.ts'

/** Says what a rollback did, and offers to undo it, until the next prompt. */
export function RollbackBanner({ dsh, sessionId }: SessionProps) {
  const t = useTexts(dsh, TEXTS)
  const { busy, failure, run } = useAction()
  const [dismissed, dismiss] = useState<string>()
  const { item, fresh } = useAnswer(dsh, 'rollback.latest', { sessionId, language: useObserved(dsh.language) }) ?? {}
  if (!item || !fresh || item.id === dismissed || item.kind === 'resend') return null
  // In the original, the banner about another attempt's files speaks instead.
  if (item.chat?.from === sessionId) return null

  const { chat, kind, files, changesGit } = item
  const restored = kind === 'revert-changes' ? t.reverted : t.restored
  const sentences = [
    chat ? t.rolledBack(files.total) : files.total > 0 && restored(files.total),
    changesGit && t.gitChanged,
    !chat && t.chatStays,
  ]
  const undo = () => rollBack(dsh, sessionId, { kind: 'revert', entryId: item.id })
  return (
    <div className="forge-row forge-editing forge-rolled-back" role="status">
      <Icon path={ICONS.undo} />
      <span>{sentences.filter(Boolean).join(t.space)}</span>
      <button type="button" className="forge-action" aria-disabled={busy} onClick={() => run(undo)}>
        {t.undoRollback}
      </button>
      <ActionButton label={t.dismiss} icon={ICONS.dismiss} onClick={() => dismiss(item.id)} />
      <Failure reason={failure} />
    </div>
  )
}
