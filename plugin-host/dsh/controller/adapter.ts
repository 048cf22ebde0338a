// The Host adapter for DSH 0.2 and later, which has a session controller.
import { isDeepStrictEqual } from 'node:util'
import { isKnownVersion, modelOf } from '../../../workers/engine/host.ts'
import type { HostAdapter, NewSession } from '../../adapter.ts'
import { cannotLoad, unknownFormat } from '../../protocol/refusals.ts'
import { CORE_SERVICES, coreAdapter } from '../core/adapter.ts'
import { eventsOf, rootOf } from '../core/api.ts'
import { planAgent } from '../core/new-agent.ts'
import { activitiesOf } from './activities.ts'
import type { Context } from './api.ts'
import { configOf } from './config.ts'
import { knownEventTypes } from './event-types.ts'
import { foreignLogs } from './foreign-logs.ts'
import { serveApp, serveCalls } from './routes.ts'
import { storedSessionsOf } from './stored-sessions.ts'
import { upgrade } from './upgrade.ts'

export const SERVICES = [...CORE_SERVICES, 'sessionController', 'sessionQuery']

async function createAgent(ctx: Context, request: NewSession) {
  const { workspace, sessionId, seed, meta, setUp } = await planAgent(ctx, request)
  const logged = modelOf(seed)
  const model = request.model ?? logged ?? ctx.agentDefaultModel.currentSelection()
  const { agent } = await rootOf(ctx).agents.create({
    sessionId,
    seed,
    inheritedEventCount: seed.length,
    meta: { ...meta, isSeeded: true },
    // These answer until the controller first looks at the session. From then on, its log decides.
    agentOptions: model,
    async setup(agentCtx, agent) {
      await setUp(agentCtx)
      // The controller's own `selectModel` would also change the default for new sessions.
      if (agent.model) agent.model.select(model)
      else if (!isDeepStrictEqual(model, logged) || seed.some(({ type }) => type === 'model/selection'))
        agent.session.append('model/selection', model)
    },
  })
  return { agent, workspace }
}

async function observe({ sessionQuery }: Context, sessionId: string) {
  const observation = await sessionQuery.observeSession(sessionId, { projectionMode: 'none' })
  try {
    return { meta: observation.header, events: [...observation.events] }
  } finally {
    observation[Symbol.dispose]()
  }
}

export function createAdapter(ctx: Context): HostAdapter {
  const formatVersion = ctx.sessions.prepare('message-forge-probe').header.version

  return {
    ...coreAdapter(ctx, {
      inspect: (sessionId) => observe(ctx, sessionId),
      async load(sessionId) {
        const found = await ctx.sessionController.resolveAgent(sessionId)
        if ('error' in found) throw cannotLoad(found.error.message)
      },
      async createAgent(request) {
        if (!isKnownVersion(formatVersion)) throw unknownFormat(formatVersion)
        return createAgent(ctx, request)
      },
    }),
    ...foreignLogs(ctx),
    name: 'sessionController',
    formatVersion,
    upgrade,
    config: configOf(ctx),
    knownEventTypes,
    activities: () => activitiesOf(ctx),
    storedSessions: () => storedSessionsOf(ctx),
    uploadedFile(sessionId, receiptId) {
      const agent = ctx.agents.get(sessionId)
      return agent && ctx.get('fileUploads')?.resolve(agent, receiptId)
    },
    chosenModel(sessionId) {
      const agent = ctx.agents.get(sessionId)
      return Promise.resolve(agent && (agent.model?.current() ?? modelOf(eventsOf(agent.session))))
    },
    models: async () => [...(await ctx.sessionController.modelCatalog()).groups],
    serveCalls: (handle) => serveCalls(ctx, handle),
    serveApp: (folder) => serveApp(ctx, folder),
  }
}
