// Moves sessions into the trash and back. Checkpoints, attachments and the record of attempts stay where they are,
// because forks and other attempts share them.
import { existsSync } from 'node:fs'
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as v from 'valibot'
import type { HostAdapter } from '../adapter.ts'
import { count, id } from '../protocol/shapes.ts'
import type { Trashed } from '../protocol/trash.ts'
import { listLogs, rootOf } from '../sessions/log-files.ts'
import type { SessionOnDisk } from '../sessions/on-disk.ts'
import { tryOrWarnAsync } from '../warn.ts'
import { forgetStaged } from '../work/store.ts'
import { hasExpired, KEPT_MS, trashFolderOf, trashFolders } from './folder.ts'
import { moveFolder } from './move-folder.ts'
import { examine } from './preview.ts'
import { idTaken, notInTrash, storedSessions } from './refusals.ts'

const VERSION = 1
const ENTRY_FILE = 'entry.json'

const entrySchema = v.object({
  version: v.literal(VERSION),
  facts: v.object({
    sessionId: id,
    title: v.optional(v.string()),
    bytes: count,
    subagents: count,
    isOldAttempt: v.optional(v.boolean()),
    deletedWith: v.optional(id),
  }),
  /** The session and its subagents. Their folders have the same paths below the entry's as below the sessions folder. */
  members: v.array(v.object({ sessionId: id, folders: v.array(id) })),
  standing: v.object({
    isArchived: v.boolean(),
    isPinned: v.boolean(),
    workspaceId: v.optional(id),
    before: v.optional(id),
  }),
  hadReminders: v.boolean(),
})
type Entry = v.InferOutput<typeof entrySchema>

/** Undefined for an entry of a later version, which is left as it is. */
const entryIn = (path: string) =>
  readFile(join(path, ENTRY_FILE), 'utf8')
    .then((json) => v.parse(entrySchema, JSON.parse(json)))
    .catch(() => undefined)

const pathOf = (dsh: HostAdapter, entryId: string, state?: 'moving' | 'discarded') =>
  join(trashFolderOf(dsh), state ? `${entryId}.${state}` : entryId)

async function discard(dsh: HostAdapter, entryId: string, path: string) {
  await rename(path, pathOf(dsh, entryId, 'discarded'))
  await rm(pathOf(dsh, entryId, 'discarded'), { recursive: true })
}

/** Ends a restore. It also takes back a deletion that failed or was killed, however far that got. */
async function putBack(dsh: HostAdapter, entryId: string, { facts, members, standing, hadReminders }: Entry) {
  const stored = storedSessions(dsh)
  const path = pathOf(dsh, entryId, 'moving')
  // Subagents first: when DSH upgrades a session, it lists those that it finds.
  for (const folder of members.flatMap(({ folders }) => folders).reverse())
    if (existsSync(join(path, folder))) await moveFolder(join(path, folder), join(rootOf(dsh), folder))
  await stored.announce(members.map(({ sessionId }) => sessionId))
  await stored.reinstate(facts.sessionId, standing)
  if (hadReminders) await dsh.activities()?.resumeReminders(facts.sessionId)
  await discard(dsh, entryId, path)
}

/** Gives the id of the new entry. */
export async function moveToTrash(
  dsh: HostAdapter,
  sessions: Map<string, SessionOnDisk>,
  session: SessionOnDisk,
  role: Pick<Trashed, 'isOldAttempt' | 'deletedWith'>,
) {
  const stored = storedSessions(dsh)
  const { sessionId } = session
  const { facts, members, refusal, reminders } = await examine(dsh, sessions, session)
  if (refusal) throw refusal
  const entry = v.parse(entrySchema, {
    ...{ version: VERSION, facts: { ...facts, ...role }, members },
    ...{ standing: stored.standingOf(sessionId), hadReminders: reminders.length > 0 },
  })
  const entryId = `${Date.now()}-${crypto.randomUUID()}`
  const [draft, path] = [pathOf(dsh, entryId, 'discarded'), pathOf(dsh, entryId, 'moving')]
  await mkdir(draft, { recursive: true, mode: 0o700 })
  await writeFile(join(draft, ENTRY_FILE), JSON.stringify(entry), { mode: 0o600, flush: true })
  await rename(draft, path)
  try {
    await dsh.activities()?.stop(sessionId, reminders)
    // An archived session takes no turn, and every page leaves it. It stays archived while it is in the trash.
    await dsh.archive()?.add(sessionId)
    for (const member of members) {
      const places = member.folders.map((folder) => join(rootOf(dsh), folder))
      await stored.whileClosed(member.sessionId, places, async () => {
        for (const folder of member.folders) await moveFolder(join(rootOf(dsh), folder), join(path, folder))
      })
      await stored.forget(member.sessionId)
      await stored.withdraw(member.sessionId)
    }
    await rename(path, pathOf(dsh, entryId))
    return entryId
  } catch (error) {
    await tryOrWarnAsync('taking a deletion back', () => putBack(dsh, entryId, entry))
    throw error
  }
}

async function find(dsh: HostAdapter, entryId: string) {
  const folder = trashFolders(dsh).find((each) => each.entryId === entryId && each.state === 'kept')
  const entry = folder && (await entryIn(folder.path))
  if (!entry) throw notInTrash()
  return entry
}

const exists = async (dsh: HostAdapter, sessionId: string) =>
  Boolean(dsh.live(sessionId)) || (await listLogs(dsh, sessionId)).length > 0

export async function restore(dsh: HostAdapter, entryId: string) {
  const entry = await find(dsh, entryId)
  for (const { sessionId } of entry.members) if (await exists(dsh, sessionId)) throw idTaken()
  await rename(pathOf(dsh, entryId), pathOf(dsh, entryId, 'moving'))
  await putBack(dsh, entryId, entry)
  return entry
}

export async function purge(dsh: HostAdapter, entryId: string) {
  const { sessionId } = (await find(dsh, entryId)).facts
  if (!(await exists(dsh, sessionId))) {
    await storedSessions(dsh).deleteReminders(sessionId)
    await dsh.archive()?.remove(sessionId)
    await tryOrWarnAsync('dropping staged edits', () => forgetStaged(dsh.dataFolder, sessionId))
  }
  await discard(dsh, entryId, pathOf(dsh, entryId))
}

/** Settles what a kill left half done, and empties what is over 30 days old. */
export async function tidyTrash(dsh: HostAdapter) {
  for (const folder of trashFolders(dsh)) {
    const { entryId, path, state } = folder
    await tryOrWarnAsync('tidying the trash', async () => {
      if (state === 'discarded') return rm(path, { recursive: true })
      const entry = await entryIn(path)
      if (entry && state === 'moving') await putBack(dsh, entryId, entry)
      else if (entry && hasExpired(folder)) await purge(dsh, entryId)
    })
  }
}

export async function listTrash(dsh: HostAdapter) {
  const listed: Trashed[] = []
  for (const { entryId, path, deletedAt, state } of trashFolders(dsh)) {
    const entry = state === 'kept' && (await entryIn(path))
    if (entry) listed.push({ ...entry.facts, entryId, deletedAt, expiresAt: deletedAt + KEPT_MS })
  }
  return listed.sort((a, b) => b.deletedAt - a.deletedAt)
}
