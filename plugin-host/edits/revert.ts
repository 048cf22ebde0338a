import { type CardEdit, KINDS_OF_EVENT, messageIn, Refused, seedBefore, turnsOf } from '../../workers/engine/host.ts'
import type { LiveSession, LoggedEvent } from '../adapter.ts'
import { createBranch } from '../attempts/branch.ts'
import { goOnIn } from '../attempts/choose.ts'
import { findUndoable } from '../history/entries.ts'
import type { Host } from '../host.ts'
import type { Applied } from '../protocol/edits.ts'
import { HostRefusal } from '../protocol/endpoint.ts'
import { badRequest } from '../protocol/refusals.ts'
import { changeOf, record } from './history.ts'
import { placeOfChange } from './place.ts'
import { branchWith, idleSession, replaceInPlace } from './write.ts'

const changedSince = () =>
  new HostRefusal(
    'changed-since',
    'A message of this edit has been changed or compacted since, so the edit cannot be reverted.',
    '这次编辑涉及的消息之后又被修改或压缩，因此无法还原。',
  )

function exclusionsOf(event: LoggedEvent): CardEdit[] {
  const message = messageIn(event)
  if (!message) return []
  const target = { messageId: message.id, callId: message.source.callId }
  return (KINDS_OF_EVENT[event.type] ?? []).map((kind) => ({ ...target, kind, excluded: true }))
}

/** A turn cannot leave a session, so this makes a branch without it. */
function branchWithout(host: Host, session: LiveSession, numbers: number[]) {
  const source = { header: session.header, events: session.events() }
  const turns = turnsOf(source.events)
  const injected = turns.filter(({ turn }) => numbers.includes(turn))
  const [first] = injected
  if (!first) throw changedSince()
  const end = injected.at(-1)?.end ?? 0
  const isTail =
    injected.every((turn, at) => turn.turn === first.turn + at) && !source.events.slice(end).some(messageIn)
  if (isTail)
    return createBranch(host, { kind: 'edit', turn: first.turn, source, seed: seedBefore(source.events, first) })
  const edits = injected.flatMap((turn) => source.events.slice(turn.start, turn.end).flatMap(exclusionsOf))
  return branchWith(host, session, { edits, scrubs: [], drafts: [] })
}

async function revert(host: Host, entryId: string): Promise<Applied> {
  const { entry, item } = await findUndoable(host, entryId)
  const change = changeOf(entry)
  const parent = item.kind === 'edit' ? item.chat?.from : undefined
  if (!(change ?? parent)) throw badRequest(`the history has no edit "${entryId}"`)
  const deed = { undoes: entryId, subject: item.subject }

  if (!change) {
    const session = await host.dsh.wake(parent as string)
    await goOnIn(host, session.id, [entry.sessionId])
    const chat = { from: entry.sessionId, to: session.id }
    return { sessionId: session.id, entryId: await record(host, session, { ...deed, chat }) }
  }
  const { sessionId, change: held, edited } = await placeOfChange(host, entry.sessionId, change)
  const session = await idleSession(host, sessionId)
  if ('swaps' in held) {
    const swaps = await replaceInPlace(session, (context) => held.swaps.map((swap) => context.reverse(swap, edited)))
    return { sessionId: session.id, swaps, entryId: await record(host, session, { ...deed, change: { swaps } }) }
  }
  const branch = await branchWithout(host, session, held.injectedTurns)
  const chat = { from: session.id, to: branch.id }
  return { sessionId: branch.id, entryId: await record(host, branch, { ...deed, chat }) }
}

/** Takes back an entry of the history, and lists that too. */
export const revertEdit = (host: Host, entryId: string) =>
  revert(host, entryId).catch((error: unknown) => {
    throw error instanceof Refused ? changedSince() : error
  })
