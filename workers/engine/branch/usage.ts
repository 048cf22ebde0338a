// DSH takes the provider's last count for the size of the context, and adds only what has changed since that reply.
// A seed whose earlier messages have shrunk or grown would show the old size, and could be compacted for no reason.
import type { LoggedEvent } from '../api/messages.ts'
import type { Usage } from '../format/events.ts'
import { sameJson } from '../json.ts'
import { dataOf } from '../session/turns.ts'
import { countedTokens } from './prices.ts'

const PROMPT_COUNTS = ['inputTokens', 'cacheReadTokens', 'cacheWriteTokens'] as const

const replyIn = (event?: LoggedEvent) => dataOf(event, 'assistant/message')

function movedBy(change: number, { totalTokens, ...usage }: Usage & { totalTokens?: number }): Usage {
  const counted = PROMPT_COUNTS.reduce((sum, name) => sum + (usage[name] ?? 0), 0)
  const share = Math.max(0, counted + change) / (counted || 1)
  for (const name of PROMPT_COUNTS) if (usage[name]) usage[name] = Math.round(usage[name] * share)
  return usage
}

/** Moves the seed's last count by as much as the context before it differs from the source's. */
export function withMovedUsage(source: readonly LoggedEvent[], seed: readonly LoggedEvent[]) {
  const last = seed.findLast((event) => replyIn(event)?.usage)
  const reply = replyIn(last)
  const original = source.findLast((event) => reply && replyIn(event)?.message.id === reply.message.id)
  // A count that the user has set stays. So does one of the oldest format, where other events repeat it.
  if (!last || !original || !reply?.usage || !reply.stream || !sameJson(reply.usage, replyIn(original)?.usage))
    return seed
  const change = countedTokens(seed.slice(0, last.seq)) - countedTokens(source.slice(0, original.seq))
  if (!change) return seed
  const stream = reply.stream.filter(({ chunk }) => !chunk?.usage)
  return seed.with(last.seq, { ...last, data: { ...reply, usage: movedBy(change, reply.usage), stream } })
}
