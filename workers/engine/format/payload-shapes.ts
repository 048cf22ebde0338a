// The payload of each event type, as DSH's migration checks it. Messages are mended on their own.
import { isCount, isList, isObject } from '../rows/json.ts'
import { blocks, chunk, failure, usage } from './content-shapes.ts'
// prettier-ignore
import { anyObject, anything, boolean, count, type Fields, ifClosed, list, name, number, object, oneOf, or, positive, type Shape, string, unread, variant, when } from './shape.ts'

/** 0 stands for a missing number, which the open turn or step then supplies. */
const turn = or(count, 0)
const step = { turn, step: turn }
const route = { provider: name, model: name }
const knownRoute = { provider: or(name, 'unknown'), model: or(name, 'unknown') }
const seqs = or(list(count), [])
const yes = when((value) => value === true)
const stream = list(variant('type', { chunk: object({ ...unread('type', 'time'), chunk }) }, anyObject))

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
        delayMs: number,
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
      ...unread('titleProvider', 'route', 'system', 'maxTokens'),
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

export const stepMessagePayload = object({ ...step, message: anyObject }, { headerSeq: count })

const keys = (required: string, optional = '') => object(unread(...required.split(' ')), unread(...optional.split(' ')))
const delegated = { source: oneOf('delegation') }

/** Events that the engine only carries. */
export const CARRIED_PAYLOADS: Fields = {
  'agent-preset/selected': object({ agentPreset: string }),
  'approval/asked': object({ id: name, toolName: name }, { callId: name, reason: string }),
  'approval/decided': object({ id: name, outcome: oneOf('allowed-once', 'rejected', 'cancelled', 'unavailable') }),
  'approval/policy': object({ policy: oneOf('ask', 'never') }, delegated),
  'sandbox/mode': object({ mode: oneOf('read-only', 'workspace-write', 'danger-full-access') }, delegated),
  'permission/preset': object({ preset: name }),
  'plan/mode': object({ active: boolean }),
  'model/selection': object(route, { reasoningEffort: name }),
  'feedback/record': object({ text: name }),
  'todo/write': object({
    todos: list(object({ content: string, status: oneOf('pending', 'in_progress', 'completed') })),
  }),
  'goal/change': keys('kind version operation', 'goal roundsStarted createdAt updatedAt cleared clearedAt'),
  'hook/invoked': keys('turn point dialect handlerId', 'matcher'),
  'hook/result': keys('turn point handlerId decision durationMs', 'exitCode stderrSummary'),
  'schedule/change': keys('version operation', 'schedule id acceptedAt'),
  'subagent/descriptor': keys(
    'version mode provider',
    'label agentProvider agentModel agentReasoningEffort persona toolFilter',
  ),
  'subagent/model-selection-policy': object({ allowedModels: when(isList) }),
  'team/member': keys('version teamId member'),
  'team/task': keys('version teamId task'),
  'team/message/queued': keys('version teamId message'),
  'team/message/delivered': keys('version teamId messageId targetId'),
  'tool-workflow/run-start': keys('runId name'),
  'tool-workflow/run-end': keys('runId stopReason'),
  'tool-workflow/agent-start': keys('runId seq label childId', 'phase'),
  'tool-workflow/agent-end': keys('runId seq outcome'),
  'web/deepseek-search-llm-request': keys('endpoint apiVersion body'),
}

export const FEEDBACK_PAYLOADS: Fields = {
  'feedback/message-put': keys('sessionId item'),
  'feedback/message-delete': keys('sessionId messageId'),
}
