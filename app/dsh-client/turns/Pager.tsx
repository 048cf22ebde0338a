import type { Attempt } from '../../../plugin-host/protocol/attempts.ts'
import { ActionButton } from '../ActionButton.tsx'
import type { SessionProps } from '../adapter.ts'
import { openDialog } from '../frame.ts'
import { ask, type useAction, useTexts } from '../hooks.ts'
import { AttemptFiles } from '../rollback/AttemptFiles.tsx'
import { ICONS } from './icons.ts'
import { moveTo } from './move.ts'
import { TEXTS } from './texts.ts'

interface Props extends SessionProps {
  turn: number
  attempts: Attempt[]
  action: ReturnType<typeof useAction>
}

export function Pager({ dsh, sessionId, turn, attempts, action: { busy, run } }: Props) {
  const t = useTexts(dsh, TEXTS)
  const at = attempts.findIndex((attempt) => attempt.sessionId === sessionId)
  const hasLeftovers = attempts.some((attempt) => attempt.sessionId !== sessionId && !attempt.archived)
  const keep = (kept: string) => ask(dsh, 'attempts.keep', { sessionId: kept, turn })

  const step = (way: 'previous' | 'next', to?: Attempt) => (
    <ActionButton
      label={t[way]}
      icon={ICONS[way]}
      disabled={busy || !to}
      repeatable
      onClick={() => to && run(() => moveTo(dsh, sessionId, to.sessionId))}
    />
  )

  async function compare() {
    const chosen = await openDialog<{ sessionId: string; keep: boolean }>(dsh, sessionId, 'compare', { turn })
    if (!chosen) return
    await moveTo(dsh, sessionId, chosen.sessionId)
    if (chosen.keep) await keep(chosen.sessionId)
  }

  return (
    <span className="forge-group forge-pager" role="group" aria-label={t.attempts}>
      {hasLeftovers && (
        <ActionButton
          label={t.keep}
          icon={ICONS.keep}
          labelled
          disabled={busy}
          onClick={() => run(() => keep(sessionId))}
        />
      )}
      <AttemptFiles
        dsh={dsh}
        sessionId={sessionId}
        turn={turn}
        attemptIds={attempts.map((attempt) => attempt.sessionId)}
        action={{ busy, run }}
      />
      <ActionButton label={t.compare} icon={ICONS.compare} disabled={busy} onClick={() => run(compare)} />
      {step('previous', attempts[at - 1])}
      <span>{`${at + 1}/${attempts.length}`}</span>
      {step('next', attempts[at + 1])}
    </span>
  )
}
