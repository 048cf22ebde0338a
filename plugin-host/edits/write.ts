// The three ways in which edits and drafts enter a session. Each throws the engine's `Refused` before it writes.
import { type Batch, type DraftTurn, draftProblem } from '../../workers/engine/api/edits.ts'
import { modelOf } from '../../workers/engine/branch/cut.ts'
import { dataOf } from '../../workers/engine/branch/turns.ts'
import { editEvents } from '../../workers/engine/edits/apply.ts'
import { refuseOn } from '../../workers/engine/edits/content.ts'
import { draftEvents } from '../../workers/engine/edits/draft-turns.ts'
import { messageIn } from '../../workers/engine/api/edit-mark.ts'
import { LiveContext, type Replacement } from '../../workers/engine/edits/in-place.ts'
import { dialectOf } from '../../workers/engine/format/versions.ts'
import type { LiveSession, LoggedEvent, PlannedEvent } from '../adapter.ts'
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

/** Adds the number of each turn to `turns`, so that those written can be reverted even if DSH fails on a later one. */
export async function inject(session: LiveSession, drafts: DraftTurn[], turns: number[]) {
  const dialect = dialectOf(session.header.version)
  for (const draft of drafts) refuseOn(draftProblem(draft))
  const starts = new Map<number, number>()
  const planOf =
    (draft: DraftTurn) =>
    ({ turn, seq }: { turn: number; seq: number }) => {
      starts.set(turn, seq)
      const place = { turn, route: modelOf(session.events()), isFirst: session.surface().length === 0 }
      return draftEvents(draft, place, dialect).map(({ type, data, callAt }): PlannedEvent => {
        if (callAt !== undefined) return { type, data, surfaceOp: 'append', sourceEventSeqs: [seq + callAt] }
        const citesNoChunks = type === 'assistant/message' && dialect.hasChunkEvents && { sourceEventSeqs: [] }
        return type.endsWith('/message') ? { type, data, surfaceOp: 'append', ...citesNoChunks } : { type, data }
      })
    }
  try {
    await session.appendInCarrierTurn(...drafts.map(planOf))
  } finally {
    const events = session.events()
    for (const [turn, seq] of starts) if (events[seq]?.type === 'step/start') turns.push(turn)
  }
}
