// Which files of a sessions folder DSH reads, and which it trips over by their name and place alone.
import type { FindingCode } from '../api/codes.ts'
import type { Hints } from '../api/types.ts'
import { parseLogName } from '../format/location.ts'
import { type Folder, filesIn, nameOf, parentOf } from './folder.ts'

const LOG_SUFFIX = /\.jsonl(\.zstd)?$/
const SETTINGS_FILE = /^(profiles\/[^/]+\/)?[^/]+\.ya?ml$/
const COMPRESSION_OFF = /^[^#\n]*\bcompression["']?\s*:\s*["']?none\b/m

export interface Candidate {
  path: string
  /** Without one, it is the file that DSH reads in its folder. */
  fault?: FindingCode
  /** The older formats beside it, to which DSH would go back without it. */
  older: string[]
}

const depthOf = (path: string) => path.split('/').length
const versionOf = (path: string) => parseLogName(nameOf(path))?.version ?? -1

export function hintsOf(path: string, inSessionsFolder: boolean): Hints {
  const [fileName = '', sessionFolder, projectFolder] = path.split('/').reverse()
  if (inSessionsFolder && depthOf(path) === 3) return { fileName, sessionFolder, projectFolder }
  return {
    fileName,
    sessionFolder: parseLogName(fileName) && sessionFolder?.startsWith('session-') ? sessionFolder : undefined,
  }
}

/** DSH compresses its logs unless a settings file in its home says otherwise. */
export async function compressesLogs(home: Folder) {
  const paths = [...(await filesIn(home, '', 1)), ...(await filesIn(home, 'profiles', 2))]
  for (const path of paths.filter((path) => SETTINGS_FILE.test(path)))
    if (COMPRESSION_OFF.test(await (await home.read(path)).text())) return false
  return true
}

/** `isCompressed` is left out for a folder that is not DSH's, where no place is wrong. */
export function candidatesIn(files: string[], isCompressed?: boolean): Candidate[] {
  const byFolder = new Map<string, string[]>()
  for (const path of files) if (!byFolder.get(parentOf(path))?.push(path)) byFolder.set(parentOf(path), [path])

  return [...byFolder].flatMap(([folder, paths]) => {
    const isGeneration = (path: string) => {
      const promised = parseLogName(nameOf(path))
      return promised !== undefined && promised.compressed === (isCompressed ?? promised.compressed)
    }
    const generations = paths.filter(isGeneration)
    const older = generations.filter((path) => generations.some((other) => versionOf(other) > versionOf(path)))
    function candidateOf(path: string): Candidate | [] {
      const withFault = (fault?: FindingCode) => ({ path, fault, older: fault || !isGeneration(path) ? [] : older })
      if (isCompressed !== undefined && depthOf(path) === 2) return withFault('flat-file')
      if (older.includes(path)) return []
      if (isCompressed === undefined) return withFault()
      if (depthOf(path) !== 3) return withFault('unread-place')
      if (isGeneration(path)) return withFault()
      if (parseLogName(nameOf(path))) return withFault('wrong-encoding')
      return generations.length ? [] : withFault('unread-place')
    }
    // Some unpacking tools make a folder of the file's name.
    const isNamedAsLog = isCompressed !== undefined && depthOf(folder) === 3 && parseLogName(nameOf(folder))
    return [
      ...(isNamedAsLog ? [{ path: folder, fault: 'not-a-file' as const, older: [] }] : []),
      ...paths.filter((path) => LOG_SUFFIX.test(path)).flatMap(candidateOf),
    ]
  })
}
