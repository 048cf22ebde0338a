// DSH's public calls can only delete a reminder and make another, which would lose its id, its timing and its history.
import { isJson, textsIn } from '../../../workers/engine/host.ts'
import type { Activities, LoggedEvent } from '../../adapter.ts'
import type { Activity } from '../../protocol/attempts.ts'
import type { Context, Reminder, Schedule } from './api.ts'

const hasTable = (schedule?: Schedule): schedule is Required<Schedule> =>
  Boolean(schedule?.serialize && schedule.getDomain && schedule.emitChanged && schedule.runtime)

/** DSH itself ends a reminder only by delivering one that does not repeat. */
const wasStopped = ({ status, record, lastDelivery }: Reminder) =>
  status === 'inactive' && !(lastDelivery && ['after', 'at'].includes(record.kind))

const activityOf = ({ id, title, prompt }: Reminder['record']): Activity => ({
  kind: 'reminder',
  id,
  label: title,
  prompt,
})

/** The events that hold a tool's answer. */
export const ANSWERS = ['tool/result', 'tool/ptc-dispatch']

/** The schedule's tools answer in JSON, with the id first. */
const answersIn = (events: readonly LoggedEvent[]) =>
  events
    .filter(({ type }) => ANSWERS.includes(type))
    .flatMap(({ data }) => textsIn(data))
    .filter((text) => text.startsWith('{"id":"schedule-') && isJson(text))
    .map((text) => JSON.parse(text) as { id: string; title?: string; deleted?: boolean })

export function remindersDeleted(dropped: readonly LoggedEvent[], kept: readonly LoggedEvent[]) {
  const ids = new Set(answersIn(dropped).flatMap(({ id, deleted }) => (deleted ? [id] : [])))
  const known = ids.size > 0 ? answersIn(kept) : []
  return [...ids].flatMap((id) => known.findLast((each) => each.id === id)?.title ?? [])
}

export function remindersOf(ctx: Context) {
  const schedule = ctx.get('schedule')

  /** Changes rows of DSH's table in its own queue, so that none is being delivered meanwhile. */
  async function change(isMeant: (reminder: Reminder) => boolean, fields: Partial<Reminder>) {
    if (!hasTable(schedule)) return
    await schedule.serialize(async () => {
      const table = (await schedule.getDomain()).table('tasks')
      const meant = [...table.entries()].filter(([, reminder]) => isMeant(reminder))
      if (meant.length === 0) return
      for (const [id, reminder] of meant) await table.put(id, { ...reminder, ...fields })
      schedule.emitChanged()
      schedule.runtime.requestDrive()
    })
  }
  const move = (id: string, sessionId: string) => change(({ record }) => record.id === id, { sessionId })
  const resume: Activities['resumeReminders'] = (sessionId, heir) =>
    change(
      (reminder) =>
        reminder.sessionId === sessionId && wasStopped(reminder) && (!heir || heir.takes(activityOf(reminder.record))),
      { status: 'active', sessionId: heir?.sessionId ?? sessionId },
    )

  return {
    of: async (sessionId: string) => ((await schedule?.list({ sessionId })) ?? []).map(activityOf),
    stop: (sessionId: string, id: string) =>
      hasTable(schedule)
        ? change(({ record }) => record.id === id, { status: 'inactive' })
        : schedule?.delete({ sessionId, id }),
    resume,
    move: !schedule || hasTable(schedule) ? move : undefined,
  }
}
