// DSH adds up the tokens of every message, and takes off what each compaction claims to have hidden. If the sum falls
// below zero, it refuses to show the session.
import { priceOf } from '../format/tokens.ts'
import { messageIn } from '../api/edit-mark.ts'
import type { Dialect } from '../format/dialect.ts'
import type { LoggedEvent } from './turns.ts'

type Planned = Omit<LoggedEvent, 'seq' | 'time'>

function worthOf(events: readonly LoggedEvent[], seqs: readonly number[]) {
  const contents = seqs.flatMap((seq) => events[seq] ?? []).map((event) => messageIn(event)?.content ?? [])
  return contents.reduce((sum, content) => sum + priceOf(content), 0)
}

/** Lowers each claim to what its messages are worth, since a rewrite may have dropped or shortened them. */
export function withSoundPrices(events: readonly LoggedEvent[]): LoggedEvent[] {
  return events.map((event) => {
    if (event.type !== 'compaction/summary' && event.type !== 'compaction/prune') return event
    const claim = event.data as { shadowedSeqs: number[]; shadowedTokenCount: number }
    const worth = worthOf(events, claim.shadowedSeqs)
    return claim.shadowedTokenCount > worth ? { ...event, data: { ...claim, shadowedTokenCount: worth } } : event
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
