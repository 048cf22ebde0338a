// Repairs a case with the built command, as a user does.
import { execFile } from 'node:child_process'
import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { promisify } from 'node:util'
import { BUILT_CLI, PRODUCT_NODE } from '../rig/paths.ts'
import type { Case } from './cases.ts'
import { score } from './score.ts'

const REFUSED = 2

/** Leaves the input in `folder/session/` and the outputs in `folder/repaired/`, and returns the faults. */
export async function scoreCommand(damaged: Case, folder: string) {
  const input = join(folder, 'session', damaged.name)
  const out = join(folder, 'repaired')
  mkdirSync(join(folder, 'session'), { recursive: true })
  writeFileSync(input, damaged.bytes)
  const args = [BUILT_CLI, 'repair', input, '--out', out]
  const {
    code = 0,
    signal,
    stderr,
  } = await promisify(execFile)(PRODUCT_NODE, args, { timeout: 30_000 }).catch((error) => error)
  if (code !== (damaged.expect === 'refuse' ? REFUSED : 0))
    return [`exit ${code ?? signal}: ${stderr.trim().slice(0, 300)}`]
  if (!readFileSync(input).equals(damaged.bytes)) return ['changed the input file']
  const paths = globSync('**/session*.jsonl.zstd', { cwd: out })
  return score(
    damaged,
    paths.map((path) => ({ name: basename(path), bytes: readFileSync(join(out, path)) })),
  )
}
