// What deleting sessions would take with it.
import { join } from 'node:path'
import { titleOf } from '../../workers/engine/host.ts'
import type { HostAdapter } from '../adapter.ts'
import { allConversations } from '../attempts/conversations.ts'
import type { Host } from '../host.ts'
import type { Conversation } from '../protocol/attempts.ts'
import type { Deletable } from '../protocol/trash.ts'
import { rootOf } from '../sessions/log-files.ts'
import { bytesIn, type SessionOnDisk, sessionsOnDisk, withSubagents } from '../sessions/on-disk.ts'
import { goesWithOwner, sessionGone, storedSessions, whyInUse } from './refusals.ts'

type Sessions = Map<string, SessionOnDisk>

export async function titleOfSession(dsh: HostAdapter, sessionId: string) {
  const cached = dsh.live(sessionId) ? undefined : storedSessions(dsh).cachedTitle(sessionId)
  return cached ?? titleOf((await dsh.read(sessionId).catch(() => undefined))?.events ?? [])?.text
}

export async function examine(dsh: HostAdapter, sessions: Sessions, session: SessionOnDisk) {
  const { sessionId, ownerId = '' } = session
  const members = withSubagents(sessions, session)
  const paths = members.flatMap(({ folders }) => folders.map((folder) => join(rootOf(dsh), folder)))
  let refusal = sessions.has(ownerId) ? goesWithOwner() : undefined
  for (const member of members) refusal ??= await whyInUse(dsh, member.sessionId)
  const title = await titleOfSession(dsh, sessionId)
  return {
    members,
    refusal,
    facts: { sessionId, title, bytes: await bytesIn(paths), subagents: members.length - 1 },
    reminders: (await dsh.activities()?.of(sessionId))?.filter(({ kind }) => kind === 'reminder') ?? [],
  }
}

/** Leaves out the subagents that go with another of these sessions anyway. */
export function outermost(sessions: Sessions, sessionIds: string[]) {
  const asked = new Set(sessionIds)
  for (const session of sessionIds.flatMap((id) => sessions.get(id) ?? []))
    for (const subagent of withSubagents(sessions, session).slice(1)) asked.delete(subagent.sessionId)
  return [...asked]
}

const othersIn = ({ current, attempts, withdrawn }: Conversation) =>
  [...attempts, ...withdrawn].filter((id) => id !== current)

/** The session in which a conversation goes on stands for all of it, so its other attempts are offered too. */
export async function preview(host: Host, sessionIds: string[]): Promise<Deletable[]> {
  const [sessions, conversations] = await Promise.all([sessionsOnDisk(host.dsh), allConversations(host)])
  const asked = new Set(outermost(sessions, sessionIds))
  const rows: Deletable[] = []
  async function add(sessionId: string, isWanted: boolean) {
    const session = sessions.get(sessionId)
    if (!session) return false
    const { facts, refusal, reminders } = await examine(host.dsh, sessions, session)
    rows.push({
      ...facts,
      modifiedAt: session.modifiedAt,
      isAsked: asked.has(sessionId),
      isSuggested: isWanted && !refusal,
      reminders: reminders.map(({ label }) => label),
      refusal: refusal?.refusal,
    })
    return !refusal
  }
  for (const sessionId of asked) {
    const canGo = await add(sessionId, true)
    const others = conversations.filter(({ current }) => current === sessionId).flatMap(othersIn)
    for (const other of others) if (!asked.has(other)) await add(other, canGo)
  }
  if (rows.length === 0) throw sessionGone()
  return rows
}

export const oldAttempts = async (host: Host) => (await allConversations(host)).flatMap(othersIn)
