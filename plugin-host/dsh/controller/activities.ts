// A session's pin, and what goes on for it between turns: reminders, background jobs and subagents.
import type { Activities, LoggedEvent } from '../../adapter.ts'
import type { Activity } from '../../protocol/attempts.ts'
import { eventsOf, type Message } from '../core/api.ts'
import type { Context } from './api.ts'
import { ANSWERS, remindersDeleted, remindersOf } from './reminders.ts'

const JOB_END_MS = 10_000
const STOP_REASON = 'The user took back the turn that started it.'

/** The events in which DSH names something as it is set going. The calls that steer a subagent name it too. */
const STARTS = {
  reminder: ANSWERS,
  subagent: ['subagent/catalog', 'tool/call', 'tool/ptc-dispatch-start'],
}

interface Job {
  id: string
  label: string
  startedAt: number
}
interface Child {
  childId: string
  mode: string
  label?: string
}

const payloadsOf = <Data>(events: readonly LoggedEvent[], type: string) =>
  events.filter((event) => event.type === type).map(({ data }) => data as Data)

/** DSH numbers jobs anew at each start. */
const jobActivity = ({ id, label, startedAt }: Job): Activity => ({ kind: 'job', id: `${id} ${startedAt}`, label })
const childActivity = ({ childId: id, label = id }: Child): Activity => ({ kind: 'subagent', id, label })
const jobsIn = (events: readonly LoggedEvent[], type: string) =>
  payloadsOf<Job & { jobId: string }>(events, type).map((job) => jobActivity({ ...job, id: job.jobId }))

export function activitiesOf(ctx: Context): Activities {
  const { workspaceRegistry: registry } = ctx
  const reminders = remindersOf(ctx)
  const runningJobs = (sessionId: string) =>
    (ctx.get('jobs')?.list(sessionId) ?? []).filter(({ owner, status }) => owner === sessionId && status === 'running')

  /** DSH unloads a subagent once it has reported. */
  function workingChildren(sessionId: string) {
    const parent = ctx.agents.get(sessionId)
    const children = parent ? payloadsOf<Child>(eventsOf(parent.session), 'subagent/catalog') : []
    return children.filter(({ childId }) => ctx.agents.get(childId)?.session.header.parentSession === sessionId)
  }

  async function stopWork(sessionId: string, ids: Set<string>) {
    const [agent, jobs] = [ctx.agents.get(sessionId), ctx.get('jobs')]
    if (!agent) return
    async function stopAll(owner: NonNullable<typeof agent>) {
      const endings = runningJobs(sessionId)
        .filter((job) => ids.has(jobActivity(job).id))
        .map(({ id }) => {
          jobs?.kill(id, sessionId, STOP_REASON)
          return jobs?.wait(id, JOB_END_MS, sessionId)
        })
      await Promise.all([...endings, ctx.get('subagents')?.drainChildren(owner, [...ids])])
    }
    // The notice of each ending would wake the session for a turn that nobody sees. It waits for a prompt instead.
    const queued = () => [...agent.inbox.nextStep, ...agent.inbox.nextTurn]
    let setAside: Promise<Message[]>
    try {
      setAside = agent.runMaintenance(async () => {
        await stopAll(agent)
        return queued().filter(({ id, source }) => source.kind !== 'user' && agent.inbox.remove(id))
      })
    } catch {
      // It is at work, and takes the notices in its stride.
      return stopAll(agent)
    }
    for (const notice of await setAside) agent.inject(notice)
  }

  return {
    of: async (sessionId) => [
      ...(await reminders.of(sessionId)),
      ...runningJobs(sessionId).map(jobActivity),
      ...workingChildren(sessionId).map(childActivity),
    ],
    isStartedIn: (events, { kind, id }) =>
      kind === 'job'
        ? jobsIn(events, 'job/registered').some((job) => job.id === id)
        : events.some(({ type, data }) => STARTS[kind].includes(type) && JSON.stringify(data).includes(id)),
    openIn(events) {
      const settled = new Set(jobsIn(events, 'job/settled').map(({ id }) => id))
      const children = payloadsOf<Child>(events, 'subagent/catalog').filter(({ mode }) => mode === 'continuable')
      return [...jobsIn(events, 'job/registered').filter(({ id }) => !settled.has(id)), ...children.map(childActivity)]
    },
    async stop(sessionId, activities) {
      for (const { kind, id } of activities) if (kind === 'reminder') await reminders.stop(sessionId, id)
      const work = activities.filter(({ kind }) => kind !== 'reminder')
      if (work.length > 0) await stopWork(sessionId, new Set(work.map(({ id }) => id)))
    },
    remindersDeleted,
    moveReminder: reminders.move,
    resumeReminders: reminders.resume,
    async movePin(from, to) {
      if (!registry.pinnedSessionIds.includes(from)) return
      await registry.pinSession(to)
      await registry.unpinSession(from)
    },
  }
}
