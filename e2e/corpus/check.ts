// Usage: node check.ts [--seed N[,N...]] [--only KIND,...] [--versions 0,4] [--from HEALTHY_V0_LOG] [--keep]
// Repairs the corpus with the built command. Prints the cases that fail and keeps their files; --keep keeps all.
import { readFileSync, rmSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { basename, join } from 'node:path'
import { parseArgs } from 'node:util'
import { scratchFolder } from '../rig/scratch.ts'
import { makeCases } from './cases.ts'
import { scoreCommand } from './run-repair.ts'

const text = { type: 'string' } as const
const { values } = parseArgs({
  options: { seed: { ...text, default: '1' }, only: text, versions: text, from: text, keep: { type: 'boolean' } },
})
const selection = {
  only: values.only?.split(','),
  versions: values.versions?.split(',').map(Number),
  from: values.from && readFileSync(values.from),
}
const scratch = scratchFolder('corpus')
const tally = { passed: 0, failed: 0 }

async function work(cases, seed: string) {
  for (const damaged of cases) {
    const folder = join(scratch.path, `${damaged.id}.seed${seed}`)
    const faults = await scoreCommand(damaged, folder)
    tally[faults.length ? 'failed' : 'passed']++
    if (faults.length) console.log(`FAIL ${basename(folder)}: ${faults.join('; ')}`)
    else if (!values.keep) rmSync(folder, { recursive: true })
  }
}

for (const seed of values.seed.split(',')) {
  const cases = makeCases({ ...selection, seed })
  await Promise.all(Array.from({ length: availableParallelism() }, () => work(cases, seed)))
}
if (tally.failed || values.keep) console.log(`The files are in ${scratch.path}`)
else scratch.remove()
console.log(`${tally.passed} passed, ${tally.failed} failed`)
process.exitCode = tally.failed ? 1 : 0
