// When a conversation moves to another session, its pin and reminders go along, and what it dropped must not run on.
import { dataOf, type Note, readNote, textsIn } from '../../workers/engine/host.ts'
import type { Activities, HostAdapter, LoggedEvent, SessionLog } from '../adapter.ts'
import { noteMessage } from '../note.ts'
import type { Activity } from '../protocol/attempts.ts'
import { conversationOf, type LineageHost } from './conversations.ts'

type Events = readonly LoggedEvent[]

/** An event keeps its time in a branch, but not always its seq. */
export function eventsOnlyIn(own: Events, other: Events) {
  const keyOf = ({ type, time }: LoggedEvent) => `${type} ${time}`
  const shared = new Set(other.map(keyOf))
  return own.filter((event) => !shared.has(keyOf(event)))
}

const isReminder = ({ kind }: Activity) => kind === 'reminder'

const startedOnlyIn = (activities: Activities, underWay: Activity[], dropped: Events, kept: Events) =>
  underWay.filter(
    (activity) =>
      activities.isStartedIn(dropped, activity) &&
      // A subagent does the work that it was given last. A reminder is only named again.
      (activity.kind === 'subagent' || !activities.isStartedIn(kept, activity)),
  )

/** What a session's `dropped` events set going, and is still under way. `kept` are the events that go on. */
export async function leftRunning(dsh: HostAdapter, sessionId: string, dropped: Events, kept: Events) {
  const activities = dsh.activities()
  if (!activities || dropped.length === 0) return []
  return startedOnlyIn(activities, await activities.of(sessionId), dropped, kept)
}

function isEditedOut({ label, prompt = label }: Activity, before: Events, after: Events) {
  // A call's arguments, and some answers, are JSON inside a text.
  const spellings = [prompt, JSON.stringify(prompt).slice(1, -1)]
  const isSaidIn = (events: Events) =>
    events.some(({ data }) => textsIn(data).some((text) => spellings.some((each) => text.includes(each))))
  return isSaidIn(before) && !isSaidIn(after)
}

/** What is under way with words that an edit has taken out. A reminder would bring them back. */
export async function editedOut(dsh: HostAdapter, sessionId: string, before: Events, after: Events) {
  const underWay = (await dsh.activities()?.of(sessionId)) ?? []
  return underWay.filter((activity) => isEditedOut(activity, before, after))
}

/** The reminders that came to a session with the conversation's row, each with the newest attempt that knows of it. */
export async function remindersOfOtherAttempts(host: LineageHost, { header, events }: SessionLog) {
  const makers = new Map<Activity, string>()
  const activities = host.dsh.activities()
  if (!activities) return makers
  const held = (await activities.of(header.id)).filter(isReminder)
  const unknown = held.filter((reminder) => !activities.isStartedIn(events, reminder))
  if (unknown.length === 0) return makers
  for (const other of (await conversationOf(host, header.id)).attempts.toReversed()) {
    if (makers.size === unknown.length) break
    // It may be damaged.
    const log = await host.dsh.read(other).catch(() => undefined)
    for (const reminder of unknown)
      if (log && !makers.has(reminder) && activities.isStartedIn(log.events, reminder)) makers.set(reminder, other)
  }
  return makers
}

/** An attempt's reminders are stopped while another is chosen. A branch of it chooses it again, as far as `seed` goes. */
export async function resumeInBranch(
  dsh: HostAdapter,
  { header, events }: SessionLog,
  seed: Events,
  sessionId: string,
) {
  const activities = dsh.activities()
  await activities?.resumeReminders(header.id, {
    sessionId,
    takes: (reminder) => activities.isStartedIn(seed, reminder) && !isEditedOut(reminder, events, seed),
  })
}

/** DSH drops the pin of a session that it archives, and archives none that has a reminder. */
export async function handOver(dsh: HostAdapter, from: string, to: string) {
  const activities = dsh.activities()
  if (!activities) return
  await activities.movePin(from, to)
  for (const { id } of (await activities.of(from)).filter(isReminder)) await activities.moveReminder?.(id, to)
}

/** What only `from` has set going. Its reminders may be with `to` by now, since they follow the conversation's row. */
export async function stoppedBySwitch(dsh: HostAdapter, from: string, to: string) {
  const activities = dsh.activities()
  if (!activities) return []
  const underWay = [...(await activities.of(from)), ...(await activities.of(to)).filter(isReminder)]
  if (underWay.length === 0) return []
  // Either log may be deleted or damaged.
  const [left, kept] = await Promise.all([from, to].map((id) => dsh.read(id).catch(() => undefined)))
  return left && kept ? startedOnlyIn(activities, underWay, eventsOnlyIn(left.events, kept.events), kept.events) : []
}

/** The reminders that this stops wait with `from`, and run again if the conversation goes back there. */
export async function stopForSwitch(dsh: HostAdapter, from: string, to: string) {
  const stopped = await stoppedBySwitch(dsh, from, to)
  await dsh.activities()?.stop(from, stopped)
  for (const { id } of stopped.filter(isReminder)) await dsh.activities()?.moveReminder?.(id, from)
  return stopped
}

function withNote(dsh: HostAdapter, seed: Events, note: Note): Events {
  if (note.items.length === 0) return seed
  const data = noteMessage(note, dsh.formatVersion)
  return [...seed, { type: 'user/message', seq: seed.length, time: Date.now(), data, surfaceOp: 'append' }]
}

export function withDeletedRemindersNote(dsh: HostAdapter, dropped: Events, seed: Events) {
  const titles = dsh.activities()?.remindersDeleted(dropped, seed) ?? []
  return withNote(dsh, seed, { topic: 'stillDeleted', items: titles.map((name) => ({ kind: 'reminder', name })) })
}

/** Jobs and subagents answer only to the session that started them, so the model of a new one must not wait for them. */
export async function withLeftBehindNote(dsh: HostAdapter, from: string | undefined, seed: Events): Promise<Events> {
  const activities = dsh.activities()
  if (!activities) return seed
  const toldAt = seed.findLastIndex((event) => {
    const message = dataOf(event, 'user/message')
    return message && readNote(message)?.topic === 'leftBehind'
  })
  const isStuck = (activity: Activity) => activity.kind === 'reminder' && activities.isStartedIn(seed, activity)
  const stuck = from && !activities.moveReminder ? (await activities.of(from)).filter(isStuck) : []
  const items = [...activities.openIn(seed.slice(toldAt + 1)), ...stuck].map(({ kind, label }) => ({
    kind,
    name: label,
  }))
  return withNote(dsh, seed, { topic: 'leftBehind', items })
}
