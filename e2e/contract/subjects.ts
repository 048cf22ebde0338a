import { readFileSync } from 'node:fs'
import { askHost } from '../dsh-tab/chat.ts'
import { faultsOf, judge, readEvents } from '../judge/judge.ts'
import { Dsh } from '../rig/dsh.ts'
import { expect, test as base } from '../rig/fixtures.ts'
import { bootFake } from './fake/boot.ts'
import type { Release } from './fake/services.ts'

export const FAKES: Release[] = [
  { name: 'a fake of 0.1.5', formatVersion: 3, isLater: false },
  { name: 'a fake of 0.1.7', formatVersion: 4, isLater: true },
  { name: 'a fake of the source since', formatVersion: 4, isLater: true, isLatest: true },
]

export const test = base.extend<{ release?: Release; inside: object; fakeDsh: Dsh }>({
  release: [FAKES[1], { option: true }],
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  inside: ({}, use) => use({}),
  fakeDsh: async ({ model, release, inside }, use) => {
    const dsh = new Dsh(model, bootFake(release, inside))
    await dsh.start()
    await use(dsh)
    await dsh[Symbol.asyncDispose]()
  },
})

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
