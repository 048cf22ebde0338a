// Codex's apply_patch scenarios, through real DSH.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { configure, openSession, readTree } from '../edit-tool/driver.ts'
import { expect, test } from '../support/rig/fixtures.ts'

const REFUSED_BY_CODEX = /^0(0[5-9]|1[23])_/
/** Codex overwrites a file in 010 and 011, and keeps half of a failed patch in 015. */
const REFUSED_ON_PURPOSE = /^01[015]_/

test.use({ withPlugin: true })

test("Codex's scenarios give Codex's trees, except where that loses work", async ({ stoppedDsh: dsh }) => {
  const scenarios = join(process.env.FORGE_SHARED, 'edit-cases/public/codex-apply-patch')
  const treeOf = (folder: string) => (existsSync(folder) ? readTree(folder) : {})
  configure(dsh)
  await dsh.start()
  const names = readdirSync(scenarios)
  expect(names.length).toBeGreaterThanOrEqual(23)
  for (const name of names) {
    const [input, expected] = ['input', 'expected'].map((side) => treeOf(join(scenarios, name, side)))
    const session = await openSession(dsh, input)
    for (const path of Object.keys(input)) await session.read(path)
    const { isError, text } = await session.edit({ input: readFileSync(join(scenarios, name, 'patch.txt'), 'utf8') })
    expect.soft(isError, `${name}: ${text}`).toBe(REFUSED_BY_CODEX.test(name) || REFUSED_ON_PURPOSE.test(name))
    expect.soft(readTree(session.folder), name).toEqual(REFUSED_ON_PURPOSE.test(name) ? input : expected)
  }
})
