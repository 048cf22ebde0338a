import { basename, dirname, resolve } from 'node:path'
import type { Hints } from '../engine/api/types.ts'
import { isProjectFolder, parseLogName } from '../engine/format/location.ts'

/** What a file's path says about the log in it. */
export function hintsOf(path: string): Hints {
  const folder = dirname(resolve(path))
  const [fileName, sessionFolder, projectFolder] = [basename(path), basename(folder), basename(dirname(folder))]
  if (!parseLogName(fileName)) return { fileName }
  if (isProjectFolder(projectFolder)) return { fileName, sessionFolder, projectFolder }
  return { fileName, sessionFolder: sessionFolder.startsWith('session-') ? sessionFolder : undefined }
}
