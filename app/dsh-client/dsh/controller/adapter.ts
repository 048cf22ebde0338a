// The Client adapter for a DSH with a session controller: 0.1.5, 0.1.7 and later.
import { guarded } from '../../Guard.tsx'
import { CORE_SERVICES, coreAdapter } from '../core/adapter.tsx'
import { sessionOf } from '../core/api.ts'
import type { Context } from './api.ts'
import { composerOf } from './composer.ts'
import { drawEditDiffs } from './edit-view.tsx'

export const SERVICES = [...CORE_SERVICES, 'uiConversation']

export function createAdapter(ctx: Context) {
  const { sessions } = ctx
  guarded(() => drawEditDiffs(ctx))

  return coreAdapter(ctx, {
    // Relative, because DSH may be mounted below a path.
    appUrl: 'api/message-forge/index.html',
    post: (name, request) => ctx.connection.rpc.call('/api', 'message-forge-rpc/call', { name, request }),
    defineRow: (definition) => ctx.uiConversation.events.register(definition),
    show(sessionId) {
      const navigation = ctx.get('uiWorkspace')
      if (navigation?.openSession) navigation.openSession(sessionId)
      else if (sessions.open) sessions.open(sessionId)
      else throw new Error('This DSH lets no plugin open a session. Choose it in the sidebar.')
    },
    withSession: async (sessionId, use) =>
      sessions.using
        ? sessions.using(sessionId, { source: 'messageForge' }, ({ binding }) => use(binding.session))
        : use(sessionOf(ctx, sessionId)),
    watchSession(sessionId, listener) {
      const binding = sessions.binding(sessionId)
      const stops = [binding?.session.subscribe(listener), binding?.eventSource.subscribe(listener)]
      return () => stops.forEach((stop) => stop?.())
    },
    composer: (sessionId) => composerOf(ctx, sessionId),
  })
}
