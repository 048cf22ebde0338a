import { UNKNOWN_ID_PREFIX } from '../api/codes.ts'
import type { Header, Hints } from '../api/types.ts'
import type { Report } from '../report.ts'
import { isCount, isName, type JsonObject } from '../json.ts'
import { oddNumberIn } from '../rows/json.ts'
import { idOfSessionFolder, isAbsolutePath, logName, parseLogName, pathOf } from './location.ts'
import { namedCwd } from './named-cwd.ts'
import { timeOf } from './packed-rows.ts'
import { anything, boolean, count, type Mending, name, object, or, string, when } from './shape.ts'
import { dialectOf, inferVersion, isKnownVersion } from './versions.ts'

const TOP = { byte: 0, line: 0 }

export const isHeaderRow = (row: JsonObject) => row.type === 'session' && ('id' in row || 'version' in row)

function headerShape(defaults: Header) {
  const { forkBoundary, origins } = dialectOf(defaults.version)
  return object(
    {
      type: anything,
      version: or(count, defaults.version),
      id: or(name, defaults.id),
      createdAt: or(count, defaults.createdAt),
      delegationDepth: or(count, defaults.delegationDepth),
      ...(forkBoundary === 'marker' && { isSeeded: or(boolean, false) }),
    },
    {
      cwd: when((cwd) => typeof cwd === 'string' && isAbsolutePath(cwd)),
      parentSession: string,
      agentPreset: string,
      origin: when((origin) => origins.includes(origin)),
      ...(forkBoundary === 'header' && { seedLength: count }),
    },
  )
}

/** Mends the stored header, or rebuilds a lost one from the hints and the log's first rows. */
export function readHeader(stored: JsonObject | undefined, rows: JsonObject[], hints: Hints, report: Report): Header {
  const named = parseLogName(hints.fileName ?? '')?.version
  const createdAt = Math.max(0, rows.map(timeOf).find((time) => time !== undefined) ?? 0)
  const defaults: Header = {
    type: 'session',
    version: isCount(stored?.version) ? stored.version : inferVersion(rows, named),
    id: isName(hints.sessionFolder) ? idOfSessionFolder(hints.sessionFolder) : `${UNKNOWN_ID_PREFIX}${createdAt}`,
    createdAt,
    delegationDepth: stored?.origin === 'subagent' ? 1 : 0,
  }
  const mending: Mending = { closed: true, fixes: [] }
  const odd = stored && oddNumberIn(stored)
  if (odd !== undefined) mending.fixes.push([odd, undefined])
  const header = headerShape(defaults)(stored ?? { ...defaults }, mending) as Header
  if (header.cwd === undefined && (!stored || mending.fixes.some(([field]) => field === 'cwd'))) {
    const cwd = hints.cwd || namedCwd(rows, hints.projectFolder)
    if (cwd) header.cwd = cwd
  }

  if (!stored) report.add('header-lost', TOP)
  else for (const [field, old] of mending.fixes) report.add('header-fields', TOP, { field }, old)
  const successor = dialectOf(header.version).retiredPresets?.get(header.agentPreset)
  if (successor && isKnownVersion(header.version)) {
    report.add('preset-retired', TOP)
    header.agentPreset = successor
  }
  return header
}

/** Compares the file's name and folders with what its content calls for. */
export function checkPlace(header: Header, compressed: boolean, hints: Hints, report: Report) {
  const { fileName = '', sessionFolder, projectFolder } = hints
  const [project, session] = pathOf(header)
  const promised = parseLogName(fileName)
  const inSessionsFolder = projectFolder !== undefined && !hints.placeFault
  if (promised && fileName !== logName(header.version, compressed)) {
    report.add('wrong-name', TOP, { name: fileName, expected: logName(header.version) })
  }
  if (inSessionsFolder && (projectFolder !== project || sessionFolder !== session)) {
    report.add('misplaced', TOP, { id: header.id, expected: `${project}/${session}` })
  }
}
