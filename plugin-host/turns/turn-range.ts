// A range of a session's turns, as the log shows it and as the store names it.
import { isEmptyTurn, turnsOf } from '../../workers/engine/host.ts'
import type { HostAdapter } from '../adapter.ts'
import type { TurnRange } from '../protocol/changes.ts'
import { excerptOf } from './excerpts.ts'
import { promptsOf, type Exchange, exchangesOf, turnsIn } from './exchanges.ts'

export const messageIdsOf = (exchanges: Exchange[]) => exchanges.flatMap(({ messages }) => messages.map(({ id }) => id))

/** A round of a goal or a schedule has a note in the place of a prompt. */
export const openingOf = (exchange: Exchange | undefined) =>
  excerptOf((exchange && (promptsOf(exchange)[0] ?? exchange.messages[0]))?.content ?? [])

export type ReadRange = Awaited<ReturnType<typeof readRange>>

export async function readRange(dsh: HostAdapter, { sessionId, first = 0, last = Infinity }: TurnRange) {
  const log = await dsh.read(sessionId)
  const exchanges = exchangesOf(log.events).filter(({ turn, isDraft }) => turn >= first && turn <= last && !isDraft)
  const hidden = turnsOf(log.events).filter(isEmptyTurn)
  /** As the user counts, without the turns that the chat hides. */
  const numberOf = (turn: number) => turn - hidden.filter((each) => each.turn < turn).length
  return { log, exchanges, numberOf, turns: turnsIn(log, messageIdsOf(exchanges)) }
}
