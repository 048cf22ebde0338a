// The Client adapter for DSH 0.1.0-rc.8.
import { CORE_SERVICES, coreAdapter } from '../core/adapter.tsx'
import { sessionOf } from '../core/api.ts'
import type { Context } from './api.ts'
import { composerOf } from './composer.ts'

export const SERVICES = [...CORE_SERVICES, 'conversationEvents']

export const createAdapter = (ctx: Context) =>
  coreAdapter(ctx, {
    appUrl: '/message-forge/',
    post: (name, request) => ctx.connection.rpc.call('/message-forge-rpc', name, request),
    defineRow: (definition) => ctx.conversationEvents.register(definition),
    show: (sessionId) => ctx.sessions.open(sessionId),
    withSession: async (sessionId, use) => use(sessionOf(ctx, sessionId)),
    watchSession: (sessionId, listener) => sessionOf(ctx, sessionId).subscribe(listener),
    composer: (sessionId) => composerOf(ctx, sessionId),
  })
