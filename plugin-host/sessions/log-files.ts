// DSH's sessions folder, read-only. DSH's own list leaves out, or fails on, the very files that need us.
import { createReadStream, existsSync } from 'node:fs'
import { readdir, readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import {
  idOfSessionFolder,
  MIB,
  parseLogName,
  relativesOf,
  sessionFolderOf,
  SQLITE_STORE,
  startEngine,
} from '../../workers/engine/host.ts'
import type { HostAdapter } from '../adapter.ts'
import { HostRefusal } from '../protocol/endpoint.ts'
import type { LogFile, Place } from '../protocol/logs.ts'

const PIECE_BYTES = 4 * MIB

const notFiles = () =>
  new HostRefusal(
    'no-log-files',
    'This DSH keeps its sessions in a database, which Message Forge cannot read. To see, repair or share a session, export it from DSH and open the zip in the Library.',
    '此 DSH 把会话保存在数据库中，Message Forge 无法读取。如需查看、修复或分享会话，请先从 DSH 导出，再在日志库中打开该 zip 文件。',
  )
const logGone = (place: Place) =>
  new HostRefusal('log-gone', `There is no log at ${place.join('/')}.`, `找不到日志 ${place.join('/')}。`)

export function rootOf(dsh: HostAdapter) {
  const root = dsh.sessionsFolder()
  // Files that lie beside the database are no longer written.
  if (root === undefined || existsSync(join(root, SQLITE_STORE))) throw notFiles()
  return root
}

/** A stray file in place of a folder has none. */
const namesIn = (...path: string[]) => readdir(join(...path)).catch(() => [])

/** DSH reads the newest format that it knows. When it upgrades a session, the older file stays, and goes stale. */
async function logOfSession(dsh: HostAdapter, root: string, project: string, folder: string): Promise<LogFile[]> {
  const sessionId = idOfSessionFolder(folder)
  const versionOf = (name: string) => parseLogName(name)?.version ?? 0
  const isKnown = (name: string) => versionOf(name) <= dsh.formatVersion
  const names = (await namesIn(root, project, folder))
    .filter((name) => parseLogName(name))
    .sort((a, b) => Number(isKnown(b)) - Number(isKnown(a)) || versionOf(b) - versionOf(a) || b.localeCompare(a))
  for (const name of names) {
    const stats = await stat(join(root, project, folder, name)).catch(() => undefined)
    if (!stats?.isFile()) continue
    const archived = dsh.archive()?.ids().includes(sessionId) ?? false
    const running = dsh.live(sessionId)?.isIdle() === false
    const facts = { bytes: stats.size, modifiedAt: stats.mtimeMs, archived, running }
    return [{ place: [project, folder, name], ...(isKnown(name) && { sessionId }), ...facts }]
  }
  return []
}

export async function listLogs(dsh: HostAdapter, sessionId?: string) {
  const root = rootOf(dsh)
  if (sessionId) await dsh.live(sessionId)?.flush()
  const byProject = (await namesIn(root)).map(async (project) => {
    const folders = sessionId ? [sessionFolderOf(sessionId)] : await namesIn(root, project)
    return Promise.all(folders.map((folder) => logOfSession(dsh, root, project, folder)))
  })
  return (await Promise.all(byProject)).flat(2).sort((a, b) => b.modifiedAt - a.modifiedAt)
}

/** The file's path and size, with all that DSH has still to write to it. */
export async function locate(dsh: HostAdapter, place: Place) {
  await dsh.live(idOfSessionFolder(place[1]))?.flush()
  const path = join(rootOf(dsh), ...place)
  const stats = await stat(path).catch(() => undefined)
  if (!stats?.isFile()) throw logGone(place)
  return { path, bytes: stats.size }
}

/** The log's older formats and backups, and its parent's files. Each is named by its path below the sessions folder. */
export async function copiesOf(dsh: HostAdapter, place: Place) {
  const root = rootOf(dsh)
  const list = async (path: string) => (await namesIn(root, path)).map((name) => ({ name, isFolder: false }))
  // A copy in memory, because DSH may append to the parent meanwhile.
  const read = async (path: string) => new Blob([await readFile(join(root, path)).catch(() => '')])
  await startEngine()
  return relativesOf({ name: '', list, read }, place.join('/'))
}

export async function readPiece(dsh: HostAdapter, place: Place, offset: number) {
  const { path, bytes } = await locate(dsh, place)
  if (offset >= bytes) return { data: '', bytes }
  const piece = await buffer(
    createReadStream(path, { start: offset, end: Math.min(offset + PIECE_BYTES, bytes) - 1, highWaterMark: MIB }),
  )
  return { data: piece.toString('base64'), bytes }
}
