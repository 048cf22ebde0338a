// DSH's own test logs and logs that it really wrote, each imported into a real DSH and continued.
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { exportOf, importBytes, nextSetup } from '../dsh-tab/importing.ts'
import { faultsOf, judge } from '../support/judge/judge.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { requestFaults } from '../support/rig/model-request.ts'
import { storedLog } from '../support/rig/stored-log.ts'

test.use({ withPlugin: true })
test.setTimeout(400_000)

test('every log runs like a new session of its preset, exports, and loads afterwards', async ({ dsh }) => {
  const shared = process.env.FORGE_SHARED
  const { hydrate } = await import(pathToFileURL(join(shared, 'public-logs/hydrate.mjs')).href)
  const paths = globSync(['public-logs/v*/*.jsonl', 'recorded-logs/*.zstd'], { cwd: shared })
  expect(paths.length).toBeGreaterThanOrEqual(40)
  const offered = (await dsh.call('session.models')).current.model
  const ordinary = new Map()
  const imported = new Map<string, string>()

  for (const path of paths) {
    const stored = readFileSync(join(shared, path))
    const id = await importBytes(dsh, path.endsWith('.zstd') ? stored : Buffer.from(hydrate(stored.toString())))
    imported.set(path, id)
    const { header, events } = storedLog(dsh, id)
    if (events.findLast(({ type }) => type === 'plan/mode')?.data.active) await dsh.command(id, '/plan off')
    const { agentPreset } = header
    if (!ordinary.has(agentPreset)) {
      const fresh = await dsh.createSession({ agentPreset })
      await dsh.command(fresh, '/permission read-only')
      ordinary.set(agentPreset, await nextSetup(dsh, fresh))
    }
    expect.soft(await nextSetup(dsh, id), path).toEqual({ ...ordinary.get(agentPreset), model: offered })
    expect.soft(requestFaults(dsh.model.lastChat().messages), path).toEqual([])
    await exportOf(dsh, id)
  }
  await dsh.stop()
  for (const [path, id] of imported) expect.soft(faultsOf(await judge(dsh.logPath(id))), path).toEqual([])
})
