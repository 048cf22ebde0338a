// All that a share's log may hold: these events, and of each only these fields. The review shows every text of them.
// Anything else stays behind, such as streams, a tool's metadata with whole files in it, the queue, jobs and feedback.
import { type Entry, textBlock } from '../format/events.ts'
import { isList, isObject, type JsonObject } from '../json.ts'

/** Gives a copy of what may stay of a value, or nothing. */
type Keep = (value: unknown) => unknown

const plain: Keep = (value) => (typeof value === 'object' && value !== null ? undefined : value)
const listOf =
  (keep: Keep): Keep =>
  (value) =>
    isList(value) ? value.map(keep).filter((member) => member !== undefined) : undefined
const emptyList: Keep = (value) => (value === undefined ? undefined : [])
/** Of a shape that a tool or a model chose. The review shows it as JSON. */
const whole: Keep = (value) => value

/** `names` are the fields that hold a plain value. */
function fields(names: string, nested: Record<string, Keep> = {}): Keep {
  const keeps = new Map([...names.split(/\s+/).map((name) => [name, plain] as const), ...Object.entries(nested)])
  return (value) => {
    if (!isObject(value)) return undefined
    const kept: JsonObject = {}
    for (const key in value) {
      const member = keeps.get(key)?.(value[key])
      if (member !== undefined) kept[key] = member
    }
    return kept
  }
}

const words = listOf(plain)
const attachment = fields('attachmentId name mediaType bytes width height', {
  originalDimensions: fields('width height'),
})
const blocks: Keep = listOf(
  (block) => (isObject(block) && BLOCKS.get(block.type)?.(block)) || textBlock('[A part was left out.]'),
)
const BLOCKS = new Map<unknown, Keep>([
  ['text', fields('type text')],
  ['reasoning', fields('type text')],
  ['tool-call', fields('type id name arguments')],
  ['tool-result', fields('type toolCallId isError', { content: blocks })],
  ['image', fields('type offloaded', { attachment })],
  ['file', fields('type', { attachment })],
  ['tool-addition', fields('type toolName')],
  ['tool-removal', fields('type toolName')],
])

/** What DSH requires of each kind of source. A prompt's time zone and a reply's replay state are not among it. */
const source = fields(
  `kind plugin form provider model callId compactionId sourceCommandId summary name version baseline baselineIdentity update
  senderSessionId senderId senderName teamId messageId goalId revision round source deliveryId ruleId outcome`,
  {
    sections: listOf(fields('name text order state contentIndex')),
    changes: listOf(fields('action scope path digest')),
    entries: listOf(fields('name description')),
    references: listOf(
      fields(`sessionId label capturedThroughSeq capturedFormatVersion originalMessages retainedMessages omittedMessages
        omittedBytes compacted truncated inputIndex`),
    ),
    change: whole,
  },
)
const message = fields('id role toolCallId isError', { content: blocks, source })
const SUB_CALL = 'rootCallId parentCallId subCallId name'
const config = fields('provider model reasoningEffort temperature maxTokens', { stop: words })
const tool: Keep = (value) => plain(value) ?? toolDefinition(value)
const toolDefinition = fields('name description deferLoading strict', { parameters: whole })

/** By kind, or by type where the engine has no kind for it. */
const EVENTS = new Map<string, Keep>(
  Object.entries({
    'turn/start': fields('turn'),
    'turn/end': fields('turn', {
      reason: fields('kind', { reason: fields('kind reason'), error: fields('message code status') }),
    }),
    'step/start': fields('turn step'),
    'step/end': fields('turn step'),
    'user/message': message,
    'system/message': fields('turn step', { message }),
    'developer/message': fields('turn step headerSeq', { message }),
    'assistant/message': fields('turn step interrupted', { message, stream: emptyList }),
    'tool/call': fields('turn step callId name arguments'),
    'tool/result': fields('turn step', { message, error: fields('name code') }),
    'sub-call/start': fields(SUB_CALL, { arguments: whole }),
    'sub-call/end': fields(`${SUB_CALL} isError`, { arguments: whole, content: blocks }),
    'request/header': fields('reason startsSeries', {
      header: fields('system', { config, adapterDefaults: fields('reasoningEffort maxTokens'), tools: listOf(tool) }),
    }),
    'request/context': fields('provider model contextWindow systemPromptUpdate'),
    'compaction/start': fields('compactionId sourceCommandId turn'),
    'compaction/summary': fields('compactionId sourceCommandId shadowedTokenCount provider model', {
      summary: blocks,
      shadowedRange: fields('start end'),
      shadowedSeqs: words,
    }),
    'compaction/end': fields('compactionId sourceCommandId turn error'),
    'session/title': fields('title', { messageSeqs: words, source: fields('kind provider') }),
    'session/end-seed': fields('inherited'),
    'todo/write': fields('', { todos: listOf(fields('content status')) }),
    'image/offload': fields('', { targets: listOf(fields('seq', { imageIndexes: words })) }),
    'subagent/catalog': fields('version childId childCreatedAt mode label'),
    'plan/mode': fields('active'),
    'agent-preset/selected': fields('agentPreset'),
    'model/selection': fields('provider model reasoningEffort'),
    'subagent/descriptor': fields('version mode provider label agentProvider agentModel agentReasoningEffort persona', {
      toolFilter: fields('', { allow: words, deny: words }),
    }),
  }),
)

const NO_ROW: Entry['row'] = { value: {}, byte: 0, line: 0, offset: 0, length: 0, unverified: false }

/** The entry with nothing but what is allowed. It is plain JSON, and holds on to no part of the stored log. */
export function allowedOf(entry: Entry): Entry | undefined {
  const { kind, type, time, seq, op, inherited } = entry
  const data = EVENTS.get(kind === 'other' ? type : kind)?.(entry.data)
  if (!data) return undefined
  // A reply cites the chunks of its stream.
  const cites = kind === 'assistant/message' ? entry.cites && [] : entry.cites
  // prettier-ignore
  return { kind, type, data, time, count: 1, origin: seq, seq, op, cites, sources: undefined, rest: undefined, gap: undefined, inherited, row: NO_ROW, state: 'changed' } as Entry
}
