// What a provider or the chat view rejects although the file loads. These rules are the judge's own.

/** What a provider is sent of each kind of block. */
const SENT_FIELDS = new Map([
  ['text', ['text']],
  ['reasoning', ['text']],
  ['tool-call', ['id', 'name', 'arguments']],
  ['tool-result', ['content']],
])

function hasLoneSurrogate(value) {
  if (typeof value === 'string') return !value.isWellFormed()
  const parts = Array.isArray(value) ? value : SENT_FIELDS.get(value?.type)?.map((key) => value[key])
  return parts?.some(hasLoneSurrogate)
}

export function isJson(text: string) {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}

export function* requestProblems(messages, events) {
  const messageIds = new Set()
  const callIds = new Set()
  const waiting = new Set()
  function* settle() {
    for (const id of waiting) yield `tool call "${id}" has no result`
    waiting.clear()
  }

  for (const message of messages) {
    const { id, role, content } = message
    if (messageIds.has(id)) yield `message id "${id}" is used twice`
    messageIds.add(id)
    if (hasLoneSurrogate(content)) yield `lone surrogate in message "${id}"`
    const results = role === 'tool' ? [message] : content.filter((block) => block?.type === 'tool-result')
    if (!results.length) yield* settle()
    for (const { toolCallId } of results) {
      if (!waiting.delete(toolCallId)) yield `tool result "${toolCallId}" answers no call`
    }
    for (const call of content.filter((block) => block?.type === 'tool-call')) {
      if (!call.id || !call.name) yield 'tool call with an empty id or name'
      else if (callIds.has(call.id)) yield `tool call id "${call.id}" is used twice`
      if (!isJson(call.arguments || '{}')) yield `tool call "${call.id}" has arguments that are not JSON`
      callIds.add(call.id)
      waiting.add(call.id)
    }
  }
  yield* settle()
  for (const { type, seq, data } of events) {
    if (type === 'turn/end' && typeof data?.reason?.kind !== 'string') yield `turn/end at seq ${seq} has no reason`
  }
}
