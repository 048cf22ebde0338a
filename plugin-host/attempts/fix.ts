// Fix and retry: a branch in which the provider's reason for refusing is gone, and the failed turn runs again.
import {
  dataOf,
  fixOf,
  type FixPreview,
  isEmptyTurn,
  lastingErrorOf,
  type LoggedEvent,
  type LoggedTurn,
  seedBefore,
  turnsOf,
} from '../../workers/engine/host.ts'
import type { HostAdapter } from '../adapter.ts'
import type { Host } from '../host.ts'
import { HostRefusal } from '../protocol/endpoint.ts'
import { busy } from '../protocol/refusals.ts'
import { refuseIfTurnRuns } from '../turns/blockers.ts'
import { checkWritable, createBranch, editedSessionId } from './branch.ts'
import { continuation, sentAgain, type TurnAddress } from './resend.ts'

const noFix = () =>
  new HostRefusal(
    'no-fix',
    'The session has changed, and this fix no longer applies to it.',
    '会话已发生变化，此修复不再适用。',
  )

/** The latest turn, if it ended in an error that waiting will not cure. */
export function refusedTurn(events: readonly LoggedEvent[], turns: LoggedTurn[]) {
  const last = turns.findLast((turn) => !isEmptyTurn(turn))
  const end = dataOf(events[last?.end ?? -1], 'turn/end')
  return end && lastingErrorOf(end) ? last : undefined
}

async function planFix(dsh: HostAdapter, { sessionId, turn }: TurnAddress) {
  const source = await dsh.read(sessionId)
  checkWritable(dsh, source)
  const refused = refusedTurn(source.events, turnsOf(source.events))
  const fix = refused?.turn === turn && (await fixOf(source.header, source.events))
  if (!fix) return undefined
  const turns = turnsOf(fix.events)
  const failed = turns.findLast((each) => !isEmptyTurn(each)) as LoggedTurn
  // Work that the turn has done, perhaps to files, must stay in the model's memory.
  const prompt = failed.hasContent ? undefined : failed.prompt
  return { ...fix, source, refused, turns, failed, prompt }
}

export async function previewFix(dsh: HostAdapter, address: TurnAddress): Promise<FixPreview | null> {
  const plan = await planFix(dsh, address)
  return plan ? { cause: plan.cause, changes: plan.changes, continues: !plan.prompt } : null
}

export async function fixAndRetry(host: Host, address: TurnAddress) {
  const plan = await planFix(host.dsh, address)
  if (!plan) throw noFix()
  if (turnsOf(plan.source.events).at(-1)?.end === undefined) throw busy()
  await refuseIfTurnRuns(host, plan.source.header.cwd)
  const { source, events, refused, turns, failed, prompt } = plan
  const message = prompt ? sentAgain(prompt, prompt.content) : continuation(turns)
  return createBranch(host, {
    ...(prompt
      ? { kind: 'retry', seed: seedBefore(events, failed), cut: refused.start }
      : { kind: 'edit', seed: events }),
    sessionId: editedSessionId(),
    turn: address.turn,
    source,
    begin: (session) => session.followUp(message),
  })
}
