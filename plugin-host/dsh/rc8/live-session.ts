import type { Header } from '../../../workers/engine/api/types.ts'
import type { LiveSession } from '../../adapter.ts'
import { busy } from '../../protocol/refusals.ts'
import { type Agent, type Context, type Session } from './api.ts'
import type { Carriers } from './carriers.ts'

/** In memory, DSH leaves out what the file's header must spell out. */
export const headerOf = (header: Session['header']): Header =>
  Object.assign({ type: 'session', delegationDepth: 0 } as const, header)

export function liveSession(ctx: Context, carriers: Carriers, agent: Agent): LiveSession {
  const { id, session } = agent
  const isIdle = () => agent.status === 'idle' && !agent.inbox.hasPending
  const flush = async () => void (await ctx.sessions.flush(session))

  return {
    id,
    header: headerOf(session.header),
    events: () => session.events,
    surface: () => session.surface.nodes,
    isIdle,
    flush,
    followUp: (message) => agent.followup(message),
    inject: (message) => agent.inject(message),
    jobs: () =>
      (ctx.get('jobs')?.list(agent) ?? [])
        .filter(({ status, ownerSession }) => ownerSession === id && ['running', 'stopping'].includes(status))
        .map(({ label }) => label),
    rename: (title) => void ctx.sessionTitle.rename(session, title),
    async exclusively(job) {
      if (!isIdle()) throw busy()
      let running
      try {
        running = agent.runMaintenance(async () => job())
      } catch {
        // Another maintenance job, such as a compaction, does not show in the status.
        throw busy()
      }
      return running
    },
    async appendInCarrierTurn(plan) {
      if (!isIdle()) throw busy()
      await carriers.run(agent, plan)
      await flush()
    },
  }
}
