// DSH's sessions folder, read-only. DSH's own list leaves out, or fails on, the very files that need us.
import { createReadStream } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { idOfSessionFolder, parseLogName, sessionFolderOf } from '../../workers/engine/format/location.ts'
import { MIB } from '../../workers/engine/limits.ts'
import type { HostAdapter } from '../adapter.ts'
import { HostRefusal } from '../protocol/endpoint.ts'
import type { LogFile, Place } from '../protocol/logs.ts'

const PIECE_BYTES = 4 * MIB

const notFiles = () =>
  new HostRefusal('no-log-files', 'This DSH does not keep its sessions in files.', '此 DSH 没有把会话保存为文件。')
const logGone = (place: Place) =>
  new HostRefusal('log-gone', `There is no log at ${place.join('/')}.`, `找不到日志 ${place.join('/')}。`)

function rootOf(dsh: HostAdapter) {
  const root = dsh.sessionsFolder()
  if (root === undefined) throw notFiles()
  return root
}

/** A stray file in place of a folder has none. */
const namesIn = (...path: string[]) => readdir(join(...path)).catch(() => [])

async function logsOfSession(dsh: HostAdapter, project: string, folder: string): Promise<LogFile[]> {
  const root = rootOf(dsh)
  const sessionId = idOfSessionFolder(folder)
  const names = (await namesIn(root, project, folder)).filter((name) => parseLogName(name))
  // DSH loads the newest format that is there, and upgrades an older one when it first writes.
  const versionOf = (name: string) => parseLogName(name)?.version ?? 0
  const loaded = names
    .filter((name) => versionOf(name) <= dsh.formatVersion)
    .sort((a, b) => versionOf(a) - versionOf(b) || a.localeCompare(b))
    .at(-1)
  const archived = dsh.archive()?.ids().includes(sessionId) ?? false
  const files = names.map(async (name): Promise<LogFile[]> => {
    const stats = await stat(join(root, project, folder, name)).catch(() => undefined)
    if (!stats?.isFile()) return []
    return [
      {
        place: [project, folder, name],
        ...(name === loaded && { sessionId }),
        bytes: stats.size,
        modifiedAt: stats.mtimeMs,
        archived,
      },
    ]
  })
  return (await Promise.all(files)).flat()
}

export async function listLogs(dsh: HostAdapter, sessionId?: string) {
  const root = rootOf(dsh)
  if (sessionId) await dsh.live(sessionId)?.flush()
  const byProject = (await namesIn(root)).map(async (project) => {
    const folders = sessionId ? [sessionFolderOf(sessionId)] : await namesIn(root, project)
    return Promise.all(folders.map((folder) => logsOfSession(dsh, project, folder)))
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

export async function readPiece(dsh: HostAdapter, place: Place, offset: number) {
  const { path, bytes } = await locate(dsh, place)
  if (offset >= bytes) return { data: '', bytes }
  const piece = await buffer(
    createReadStream(path, { start: offset, end: Math.min(offset + PIECE_BYTES, bytes) - 1, highWaterMark: MIB }),
  )
  return { data: piece.toString('base64'), bytes }
}
