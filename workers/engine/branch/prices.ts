// Keeps DSH's running count of tokens sound in the events that the Host writes.
import type { LoggedEvent } from '../api/messages.ts'
import { priceOf, TokenCount } from '../format/tokens.ts'
import { messageIn } from '../session/edit-mark.ts'
import { replacedRange } from '../session/surface.ts'
import { dataOf } from '../session/turns.ts'

type Planned = Omit<LoggedEvent, 'seq' | 'time'>

function priceIn(event?: LoggedEvent) {
  const message = event && messageIn(event)
  return message ? priceOf(message) : 0
}

const worthOf = (events: readonly LoggedEvent[], seqs: readonly number[]) =>
  seqs.reduce((sum, seq) => sum + priceIn(events[seq]), 0)

const claimIn = (event?: LoggedEvent) => dataOf(event, 'compaction/summary') ?? dataOf(event, 'compaction/prune')

/** DSH's running count after these events. */
export function countedTokens(events: readonly LoggedEvent[]) {
  const count = new TokenCount()
  for (const [at, event] of events.entries()) {
    if (event.surfaceOp === 'append') count.append(priceIn(event))
    else if (event.surfaceOp) count.replace(priceIn(event), claimIn(events[at - 1])?.shadowedTokenCount)
  }
  return count.total
}

/** Lowers each claim to its limit. A seed may end anywhere, so the count must never fall below zero. */
export function withSoundPrices(events: readonly LoggedEvent[]): LoggedEvent[] {
  if (!events.some(claimIn)) return [...events]
  const count = new TokenCount()
  let claimed: number | undefined
  return events.map((event) => {
    if (event.surfaceOp === 'append') count.append(priceIn(event))
    else if (event.surfaceOp) count.replace(priceIn(event), claimed)
    claimed = undefined
    const claim = claimIn(event)
    if (!claim) return event
    claimed = Math.min(claim.shadowedTokenCount, count.limitFor(worthOf(events, claim.shadowedSeqs)))
    return claimed < claim.shadowedTokenCount ? { ...event, data: { ...claim, shadowedTokenCount: claimed } } : event
  })
}

/**
 * Puts a claim before each replacement, as DSH's own pruning does. Without one DSH never counts the new text, and
 * still takes it off at the next compaction.
 */
export function withClaims(planned: Planned[], events: readonly LoggedEvent[]) {
  return planned.flatMap((event): Planned[] => {
    const shadowedRange = replacedRange(event.surfaceOp)
    if (!shadowedRange) return [event]
    if (shadowedRange.start !== shadowedRange.end) throw new Error('An edit in place replaces one message.')
    const shadowedSeqs = [shadowedRange.start]
    const data = { shadowedRange, shadowedSeqs, shadowedTokenCount: worthOf(events, shadowedSeqs) }
    return [{ type: 'compaction/prune', data }, event]
  })
}
