// The two ways in which edits enter a session. Each throws the engine's `Refused` before it writes.
import type { Batch } from '../../workers/engine/api/edits.ts'
import { dataOf } from '../../workers/engine/branch/turns.ts'
import { editEvents } from '../../workers/engine/edits/apply.ts'
import { messageIn } from '../../workers/engine/api/edit-mark.ts'
import { LiveContext, type Replacement } from '../../workers/engine/edits/in-place.ts'
import { dialectOf } from '../../workers/engine/format/versions.ts'
import type { LiveSession, LoggedEvent } from '../adapter.ts'
import { checkWritable, createBranch } from '../attempts/branch.ts'
import type { Host } from '../features.ts'
import { busy } from '../protocol/refusals.ts'

export async function idleSession({ dsh }: Host, sessionId: string) {
  checkWritable(dsh, await dsh.read(sessionId))
  const session = await dsh.wake(sessionId)
  if (!session.isIdle()) throw busy()
  return session
}

export async function replaceInPlace(session: LiveSession, plan: (context: LiveContext) => Replacement[]) {
  const planNow = () => plan(new LiveContext(session.events(), session.surface(), dialectOf(session.header.version)))
  // Planned twice: a refusal from inside the carrier would leave an empty turn behind.
  let planned = planNow()
  await session.appendInCarrierTurn(() => (planned = planNow()).map(({ event }) => event))
  return planned.map(({ swap }) => swap)
}

function firstTurnOf(events: readonly LoggedEvent[], { edits }: Batch) {
  const ids = new Set<unknown>(edits.map(({ messageId }) => messageId))
  let turn = 1
  for (const event of events) {
    turn = dataOf(event, 'turn/start')?.turn ?? turn
    if (ids.has(messageIn(event)?.id)) return turn
  }
  return 1
}

export function branchWith(host: Host, session: LiveSession, batch: Batch) {
  return session.exclusively(async () => {
    const source = { header: session.header, events: session.events() }
    const { events } = await editEvents(source.header, source.events, batch)
    const seed = events as unknown as LoggedEvent[]
    // The title is left to the seed, because the old one may repeat what was removed.
    return createBranch(host, { kind: 'edit', turn: firstTurnOf(source.events, batch), source, seed, title: null })
  })
}
