import { dataOf, dialectOf } from '../../workers/engine/host.ts'
import type { Author } from '../checkpoints/review/types.ts'
import type { LoggedAuthor } from '../protocol/changes.ts'
import { delegates } from '../turns/tools.ts'
import type { ReadRange } from '../turns/turn-range.ts'

/** Finds the store's authors in the log. A subagent's call is not there, so the call that set it going stands for it. */
export function authorFinder({ log: { events, header }, exchanges, numberOf }: ReadRange) {
  const byMessage = new Map(exchanges.flatMap((exchange) => exchange.messages.map(({ id }) => [id, exchange])))
  const calls = events.flatMap((event) => {
    const call = dataOf(event, 'tool/call')
    return call ? [{ turn: call.turn, id: call.callId, name: call.name, seq: event.seq, time: event.time }] : []
  })
  // A call's card stands where its result does. Until there is one, it is at the call.
  const bySeq = new Map(calls.map((call) => [call.seq, call]))
  const latest = new Map<string, { seq: number }>()
  for (const event of events) {
    const [call, result] = [bySeq.get(event.seq), event.surfaceOp === 'append' && dataOf(event, 'tool/result')]
    if (call) latest.set(call.id, call)
    const answered = result && latest.get(dialectOf(header.version).outputOf(result.message).toolCallId)
    if (answered) answered.seq = event.seq
  }
  const byTurn = Map.groupBy(calls, ({ turn }) => turn)

  return ({ messageId, callId, time, tool, command, isUnsure }: Author): LoggedAuthor => {
    const { turn = 0, start = 0 } = byMessage.get(messageId) ?? {}
    const own = byTurn.get(turn) ?? []
    const earlier = own.filter((call) => call.time <= time)
    // Some providers number their calls afresh in each reply, so an id may occur more than once.
    const call =
      earlier.findLast(({ id }) => id === callId) ??
      own.find(({ id }) => id === callId) ??
      earlier.findLast(({ name }) => (callId ? delegates(name) : name === tool))
    return { number: numberOf(turn), seq: call?.seq ?? start, tool, command, isUnsure }
  }
}
