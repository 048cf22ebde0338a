// DSH adds up the tokens of every message, and takes off what each compaction claims to have hidden. If the sum falls
// below zero, it refuses to show the session. That happens once a rewrite has dropped or shortened hidden messages.
import { tokensOf } from '../cards/card-text.ts'
import { type LoggedEvent, messageIn } from './turns.ts'

const TOKENS_PER_MESSAGE = 4

/** Lowers each claim to what its messages are worth now. `events` is not changed. */
export function withSoundPrices(events: readonly LoggedEvent[]): LoggedEvent[] {
  const prices = new Map<number, number>()
  return events.map((event) => {
    const { content = [] } = messageIn(event) ?? {}
    if (content.length) prices.set(event.seq, tokensOf(content) + TOKENS_PER_MESSAGE)
    if (event.type !== 'compaction/summary' && event.type !== 'compaction/prune') return event
    const claim = event.data as { shadowedSeqs: number[]; shadowedTokenCount: number }
    const worth = claim.shadowedSeqs.reduce((sum, seq) => sum + (prices.get(seq) ?? 0), 0)
    return claim.shadowedTokenCount > worth ? { ...event, data: { ...claim, shadowedTokenCount: worth } } : event
  })
}
