// Usage: node check.ts [--seed N,...] [--only KIND,...] [--versions 0,4] [--from HEALTHY_V0_LOG] [--command] [--keep]
// Repairs the corpus with the engine's source, or with the built command. Prints the cases that fail and saves their
// files; --keep saves those of every case.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { scratchFolder } from '../rig/scratch.ts'
import { makeCases } from './cases.ts'
import { saveFile, scoreCommand, scoreEngine } from './run-repair.ts'

const text = { type: 'string' } as const
const flag = { type: 'boolean' } as const
const { values } = parseArgs({
  options: { seed: { ...text, default: '1' }, only: text, versions: text, from: text, command: flag, keep: flag },
})
const selection = {
  only: values.only?.split(','),
  versions: values.versions?.split(',').map(Number),
  from: values.from && readFileSync(values.from),
}
const scoreRepair = values.command ? scoreCommand : scoreEngine
const crashed = (error) => ({ faults: [error.stack.split('\n', 3).join(' ')], outputs: [] })
const scratch = scratchFolder('corpus')
const tally = { passed: 0, failed: 0 }

for (const seed of values.seed.split(',')) {
  for (const damaged of makeCases({ ...selection, seed })) {
    const label = `${damaged.id}.seed${seed}`
    const { faults, outputs } = await scoreRepair(damaged).catch(crashed)
    tally[faults.length ? 'failed' : 'passed']++
    if (faults.length) console.log(`FAIL ${label}: ${faults.join('; ')}`)
    else if (!values.keep) continue
    saveFile(join(scratch.path, label), damaged)
    outputs.forEach((output, index) => saveFile(join(scratch.path, label, `repaired-${index + 1}`), output))
  }
}
if (tally.failed || values.keep) console.log(`The files are in ${scratch.path}`)
else scratch.remove()
console.log(`${tally.passed} passed, ${tally.failed} failed`)
process.exitCode = tally.failed ? 1 : 0
