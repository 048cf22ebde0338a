// The payload of each event type, as DSH's migration checks it. Messages are mended on their own.
import { isCount, isObject } from '../json.ts'
import { blocks, chunk, failure, route, usage } from './content-shapes.ts'
// prettier-ignore
import { anyObject, anything, between, boolean, count, type Fields, ifClosed, list, name, number, object, oneOf, or, positive, type Shape, string, variant, when, yes } from './shape.ts'

const LONGEST_TIMER_MS = 2 ** 31 - 1

/** 0 stands for a missing number, which the open turn or step then supplies. */
const turn = or(count, 0)
const step = { turn, step: turn }
const knownRoute = { provider: or(name, 'unknown'), model: or(name, 'unknown') }
const seqs = or(list(count), [])
const stream = list(variant('type', { chunk: object({ type: anything, time: anything, chunk }) }, anyObject))

const bareReason = object({ kind: anything })
const abortCause = variant(
  'kind',
  { hook: object({ kind: anything, reason: string }) },
  object({ kind: oneOf('user', 'parent', 'disposed', 'legacy') }),
)
const endReason = variant(
  'kind',
  {
    ...Object.fromEntries(['completed', 'blocked', 'max-tokens', 'interrupted'].map((kind) => [kind, bareReason])),
    aborted: object({ kind: anything, reason: or(abortCause, { kind: 'legacy' }) }),
    error: object({ kind: anything, error: failure }),
  },
  when((reason) => isObject(reason) && typeof reason.kind === 'string' && reason.kind !== ''),
)

const config = object(knownRoute, {
  reasoningEffort: name,
  temperature: number,
  maxTokens: positive,
  stop: list(string),
})
const tool = ifClosed(object({ name, description: or(string, ''), parameters: or(anyObject, {}) }))
const adapterDefaults = object({}, { reasoningEffort: yes, maxTokens: yes })
const header = object(
  { config: or(config, { provider: 'unknown', model: 'unknown' }) },
  { adapterDefaults, system: string, tools: list(tool) },
)

const owner = { compactionId: or(name, 'unknown') }
const ownerTurn: Shape = (value) => (isCount(value) ? value : null)
const shadow = {
  shadowedRange: or(object({ start: count, end: count }), { start: 0, end: 0 }),
  shadowedSeqs: seqs,
  shadowedTokenCount: or(count, 0),
}
const subCall = {
  rootCallId: or(name, 'unknown'),
  parentCallId: or(name, 'unknown'),
  subCallId: name,
  name,
  arguments: or(anything, {}),
}
const titleSource = variant(
  'kind',
  { provider: object({ kind: anything, provider: name }, { model: object(route) }) },
  object({ kind: oneOf('fallback', 'user') }),
)

/** Events whose fields the engine relies on, so they are checked in every version. */
export function corePayloads(hasStreams: boolean): Fields {
  const streamed: Fields = hasStreams ? { stream: or(stream, []) } : {}
  return {
    'turn/start': object({ turn }),
    'turn/end': object({ turn, reason: or(endReason, { kind: 'interrupted' }) }),
    'step/start': object(step),
    'step/end': object(step),
    'user/message': anyObject,
    'assistant/message': object(
      { ...step, message: anyObject, ...streamed },
      { usage: ifClosed(usage), interrupted: yes },
    ),
    ...(hasStreams
      ? { 'assistant/attempt': object({ ...step, ...streamed }) }
      : { 'assistant/chunk': object({ ...step, chunk }) }),
    'tool/call': object({ ...step, callId: or(string, ''), name: or(string, ''), arguments: or(string, '') }),
    'tool/result': object({ ...step, message: anyObject }, { error: object({ name, code: name }), meta: anything }),
    'request/header': object(
      { header, reason: or(oneOf('initial', 'resume', 'change', 'series'), 'change') },
      { startsSeries: yes },
    ),
    'request/context': object(route, { contextWindow: positive }),
    'agent/inbox/spliced': object(
      {
        target: when((target) => target === 'next-turn' || target === 'next-step'),
        start: or(count, 0),
        inserted: or(list(anyObject), []),
      },
      { removedCount: count, outcome: oneOf('canceled') },
    ),
    'llm/retry': object(
      {
        retryId: or(name, 'retry'),
        ...step,
        provider: name,
        mode: oneOf('normal', 'always'),
        policyKey: name,
        retry: or(positive, 1),
        delayMs: or(between(0, LONGEST_TIMER_MS), 0),
        failure,
      },
      { maxRetries: positive },
    ),
    'llm/retry-started': object({ retryId: name, ...step, retry: positive }),
    'compaction/start': object({ ...owner, turn: ownerTurn }, { sourceCommandId: name }),
    'compaction/end': object({ ...owner, turn: ownerTurn }, { sourceCommandId: name, error: ifClosed(string) }),
    'compaction/prune': object(shadow),
    'compaction/summary': object(
      { ...owner, summary: or(blocks, []), ...shadow, ...knownRoute },
      { sourceCommandId: name, maxTokens: count, usage, rawOutput: blocks, llmStreamCall: yes },
    ),
    'command/run': object(
      { commandId: name, name, source: or(object({ kind: oneOf('user') }), { kind: 'user' }) },
      { args: string },
    ),
    'command/done': object(
      { commandId: name, kind: oneOf('success', 'error') },
      { text: string, sourceEventSeq: count },
    ),
    'session/title': object({ title: name, messageSeqs: seqs, source: or(titleSource, { kind: 'user' }) }),
    'session/title-llm-request': object({
      titleProvider: ifClosed(name),
      route: ifClosed(object(route)),
      system: ifClosed(string),
      maxTokens: ifClosed(positive),
      messageSeqs: seqs,
      messages: list(anyObject),
    }),
    'session/end-seed': object({}, hasStreams ? { inherited: yes } : {}),
    'session-log-deepseek/delivery-accepted': object(
      { sessionId: name, throughSeq: count },
      { sessionFormatVersion: count },
    ),
  }
}

export const subCallPayloads = (type: string): Fields => ({
  [`${type}-start`]: object(subCall),
  [type]: object({ ...subCall, isError: or(boolean, false), content: or(blocks, []) }),
})

export const systemMessagePayload = object({ ...step, message: anyObject })
export const developerMessagePayload = object({ ...step, message: anyObject }, { headerSeq: count })
