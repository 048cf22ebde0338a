import { readFileSync } from 'node:fs'
import { askHost } from '../dsh-tab/chat.ts'
import { faultsOf, judge, readEvents } from '../support/judge/judge.ts'
import type { Dsh } from '../support/rig/dsh.ts'
import { expect } from '../support/rig/fixtures.ts'

export const write = (path: string, content: string) => ({
  tools: [['write', { file_path: path, content }]],
  chunk: 1000,
})

export const refusalOf = async (dsh: Dsh, name: string, request: object) =>
  (await askHost(dsh, name, request)).refusal?.code

/** Stops DSH, and gives the format of these sessions' logs, each of which the judge must take. */
export async function judged(dsh: Dsh, sessionIds: string[]) {
  await dsh.stop()
  for (const id of sessionIds) expect(faultsOf(await judge(dsh.logPath(id))), `the judge takes ${id}`).toEqual([])
  return readEvents(readFileSync(dsh.logPath(sessionIds[0]))).header.version
}
