// Which files of a sessions folder DSH reads, and which it trips over by their name and place alone.
import type { Hints } from '../api/types.ts'
import { parseLogName } from '../format/location.ts'
import { nameOf, parentOf } from './folder.ts'

const LOG_SUFFIX = /\.jsonl(\.zstd)?$/
/** Backups and renamed copies, but not a file that is still being written. */
const COPY_NAME = /^session.*\.jsonl(?!.*\.(crswap|partial|tmp)$)/
/** With this many plain logs and no compressed one, DSH is set to write plain ones. */
const PLAIN_ROOT_LOGS = 3

export interface Candidate {
  path: string
  /**
   * `current`: the generation that DSH reads. `older`: one that only an older DSH would read.
   * `blocking`: its name or place stops DSH. `ignored`: DSH never looks there.
   */
  place: 'current' | 'older' | 'blocking' | 'ignored'
  /** Older generations and backups beside it, the newest format first. */
  copies: string[]
}

export interface Layout {
  candidates: Candidate[]
  isCompressed: boolean
}

const depthOf = (path: string) => path.split('/').length
const versionOf = (path: string) => Number(/^session\.v(\d+)/.exec(nameOf(path))?.[1] ?? 0)

export function hintsOf(path: string, inSessionsFolder: boolean): Hints {
  const [fileName = '', sessionFolder, projectFolder] = path.split('/').reverse()
  if (inSessionsFolder && depthOf(path) === 3) return { fileName, sessionFolder, projectFolder }
  return {
    fileName,
    sessionFolder: parseLogName(fileName) && sessionFolder?.startsWith('session-') ? sessionFolder : undefined,
  }
}

export function layoutOf(files: string[], inSessionsFolder: boolean): Layout {
  const named = files.flatMap((path) => (depthOf(path) === 3 && parseLogName(nameOf(path))) || [])
  const isCompressed = named.length < PLAIN_ROOT_LOGS || named.some(({ compressed }) => compressed)
  const byFolder = new Map<string, string[]>()
  for (const path of files) if (!byFolder.get(parentOf(path))?.push(path)) byFolder.set(parentOf(path), [path])

  const candidates = [...byFolder.values()].flatMap((paths) => {
    const isGeneration = (path: string) => {
      const promised = parseLogName(nameOf(path))
      return promised !== undefined && (!inSessionsFolder || promised.compressed === isCompressed)
    }
    const highest = paths.filter(isGeneration).reduce((most, path) => Math.max(most, versionOf(path)), -1)
    function placeOf(path: string): Candidate['place'] | undefined {
      const isOlder = isGeneration(path) && versionOf(path) < highest
      if (!inSessionsFolder) return isOlder ? undefined : 'current'
      if (depthOf(path) === 2) return 'blocking'
      if (depthOf(path) !== 3) return isOlder ? undefined : 'ignored'
      if (isGeneration(path)) return isOlder ? 'older' : 'current'
      if (parseLogName(nameOf(path))) return 'blocking'
      return highest < 0 ? 'ignored' : undefined
    }
    const placed = paths.filter((path) => LOG_SUFFIX.test(path)).map((path) => ({ path, place: placeOf(path) }))
    const ownRows = new Set(placed.flatMap(({ path, place }) => (place && place !== 'older' ? [path] : [])))
    const copies = paths
      .filter((path) => COPY_NAME.test(nameOf(path)) && !ownRows.has(path))
      .sort((a, b) => versionOf(b) - versionOf(a))
    return placed.flatMap(({ path, place }) =>
      place ? [{ path, place, copies: place === 'current' && isGeneration(path) ? copies : [] }] : [],
    )
  })
  return { candidates, isCompressed }
}
