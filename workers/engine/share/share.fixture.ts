import { unzipSync } from 'fflate'
import { expect } from 'vitest'
import { bytesOf } from '../../../e2e/support/corpus/storage.ts'
import { faultsOf, judgeBytes } from '../../../e2e/support/judge/judge.ts'
import { defaultShareOptions } from '../api/share.ts'
import { scanPieces } from '../container/scan.ts'
import { unwrap } from '../container/unwrap.ts'
import { repairLog, startEngine } from '../index.ts'
import { openSharer } from './sharer.ts'

await startEngine()

export const blobOf = (log) => new Blob([bytesOf(log)])
export const bufferOf = async (file: Blob) => Buffer.from(await file.arrayBuffer())

export function valueOf(outcome) {
  expect(outcome.refusal).toBeUndefined()
  return outcome.value
}

export async function share(log, options = {}, source = {}) {
  const sharer = valueOf(await openSharer({ main: { file: blobOf(log) }, ...source }))
  return valueOf(await sharer.export({ ...defaultShareOptions(), ...options }))
}

export async function textOfLog(file: Blob) {
  let text = ''
  for await (const piece of scanPieces((await unwrap(file)).file)) text += Buffer.from(piece.text).toString()
  return text
}

/** All that a recipient can read in the file. */
export async function everythingIn({ name, file }) {
  if (name.endsWith('.md')) return name + (await file.text())
  if (name.endsWith('.html')) return name + (await file.text()) + (await textOfLog(file))
  const entries = Object.entries(unzipSync(await bufferOf(file)))
  return name + entries.map(([path, bytes]) => path + Buffer.from(bytes).toString()).join('\n')
}

/** Has DSH's own code judge the log, and returns its verdict. */
export async function judged({ file, path }) {
  const verdict = await judgeBytes(await bufferOf(file), path[2], { texts: true })
  expect(faultsOf(verdict)).toEqual([])
  return verdict
}

export const imported = async ({ file }, options = {}) =>
  valueOf(await repairLog(file, { cwd: '/srv/app', ...options }))
