// DSH's own folders, and its sessions by their ids.
import { existsSync, readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { idOfSessionFolder, parseLogName } from '../engine/format/location.ts'
import { explainSystemError, UsageError } from './output.ts'

/** Any shorter start of an id would more likely be a mistyped file name. */
const SHORTEST_ID_START = 6

/** Windows' shells leave `~` as it is, and so do the others in quotes or after `--out=`. */
export const withHome = (path: string) => path.replace(/^~(?=$|[/\\])/, () => homedir())

export const dshSessionsFolder = () => resolve(withHome(process.env.DSH_HOME?.trim() || '~/.dsh'), 'sessions')

/** A stray file in place of a folder has none. */
export function namesIn(folder: string) {
  try {
    return readdirSync(folder)
  } catch {
    return []
  }
}

/** Of the logs among a session's files, the one that DSH goes on with. The older formats beside it are stale. */
export function newestLogOf(names: string[]) {
  const versionOf = (name: string) => parseLogName(name)?.version ?? -1
  return names
    .filter((name) => versionOf(name) >= 0)
    .sort((a, b) => versionOf(b) - versionOf(a) || b.localeCompare(a))[0]
}

/** The log of the session that has this id, or whose id alone begins so, with or without `session-`. */
function logOfSession(given: string) {
  const root = dshSessionsFolder()
  const all = namesIn(root).flatMap((project) =>
    namesIn(join(root, project)).map((folder) => ({
      id: idOfSessionFolder(folder),
      path: join(root, project, folder),
    })),
  )
  const logsOf = (isMeant: (id: string) => boolean) =>
    all.flatMap(({ id, path }) => {
      const name = isMeant(id) && newestLogOf(namesIn(path))
      return name ? join(path, name) : []
    })
  const bare = (id: string) => id.replace(/^session-/, '')
  const exact = logsOf((id) => id === given)
  const isStart = (id: string) => bare(given).length >= SHORTEST_ID_START && bare(id).startsWith(bare(given))
  const logs = exact.length ? exact : logsOf(isStart)
  if (logs.length > 1)
    throw new UsageError(`${given} fits ${logs.length} sessions. Name one: ${logs.slice(0, 5).join(', ')}`)
  return logs[0]
}

/** What the user means by an argument that names a log or a folder. A file of that name wins over a session. */
export function pathOfArgument(argument: string) {
  const path = withHome(argument)
  return existsSync(path) || /[/\\]/.test(path) ? path : (logOfSession(argument) ?? path)
}

/** For the path that `pathOfArgument` gave. */
export function explainUnfound(error: NodeJS.ErrnoException) {
  const { code, path = '' } = error
  const mayBeId = code === 'ENOENT' && /^(session-[\w-]+|[\da-f-]{6,})$/.test(path)
  return explainSystemError(error) + (mayBeId ? ` No session in ${dshSessionsFolder()} has that id either.` : '')
}
