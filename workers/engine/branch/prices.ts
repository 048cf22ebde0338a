// Keeps DSH's running count of tokens sound in the events that the Host writes.
import { priceOf, TokenCount } from '../format/tokens.ts'
import { messageIn } from '../api/edit-mark.ts'
import type { Dialect } from '../format/dialect.ts'
import type { LoggedEvent } from './turns.ts'

type Planned = Omit<LoggedEvent, 'seq' | 'time'>

function priceIn(event?: LoggedEvent) {
  const message = event && messageIn(event)
  return message ? priceOf(message) : 0
}

const worthOf = (events: readonly LoggedEvent[], seqs: readonly number[]) =>
  seqs.reduce((sum, seq) => sum + priceIn(events[seq]), 0)

const isClaim = ({ type }: LoggedEvent) => type === 'compaction/summary' || type === 'compaction/prune'

/** Lowers each claim to its limit. A seed may end anywhere, so the count must never fall below zero. */
export function withSoundPrices(events: readonly LoggedEvent[]): LoggedEvent[] {
  if (!events.some(isClaim)) return [...events]
  const count = new TokenCount()
  let claimed: number | undefined
  return events.map((event) => {
    if (event.surfaceOp === 'append') count.append(priceIn(event))
    else if (event.surfaceOp) count.replace(priceIn(event), claimed)
    claimed = undefined
    if (!isClaim(event)) return event
    const claim = event.data as { shadowedSeqs: number[]; shadowedTokenCount: number }
    claimed = Math.min(claim.shadowedTokenCount, count.limitFor(worthOf(events, claim.shadowedSeqs)))
    return claimed < claim.shadowedTokenCount ? { ...event, data: { ...claim, shadowedTokenCount: claimed } } : event
  })
}

/**
 * Puts a claim before each replacement, as DSH's own pruning does. Without one DSH never counts the new text, and
 * still takes it off at the next compaction.
 */
export function withClaims(
  planned: Planned[],
  events: readonly LoggedEvent[],
  surface: readonly number[],
  { replaceKeys }: Dialect,
) {
  return planned.flatMap((event): Planned[] => {
    if (typeof event.surfaceOp !== 'object') return [event]
    const [start = -1, end = -1] = replaceKeys.map((key) => (event.surfaceOp as Record<string, number>)[key])
    const shadowedSeqs = surface.slice(surface.indexOf(start), surface.indexOf(end) + 1)
    const data = { shadowedRange: { start, end }, shadowedSeqs, shadowedTokenCount: worthOf(events, shadowedSeqs) }
    return [{ type: 'compaction/prune', data }, event]
  })
}
