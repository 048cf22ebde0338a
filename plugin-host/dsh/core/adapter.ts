// The part of the Host adapter that is the same on every DSH.
import { buffer } from 'node:stream/consumers'
import type { HostAdapter, NewSession } from '../../adapter.ts'
import { HostRefusal } from '../../protocol/endpoint.ts'
import { cannotLoad, failed } from '../../protocol/refusals.ts'
import { reasonOf } from '../../reason.ts'
import { tryOrWarn, tryOrWarnAsync } from '../../warn.ts'
import { type Agent, type Context, type DshWorkspace, eventsOf, headerOf, type StoredLog } from './api.ts'
import { archiveOf } from './archive.ts'
import { dropStrayMarkers, isNote } from './carriers.ts'
import { factsOf } from './facts.ts'
import { dataFolder } from './home.ts'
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

type Particular = 'name' | 'formatVersion' | 'activities' | 'chosenModel' | 'models' | 'serveCalls' | 'serveApp'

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
    dataFolder: dataFolder(),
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
      const { agent, workspace } = await access.createAgent(request).catch(async (error: unknown) => {
        // A later DSH may keep a session whose set-up failed, and cannot delete one.
        if (!(error instanceof HostRefusal))
          await tryOrWarnAsync('archiving a failed session', () => archiveOf(ctx)?.add(request.id))
        throw error
      })
      const session = sessionOf(agent)
      await Promise.all([begin?.(session), workspace?.attachSession(session.id)])
      await session.flush()
      // DSH lists titles from a cache that it fills when a turn ends, and this session may never run one.
      void tryOrWarnAsync('caching a title', async () => ctx.get('sessionProjectionCache')?.write(agent.session))
      return session
    },

    defaultModel: () => ctx.agentDefaultModel.currentSelection(),
    acceptsImages: (model) => acceptsImages(ctx, model),
    readImage: (image) =>
      ctx.attachments.readImage(image).then(
        ({ data }) => data,
        () => undefined,
      ),
    async readFile(file) {
      const stream = ctx.attachments.readFileStream?.(file)
      return stream && buffer(stream).catch(() => undefined)
    },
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

    beforePrompt(listener) {
      ctx.on(
        'agent/pre-step',
        async ({ agent, messages }, next) => {
          if (!messages.every(isNote)) await tryOrWarnAsync('a prompt hook', () => listener(agent.id))
          return next()
        },
        { prepend: true },
      )
    },
    beforeStep(listener) {
      ctx.on('agent/pre-step', async ({ agent, messages, turn, step }, next) => {
        await tryOrWarnAsync('a step hook', () => listener({ session: sessionOf(agent), messages, turn, step }))
        return next()
      })
    },
    aroundTool(listener) {
      // First in line, so that a wait here does not count against the tool's own time limit.
      ctx.on(
        'tools/execute',
        async ({ agent, callId, rootCallId: id = callId, name, arguments: input }, next) => {
          let after: Awaited<ReturnType<typeof listener>>
          if (agent)
            await tryOrWarnAsync(
              'a tool hook',
              async () => (after = await listener({ session: sessionOf(agent), id, name, arguments: input })),
            )
          let failed = true
          try {
            const result = await next()
            failed = Boolean(result.isError)
            return result
          } finally {
            tryOrWarn('a tool hook', () => after?.(failed))
          }
        },
        { prepend: true },
      )
    },
    onJob(listener) {
      ctx.inject(
        ['jobs'],
        (ready) =>
          void ready.get('jobs')?.events?.subscribe({ owners: 'all' }, ({ type, job }) => {
            if (!job?.owner || (type !== 'registered' && type !== 'settled')) return
            const { id, kind, label, owner: sessionId } = job
            tryOrWarn('a job hook', () => listener({ id, kind, label, sessionId, isRunning: type === 'registered' }))
          }),
      )
    },
    onLoaded: (listener) =>
      void ctx.on('agent/created', ({ agent }) => tryOrWarn('a session hook', () => listener(sessionOf(agent)))),
    afterTurn(listener) {
      ctx.on('session/event', ({ id }, { type, data }) => {
        const session = type === 'turn/end' && live(id)
        if (session)
          void tryOrWarnAsync('a turn hook', () => listener({ session, turn: (data as { turn: number }).turn }))
      })
    },
    onDispose: (listener) => void ctx.effect(() => () => tryOrWarnAsync('shutting down', listener)),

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
      ctx.inject(['commands'], (ready) => tryOrWarn(`adding /${command.name}`, () => register(ready)))
    },
  }
}
