import { statSync } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import type { Bundle, Hints, NamedFile, Outcome } from '../engine/api/types.ts'
import { unpack, warmSecondCore } from '../engine/index.ts'
import { MAX_DECODED_BYTES } from '../engine/limits.ts'
import { hintsOf } from './hints.ts'
import { UsageError } from './output.ts'

export interface Input extends NamedFile {
  hints: Hints
}

export interface Inputs extends Bundle {
  logs: [Input, ...Input[]]
}

/** A copy in memory, because DSH may append to the file while it is being read. */
export const readFileAsBlob = async (path: string) => new Blob([await readFile(path)])

export function refuseFolder(path: string) {
  if (statSync(path).isDirectory())
    throw new UsageError(`${path} is a folder. Name one log; "message-forge check" lists those in a folder.`)
}

/** The logs in a file: itself, or those of an export zip with the main one first. */
export async function readInputs(
  path: string,
  read: (path: string, size: number) => Blob | Promise<Blob> = readFileAsBlob,
): Promise<Outcome<Inputs>> {
  const { size } = await stat(path)
  if (size >= MAX_DECODED_BYTES) return { ok: false, refusal: { code: 'too-large', params: {} } }
  warmSecondCore(size)
  const file = await read(path, size)
  const bundle = await unpack({ name: path, file })
  if (!bundle.ok) return bundle
  const inputOf = (log: NamedFile): Input =>
    log.file === file ? { ...log, hints: hintsOf(path) } : { name: `${path}/${log.name}`, file: log.file, hints: {} }
  return { ok: true, value: { ...bundle.value, logs: bundle.value.logs.map(inputOf) as Inputs['logs'] } }
}
