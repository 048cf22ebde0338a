// Controls: unusual but healthy logs, which a repair must leave as they are.
import { closersOf } from '../../judge/dsh-packages.ts'
import {
  allOf,
  asSubagent,
  asText,
  choose,
  compacted,
  forked,
  insertAfter,
  twoMoreTurns,
  withQueuedPrompts,
} from '../edits.ts'
import { grow } from '../log.ts'
import { jsonl, rowsOf } from '../storage.ts'

export const healthy = (log) => ({ ...log, expect: 'unchanged' })
export const healthyPlainText = (log) => healthy(asText(log, jsonl(rowsOf(log))))
export const healthyCompacted = (log, rng) => healthy(compacted(log, rng))
export const healthyFork = (log, rng) => healthy(forked(log, rng))
export const healthySteered = (log, rng) => healthy(withQueuedPrompts(log, rng))
export const healthyQueuedPrompt = (log, rng) => healthy(grow(log, rng, (writer) => writer.enqueue()))

export const healthyRetriesAndSubCalls = (log, rng) =>
  healthy(grow(log, rng, (writer) => writer.turn({ retries: 2 }).turn({ calls: [2], ptc: true })))

/** The second summary replaces the first, so the replaced stretch is not in seq order. */
export const healthyCompactedTwice = (log, rng) =>
  healthy(grow(log, rng, (writer) => twoMoreTurns(twoMoreTurns(writer.compact()).compact())))

export function healthyAfterCrashAndResume(log, rng) {
  const resumed = grow(log, rng, (writer) => {
    const { events } = writer.turn({ calls: [2] })
    // One call has started, the other has not.
    writer.seq = events.length = events.findLastIndex(({ type }) => type === 'tool/call')
    for (const { type, seq, time, data, ...envelope } of closersOf(events, 0)) writer.add(type, data, envelope)
    writer.add('session/end-seed', {})
    twoMoreTurns(writer)
  })
  return healthy(resumed)
}

export function healthyIgnorablePluginEvent(log, rng) {
  if (log.version < 3) return null
  const pinned = { type: 'notes/pinned', data: { seq: 3 }, ignorable: true }
  return healthy(insertAfter(log, choose(log, rng, 'turn/end'), pinned))
}

/** A one-shot subagent needs no label. */
export const healthySubagent = (log, rng) =>
  healthy(asSubagent(log, rng, { version: 3, mode: 'one-shot', provider: 'spawn' }))

/** Some providers reject a tool-change message, but it is removed only on request. */
export function healthyToolChange(log, rng) {
  if (log.version < 4) return null
  const start = choose(log, rng, 'step/start')
  const content = [{ type: 'tool-addition', toolName: rng.pick(['bash', 'read']) }]
  const message = { id: rng.uuid(), role: 'developer', content, source: { kind: 'tool-registry' } }
  const data = { ...start.data, message, headerSeq: allOf(log, 'request/header')[0].seq }
  return healthy(insertAfter(log, start, { type: 'developer/message', data, surfaceOp: 'append' }))
}
