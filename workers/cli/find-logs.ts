// The logs that `search` and `list` go through: one file for each session below the given paths.
import { type Dirent, existsSync, readdirSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { isProjectFolder } from '../engine/format/location.ts'
import { explainUnfound, namesIn, newestLogOf } from './dsh-home.ts'
import { isSystemError } from './output.ts'

/** From DSH's home down to a session's folder, and as much again for a folder of copies. */
const DEEPEST = 6
const LOG_SUFFIX = /\.jsonl(\.zstd)?$/

export interface FoundLog {
  path: string
  bytes: number
  modifiedAt: number
  /** The user gave this very file, so it is an error if it is no log. */
  isNamed: boolean
}

export interface Trouble {
  path: string
  reason: string
  isNamed: boolean
}

/** Beside a session's own log lie its older formats and stray copies, which are the same session. */
function logsAmong(names: string[]) {
  const newest = newestLogOf(names)
  const others = names.filter((name) => LOG_SUFFIX.test(name) && !(newest && /^session[. ]/.test(name)))
  return newest ? [newest, ...others] : others
}

const isHome = (path: string) => namesIn(join(path, 'sessions')).some(isProjectFolder)

/** Links are followed, as DSH follows them. One that leads nowhere is taken for a file. */
const isFolder = (entry: Dirent, parent: string) =>
  entry.isDirectory() || (entry.isSymbolicLink() && existsSync(`${join(parent, entry.name)}/`))

export function findLogs(paths: string[], onLog: (log: FoundLog) => void) {
  const logs: FoundLog[] = []
  const troubles: Trouble[] = []
  const visited = new Set<string>()

  function namesToVisit(folder: string, depth: number) {
    // The rest of DSH's home holds our trash and other plugins' files.
    if (depth === 0 && isHome(folder)) return ['sessions']
    const [folders, files]: [string[], string[]] = [[], []]
    for (const entry of readdirSync(folder, { withFileTypes: true }))
      (isFolder(entry, folder) ? folders : files).push(entry.name)
    return [...logsAmong(files), ...folders.filter((name) => name !== 'node_modules' && depth < DEEPEST)]
  }

  function visit(path: string, depth: number) {
    const isNamed = depth === 0
    try {
      const stats = statSync(path, { bigint: true })
      // The same for every way to a file, so that nothing is read twice. Some network drives number no files.
      const identity = stats.ino ? `${stats.dev} ${stats.ino}` : resolve(path)
      if (visited.has(identity)) return
      visited.add(identity)
      if (stats.isDirectory()) for (const name of namesToVisit(path, depth)) visit(join(path, name), depth + 1)
      else {
        const log = { path, bytes: Number(stats.size), modifiedAt: Number(stats.mtimeMs), isNamed }
        logs.push(log)
        onLog(log)
      }
    } catch (error) {
      if (!isSystemError(error)) throw error
      troubles.push({ path, reason: explainUnfound(error), isNamed })
    }
  }

  for (const path of paths) visit(path, 0)
  // The largest first, so that no thread is left alone with one at the end.
  return { logs: logs.sort((a, b) => b.bytes - a.bytes), troubles }
}
