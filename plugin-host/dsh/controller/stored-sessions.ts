// DSH has no call that unloads or deletes a session, so most of what is used here is not public.
import { HostRefusal } from '../../protocol/endpoint.ts'
import type { StoredSessions } from '../../stored-sessions.ts'
import { tryOrWarnAsync } from '../../warn.ts'
import type { Agent, DshWorkspace, Session, StoredLog } from '../core/api.ts'
import { liveSession } from '../core/live-session.ts'
import type { Context, Reminder } from './api.ts'

const CACHE = 'session_projcache'
const EFFECT = Symbol.for('cordis.effect')

interface Table {
  get(key: string): unknown
  entries(): Iterable<[string, unknown]>
  update(key: string, change: (record: unknown) => unknown): Promise<unknown>
  delete(key: string): Promise<unknown>
}

interface Services {
  sessionPersistence: {
    acquireLease?(id: string, cwd: undefined, folder: string): Promise<{ release(): Promise<void> }>
  }
  storageDomain: { domains?: Map<string, { tables: Map<string, Table> }> }
  sessionProjectionCache: {
    coldSnapshot(header: Session['header'], inherited: number, events: StoredLog['events']): object
  }
  spillStore: { root?: string }
}

interface Internals {
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  emit(name: 'api-session/added' | 'api-session/removed', payload: unknown): void
  sessionController: { list(request: object): Promise<{ items: { sessionId: string }[] }> }
}

interface Workspace extends DshWorkspace {
  sessionIds: string[]
  detachSession(sessionId: string): Promise<void>
  insertSessionBefore(sessionId: string, before: string): Promise<void>
}

type Effect = (() => unknown) & { [EFFECT]?: { label: string } }

const heldElsewhere = () =>
  new HostRefusal(
    'held-elsewhere',
    'Another DSH has this session open. Close it there first.',
    '另一个 DSH 正在使用此会话。请先在那里关闭。',
  )

const cannotUnload = () =>
  new HostRefusal(
    'cannot-unload',
    'This DSH does not let go of a session that it has loaded. Restart DSH, and do not open the session first.',
    '此 DSH 不会释放已加载的会话。请重启 DSH，且不要先打开该会话。',
  )

/** Runs the teardown that DSH would run for this agent when it shuts down. */
async function unload(ctx: Context, agent: Agent) {
  const { loopCtx } = agent as { loopCtx?: { fiber: { _disposables?: Iterable<Effect> } } }
  const effects = [...(loopCtx?.fiber._disposables ?? [])]
  const tearDown = effects.find((effect) => effect[EFFECT]?.label === `agentLoop.scope(${agent.id})`)
  const session = liveSession(ctx, agent)
  // The teardown would cancel a turn or a compaction. This refuses while there is one.
  await session.exclusively(() => session.flush())
  await tearDown?.()
  if (ctx.sessions.get(agent.id)) throw cannotUnload()
}

export function storedSessionsOf(ctx: Context): StoredSessions | undefined {
  const dsh = ctx as unknown as Internals
  const { workspaceRegistry: registry } = ctx
  const persistence = dsh.get('sessionPersistence')
  const domains = dsh.get('storageDomain')?.domains
  const acquireLease = persistence?.acquireLease?.bind(persistence)
  if (!acquireLease || !domains) return undefined
  const tableOf = (domain: string, name: string) => domains.get(domain)?.tables.get(name)
  const workspaces = () => registry.list() as Workspace[]
  const workspaceOf = (sessionId: string) => workspaces().find(({ sessionIds }) => sessionIds.includes(sessionId))

  /** Also fills DSH's cache, from which the sidebar takes its titles. */
  async function projectionsOf(sessionId: string) {
    const observed = await ctx.sessionQuery.observeSession(sessionId, { projectionMode: 'none' })
    try {
      const { header, inheritedEventCount, events } = observed as typeof observed & { inheritedEventCount: number }
      return dsh.get('sessionProjectionCache')?.coldSnapshot(header, inheritedEventCount, [...events])
    } finally {
      observed[Symbol.dispose]()
    }
  }

  return {
    async whileClosed(sessionId, folders, job) {
      const agent = ctx.agents.get(sessionId)
      if (agent) await unload(ctx, agent)
      const leases = []
      try {
        for (const folder of folders) leases.push(await acquireLease(sessionId, undefined, folder))
        return await job()
      } catch (error) {
        throw error instanceof Error && error.name === 'SessionAlreadyOwnedError' ? heldElsewhere() : error
      } finally {
        for (const lease of leases) await lease.release()
      }
    },
    async forget(sessionId) {
      await tableOf(CACHE, 'sessions')?.delete(sessionId)
    },
    async announce(sessionIds) {
      const snapshots = new Map<string, object | undefined>()
      // A damaged log has none, and is listed all the same.
      for (const id of sessionIds) snapshots.set(id, await projectionsOf(id).catch(() => undefined))
      for (const row of (await dsh.sessionController.list({})).items) {
        if (!snapshots.has(row.sessionId)) continue
        const snapshot = snapshots.get(row.sessionId)
        dsh.emit('api-session/added', { ...row, ...(snapshot && { projections: { kind: 'cached', ...snapshot } }) })
      }
      // DSH does not try a reminder again that fell due while its session was locked.
      ctx.get('schedule')?.runtime?.requestDrive()
    },
    cachedTitle(sessionId) {
      const record = tableOf(CACHE, 'sessions')?.get(sessionId) as { rows: { title?: { val: unknown } } } | undefined
      const title = record?.rows.title?.val
      return typeof title === 'string' ? title : undefined
    },
    standingOf(sessionId) {
      const workspace = workspaceOf(sessionId)
      return {
        isArchived: registry.archivedSessionIds.includes(sessionId),
        isPinned: registry.pinnedSessionIds.includes(sessionId),
        workspaceId: workspace?.id,
        before: workspace?.sessionIds[workspace.sessionIds.indexOf(sessionId) + 1],
      }
    },
    async withdraw(sessionId) {
      await workspaceOf(sessionId)?.detachSession(sessionId)
      dsh.emit('api-session/removed', sessionId)
    },
    async reinstate(sessionId, { isArchived, isPinned, workspaceId, before }) {
      const workspace = workspaces().find(({ id }) => id === workspaceId)
      // The workspace's folder may be gone. DSH then lists the session outside any workspace.
      await tryOrWarnAsync('putting a session back in its workspace', async () => {
        // DSH checks a session's folder anew only for a session that the workspace does not have.
        await workspace?.detachSession(sessionId)
        await workspace?.attachSession(sessionId)
        if (before && workspace?.sessionIds.includes(before)) await workspace.insertSessionBefore(sessionId, before)
      })
      if (!isArchived) await registry.unarchiveSession?.(sessionId)
      if (isPinned) await tryOrWarnAsync('pinning a session again', () => registry.pinSession(sessionId))
    },
    async deleteReminders(sessionId) {
      for (const [id, reminder] of [...(tableOf('schedule', 'tasks')?.entries() ?? [])])
        if ((reminder as Reminder).sessionId === sessionId) await ctx.get('schedule')?.delete({ sessionId, id })
    },
    async changeRecords(change) {
      for (const table of [...domains.values()].flatMap(({ tables }) => [...tables.values()]))
        for (const [key, record] of [...table.entries()]) if (change(record) !== record) await table.update(key, change)
      ctx.get('schedule')?.emitChanged?.()
    },
    spillFolder: () => dsh.get('spillStore')?.root,
  }
}
