import { createReadStream } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { blob } from 'node:stream/consumers'
import type { Hints, NamedFile, Outcome } from '../engine/api/types.ts'
import { isProjectFolder, parseLogName, projectFolderOf } from '../engine/format/location.ts'
import { diagnoseLog, unpack } from '../engine/index.ts'
import { MAX_DECODED_BYTES, MIB } from '../engine/limits.ts'

/** A header is far smaller than this. */
const HEAD_BYTES = 4096

export interface Input extends NamedFile {
  hints: Hints
}

/** A copy in memory, because DSH may append to the file while it is being read. */
const readFileAsBlob = (path: string, end?: number) =>
  blob(createReadStream(path, { end, highWaterMark: 4 * MIB })) as Promise<Blob>

function hintsOf(path: string): Hints {
  const folder = dirname(resolve(path))
  const [fileName, sessionFolder, projectFolder] = [basename(path), basename(folder), basename(dirname(folder))]
  if (!parseLogName(fileName)) return { fileName }
  if (isProjectFolder(projectFolder)) return { fileName, sessionFolder, projectFolder }
  return { fileName, sessionFolder: sessionFolder.startsWith('session-') ? sessionFolder : undefined }
}

/** The logs in a file: itself, or those of an export zip with the main one first. */
export async function readInputs(path: string): Promise<Outcome<Input[]>> {
  if ((await stat(path)).size > MAX_DECODED_BYTES) return { ok: false, refusal: { code: 'too-large', params: {} } }
  const file = await readFileAsBlob(path)
  const bundle = await unpack({ name: path, file })
  if (!bundle.ok) return bundle
  const inputOf = (log: NamedFile): Input =>
    log.file === file ? { ...log, hints: hintsOf(path) } : { name: `${path}/${log.name}`, file: log.file, hints: {} }
  return { ok: true, value: bundle.value.logs.map(inputOf) }
}

/** The working directory of a session in the same project folder, for a log that has lost its own. */
export async function cwdOfSiblings(path: string) {
  const project = dirname(dirname(resolve(path)))
  if (!isProjectFolder(basename(project))) return undefined
  for (const name of await readdir(project, { recursive: true })) {
    if (!parseLogName(basename(name))) continue
    const sibling = await diagnoseLog(await readFileAsBlob(join(project, name), HEAD_BYTES))
    const cwd = sibling.ok ? sibling.value.header.cwd : undefined
    if (cwd !== undefined && projectFolderOf(cwd) === basename(project)) return cwd
  }
  return undefined
}
