// The sessions in DSH's folder, by their files alone, so that damaged ones count too.
import { openAsBlob } from 'node:fs'
import { lstat, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { decodeText, idOfSessionFolder, KIB, scanPieces, startEngine } from '../../workers/engine/host.ts'
import type { HostAdapter } from '../adapter.ts'
import { listLogs, rootOf } from './log-files.ts'

const HEADER_BYTES = 16 * KIB

export interface SessionOnDisk {
  sessionId: string
  /** Below the sessions folder. A session that was copied into another project has several. */
  folders: string[]
  modifiedAt: number
  cwd?: string
  /** For a subagent, the session that started it. */
  ownerId?: string
}

async function headerIn(path: string): Promise<{ cwd?: string; origin?: string; parentSession?: string }> {
  for await (const { text } of scanPieces((await openAsBlob(path)).slice(0, HEADER_BYTES)))
    return { ...(JSON.parse(decodeText(text).split('\n', 1).join()) as object) }
  return {}
}

export async function sessionsOnDisk(dsh: HostAdapter) {
  await Promise.all([startEngine(), ...dsh.liveSessions().map((session) => session.flush())])
  const sessions = new Map<string, SessionOnDisk>()
  for (const { place, modifiedAt } of await listLogs(dsh)) {
    const sessionId = idOfSessionFolder(place[1])
    const stored = await headerIn(join(rootOf(dsh), ...place)).catch(() => undefined)
    const { cwd, origin, parentSession } = dsh.live(sessionId)?.header ?? stored ?? {}
    const folders = [...(sessions.get(sessionId)?.folders ?? []), join(place[0], place[1])]
    const ownerId = origin === 'subagent' ? parentSession : undefined
    sessions.set(sessionId, { sessionId, folders, modifiedAt, cwd, ownerId })
  }
  return sessions
}

/** The session, then its subagents and theirs. A fork is a session of its own. */
export function withSubagents(sessions: Map<string, SessionOnDisk>, session: SessionOnDisk) {
  const members = new Set([session])
  for (const { sessionId } of members)
    for (const other of sessions.values()) if (other.ownerId === sessionId) members.add(other)
  return [...members]
}

export async function bytesIn(folders: string[]) {
  let bytes = 0
  for (const folder of folders)
    for (const entry of await readdir(folder, { recursive: true, withFileTypes: true }))
      if (entry.isFile()) bytes += (await lstat(join(entry.parentPath, entry.name))).size
  return bytes
}
