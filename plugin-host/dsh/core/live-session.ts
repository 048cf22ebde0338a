import { isKnownVersion } from '../../../workers/engine/host.ts'
import type { LiveSession } from '../../adapter.ts'
import { busy, unknownFormat } from '../../protocol/refusals.ts'
import { type Agent, type Context, eventsOf, headerOf } from './api.ts'
import { append, isNote, runCarriers } from './carriers.ts'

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

  async function exclusively<Result>(job: () => Result | Promise<Result>) {
    if (!isIdle()) throw busy()
    let running
    try {
      running = agent.runMaintenance(async () => job())
    } catch {
      // Another maintenance job, such as a compaction, does not show in the status.
      throw busy()
    }
    return running
  }

  return {
    id,
    header: headerOf(session.header),
    events: () => eventsOf(session),
    directory: () => ctx.get('workingDirectory')?.get(session) ?? session.header.cwd,
    surface: () => session.surface.nodes,
    isIdle,
    flush,
    followUp: (message) => writable().followup(message),
    sendFirst(message) {
      if (writable().status !== 'idle') throw busy()
      const waiting = [...agent.inbox.nextTurn].filter((queued) => agent.inbox.remove(queued.id))
      for (const each of [message, ...waiting]) agent.followup(each)
    },
    inject: (message) => writable().inject(message),
    jobs() {
      const jobs = ctx.get('jobs')
      return (jobs?.list(jobs.events ? id : agent) ?? [])
        .filter(
          ({ status, ownerSession, owner = ownerSession }) => owner === id && ['running', 'stopping'].includes(status),
        )
        .map(({ label }) => label)
    },
    resumeGoal() {
      const goals = ctx.get('goals')
      const goal = goals?.get(agent)
      if (!goal || goal.phase === 'complete' || goal.roundsStarted >= goal.maxGoalRounds) return false
      if (goal.phase !== 'active' || goal.activation !== 'armed')
        goals?.resume(writable(), { id: goal.id, revision: goal.revision })
      return true
    },
    rename: (title) => void ctx.get('sessionTitle')?.rename(writable().session, title),
    exclusively,
    async appendBetweenTurns(plan) {
      await exclusively(() => append(ctx, writable(), plan()))
      await flush()
    },
    async appendInCarrierTurn(...plans) {
      if (!isIdle()) throw busy()
      await runCarriers(ctx, writable(), plans)
      await flush()
    },
  }
}
