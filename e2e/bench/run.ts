// Usage: npm run bench [NAME...]    Runs e2e/bench/NAME.bench.ts, or all but `gigabyte`, each in its own process.
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { cpus } from 'node:os'
import { join } from 'node:path'
// Every benchmark inherits the seed, and the folder of large logs.
import './large-logs.ts'

const SUFFIX = '.bench.ts'
const known = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length))
// Its logs take minutes to make.
const byDefault = known.filter((name) => name !== 'gigabyte')
const names = process.argv.length > 2 ? process.argv.slice(2) : byDefault
const unknown = names.find((name) => !known.includes(name))
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Known: ${known.join(', ')}`)
  process.exit(2)
}

console.log(`${cpus().length} x ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}`)
for (const name of names) {
  console.log(`\n## ${name}`)
  const { status } = spawnSync(process.execPath, [join(import.meta.dirname, name + SUFFIX)], { stdio: 'inherit' })
  if (status !== 0) process.exitCode = 1
}
