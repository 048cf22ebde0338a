// The two ways in which edits enter a session. Each throws the engine's `Refused` before it writes.
import {
  type Batch,
  dataOf,
  dialectOf,
  editEvents,
  LiveContext,
  messageIn,
  type Replacement,
  type Restoration,
  restoreInEvents,
  type RewrittenEvents,
} from '../../workers/engine/host.ts'
import type { LiveSession, LoggedEvent, SessionLog } from '../adapter.ts'
import { checkWritable, createBranch } from '../attempts/branch.ts'
import type { Host } from '../host.ts'
import { busy } from '../protocol/refusals.ts'

export async function idleSession({ dsh }: Host, sessionId: string) {
  checkWritable(dsh, await dsh.read(sessionId))
  const session = await dsh.wake(sessionId)
  if (!session.isIdle()) throw busy()
  return session
}

export async function replaceInPlace(session: LiveSession, plan: (context: LiveContext) => Replacement[]) {
  const planNow = () => plan(new LiveContext(session.events(), session.surface(), dialectOf(session.header.version)))
  // Planned twice: a refusal from inside the carrier turn would leave an empty turn behind.
  let planned = planNow()
  const events = () => (planned = planNow()).map(({ event }) => event)
  const needsTurn = planned.some(({ event }) => event.type !== 'user/message')
  await (needsTurn ? session.appendInCarrierTurn(events) : session.appendBetweenTurns(events))
  return planned.map(({ swap }) => swap)
}

function firstTurnOf(events: readonly LoggedEvent[], messageIds: string[]) {
  const ids = new Set<unknown>(messageIds)
  let turn = 1
  for (const event of events) {
    turn = dataOf(event, 'turn/start')?.turn ?? turn
    if (ids.has(messageIn(event)?.id)) return turn
  }
  return 1
}

/** The branch is an attempt at the turn of the first of these messages. */
function branchBy(
  host: Host,
  session: LiveSession,
  messageIds: string[],
  rewrite: (source: SessionLog) => Promise<RewrittenEvents> | RewrittenEvents,
) {
  return session.exclusively(async () => {
    const source = { header: session.header, events: session.events() }
    const seed = (await rewrite(source)).events as unknown as LoggedEvent[]
    // The title is left to the seed, because the old one may repeat what was removed.
    return createBranch(host, { kind: 'edit', turn: firstTurnOf(source.events, messageIds), source, seed, title: null })
  })
}

export function branchWith(host: Host, session: LiveSession, batch: Batch) {
  const edited = batch.edits.map(({ messageId }) => messageId)
  return branchBy(host, session, edited, ({ header, events }) => editEvents(header, events, batch))
}

export function branchWithRestored(host: Host, session: LiveSession, restoration: Restoration) {
  const named = [...restoration.summaryIds, ...restoration.messageIds]
  return branchBy(host, session, named, ({ header, events }) => restoreInEvents(header, events, restoration))
}
