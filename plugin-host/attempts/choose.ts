// Choosing one attempt over the others, and taking one out of its conversation.
import { titleOf } from '../../workers/engine/host.ts'
import type { Host } from '../host.ts'
import type { Activity } from '../protocol/attempts.ts'
import { HostRefusal } from '../protocol/endpoint.ts'
import { noArchive } from '../protocol/refusals.ts'
import { conversationOf } from './conversations.ts'
import { variantsAt } from './groups.ts'
import { handOver, stopForSwitch } from './hand-over.ts'
import { ensureTurn } from './sidebar.ts'

const otherRunning = () =>
  new HostRefusal(
    'attempt-running',
    'Another attempt is still running. Wait for it, or stop it.',
    '另一个尝试仍在运行。请等待完成，或先停止。',
  )
const onlyAttempt = () =>
  new HostRefusal('only-attempt', 'This attempt is a session of its own already.', '此尝试已经是独立的会话。')

/** The conversation goes on in `kept`: its reminders run again, and what only `others` had set going is stopped. */
export async function goOnIn({ dsh, sidebar }: Host, kept: string, others: string[]) {
  // A reminder that is due fires at once, and an archived session would drop it.
  await dsh.archive()?.remove(kept)
  const stopped: Activity[] = []
  for (const other of others) {
    stopped.push(...(await stopForSwitch(dsh, other, kept)))
    await handOver(dsh, other, kept)
  }
  await dsh.activities()?.resumeReminders(kept)
  await sidebar.show(kept, { isKept: true })
  return stopped
}

/** Chooses a session over those that took another way at `turn`, and gives what it had to stop for that. */
export async function keep(host: Host, sessionId: string, turn: number) {
  const { dsh, lineage, sidebar } = host
  if (!dsh.archive()) throw noArchive()
  const { attempts } = await conversationOf(host, sessionId)
  const variants = [...variantsAt(lineage.branches, attempts, sessionId, turn).values()]
  // The newest first, because a stopped reminder waits with the first of them that knows of it.
  const others = variants.flatMap((members) => (members.includes(sessionId) ? [] : members)).reverse()
  if (others.some((other) => dsh.live(other)?.isIdle() === false)) throw otherRunning()
  const stopped = await goOnIn(host, sessionId, others)
  // One may still work for a turn that the kept attempt shares.
  for (const [id, refusal] of await sidebar.tidy()) if (others.includes(id)) throw refusal
  return stopped
}

export function isKept({ lineage: { marks } }: Host, sessionId: string, attempts: string[]) {
  const keptAt = (id: string) => marks.get(id)?.keptAt ?? 0
  return attempts.every((id) => keptAt(id) <= keptAt(sessionId))
}

/** Gives an attempt a row of its own. The conversation keeps its pin, and every reminder that is not the attempt's alone. */
export async function splitOff(host: Host, sessionId: string) {
  const { dsh, lineage, sidebar } = host
  const { attempts, current } = await conversationOf(host, sessionId)
  const other = attempts.find((id) => id !== sessionId)
  if (other === undefined || !attempts.includes(sessionId)) throw onlyAttempt()
  const session = await dsh.wake(sessionId)
  await dsh.archive()?.remove(sessionId)
  await lineage.mark(sessionId, { splitAt: [...(lineage.marks.get(sessionId)?.splitAt ?? []), lineage.now()] })

  const { current: row } = await conversationOf(host, other)
  if (current === sessionId) {
    await sidebar.show(row)
    await handOver(dsh, sessionId, row)
  }
  await ensureTurn(session)
  const title = titleOf(session.events())?.text
  if (title) session.rename(`${title} (${attempts.indexOf(sessionId) + 1})`)

  const activities = dsh.activities()
  const reminders = (await activities?.of(row))?.filter(({ kind }) => kind === 'reminder') ?? []
  const staying = reminders.length > 0 ? await dsh.read(row).catch(() => undefined) : undefined
  for (const reminder of reminders)
    if (activities?.isStartedIn(session.events(), reminder) && !activities.isStartedIn(staying?.events ?? [], reminder))
      await activities.moveReminder?.(reminder.id, sessionId)
}
