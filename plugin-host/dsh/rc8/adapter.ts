// The Host adapter for DSH 0.1.0-rc.8.
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { Archive, HostAdapter } from '../../adapter.ts'
import { cannotLoad, failed, reasonOf } from '../../protocol/refusals.ts'
import { attemptAsync } from '../../warn.ts'
import { type Agent, callApi, type Context } from './api.ts'
import { Carriers } from './carriers.ts'
import { acceptsImages, createAgent } from './create-agent.ts'
import { headerOf, liveSession } from './live-session.ts'

export const SERVICES = [
  'agents',
  'sessions',
  'sessionPersistence',
  'sessionTitle',
  'attachments',
  'agentPresets',
  'agentDefaultModel',
  'llm',
  'apiProxy',
  'workspaceRegistry',
  'commands',
  'connection',
  'webServer',
]

const CHANNEL = '/message-forge-rpc'

const dshHome = () => resolve((process.env.DSH_HOME?.trim() || '~/.dsh').replace(/^~(?=$|[/\\])/, homedir))

/** This version cannot open an archived session, and has no public way to bring one back. */
function archiveOf({ workspaceRegistry: registry }: Context): Archive | undefined {
  if (!registry.enqueueOperation || !registry.requireState || !registry.setState) return undefined
  const internals = registry as Required<typeof registry>
  return {
    ids: () => registry.archivedSessionIds,
    add: (sessionId) =>
      registry.archiveSession(sessionId).catch((error: unknown) => {
        if ((error as Error).name !== 'WorkspaceUnknownSessionError') throw error
      }),
    remove: (sessionId) =>
      internals.enqueueOperation(async () => {
        const state = internals.requireState()
        if (!state.archivedSessionIds.includes(sessionId)) return
        await internals.setState({
          ...state,
          archivedSessionIds: state.archivedSessionIds.filter((id) => id !== sessionId),
        })
      }),
  }
}

export function createAdapter(ctx: Context): HostAdapter {
  const carriers = new Carriers(ctx)
  const sessionOf = (agent: Agent) => liveSession(ctx, carriers, agent)
  /** Also loads the session, with its own model. */
  const modelOf = async (sessionId: string) =>
    (await callApi(ctx.apiProxy.sessions.models, { sessionId }, cannotLoad)).current

  function live(sessionId: string) {
    const agent = ctx.agents.get(sessionId)
    return agent && sessionOf(agent)
  }

  return {
    formatVersion: 0,
    dataFolder: join(dshHome(), 'message-forge'),
    sessionsFolder: () => ctx.sessionPersistence.root,

    async read(sessionId) {
      const session = ctx.sessions.get(sessionId)
      if (session) return { header: headerOf(session.header), events: session.events }
      const { meta, events } = await ctx.sessionPersistence.inspect(sessionId).catch((error: unknown) => {
        throw cannotLoad(reasonOf(error))
      })
      return { header: headerOf(meta), events }
    },
    live,
    liveSessions: () => ctx.agents.list().map(sessionOf),
    async wake(sessionId) {
      await modelOf(sessionId)
      const session = live(sessionId)
      if (!session) throw cannotLoad(sessionId)
      return session
    },
    async create(request, begin) {
      const { agent, workspace } = await createAgent(ctx, request)
      const session = sessionOf(agent)
      await Promise.all([begin?.(session), workspace?.attachSession(session.id)])
      await session.flush()
      return session
    },

    chosenModel: async (sessionId) => ctx.agents.get(sessionId) && (await modelOf(sessionId)),
    defaultModel: () => ctx.agentDefaultModel.currentSelection(),
    models: async () => (await callApi(ctx.apiProxy.llm.models, {}, failed)).groups,
    acceptsImages: (model) => acceptsImages(ctx, model),
    readImage: (image) =>
      ctx.attachments.readImage(image).then(
        ({ data }) => data,
        () => undefined,
      ),
    saveImages: (images) =>
      ctx.attachments.saveImages(images).catch((error: unknown) => Promise.reject(failed(reasonOf(error)))),
    workspaces: () => ctx.workspaceRegistry.list().map(({ id, title, path }) => ({ id, title, path })),
    hasPreset: (id) =>
      ctx.agentPresets.resolve(id).then(
        () => true,
        () => false,
      ),
    archive: () => archiveOf(ctx),

    beforeStep(listener) {
      ctx.on('agent/pre-step', async ({ agent, messages, turn, step }, next) => {
        await attemptAsync('a step hook', () => listener({ session: sessionOf(agent), messages, turn, step }))
        return next()
      })
    },
    beforeTool(listener) {
      ctx.on('tools/pre-execute', async ({ agent, name, arguments: input }, next) => {
        if (agent)
          await attemptAsync('a tool hook', () => listener({ session: sessionOf(agent), name, arguments: input }))
        return next()
      })
    },
    afterTurn(listener) {
      ctx.on('session/event', ({ id }, { type, data }) => {
        const session = type === 'turn/end' && live(id)
        if (session)
          void attemptAsync('a turn hook', () => listener({ session, turn: (data as { turn: number }).turn }))
      })
    },
    onDispose: (listener) => void ctx.effect(() => () => attemptAsync('shutting down', listener)),

    addCommand(command) {
      ctx.commands.register({
        name: command.name,
        description: command.description,
        handler: ({ agent, rawInput }) =>
          command.run(sessionOf(agent), rawInput).then(
            (text) => ({ kind: 'success', text }),
            (error: unknown) => ({ kind: 'error', text: reasonOf(error) }),
          ),
      })
    },
    serveCalls(handle) {
      // DSH's Client rejects error codes that it does not know, so refusals travel as values.
      ctx.connection.rpc.handle(CHANNEL, async (name, payload) => ({ ok: true, value: await handle(name, payload) }), {
        authority: 'loopback',
      })
    },
    serveFiles(path, handle) {
      ctx.effect(() =>
        ctx.webServer.register({
          kind: 'prefix',
          path,
          handler(request, response) {
            request.url = request.url?.slice(path.length)
            handle(request, response)
          },
        }),
      )
    },
  }
}
