// The two protocols in which DSH talks to a model. Tests see every request in the shape of chat completions.
import { randomUUID } from 'node:crypto'
import type { ChatMessage, Step } from './model-script.ts'

export interface RequestBody {
  model: string
  messages: ChatMessage[]
  tools?: { function: { name: string; description: string; parameters: unknown } }[]
}

/** Each generator yields the frames of a server-sent stream. */
export interface ModelDialect {
  path: string
  read(body): RequestBody
  content(step: Step, model: string): Iterable<string>
  ending(step: Step, model: string, tokens: { input: number; output: number }): Iterable<string>
}

function* pieces(text = '', size = 6) {
  const points = [...text]
  for (let at = 0; at < points.length; at += size) yield points.slice(at, at + size).join('')
}

const callId = () => `call_${randomUUID().slice(0, 13)}`
const finishOf = (step: Step) => step.finish ?? (step.tools?.length ? 'tool_calls' : 'stop')

function chunk(model: string, delta: object, finishReason: string | null = null, extra = {}) {
  const choices = [{ index: 0, delta, finish_reason: finishReason }]
  return `data: ${JSON.stringify({ object: 'chat.completion.chunk', model, choices, ...extra })}\n\n`
}

const CHAT_COMPLETIONS: ModelDialect = {
  path: '/chat/completions',
  read: (body) => body,
  *content(step, model) {
    yield chunk(model, { role: 'assistant' })
    for (const piece of pieces(step.reasoning, step.chunk)) yield chunk(model, { reasoning_content: piece })
    for (const piece of pieces(step.text, step.chunk)) yield chunk(model, { content: piece })
    for (const [index, [name, args]] of (step.tools ?? []).entries()) {
      yield chunk(model, { tool_calls: [{ index, id: callId(), type: 'function', function: { name, arguments: '' } }] })
      for (const piece of pieces(JSON.stringify(args), step.chunk ?? 24))
        yield chunk(model, { tool_calls: [{ index, function: { arguments: piece } }] })
    }
  },
  *ending(step, model, { input, output }) {
    const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output }
    yield chunk(model, {}, finishOf(step), { usage })
    yield 'data: [DONE]\n\n'
  },
}

const event = (type: string, fields = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`
const STOP_REASONS = { stop: 'end_turn', tool_calls: 'tool_use', length: 'max_tokens' }

/** DSH joins neighbouring user messages into one, and puts a line about each image before it. */
function userMessages(blocks): ChatMessage[] {
  const isCaption = (at: number) => blocks[at + 1]?.type === 'image' && blocks[at].type === 'text'
  const messages = []
  for (const [at, block] of blocks.entries()) {
    const last = messages.at(-1)
    if (block.type === 'tool_result')
      messages.push({ role: 'tool', tool_call_id: block.tool_use_id, content: block.content })
    else if (isCaption(at)) continue
    else if (last?.role === 'user' && last.content.at(-1).type === 'image') last.content.push(block)
    else messages.push({ role: 'user', content: [block] })
  }
  return messages
}

function assistantMessage(blocks) {
  const ofType = (type: string) => blocks.filter((block) => block.type === type)
  const calls = ofType('tool_use').map(({ id, name, input }) => ({
    id,
    function: { name, arguments: JSON.stringify(input) },
  }))
  const reasoning = ofType('thinking')
    .map(({ thinking }) => thinking)
    .join('')
  return {
    role: 'assistant',
    content: ofType('text')
      .map(({ text }) => text)
      .join(''),
    ...(reasoning && { reasoning_content: reasoning }),
    ...(calls.length && { tool_calls: calls }),
  }
}

const MESSAGES: ModelDialect = {
  path: '/messages',
  read: ({ system, messages, tools, ...rest }) => ({
    ...rest,
    messages: [
      ...(system ? [{ role: 'system', content: system }] : []),
      ...messages.flatMap(({ role, content }) =>
        role === 'user'
          ? userMessages(content)
          : [role === 'assistant' ? assistantMessage(content) : { role, content }],
      ),
    ],
    tools: tools?.map(({ input_schema: parameters, ...tool }) => ({ function: { ...tool, parameters } })),
  }),
  *content(step, model) {
    let index = 0
    function* block(start: object, deltaType: string, field: string, text?: string, size = step.chunk) {
      if (!text) return
      yield event('content_block_start', { index, content_block: start })
      for (const piece of pieces(text, size))
        yield event('content_block_delta', { index, delta: { type: deltaType, [field]: piece } })
      yield event('content_block_stop', { index: index++ })
    }
    yield event('message_start', { message: { id: `msg_${randomUUID()}`, role: 'assistant', model, usage: {} } })
    yield* block({ type: 'thinking', thinking: '' }, 'thinking_delta', 'thinking', step.reasoning)
    yield* block({ type: 'text', text: '' }, 'text_delta', 'text', step.text)
    for (const [name, args] of step.tools ?? []) {
      const start = { type: 'tool_use', id: callId(), name, input: {} }
      yield* block(start, 'input_json_delta', 'partial_json', JSON.stringify(args), step.chunk ?? 24)
    }
  },
  *ending(step, _, { input, output }) {
    const usage = { input_tokens: input, output_tokens: output }
    yield event('message_delta', { delta: { stop_reason: STOP_REASONS[finishOf(step)] }, usage })
    yield event('message_stop')
  },
}

export const dialectAt = (url = '') => [CHAT_COMPLETIONS, MESSAGES].find(({ path }) => url.split('?')[0].endsWith(path))
