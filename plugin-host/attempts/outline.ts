// A session's turns as a person counts them. A turn that only carries an edit is hidden, and has no number.
import {
  clip,
  dataOf,
  editedVersions,
  isEmptyTurn,
  type LoggedEvent,
  type LoggedTurn,
  readableTextOf,
  textOf,
  turnsOf,
} from '../../workers/engine/host.ts'
import type { AttemptSummary, ListedPrompt } from '../protocol/attempts.ts'
import { promptsOf, exchangesOf } from '../turns/exchanges.ts'

const SUMMARY_LENGTH = 300
/** The list shows one line of a prompt, but searches this much of it. */
const SEARCHED_LENGTH = 4000

export const shownTurnsOf = (events: readonly LoggedEvent[]) => turnsOf(events).filter((turn) => !isEmptyTurn(turn))

/** The turn in which a session shows how it went on from `turn`, if it has come that far. */
export const turnFrom = (shown: LoggedTurn[], turn: number) => shown.find((each) => each.turn >= turn)

/** Hidden turns just before `turn` count as part of it, so that attempts share a pager whether or not they have them. */
export function partingTurn(events: readonly LoggedEvent[], turn: number) {
  const stepTurnOf = (event?: LoggedEvent) => dataOf(event, 'step/start')?.turn
  // Retry waits for this, and hardly ever follows a hidden turn.
  if (stepTurnOf(events.findLast((event) => (stepTurnOf(event) ?? turn) < turn)) === turn - 1) return turn
  return (shownTurnsOf(events).findLast((each) => each.turn < turn)?.turn ?? 0) + 1
}

/** How an attempt went on from `turn`. */
export function summaryOf(events: readonly LoggedEvent[], turn: number): AttemptSummary {
  const shown = shownTurnsOf(events)
  const found = turnFrom(shown, turn)
  const own = found ? events.slice(found.start, found.end) : []
  const replies = own.map((event) => textOf(dataOf(event, 'assistant/message')?.message.content ?? []).trim())
  return {
    turnNumber: shown.filter((each) => each.turn < turn).length + 1,
    turns: shown.length,
    prompt: clip(readableTextOf((found?.prompt ?? found?.opener)?.content ?? []), SUMMARY_LENGTH),
    reply: clip(replies.findLast(Boolean) ?? '', SUMMARY_LENGTH),
    reason: found?.reason,
  }
}

/** Every prompt that Undo can go back to, as it reads after edits in place. Compaction does not remove one from the log. */
export function listedPrompts(events: readonly LoggedEvent[]): ListedPrompt[] {
  const numbers = new Map(shownTurnsOf(events).map(({ turn }, at) => [turn, at + 1]))
  const edited = editedVersions(events)
  return exchangesOf(events).flatMap((exchange) =>
    promptsOf(exchange).map((prompt) => {
      const { content } = dataOf(edited.get(prompt.id), 'user/message') ?? prompt
      const text = clip(readableTextOf(content), SEARCHED_LENGTH).replace(/\s+/g, ' ')
      return {
        messageId: prompt.id,
        turn: exchange.turn,
        turnNumber: numbers.get(exchange.turn) ?? exchange.turn,
        text,
      }
    }),
  )
}
