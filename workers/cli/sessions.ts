// What `search` and `list` share: going through many logs on every core, and saying which session one is.
import { once } from 'node:events'
import { availableParallelism } from 'node:os'
import { Worker } from 'node:worker_threads'
import { MIB } from '../engine/limits.ts'
import { dshSessionsFolder, pathOfArgument } from './dsh-home.ts'
import { findLogs } from './find-logs.ts'
import { printError } from './output.ts'
import { progressLine } from './progress.ts'
import { searchFiles, type SearchJob, type SearchResults, type Session } from './search-files.ts'
import { mayRead } from './sqlite-store.ts'

/** A thread takes as long to start as this much takes to read. */
const BYTES_PER_THREAD = 3 * MIB
const MOST_THREADS = 6

function startThread() {
  const thread = new Worker(new URL('search-thread.js', import.meta.url))
  return async (job: SearchJob) => {
    thread.postMessage(job)
    const [results] = (await once(thread, 'message')) as [SearchResults]
    return results
  }
}

/** The matching sessions, newest first. Says what could not be read. `isRefused` if the user named any of that. */
export async function readSessions(names: string[], search: Pick<SearchJob, 'text' | 'mostHits'>) {
  const paths = names.length ? names.map(pathOfArgument) : [dshSessionsFolder()]
  if (!mayRead(paths)) return { sessions: [], isRefused: true }
  const threads: ReturnType<typeof startThread>[] = []
  const mostThreads = Math.min(availableParallelism(), MOST_THREADS)
  let bytes = 0
  // The threads start while the folder is still being listed.
  const { logs, troubles } = findLogs(paths, (log) => {
    if (threads.length < Math.min(mostThreads - 1, Math.floor(bytes / BYTES_PER_THREAD))) threads.push(startThread())
    bytes += log.bytes
  })
  const job = { ...search, logs, next: new Int32Array(new SharedArrayBuffer(4)) }
  const line = progressLine()
  const results = await Promise.all([
    ...threads.map((searchThere) => searchThere(job)),
    searchFiles(job, (taken) => line.show(`${taken} of ${logs.length} sessions`)),
  ]).finally(line.clear)

  const unread = [...troubles, ...results.flatMap((result) => result.troubles)]
  for (const { path, reason } of unread) printError(`${path}: ${reason}`)
  const sessions = results.flatMap((result) => result.sessions)
  return {
    sessions: sessions.sort((a, b) => b.facts.lastTime - a.facts.lastTime || (a.path < b.path ? -1 : 1)),
    isRefused: unread.some(({ isNamed }) => isNamed),
  }
}

const twoDigits = (number: number) => String(number).padStart(2, '0')

function localTimeOf(time: number) {
  const date = new Date(time)
  // A damaged log can hold a time that is no date.
  if (!(+date > 0)) return undefined
  const day = [date.getFullYear(), date.getMonth() + 1, date.getDate()].map(twoDigits).join('-')
  return `${day} ${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`
}

export const titleOf = ({ facts }: Session) => facts.title || (facts.turns ? '(no title)' : '(empty session)')

export const detailsOf = ({ facts: { sessionId, cwd, turns, isSubagent, lastTime } }: Session) =>
  [sessionId, localTimeOf(lastTime), turns === 1 ? '1 turn' : `${turns} turns`, cwd, isSubagent && 'subagent']
    .filter(Boolean)
    .join('  ')

export const recordOf = ({ facts, path, bytes, modifiedAt }: Session) => ({
  ...facts,
  lastTime: new Date(facts.lastTime).toJSON(),
  ...{ path, bytes, modifiedAt: new Date(modifiedAt).toISOString() },
})
