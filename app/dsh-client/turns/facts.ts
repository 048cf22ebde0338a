// What the Host says of a session's turns. The page holds only the latest events, so it cannot tell by itself.
import { useEffect } from 'react'
import type { TurnFacts } from '../../../plugin-host/protocol/attempts.ts'
import type { ClientAdapter } from '../adapter.ts'
import { useIsRunning, useObserved } from '../hooks.ts'
import { createStore, storesBySession } from '../store.ts'

const RETRY_MS = 3000

// A subagent's chat can be open beside its parent's.
const factsOf = storesBySession<TurnFacts | undefined>(() => undefined)
const asked = new Map<string, { state: string; seq: number }>()

/** Goes up when this page changes a conversation in a way that DSH's list of sessions may not show. */
const changes = createStore(0)
export const attemptsChanged = () => changes.set(changes.get() + 1)

/** All rows share one call, which is made again for a later event or a changed list of sessions. */
function refresh(dsh: ClientAdapter, sessionId: string, state: string, seq: number) {
  const earlier = asked.get(sessionId)
  if (earlier?.state === state && earlier.seq >= seq) return
  const request = { state, seq }
  asked.set(sessionId, request)
  const isWanted = () => asked.get(sessionId) === request
  async function load() {
    if (!isWanted()) return
    const answer = await dsh.call('turns.describe', { sessionId })
    if (!isWanted()) return
    if (answer.ok) factsOf(sessionId).set(answer.value)
    else if (answer.refusal.code === 'unreachable') setTimeout(() => void load(), RETRY_MS)
  }
  queueMicrotask(() => void load())
}

/** `seq` is an event that the facts must know of. */
export function useTurnFacts(dsh: ClientAdapter, sessionId: string, seq = 0) {
  const list = [useObserved(dsh.listVersion), useObserved(changes)].join()
  const running = useIsRunning(dsh, sessionId)
  useEffect(() => refresh(dsh, sessionId, [list, running].join(), seq), [dsh, sessionId, list, running, seq])
  return useObserved(factsOf(sessionId))
}

/** The turn's number as the user counts, without those that the chat hides. */
export const numberOf = ({ empty }: TurnFacts, turn: number) => turn - empty.filter((each) => each < turn).length

/** The first turn from `turn` on that the chat does not hide. It may be yet to come. */
export const shownTurnOf = (facts: TurnFacts, turn: number): number =>
  facts.empty.includes(turn) ? shownTurnOf(facts, turn + 1) : turn
