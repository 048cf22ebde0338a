import { useEffect, useRef } from 'react'
import type { Attempt, AttemptGroup, TurnFacts } from '../../../plugin-host/protocol/attempts.ts'
import { ActionButton } from '../ActionButton.tsx'
import type { SessionProps } from '../adapter.ts'
import { Failure } from '../Failure.tsx'
import { openDialog } from '../iframe.ts'
import { ask, useAction, useIsRunning, useTexts } from '../hooks.ts'
import { noticeFor } from '../NoticeBanner.tsx'
import { offerOwnFiles } from '../rollback/actions.ts'
import { AttemptFiles } from '../rollback/AttemptFiles.tsx'
import { arrival, placeOf, takePlace } from './arrival.ts'
import { attemptsChanged, numberOf, shownTurnOf, useTurnFacts } from './facts.ts'
import { ICONS } from './icons.ts'
import { moveTo } from './move.ts'
import { reportStopped } from './StoppedBanner.tsx'
import { TEXTS } from './texts.ts'

interface Props extends SessionProps {
  facts: TurnFacts
  group: AttemptGroup
  action: ReturnType<typeof useAction>
}

export function Pager({ dsh, sessionId, facts, group: { turn, attempts }, action: { busy, run } }: Props) {
  const t = useTexts(dsh, TEXTS)
  const element = useRef<HTMLSpanElement>(null)
  const at = attempts.findIndex((attempt) => attempt.sessionId === sessionId)
  const hasLeftovers = attempts.some((attempt) => attempt.sessionId !== sessionId && !attempt.archived)

  useEffect(() => {
    const { sessionId: arrivedIn, pager } = arrival.get() ?? {}
    if (element.current && arrivedIn === sessionId && pager?.turn === turn) takePlace(element.current, pager)
  }, [sessionId, turn])

  const goTo = (to: string) => moveTo(dsh, to, element.current ? placeOf(element.current, turn) : undefined)
  async function keep(kept: string) {
    if (await offerOwnFiles(dsh, kept)) reportStopped(await ask(dsh, 'attempts.keep', { sessionId: kept, turn }))
    attemptsChanged()
  }
  async function compare() {
    const params = { turn, turnNumber: numberOf(facts, turn) }
    const chosen = await openDialog<{ sessionId: string; keep: boolean }>(dsh, sessionId, 'compare', params)
    if (!chosen) return
    await goTo(chosen.sessionId)
    if (chosen.keep) await keep(chosen.sessionId)
  }
  async function splitOff() {
    await ask(dsh, 'attempts.splitOff', { sessionId })
    noticeFor(sessionId).set(t.wasSplitOff)
    attemptsChanged()
  }

  const button = (name: 'keep' | 'compare' | 'splitOff', job: () => Promise<unknown>) => (
    <ActionButton
      label={t[name]}
      icon={ICONS[name]}
      labelled={name === 'keep'}
      disabled={busy}
      onClick={() => run(job)}
    />
  )
  const step = (way: 'previous' | 'next', to?: Attempt) => (
    <ActionButton
      label={t[way]}
      icon={ICONS[way]}
      disabled={busy || !to}
      repeatable
      onClick={() => to && run(() => goTo(to.sessionId))}
    />
  )

  return (
    <span ref={element} className="forge-group forge-pager" role="group" aria-label={t.attempts}>
      {(hasLeftovers || !facts.isKept) && button('keep', () => keep(sessionId))}
      <AttemptFiles
        dsh={dsh}
        sessionId={sessionId}
        turn={turn}
        attemptIds={attempts.map((attempt) => attempt.sessionId)}
        action={{ busy, run }}
      />
      <span className="forge-group">
        {button('splitOff', splitOff)}
        {button('compare', compare)}
        {step('previous', attempts[at - 1])}
        <span>{`${at + 1}/${attempts.length}`}</span>
        {step('next', attempts[at + 1])}
      </span>
    </span>
  )
}

/** After Undo the attempts part at a turn that this one does not have yet, so their pager stands above the composer. */
export function PagerBanner({ dsh, sessionId }: SessionProps) {
  const t = useTexts(dsh, TEXTS)
  const action = useAction()
  const facts = useTurnFacts(dsh, sessionId)
  if (useIsRunning(dsh, sessionId) || !facts) return null
  return facts.groups
    .filter(({ turn }) => shownTurnOf(facts, turn) > facts.lastTurn)
    .map((group) => (
      <div key={group.turn} className="forge-row forge-pager-banner">
        {t.attemptsAt(numberOf(facts, group.turn))}
        <Pager dsh={dsh} sessionId={sessionId} facts={facts} group={group} action={action} />
        <Failure reason={action.failure} />
      </div>
    ))
}
