// A scripted stand-in for DeepSeek's API, on loopback.
import type { IncomingMessage, ServerResponse } from 'node:http'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { listenOnLoopback } from './loopback.ts'
import { dialectAt, type ModelDialect, type RequestBody } from './model-dialects.ts'
import { refusalOf, type Strictness } from './model-request.ts'
import { nextStep, type Step, textOf } from './model-script.ts'

/** The model's answer to every compaction request. */
export const SUMMARY = 'Summary of the earlier conversation.'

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

function sendError(response: ServerResponse, status: number, message: string) {
  response.writeHead(status, { 'content-type': 'application/json' })
  response.end(JSON.stringify({ error: { message, type: 'scripted' } }))
}

async function stream(response: ServerResponse, dialect: ModelDialect, body: RequestBody, step: Step, faulty = false) {
  if (faulty && step.status) return sendError(response, step.status, `Scripted error ${step.status}`)
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  for (const frame of dialect.content(step, body.model)) {
    response.write(frame)
    await sleep(step.delay ?? 2)
  }
  if (faulty && step.drop) return void response.destroy()
  if (faulty && step.hang) return

  const [input, output] = [body.messages, step].map((value) => Math.ceil(JSON.stringify(value).length / 4))
  response.end([...dialect.ending(step, body.model, { input, output })].join(''))
}

export async function startModelServer() {
  const requests: ModelRequest[] = []
  const queue: Step[] = []
  const strictness: Strictness = {}
  const hanging = new Set<string>()
  const attempts = new Map<string, number>()

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const dialect = dialectAt(request.url)
    if (!dialect) return sendError(response, 404, `No route ${request.url}`)
    const body = dialect.read(await json(request))
    const kind = kindOf(request, body)
    requests.push({ kind, body, receivedAt: performance.now() })
    const refusal = kind === 'title' ? undefined : refusalOf(body.messages, strictness)
    if (refusal) return sendError(response, 400, refusal)
    if (kind === 'compaction') return stream(response, dialect, body, { text: SUMMARY })
    if (kind === 'title') {
      const title = /"text":\s*"([^"@]{1,32})/.exec(textOf(body.messages.at(-1)))?.[1].trim()
      return stream(response, dialect, body, { text: title || 'Scripted session' })
    }
    async function play(step: Step, faulty: boolean) {
      await stream(response, dialect, body, step, faulty)
      if (faulty && step.hang) hanging.add(step.text)
    }
    if (queue.length) return play(queue.shift(), true)
    const { key, step } = nextStep(body.messages)
    attempts.set(key, (attempts.get(key) ?? 0) + 1)
    return play(step, attempts.get(key) <= (step.times ?? Infinity))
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
    /** It always refuses what every real provider refuses. Set these for more. */
    strictness,
    /** The texts of replies that were sent and left hanging. */
    hanging,
    /** The body of the latest request that was not for a title or a summary. */
    lastChat: () => requests.findLast(({ kind }) => kind === 'chat')?.body,
    close,
  }
}
