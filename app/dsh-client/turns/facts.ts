// What the Host says of the open session's turns. The page holds only the latest events, so it cannot tell by itself.
import { useEffect } from 'react'
import type { TurnFacts } from '../../../plugin-host/protocol/attempts.ts'
import type { ClientAdapter } from '../adapter.ts'
import { useIsRunning, useObserved } from '../hooks.ts'
import { createStore } from '../store.ts'

const RETRY_MS = 3000

const known = createStore<{ sessionId: string; facts: TurnFacts } | undefined>(undefined)
let asked = { state: '', turn: 0 }

/** All rows share one call, which is made again for a later turn or a changed list of sessions. */
function refresh(dsh: ClientAdapter, sessionId: string, state: string, turn: number) {
  if (asked.state === state && asked.turn >= turn) return
  const request = (asked = { state, turn })
  async function load() {
    if (asked !== request) return
    const answer = await dsh.call('turns.describe', { sessionId })
    if (asked !== request) return
    if (answer.ok) known.set({ sessionId, facts: answer.value })
    else if (answer.refusal.code === 'unreachable') setTimeout(() => void load(), RETRY_MS)
  }
  queueMicrotask(() => void load())
}

export function useTurnFacts(dsh: ClientAdapter, sessionId: string, turn: number) {
  const list = useObserved(dsh.listVersion)
  const running = useIsRunning(dsh, sessionId)
  const latest = useObserved(known)
  useEffect(
    () => refresh(dsh, sessionId, [sessionId, list, running].join(), turn),
    [dsh, sessionId, list, running, turn],
  )

  const facts = latest?.sessionId === sessionId ? latest.facts : undefined
  return {
    isKnown: facts !== undefined,
    hasPrompt: facts?.prompted.includes(turn) ?? false,
    canContinue: facts?.continuable === turn && !running,
    // A log that was deleted leaves its record behind.
    attempts:
      facts?.groups
        .find((group) => group.turn === turn)
        ?.attempts.filter((attempt) => dsh.isListed(attempt.sessionId)) ?? [],
  }
}
