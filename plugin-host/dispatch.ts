import * as v from 'valibot'
import { type Answer, type Handlers, HostRefusal } from './protocol/endpoint.ts'
import { type EndpointName, ENDPOINTS } from './protocol/index.ts'
import { badRequest, failed } from './protocol/refusals.ts'
import { reasonOf } from './reason.ts'
import { warn } from './warn.ts'

const isEndpoint = (name: string): name is EndpointName => Object.hasOwn(ENDPOINTS, name)

/** Validates each request, and turns every failure into a refusal. */
export function dispatcher(handlers: Handlers<typeof ENDPOINTS>) {
  function handle(name: string, payload: unknown) {
    if (!isEndpoint(name)) throw badRequest(`there is no call named "${name}"`)
    const handler = handlers[name] as (request: unknown) => unknown
    const parsed = v.safeParse(ENDPOINTS[name].request, payload, { abortEarly: true })
    if (parsed.success) return handler(parsed.output)
    const [issue] = parsed.issues
    throw badRequest(`${v.getDotPath(issue) ?? 'payload'}: ${issue.message.slice(0, 200)}`)
  }

  return async (name: string, payload: unknown): Promise<Answer<unknown>> => {
    try {
      return { ok: true, value: await handle(name, payload) }
    } catch (error) {
      if (error instanceof HostRefusal) return { ok: false, refusal: error.refusal }
      // It is a fault of ours or of DSH's, and a report of it needs the stack.
      warn(name, (error instanceof Error && error.stack) || error)
      return { ok: false, refusal: failed(reasonOf(error)).refusal }
    }
  }
}
