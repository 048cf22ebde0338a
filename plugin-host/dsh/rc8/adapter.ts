// The Host adapter for DSH 0.1.0-rc.8.
import type { RequestHandler } from 'sirv'
import type { HostAdapter } from '../../adapter.ts'
import { cannotLoad, failed } from '../../protocol/refusals.ts'
import { CORE_SERVICES, coreAdapter } from '../core/adapter.ts'
import { callApi, type Context } from './api.ts'
import { createAgent } from './create-agent.ts'

export const SERVICES = [...CORE_SERVICES, 'sessionPersistence', 'apiProxy', 'webServer']

const CHANNEL = '/message-forge-rpc'
const APP_PATH = '/message-forge'

export function createAdapter(ctx: Context): HostAdapter {
  /** Also loads the session, with its own model. */
  const modelOf = async (sessionId: string) =>
    (await callApi(ctx.apiProxy.sessions.models, { sessionId }, cannotLoad)).current

  return {
    ...coreAdapter(ctx, {
      inspect: (sessionId) => ctx.sessionPersistence.inspect(sessionId),
      load: modelOf,
      createAgent: (request) => createAgent(ctx, request),
    }),
    name: 'apiProxy',
    formatVersion: 0,
    activities: () => undefined,
    chosenModel: async (sessionId) => ctx.agents.get(sessionId) && (await modelOf(sessionId)),
    models: async () => (await callApi(ctx.apiProxy.llm.models, {}, failed)).groups,

    serveCalls(handle) {
      // DSH's Client rejects error codes that it does not know, so refusals travel as values.
      ctx.connection.rpc.handle(CHANNEL, async (name, payload) => ({ ok: true, value: await handle(name, payload) }), {
        authority: 'loopback',
      })
    },
    serveApp(folder) {
      // sirv lists the folder once, and serves only what is on that list.
      let serving: Promise<RequestHandler> | undefined
      ctx.effect(() =>
        ctx.webServer.register({
          kind: 'prefix',
          path: APP_PATH,
          async handler(request, response) {
            serving ??= import('sirv').then((sirv) => sirv.default(folder, { etag: true, maxAge: 0 }))
            const serve = await serving
            request.url = request.url?.slice(APP_PATH.length)
            serve(request, response)
          },
        }),
      )
    },
  }
}
