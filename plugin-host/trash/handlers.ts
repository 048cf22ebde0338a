import { allConversations, conversationOf } from '../attempts/conversations.ts'
import type { Host } from '../host.ts'
import type { Handlers, Refusal } from '../protocol/endpoint.ts'
import type { TRASH_ENDPOINTS } from '../protocol/trash.ts'
import { sessionsOnDisk } from '../sessions/on-disk.ts'
import { tryOrWarnAsync } from '../warn.ts'
import { oldAttempts, outermost, preview } from './preview.ts'
import { refusalFor, sessionGone } from './refusals.ts'
import { listTrash, moveToTrash, purge, restore, tidyTrash } from './trash.ts'

/** Changes run alone, so that none meets a rollback, an erasure or another of its kind. */
export function trashHandlers(host: Host): Handlers<typeof TRASH_ENDPOINTS> {
  const { dsh, watcher, sidebar } = host

  /** A conversation that has lost its row, but not all of its attempts, goes on in the one that was shown last. */
  async function keepRow(formerRow: string) {
    const { current, isArchived } = await conversationOf(host, formerRow)
    if (current !== formerRow && isArchived) await sidebar.show(current)
  }

  async function restoreAsItStood(entryId: string) {
    const { facts, standing } = await restore(dsh, entryId)
    const hasRivals = (await conversationOf(host, facts.sessionId)).attempts.length > 1
    // An old attempt that came back alone would be in no row, and out of reach.
    const takesRow = hasRivals ? !standing.isArchived : facts.isOldAttempt
    if (takesRow) await tryOrWarnAsync('showing an attempt', () => sidebar.show(facts.sessionId))
  }

  async function deleteAll(sessionIds: string[]) {
    const sessions = await sessionsOnDisk(dsh)
    const conversations = await allConversations(host)
    const rows = conversations.filter(({ isArchived }) => !isArchived).map(({ current }) => current)
    const old = new Set(await oldAttempts(host))
    const going = conversations.filter(({ current }) => sessionIds.includes(current))
    const roleOf = (id: string) => ({
      isOldAttempt: old.has(id),
      deletedWith: going.find(
        ({ current, attempts, withdrawn }) => id !== current && [...attempts, ...withdrawn].includes(id),
      )?.current,
    })
    const entryIds: string[] = []
    const refused: { sessionId: string; refusal: Refusal }[] = []
    for (const sessionId of outermost(sessions, sessionIds)) {
      try {
        const session = sessions.get(sessionId)
        if (!session) throw sessionGone()
        entryIds.push(await moveToTrash(dsh, sessions, session, roleOf(sessionId)))
      } catch (error) {
        refused.push({ sessionId, refusal: refusalFor(error) })
      }
    }
    for (const row of rows) if (sessionIds.includes(row)) await tryOrWarnAsync('showing an attempt', () => keepRow(row))
    return { entryIds, refused }
  }

  const forEach = (entryIds: string[], job: (entryId: string) => Promise<void>) =>
    watcher.alone(async () => {
      for (const entryId of new Set(entryIds)) await job(entryId)
      return null
    })

  return {
    'trash.preview': ({ sessionIds }) => preview(host, sessionIds),
    'trash.oldAttempts': () => oldAttempts(host),
    'trash.delete': ({ sessionIds }) => watcher.alone(() => deleteAll(sessionIds)),
    'trash.list': () =>
      dsh.storedSessions?.() ? watcher.alone(() => tidyTrash(dsh).then(() => listTrash(dsh))) : null,
    'trash.restore': ({ entryIds }) => forEach(entryIds, restoreAsItStood),
    'trash.purge': ({ entryIds }) => forEach(entryIds, (entryId) => purge(dsh, entryId)),
  }
}
