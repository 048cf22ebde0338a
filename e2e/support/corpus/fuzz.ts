// Usage: node fuzz.ts [--seed N] [--seconds 60] [--case N] [HEALTHY_LOG...]
// Damages small logs at random until the time is up. Prints the cases that fail and saves their files; --case runs one
// again. If a case hangs, the title of the process names it.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { startEngine } from '../../../workers/engine/index.ts'
import { readEvents } from '../judge/judge.ts'
import { scratchFolder } from '../rig/scratch.ts'
import { faultsOnFuzzCase, makeFuzzCase } from './fuzz-cases.ts'
import { saveFile } from './run-repair.ts'

const text = { type: 'string' } as const
const { values, positionals } = parseArgs({
  options: { seed: { ...text, default: '1' }, seconds: { ...text, default: '60' }, case: text },
  allowPositionals: true,
})
const logs = positionals
  .map((path) => readEvents(readFileSync(path), path.endsWith('.zstd')))
  .map((log) => ({ ...log, version: log.header.version }))
const deadline = performance.now() + 1000 * Number(values.seconds)
const scratch = scratchFolder('fuzz')
const tally = { passed: 0, failed: 0 }

await startEngine()
for (let number = Number(values.case ?? 0); performance.now() < deadline; number++) {
  const label = `${values.seed}.${number}`
  process.title = `fuzz ${label}`
  const damaged = makeFuzzCase(label, logs.length ? logs : undefined)
  const faults = await faultsOnFuzzCase(damaged)
  tally[faults.length ? 'failed' : 'passed']++
  if (faults.length) {
    console.log(`FAIL ${label} ${damaged.name} (${damaged.mutations.join()}): ${faults.join('; ')}`)
    saveFile(join(scratch.path, label), damaged)
  }
  if (values.case) break
}
if (tally.failed) console.log(`The files are in ${scratch.path}`)
else scratch.remove()
console.log(`${tally.passed} passed, ${tally.failed} failed`)
process.exitCode = tally.failed ? 1 : 0
