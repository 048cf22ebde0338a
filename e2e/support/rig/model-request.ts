// Reads a request that the scripted model received.
import { isJson } from '../judge/request-problems.ts'
import { type ChatMessage, isContextNote, textOf } from './model-script.ts'

function linesOf(message: ChatMessage) {
  const said = textOf(message).replace(/ @@\[.*\]$/s, '')
  const images = Array.isArray(message.content) ? message.content.filter((part) => !('text' in part)) : []
  return [
    ...(said ? [`${message.role}: ${said}`] : []),
    ...images.map(() => `${message.role}: [image]`),
    ...(message.tool_calls ?? []).map((call) => `call: ${call.function.name}`),
  ]
}

/**
 * The conversation as lines: `user: …`, `user: [image]`, `assistant: …`, `call: <tool>` and `tool: …`.
 * The system prompt, DSH's own context notes and the model's script are left out.
 */
export const conversationOf = (messages: ChatMessage[]): string[] =>
  messages.filter((message) => message.role !== 'system' && !isContextNote(message)).flatMap(linesOf)

function isEmpty(message: ChatMessage) {
  const hasImage = Array.isArray(message.content) && message.content.some((part) => !('text' in part))
  return !textOf(message).trim() && !hasImage && !message.tool_calls?.length
}

/** Why a strict provider would answer 400; empty if it would not. */
export function requestFaults(messages: ChatMessage[]) {
  const faults: string[] = []
  const used = new Set<string>()
  const waiting = new Set<string>()
  function settle() {
    for (const id of waiting) faults.push(`tool call "${id}" has no result right after it`)
    waiting.clear()
  }

  for (const [index, message] of messages.entries()) {
    const fault = (what: string) => faults.push(`message ${index} (${message.role}) ${what}`)
    if (isEmpty(message)) fault('is empty')
    if (!textOf(message).isWellFormed()) fault('has a lone surrogate')
    if (message.role !== 'tool') settle()
    else if (!waiting.delete(message.tool_call_id)) fault('answers no call')
    for (const { id, function: call } of message.tool_calls ?? []) {
      if (!id || !call.name) fault('has a call without an id or a name')
      if (used.has(id)) fault(`repeats the call id "${id}"`)
      if (!isJson(call.arguments)) fault('has arguments that are not JSON')
      used.add(id)
      waiting.add(id)
    }
  }
  settle()
  return faults
}

/** What only some providers ask. */
export interface Strictness {
  /** The context window, in characters of the request's messages. */
  contextCharacters?: number
  /** Each reply that calls a tool must come back with reasoning, as DeepSeek asks in thinking mode. */
  needsReasoning?: boolean
  /** A request with such a text is refused for no reason that it gives, as by a content filter. */
  forbids?: RegExp
}

/** The message of a real provider's 400 for these messages, if it would refuse them. */
export function refusalOf(
  messages: ChatMessage[],
  { contextCharacters = Infinity, needsReasoning, forbids }: Strictness,
) {
  // Providers take a tool that says nothing, and a system message that only changes the tools.
  const [fault] = requestFaults(messages).filter((fault) => !/\((tool|system)\) is empty$/.test(fault))
  if (fault?.endsWith('(assistant) is empty')) return 'Invalid assistant message: content or tool_calls must be set'
  if (fault) return `Invalid request: ${fault}`
  const sent = JSON.stringify(messages)
  if (sent.length > contextCharacters)
    return `This model's maximum context length is ${contextCharacters / 4} tokens. You requested ${sent.length >> 2}.`
  if (needsReasoning && messages.some((message) => message.tool_calls?.length && !('reasoning_content' in message)))
    return 'The `reasoning_content` in the thinking mode must be passed back to the API.'
  return forbids?.test(sent) ? 'Content Exists Risk' : undefined
}
