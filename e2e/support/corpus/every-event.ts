// One turn with each kind of event, source and block that the scripted conversations lack. The values are made up.
import { text } from './content.ts'
import { ROUTE, type Writer } from './writer.ts'

const IMAGE = {
  type: 'image',
  attachment: {
    attachmentId: 'sha256:ab',
    mediaType: 'image/png',
    bytes: 9,
    width: 2,
    height: 2,
    name: 'a.png',
    originalDimensions: { width: 4, height: 4 },
  },
}
const FILE = { type: 'file', attachment: { attachmentId: 'sha256:cd', name: 'a.txt', bytes: 9 } }
const REFERENCE = {
  ...{ sessionId: 'other', label: 'Other', capturedThroughSeq: 4, compacted: false, inputIndex: 0 },
  ...{ originalMessages: 3, retainedMessages: 2, omittedMessages: 1, omittedBytes: 20, truncated: true },
}

const SOURCES = [
  { kind: 'user', rpcId: 'rpc', clientTimeZone: 'UTC' },
  { kind: 'plugin', plugin: 'notes', form: 'notice', summary: 'A note' },
  {
    kind: 'agent-instructions',
    form: 'instructions',
    baseline: true,
    baselineIdentity: 'b',
    changes: [{ action: 'set', scope: '.', path: 'AGENTS.md', digest: 'd' }],
  },
  { kind: 'session-reference', form: 'recall', version: 1, references: [REFERENCE] },
  { kind: 'team-message', teamId: 'team', messageId: 'm', senderId: 's', senderName: 'Sender' },
  { kind: 'goal', goalId: 'goal', revision: 1, round: 1 },
  { kind: 'skill-invocation', name: 'review', form: 'instructions' },
  { kind: 'skill-catalog', form: 'catalog', update: true, entries: [{ name: 'review', description: 'Reviews.' }] },
  { kind: 'coordinator', form: 'relay', senderSessionId: 'other' },
  { kind: 'subagent-settled', form: 'notice', summary: 'Done', senderSessionId: 'other' },
  { kind: 'webhook', provider: 'p', source: 's', deliveryId: 'd', ruleId: 'r', form: 'notice', summary: 'A push' },
]

const GOAL = { id: 'goal', revision: 1, objective: 'Ship it', phase: 'active', maxGoalRounds: 3 }
const goalChange = (operation: string, fields) => ({ kind: 'goal/change', version: 1, operation, ...fields })
const ROUNDS = { roundsStarted: 0, createdAt: 1, updatedAt: 2 }
const AT = '2026-09-01T00:00:00.000Z'
const scheduled = (fields) => ({
  version: 1,
  operation: 'create',
  schedule: { id: 's', prompt: 'Check', scheduledAt: AT, ...fields },
})
const TEAM = { version: 1, teamId: 'team' }
const SEARCH = {
  ...{ model: 'm', max_tokens: 9, messages: [{ role: 'user', content: [text('news')] }] },
  tools: [{ type: 'web_search_20250305', name: 'web_search', max_uses: 1 }],
}

const carriedEvents = (turn: number) => [
  ['agent-preset/selected', { agentPreset: 'standard' }],
  ['approval/asked', { id: 'ask', toolName: 'bash', callId: 'call', reason: 'It writes' }],
  ['approval/decided', { id: 'ask', outcome: 'rejected' }],
  ['plan/mode', { active: true }],
  ['feedback/record', { text: 'Good' }],
  ['todo/write', { todos: [{ content: 'Test', status: 'pending' }] }],
  ['goal/change', goalChange('create', { goal: GOAL, ...ROUNDS })],
  [
    'goal/change',
    goalChange('block', { goal: { ...GOAL, phase: 'blocked', blockedReason: { code: 'c', message: 'm' } }, ...ROUNDS }),
  ],
  ['goal/change', goalChange('clear', { cleared: { id: 'goal', revision: 2 }, clearedAt: 3 })],
  ['hook/invoked', { turn, point: 'Stop', dialect: 'codex', handlerId: 'h', matcher: '*' }],
  [
    'hook/result',
    { turn, point: 'Stop', handlerId: 'h', decision: 'pass', durationMs: 1.5, exitCode: 0, stderrSummary: '' },
  ],
  ['schedule/change', scheduled({ kind: 'after', afterSeconds: 5 })],
  ['schedule/change', scheduled({ kind: 'every', everySeconds: 300 })],
  ['schedule/change', scheduled({ kind: 'at' })],
  ['schedule/change', { version: 1, operation: 'dispatch', id: 's', acceptedAt: AT }],
  ['schedule/change', { version: 1, operation: 'delete', id: 's' }],
  [
    'subagent/descriptor',
    {
      version: 3,
      mode: 'continuable',
      provider: 'spawn',
      label: 'Helper',
      agentProvider: 'p',
      agentModel: 'm',
      persona: 'Terse',
      toolFilter: { allow: ['read'] },
    },
  ],
  [
    'team/member',
    {
      ...TEAM,
      member: { id: 'a', name: 'A', description: '', provider: 'spawn', context: 'fresh', phase: 'failed', error: 'e' },
    },
  ],
  [
    'team/task',
    {
      ...TEAM,
      task: {
        id: 't',
        revision: 1,
        subject: 'S',
        description: '',
        status: 'pending',
        ownerId: 'a',
        blockedBy: ['u'],
        writeScopes: ['src'],
      },
    },
  ],
  [
    'team/message/queued',
    {
      ...TEAM,
      message: { id: 'm', senderId: 's', senderName: 'S', targetId: 'a', delivery: 'quiet', content: [text('Hello')] },
    },
  ],
  ['team/message/delivered', { ...TEAM, messageId: 'm', targetId: 'a' }],
  ['tool-workflow/run-start', { runId: 'run', name: 'audit' }],
  ['tool-workflow/agent-start', { runId: 'run', seq: 1, label: 'L', childId: 'child', phase: 'p' }],
  ['tool-workflow/agent-end', { runId: 'run', seq: 1, outcome: 'failed' }],
  ['tool-workflow/run-end', { runId: 'run', stopReason: 'error' }],
  ['web/deepseek-search-llm-request', { endpoint: 'search', apiVersion: '1', body: SEARCH }],
]

/** DSH 0.1.0 needs these marked as ignorable. */
const lateEvents = (sessionId: string) => [
  ['model/selection', { ...ROUTE, reasoningEffort: 'high' }],
  ['subagent/model-selection-policy', { allowedModels: [{ ...ROUTE }] }],
  ['session-log-deepseek/delivery-accepted', { sessionId, throughSeq: 2 }],
]

function addTitle(writer: Writer) {
  const messageSeqs = [writer.events.findLast(({ data }) => data.source?.kind === 'user' && data.role).seq]
  const messages = [writer.message([text('Give a title.')], { kind: 'plugin', plugin: 'dsh-session-title-llm' })]
  writer.add('session/title-llm-request', {
    titleProvider: 'llm',
    messageSeqs,
    route: ROUTE,
    system: '',
    messages,
    maxTokens: 9,
  })
  writer.add('session/title', {
    title: 'A title',
    messageSeqs,
    source: { kind: 'provider', provider: 'llm', model: ROUTE },
  })
}

export function withEveryEvent(writer: Writer) {
  function during() {
    for (const source of SOURCES) writer.inject(source)
    writer.inject({ kind: 'plugin', plugin: 'files' }).data.content.push(IMAGE, FILE)
    addTitle(writer)
    for (const [type, data] of carriedEvents(writer.turnNumber)) writer.add(type, data)
    for (const [type, data] of lateEvents(writer.header.id)) writer.add(type, data, { ignorable: true })
  }
  writer.turn({ calls: [1], retries: 1, ptc: true, during })
  const failure = { message: 'Slow down', code: 'RATE_LIMIT', status: 429, providerRetryAfterMs: 50, requestId: 'r' }
  writer.events.findLast(({ type }) => type === 'llm/retry').data.failure = failure
  writer.events.at(-1).data.reason = { kind: 'error', error: failure }
  // Through JSON, so that no two events share an object.
  writer.events = JSON.parse(JSON.stringify(writer.events))
  return writer
}
