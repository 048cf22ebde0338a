// Repairs a case, with the engine in this process or with the built command, and scores the result.
import { execFile } from 'node:child_process'
import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { isDeepStrictEqual, promisify } from 'node:util'
import { repairLog, startEngine, unpack } from '../../../workers/engine/index.ts'
import { readEvents } from '../judge/judge.ts'
import { BUILT_CLI, PRODUCT_NODE } from '../rig/paths.ts'
import { scratchFolder } from '../rig/scratch.ts'
import type { Case } from './cases.ts'
import { type Output, score } from './score.ts'

const REFUSED = 2

export interface Scored {
  faults: string[]
  outputs: Output[]
}

export function saveFile(folder: string, { name, bytes }: Output) {
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, name), bytes)
  return join(folder, name)
}

async function repairInProcess({ name, bytes }: Output) {
  await startEngine()
  const bundle = await unpack({ name, file: new Blob([bytes]) })
  if (!bundle.ok) return bundle
  const [main] = bundle.value.logs
  const repaired = await repairLog(main.file, { hints: { fileName: basename(main.name) } })
  if (!repaired.ok) return repaired
  const { path, file, findingCounts } = repaired.value
  return { output: { name: path[2], bytes: await file.bytes(), warnsOfOrder: 'writer-guessed' in findingCounts } }
}

/** Also checks that repairing twice equals repairing once. */
export async function scoreEngine(damaged: Case): Promise<Scored> {
  const { output, refusal } = await repairInProcess(damaged)
  if (refusal)
    return { faults: damaged.expect === 'refuse' ? [] : [`refused: ${JSON.stringify(refusal)}`], outputs: [] }
  const faults = await score(damaged, [output])
  if (!faults.length) {
    const { output: again } = await repairInProcess(output)
    const isSame = again && isDeepStrictEqual(readEvents(again.bytes).events, readEvents(output.bytes).events)
    if (!isSame) faults.push('a second repair changed the events')
  }
  return { faults, outputs: [output] }
}

export async function scoreCommand(damaged: Case): Promise<Scored> {
  using scratch = scratchFolder('repair')
  const input = saveFile(join(scratch.path, 'session'), damaged)
  const out = join(scratch.path, 'repaired')
  const running = promisify(execFile)(PRODUCT_NODE, [BUILT_CLI, 'repair', input, '--out', out], { timeout: 30_000 })
  const { code = 0, signal, stdout, stderr } = await running.catch((error) => error)
  const paths = globSync('**/session*.jsonl.zstd', { cwd: out })
  const outputs = paths.map((path) => ({
    name: basename(path),
    bytes: readFileSync(join(out, path)),
    warnsOfOrder: stdout.includes('is a guess'),
  }))
  if (code !== (damaged.expect === 'refuse' ? REFUSED : 0)) {
    return { faults: [`exit ${code ?? signal}: ${stderr.trim().slice(0, 300)}`], outputs }
  }
  if (!readFileSync(input).equals(damaged.bytes)) return { faults: ['changed the input file'], outputs }
  return { faults: await score(damaged, outputs), outputs }
}
