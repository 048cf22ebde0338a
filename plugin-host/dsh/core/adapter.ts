// The part of the Host adapter that is the same on every DSH.
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { HostAdapter, NewSession } from '../../adapter.ts'
import { cannotLoad, failed } from '../../protocol/refusals.ts'
import { reasonOf } from '../../reason.ts'
import { attempt, attemptAsync } from '../../warn.ts'
import { type Agent, type Context, type DshWorkspace, eventsOf, headerOf, type StoredLog } from './api.ts'
import { archiveOf } from './archive.ts'
import { dropStrayMarkers } from './carriers.ts'
import { factsOf } from './facts.ts'
import { liveSession } from './live-session.ts'
import { acceptsImages } from './new-agent.ts'

/** DSH's own page cannot work without these. Any other service is looked up when it is needed. */
export const CORE_SERVICES = [
  'agents',
  'sessions',
  'attachments',
  'agentDefaultModel',
  'llm',
  'workspaceRegistry',
  'connection',
]

interface SessionAccess {
  inspect(sessionId: string): Promise<StoredLog>
  load(sessionId: string): Promise<unknown>
  createAgent(request: NewSession): Promise<{ agent: Agent; workspace?: DshWorkspace }>
}

type Particular = 'name' | 'formatVersion' | 'chosenModel' | 'models' | 'serveCalls' | 'serveApp'

const dshHome = () => resolve((process.env.DSH_HOME?.trim() || '~/.dsh').replace(/^~(?=$|[/\\])/, homedir))

export function coreAdapter(ctx: Context, access: SessionAccess): Omit<HostAdapter, Particular> {
  dropStrayMarkers(ctx)
  const sessionOf = (agent: Agent) => liveSession(ctx, agent)

  function live(sessionId: string) {
    const agent = ctx.agents.get(sessionId)
    return agent && sessionOf(agent)
  }

  return {
    facts: () => factsOf(ctx),
    whenStarted: async () => ctx.get('loader')?.await?.(),
    dataFolder: join(dshHome(), 'message-forge'),
    sessionsFolder: () => ctx.get('sessionPersistence')?.root,

    async read(sessionId) {
      const session = ctx.sessions.get(sessionId)
      // DSH's array is frozen, and V8 walks a plain copy up to four times as fast.
      if (session) return { header: headerOf(session.header), events: [...eventsOf(session)] }
      const { meta, events } = await access.inspect(sessionId).catch((error: unknown) => {
        throw cannotLoad(reasonOf(error))
      })
      return { header: headerOf(meta), events }
    },
    live,
    liveSessions: () => ctx.agents.list().map(sessionOf),
    async wake(sessionId) {
      await access.load(sessionId)
      const session = live(sessionId)
      if (!session) throw cannotLoad(sessionId)
      return session
    },
    async create(request, begin) {
      const { agent, workspace } = await access.createAgent(request)
      const session = sessionOf(agent)
      await Promise.all([begin?.(session), workspace?.attachSession(session.id)])
      await session.flush()
      // DSH lists titles from a cache that it fills when a turn ends, and this session may never run one.
      void attemptAsync('caching a title', async () => ctx.get('sessionProjectionCache')?.write(agent.session))
      return session
    },

    defaultModel: () => ctx.agentDefaultModel.currentSelection(),
    acceptsImages: (model) => acceptsImages(ctx, model),
    readImage: (image) =>
      ctx.attachments.readImage(image).then(
        ({ data }) => data,
        () => undefined,
      ),
    saveImages: (images) =>
      ctx.attachments.saveImages(images).catch((error: unknown) => Promise.reject(failed(reasonOf(error)))),
    workspaces: () => ctx.workspaceRegistry.list().map(({ id, title, path }) => ({ id, title, path })),
    hasPreset: async (id) =>
      Boolean(
        await ctx
          .get('agentPresets')
          ?.resolve(id)
          .catch(() => undefined),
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
      const register = (ready: Context) =>
        ready.get('commands')?.register({
          name: command.name,
          description: command.description,
          handler: ({ agent, rawInput }) =>
            command.run(sessionOf(agent), rawInput).then(
              (text) => ({ kind: 'success', text }),
              (error: unknown) => ({ kind: 'error', text: reasonOf(error) }),
            ),
        })
      ctx.inject(['commands'], (ready) => attempt(`adding /${command.name}`, () => register(ready)))
    },
  }
}
