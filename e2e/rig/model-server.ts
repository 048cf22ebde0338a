// A scripted stand-in for DeepSeek's chat-completions endpoint, on loopback.
import { randomUUID } from 'node:crypto'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { listenOnLoopback } from './loopback.ts'
import { type ChatMessage, nextStep, type Step, textOf } from './model-script.ts'

/** The model's answer to every compaction request. */
export const SUMMARY = 'Summary of the earlier conversation.'

interface RequestBody {
  model: string
  messages: ChatMessage[]
  tools?: { function: { name: string; description: string; parameters: unknown } }[]
}

export interface ModelRequest {
  kind: 'chat' | 'title' | 'compaction'
  body: RequestBody
  /** On the clock of `performance.now()`. */
  receivedAt: number
}

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>

function kindOf(request: IncomingMessage, body: RequestBody): ModelRequest['kind'] {
  if (Object.keys(request.headers).some((name) => name.includes('compact'))) return 'compaction'
  return body.tools?.length ? 'chat' : 'title'
}

function* pieces(text = '', size = 6) {
  const points = [...text]
  for (let at = 0; at < points.length; at += size) yield points.slice(at, at + size).join('')
}

function sendError(response: ServerResponse, status: number, message: string) {
  response.writeHead(status, { 'content-type': 'application/json' })
  response.end(JSON.stringify({ error: { message, type: 'scripted' } }))
}

async function stream(response: ServerResponse, body: RequestBody, step: Step, faulty = false) {
  if (faulty && step.status) return sendError(response, step.status, `Scripted error ${step.status}`)
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  const send = async (delta: object, finishReason: string | null = null, extra = {}) => {
    const choices = [{ index: 0, delta, finish_reason: finishReason }]
    const chunk = { object: 'chat.completion.chunk', model: body.model, choices, ...extra }
    response.write(`data: ${JSON.stringify(chunk)}\n\n`)
    await sleep(step.delay ?? 2)
  }

  await send({ role: 'assistant' })
  for (const piece of pieces(step.reasoning, step.chunk)) await send({ reasoning_content: piece })
  for (const piece of pieces(step.text, step.chunk)) await send({ content: piece })
  for (const [index, [name, args]] of (step.tools ?? []).entries()) {
    const id = `call_${randomUUID().slice(0, 13)}`
    await send({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] })
    for (const piece of pieces(JSON.stringify(args), step.chunk ?? 24)) {
      await send({ tool_calls: [{ index, function: { arguments: piece } }] })
    }
  }
  if (faulty && step.drop) return void response.destroy()
  if (faulty && step.hang) return

  const [input, output] = [body.messages, step].map((value) => Math.ceil(JSON.stringify(value).length / 4))
  const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output }
  await send({}, step.finish ?? (step.tools?.length ? 'tool_calls' : 'stop'), { usage })
  response.end('data: [DONE]\n\n')
}

export async function startModelServer() {
  const requests: ModelRequest[] = []
  const queue: Step[] = []
  const attempts = new Map<string, number>()

  async function answer(request: IncomingMessage, response: ServerResponse) {
    if (!request.url?.endsWith('/chat/completions')) return sendError(response, 404, `No route ${request.url}`)
    const body = (await json(request)) as RequestBody
    const kind = kindOf(request, body)
    requests.push({ kind, body, receivedAt: performance.now() })
    if (kind === 'compaction') return stream(response, body, { text: SUMMARY })
    if (kind === 'title') {
      const title = /"text":\s*"([^"@]{1,32})/.exec(textOf(body.messages.at(-1)))?.[1].trim()
      return stream(response, body, { text: title || 'Scripted session' })
    }
    if (queue.length) return stream(response, body, queue.shift(), true)
    const { key, step } = nextStep(body.messages)
    attempts.set(key, (attempts.get(key) ?? 0) + 1)
    return stream(response, body, step, attempts.get(key) <= (step.times ?? Infinity))
  }

  const { origin, close } = await listenOnLoopback((request, response) => {
    answer(request, response).catch((error) => {
      if (response.headersSent) response.destroy()
      else sendError(response, 400, String(error))
    })
  })
  return {
    url: origin,
    /** Everything DSH has asked for, oldest first. */
    requests,
    /** Steps pushed here answer the next chat requests, ahead of any script in the prompt. */
    queue,
    /** The body of the latest request that was not for a title or a summary. */
    lastChat: () => requests.findLast(({ kind }) => kind === 'chat')?.body,
    close,
  }
}
