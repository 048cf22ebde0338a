// The two requests about a secret. This file brings the word lists, so it loads at the first of them.
import { problemWith } from '../../workers/engine/host.ts'
import type { Host } from '../host.ts'
import { HostRefusal, type Refusal } from '../protocol/endpoint.ts'
import { refusalFor, storedSessions } from '../trash/refusals.ts'
import { erase, findEverywhere } from './erase.ts'
import { VALUE_PROBLEMS } from './refusals.ts'
import { reportOf } from './report.ts'
import { Search } from './search.ts'

interface Request {
  value: string
  sessionId?: string
}

/** Any other error would be printed, and its message can quote what was being read. */
async function withSearch<Result>(host: Host, value: string, job: (search: Search) => Promise<Result>) {
  storedSessions(host.dsh)
  const problem = problemWith(value)
  if (problem) throw VALUE_PROBLEMS[problem]()
  const search = new Search(host, value)
  try {
    return await job(search)
  } catch (error) {
    const { code, en, zh } = search.eraser.maskRecord(refusalFor(error)) as Refusal
    throw new HostRefusal(code, en, zh)
  } finally {
    await search.end()
  }
}

export const findSecret = (host: Host, { value, sessionId }: Request) =>
  withSearch(host, value.trim(), async (search) =>
    reportOf(host, [...(await findEverywhere(host, search, sessionId))], { eraser: search.eraser, sessionId }),
  )

/** No session takes a step meanwhile, so none spreads the value behind the search. */
export const eraseSecret = (host: Host, { value, sessionId }: Request) =>
  withSearch(host, value.trim(), (search) => host.watcher.alone(() => erase(host, search, sessionId)))
