import { isKnownVersion } from '../../../workers/engine/format/versions.ts'
import type { LiveSession } from '../../adapter.ts'
import { busy, unknownFormat } from '../../protocol/refusals.ts'
import { type Agent, type Context, eventsOf, headerOf } from './api.ts'
import { isNote, runCarriers } from './carriers.ts'

export function liveSession(ctx: Context, agent: Agent): LiveSession {
  const { id, session } = agent
  const isIdle = () => agent.status === 'idle' && !agent.inbox.nextTurn.length && agent.inbox.nextStep.every(isNote)
  async function flush() {
    await ctx.sessions.flush(session)
  }

  function writable() {
    if (!isKnownVersion(session.header.version)) throw unknownFormat(session.header.version)
    return agent
  }

  return {
    id,
    header: headerOf(session.header),
    events: () => eventsOf(session),
    surface: () => session.surface.nodes,
    isIdle,
    flush,
    followUp: (message) => writable().followup(message),
    inject: (message) => writable().inject(message),
    jobs() {
      const jobs = ctx.get('jobs')
      return (jobs?.list(jobs.events ? id : agent) ?? [])
        .filter(
          ({ status, ownerSession, owner = ownerSession }) => owner === id && ['running', 'stopping'].includes(status),
        )
        .map(({ label }) => label)
    },
    rename: (title) => void ctx.get('sessionTitle')?.rename(writable().session, title),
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
    async appendInCarrierTurn(...plans) {
      if (!isIdle()) throw busy()
      await runCarriers(ctx, writable(), plans)
      await flush()
    },
  }
}
