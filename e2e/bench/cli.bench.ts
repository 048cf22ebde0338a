// The built command from start to exit, beside DSH's own load of the same log, whose start-up is not counted.
import { scratchFolder } from '../support/rig/scratch.ts'
import { timeDshLoad } from './dsh-load.ts'
import { hasTargets, largeLog, LOGS } from './large-logs.ts'
import { interleave, printTable, SEED } from './measure.ts'
import { timeCommand } from './timed-run.ts'

const rows = []
for (const kind of LOGS) {
  using folder = scratchFolder('cli')
  const { path: healthy, damagedCopy, label } = largeLog(kind)
  const damaged = damagedCopy()
  const { dsh, check, repair } = await interleave(
    {
      dsh: () => timeDshLoad(healthy),
      check: () => timeCommand(['check', healthy]),
      repair: () => timeCommand(['repair', damaged, '--out', folder.path]),
    },
    2,
  )
  const peer = dsh.map(({ wallMs }) => wallMs)
  rows.push(
    { name: `check, ${label}`, ours: check.map(({ ms }) => ms), peer },
    {
      name: `check, ${label}: peak memory`,
      ours: check.map(({ mib }) => mib),
      peer: dsh.map(({ peakRssMiB }) => peakRssMiB),
      unit: 'MiB',
      target: hasTargets(kind) && { under: 200 },
    },
    { name: `repair, ${label}`, ours: repair.map(({ ms }) => ms), peer },
  )
}
printTable(`Seed ${SEED}`, rows)
