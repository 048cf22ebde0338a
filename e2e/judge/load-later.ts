// Loads v1 to v4 with DSH's format packages. The backend and `Session` of those releases are restated here.
import assert from 'node:assert'
import { checkOffloads, checkV4Rules } from './later-rules.ts'
import { readRows } from './container.ts'
import { interruptedTurnClosers, restore, V4_TYPES } from './dsh-packages.ts'
import { isSurface, messageOf, messagesIn, surfaceOf } from './messages.ts'

const NOT_STARTED_TEXT =
  'The tool call was interrupted before the Harness recorded it as started. Retry it if it is still needed.'
const V3_PLUGINS = new Map([
  ['system-prompt', 'system-prompt'],
  ['compact-checkpoint', 'compact'],
  ['dsh-session-title-llm', 'dsh-session-title-llm'],
])
const ROLES = { 'assistant/message': 'assistant', 'system/message': 'system' }

function lowerSource(message, type: string) {
  const kind = message?.source?.kind
  assert(
    typeof kind === 'string' && kind && kind !== 'plugin',
    'format v4 message requires a producer-owned source kind',
  )
  const hasWrapper = message.content?.some?.((block) => block?.type === 'tool-result')
  assert(!hasWrapper, `format v4 ${type} contains a retired tool-result wrapper`)
  assert(type !== 'system/message' || kind === 'system-prompt', 'system/message must have system-prompt source')
  if (!V3_PLUGINS.has(kind)) return
  message.source = {
    ...(kind === 'compact-checkpoint' && message.source),
    kind: 'plugin',
    plugin: V3_PLUGINS.get(kind),
  }
}

function lowerResult({ message: { toolCallId, content, isError, ...message }, error }) {
  assert(
    message.role === 'tool' && toolCallId && toolCallId === message.source.callId,
    'format v4 tool/result requires a tool-role message whose toolCallId matches its source',
  )
  // A v4 fork closes calls under its own id prefix and in its own words.
  const id = message.id?.replace?.(/^forked-/, 'interrupted-')
  const isForkCloser = id !== message.id && error?.code === 'TOOL_NOT_STARTED'
  const body = isForkCloser ? [{ type: 'text', text: NOT_STARTED_TEXT }] : content
  const wrapper = { type: 'tool-result', toolCallId, content: body, ...(isError !== undefined && { isError }) }
  return { ...message, id, role: 'user', content: [wrapper] }
}

/** No v4 package is pinned, so this checks v4's own rules and respells the row for DSH's v3 validator. */
function lowerV4(row) {
  if (!V4_TYPES.has(row?.type)) return row
  for (const message of messagesIn(row)) lowerSource(message, row.type)
  if (row.type === 'tool/result') row.data.message = lowerResult(row.data)
  if (row.type !== 'developer/message') return row
  return { ...row, type: 'user/message', data: { ...row.data.message, role: 'user' } }
}

function restoreV4(header, rows) {
  checkV4Rules(rows)
  const v3Header = { ...header, version: 3, ...(header.origin === 'side' && { origin: 'subagent' }) }
  return restore(v3Header, rows.map(lowerV4), 3, V4_TYPES)
}

function checkMessage(event) {
  const at = `session event at seq ${event.seq}`
  const message = messageOf(event)
  const role = ROLES[event.type] ?? 'user'
  assert(typeof message?.id === 'string' && message.id, `${at} lacks an identified message`)
  const { source, content } = message
  assert(message.role === role, `${at} message must have role "${role}"`)
  assert(source?.kind, `${at} message has invalid source`)
  assert(Array.isArray(content), `${at} message has invalid content`)
  if (role === 'assistant') {
    assert(source.kind === 'model' && source.provider && source.model, `${at} message must have model source`)
  }
  if (event.type !== 'tool/result') return
  assert(source.kind === 'tool' && source.callId, `${at} message must have tool source`)
  assert(content[0]?.toolCallId === source.callId, `${at} message has mismatched tool call ids`)
}

function checkEvent(event) {
  const { type, seq, data } = event
  if (type === 'request/header') {
    const { provider, model } = data.header.config
    assert(provider && model, `seed request/header at index ${seq} lacks provider/model`)
  }
  if (type === 'assistant/message' || type === 'assistant/attempt') {
    assert(Array.isArray(data.stream), `seed ${type} at index ${seq} has invalid settlement fields`)
  }
  if (isSurface(event)) checkMessage(event)
}

/** Throws if DSH would refuse the log. */
export function loadLater(bytes: Buffer, isCompressed: boolean, version: number) {
  const { header, rows, torn } = readRows(bytes, isCompressed)
  assert(header.version === version, `file name says v${version} but the header says v${header.version}`)
  assert(version <= 4, `stored Session uses newer format v${version}; this build writes v4`)
  const stored = version === 4 ? restoreV4(header, rows) : restore(header, rows)
  stored.events.forEach(checkEvent)
  checkOffloads(stored.events)
  const closers = interruptedTurnClosers(stored.events)
  const events = [...stored.events, ...closers]
  const messages = surfaceOf(events)
    .map(messageOf)
    .filter(({ role, content }) => role === 'user' || content.length)
  return { events, messages, inheritedEventCount: stored.inheritedEventCount, healedByDsh: torn || closers.length > 0 }
}
