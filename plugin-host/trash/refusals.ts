import type { HostAdapter } from '../adapter.ts'
import { HostRefusal } from '../protocol/endpoint.ts'
import { busy, failed } from '../protocol/refusals.ts'
import { reasonOf } from '../reason.ts'

export const refusalFor = (error: unknown) => (error instanceof HostRefusal ? error : failed(reasonOf(error))).refusal

export const sessionGone = () => new HostRefusal('session-gone', 'This session no longer exists.', '此会话已不存在。')

export const notInTrash = () =>
  new HostRefusal('not-in-trash', 'This session is no longer in the trash.', '此会话已不在回收站中。')

export const idTaken = () =>
  new HostRefusal(
    'id-taken',
    'DSH has another session with the same id by now. Delete that one first.',
    'DSH 中已有另一个相同 ID 的会话。请先删除它。',
  )

export const goesWithOwner = () =>
  new HostRefusal(
    'subagent',
    'A subagent is deleted with the session that started it.',
    '子代理会随启动它的会话一起删除。',
  )

const atWork = (labels: string[]) =>
  new HostRefusal(
    'busy',
    `It is still at work on: ${labels.join(', ')}. Wait for that, or stop it.`,
    `它仍在运行：${labels.join('、')}。请等待完成，或先停止。`,
  )

/** Unloading a session would end its turn, its jobs and its subagents. */
export async function whyInUse(dsh: HostAdapter, sessionId: string) {
  if (dsh.live(sessionId)?.isIdle() === false) return busy()
  const work = (await dsh.activities()?.of(sessionId))?.filter(({ kind }) => kind !== 'reminder') ?? []
  return work.length > 0 ? atWork(work.map(({ label }) => label)) : undefined
}

export function storedSessions(dsh: HostAdapter) {
  const stored = dsh.storedSessions?.()
  if (stored) return stored
  throw new HostRefusal(
    'lacking',
    'This DSH gives no safe way to change a stored session. It takes DSH 0.2.',
    '此 DSH 没有安全改动已存会话的方法。需要 DSH 0.2。',
  )
}
