// Which sessions form a conversation, and which of them is its row in the sidebar.
import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import {
  conversationKeyOf,
  type ConversationRecords,
  idOfSessionFolder,
  SQLITE_STORE,
} from '../../workers/engine/host.ts'
import type { HostAdapter } from '../adapter.ts'
import type { Conversation } from '../protocol/attempts.ts'
import type { Lineage } from './lineage.ts'

export interface LineageHost {
  dsh: HostAdapter
  lineage: Lineage
}

/** The recorded sessions of each conversation, oldest first, whether or not they still exist. */
export function recordedConversations(records: ConversationRecords) {
  const { branches } = records
  const madeAt = (id: string) => branches.get(id)?.createdAt ?? -1
  const ids = new Set([...branches.values()].flatMap(({ sessionId, parentId }) => [parentId, sessionId]))
  const oldestFirst = [...ids].sort((a, b) => madeAt(a) - madeAt(b))
  return [...Map.groupBy(oldestFirst, (id) => conversationKeyOf(records, id)).values()]
}

/** Goes by the folders, because DSH's list keeps a session that was deleted while it runs, and omits a damaged one. */
async function existenceIn(dsh: HostAdapter): Promise<(sessionId: string) => boolean> {
  const root = dsh.sessionsFolder()
  if (root === undefined || existsSync(join(root, SQLITE_STORE))) return () => true
  const namesIn = (...path: string[]) => readdir(join(...path)).catch(() => [])
  const folders = await Promise.all((await namesIn(root)).map((project) => namesIn(root, project)))
  const stored = new Set(folders.flat().map(idOfSessionFolder))
  // A new branch is listed before it has reached the disk.
  return (id) => stored.has(id) || (dsh.live(id) !== undefined && !dsh.archive()?.ids().includes(id))
}

function describe({ dsh, lineage }: LineageHost, sessionIds: string[]): Conversation | undefined {
  const archived = new Set(dsh.archive()?.ids())
  const isWithdrawn = (id: string) => lineage.branches.get(id)?.withdrawn === true
  const shownAt = (id: string) => lineage.marks.get(id)?.shownAt ?? 0
  const attempts = sessionIds.filter((id) => !isWithdrawn(id))
  const byUse = attempts.toSorted((a, b) => shownAt(a) - shownAt(b))
  const current = byUse.findLast((id) => !archived.has(id)) ?? byUse.at(-1)
  if (current === undefined) return undefined
  return { current, attempts, withdrawn: sessionIds.filter(isWithdrawn), isArchived: archived.has(current) }
}

/** Any session has one, if only of itself. */
export async function conversationOf(host: LineageHost, sessionId: string): Promise<Conversation> {
  const recorded = recordedConversations(host.lineage).find((ids) => ids.includes(sessionId)) ?? []
  const found = recorded.length > 1 && describe(host, recorded.filter(await existenceIn(host.dsh)))
  const isArchived = host.dsh.archive()?.ids().includes(sessionId) ?? false
  return found || { current: sessionId, attempts: [sessionId], withdrawn: [], isArchived }
}

/** Those that have more than one session. */
export async function allConversations(host: LineageHost): Promise<Conversation[]> {
  const recorded = recordedConversations(host.lineage)
  if (recorded.length === 0) return []
  const exists = await existenceIn(host.dsh)
  return recorded.map((ids) => ids.filter(exists)).flatMap((ids) => (ids.length > 1 ? (describe(host, ids) ?? []) : []))
}
