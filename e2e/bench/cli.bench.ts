// The built command from start to exit, beside DSH's own load of the same log, whose start-up is not counted.
import { spawnSync } from 'node:child_process'
import assert from 'node:assert'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { makeLargeLog, withDamagedFrame } from '../corpus/large-log.ts'
import { BUILT_CLI } from '../rig/paths.ts'
import { scratchFolder } from '../rig/scratch.ts'
import { timeDshLoad } from './dsh-load.ts'
import { interleave, printTable, SEED, time } from './measure.ts'

const forge = (...args: string[]) =>
  time(() => assert.equal(spawnSync(process.execPath, [BUILT_CLI, ...args]).status, 0))

const rows = []
for (const [mb, profile] of [
  [1, 'streaming'],
  [100, 'streaming'],
  [100, 'tools'],
] as const) {
  using folder = scratchFolder('cli')
  const { bytes } = makeLargeLog({ mb, profile, seed: SEED })
  const [healthy, damaged] = ['healthy', 'damaged'].map((name) => join(folder.path, `${name}.jsonl.zstd`))
  writeFileSync(healthy, bytes)
  writeFileSync(damaged, withDamagedFrame(bytes))
  const samples = await interleave(
    {
      dsh: async () => (await timeDshLoad(healthy)).wallMs,
      check: () => forge('check', healthy),
      repair: () => forge('repair', damaged, '--out', folder.path),
    },
    3,
  )
  rows.push(
    ...['check', 'repair'].map((name) => ({
      name: `${name}, ${mb} MiB, ${profile}`,
      ours: samples[name],
      peer: samples.dsh,
    })),
  )
}
printTable(`Seed ${SEED}`, rows)
