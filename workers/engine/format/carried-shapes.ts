// Events that the engine only carries. DSH's migration checks them to the last field; from v3 it takes any object.
import { isCount, type JsonObject } from '../json.ts'
import { blocks, route } from './content-shapes.ts'
// prettier-ignore
import { anything, between, boolean, count, type Fields, integer, list, name, object, oneOf, or, positive, type Shape, string, such, variant } from './shape.ts'

const single = (member: Shape) => such(list(member), (members: unknown[]) => members.length === 1)
const delegated = { source: oneOf('delegation') }
const versioned = { version: oneOf(1) }

const goalFields = { id: name, revision: positive, objective: name, maxGoalRounds: positive }
const goal = variant(
  'phase',
  { blocked: object({ ...goalFields, phase: anything, blockedReason: object({ code: name, message: name }) }) },
  object({ ...goalFields, phase: oneOf('active', 'paused', 'complete') }),
)
const goalEvent = { kind: oneOf('goal/change'), ...versioned }
const goalChange = variant(
  'operation',
  {
    clear: object({
      ...goalEvent,
      operation: anything,
      cleared: object({ id: name, revision: positive }),
      clearedAt: count,
    }),
  },
  object({
    ...goalEvent,
    operation: oneOf('create', 'edit', 'pause', 'resume', 'complete', 'block'),
    ...{ goal, roundsStarted: count, createdAt: count, updatedAt: count },
  }),
)

const instant = such(string, (text: string) => new Date(text).toJSON() === text)
const scheduleId = such(name, (id: string) => id.trim() === id)
const schedule = (fields?: Fields) =>
  object({ id: scheduleId, kind: anything, prompt: name, scheduledAt: instant, ...fields })
const scheduleEvent = { ...versioned, operation: anything }
const scheduleChange = variant('operation', {
  create: object({
    ...scheduleEvent,
    schedule: variant('kind', {
      at: schedule(),
      after: schedule({ afterSeconds: positive }),
      every: schedule({ everySeconds: such(count, (seconds: number) => seconds >= 300) }),
    }),
  }),
  delete: object({ ...scheduleEvent, id: scheduleId }),
  dispatch: object({ ...scheduleEvent, id: scheduleId }, { acceptedAt: instant }),
})

/** A filter that cannot be read allows nothing. */
const toolFilter = or(
  such(object({}, { allow: or(list(name), []), deny: list(name) }), (filter: object) => Object.keys(filter).length > 0),
  { allow: [] },
)
const descriptorFields = { version: anything, mode: anything, provider: name }
const descriptor = variant('mode', {
  'one-shot': object(descriptorFields, { label: string }),
  continuable: object(
    { ...descriptorFields, label: name },
    { agentProvider: name, agentModel: name, agentReasoningEffort: name, persona: name, toolFilter },
  ),
})

const allowedModels = such(list(object(route)), (routes: Record<string, string>[]) => {
  const distinct = new Set(routes.map(({ provider, model }) => JSON.stringify([provider, model])))
  return routes.length > 0 && distinct.size === routes.length
})

const team = (fields: Fields) => object({ ...versioned, teamId: name, ...fields })
const member = object(
  {
    ...{ id: name, name: string, description: string, provider: string },
    ...{ context: oneOf('fresh', 'fork'), phase: oneOf('provisioning', 'active', 'failed') },
  },
  { error: string },
)
const task = object(
  {
    ...{ id: name, revision: positive, subject: string, description: string },
    status: oneOf('pending', 'in_progress', 'completed', 'deleted'),
    ...{ blockedBy: list(name), writeScopes: list(string) },
  },
  { ownerId: name },
)
const teamMessage = object({
  ...{ id: name, senderId: name, senderName: string, targetId: name },
  ...{ delivery: oneOf('quiet', 'wakeup'), content: blocks },
})

const searchBody = object({
  model: name,
  max_tokens: positive,
  messages: single(object({ role: oneOf('user'), content: single(object({ type: oneOf('text'), text: string })) })),
  tools: single(object({ type: oneOf('web_search_20250305'), name: oneOf('web_search'), max_uses: positive })),
})

const hook = { turn: count, point: name, handlerId: name }
const workflowAgent = { runId: name, seq: positive }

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
  'goal/change': goalChange,
  'hook/invoked': object({ ...hook, dialect: oneOf('claude-code', 'codex') }, { matcher: string }),
  'hook/result': object(
    { ...hook, decision: name, durationMs: or(between(0, Number.MAX_VALUE), 0) },
    { exitCode: integer, stderrSummary: string },
  ),
  'schedule/change': scheduleChange,
  'subagent/descriptor': descriptor,
  'subagent/model-selection-policy': object({ allowedModels }),
  'team/member': team({ member }),
  'team/task': team({ task }),
  'team/message/queued': team({ message: teamMessage }),
  'team/message/delivered': team({ messageId: name, targetId: name }),
  'tool-workflow/run-start': object({ runId: name, name }),
  'tool-workflow/run-end': object({ runId: name, stopReason: oneOf('completed', 'cancelled', 'error') }),
  'tool-workflow/agent-start': object({ ...workflowAgent, label: string, childId: name }, { phase: string }),
  'tool-workflow/agent-end': object({ ...workflowAgent, outcome: oneOf('completed', 'failed', 'cancelled') }),
  'web/deepseek-search-llm-request': object({ endpoint: name, apiVersion: name, body: searchBody }),
}

const MODES_OF_CATALOG_VERSION = [['one-shot', 'continuable'], ['one-shot', 'continuable', 'unknown'], ['external']]

/** The one carried event that DSH checks from v3 on. A later version of it is a later DSH's to check. */
export const catalogPayload = such(object({ version: count, childId: string }), (fact: JsonObject) => {
  const modes: unknown[] | undefined = MODES_OF_CATALOG_VERSION[fact.version as number]
  const hasFitLabel = typeof fact.label === 'string' || (fact.label === undefined && fact.mode !== 'continuable')
  return !modes || (modes.includes(fact.mode) && hasFitLabel && isCount(fact.childCreatedAt))
})

const rating = object(
  { messageId: string, rating: oneOf('positive', 'negative'), version: string, createdAt: count, updatedAt: count },
  { note: string },
)

export const FEEDBACK_PAYLOADS: Fields = {
  'feedback/message-put': object({ sessionId: string, item: rating }),
  'feedback/message-delete': object({ sessionId: string, messageId: string }),
}
