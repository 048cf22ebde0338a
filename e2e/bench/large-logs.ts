// The large logs that benchmarks share. Each is made once in a run, by a process of its own: a command that a
// benchmark starts would otherwise count the maker's memory in its peak.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type LargeLogOptions, withDamagedFrame } from '../support/corpus/large-log.ts'
import { fileName } from '../support/corpus/storage.ts'
import { scratchFolder } from '../support/rig/scratch.ts'
import { SEED } from './measure.ts'

export type LogKind = Pick<LargeLogOptions, 'mb' | 'profile' | 'shape'>

/** FORGE_MB makes the large logs smaller, to see that a benchmark runs. */
export const LARGE_MB = Number(process.env.FORGE_MB ?? 100)

const ALL_LOGS: LogKind[] = [
  { mb: 1, profile: 'streaming', shape: 'v4' },
  { mb: LARGE_MB, profile: 'streaming', shape: 'v4' },
  { mb: LARGE_MB, profile: 'tools', shape: 'v4' },
  { mb: LARGE_MB, profile: 'tools', shape: 'v4-one-frame' },
  { mb: LARGE_MB, profile: 'streaming', shape: 'v0' },
  { mb: LARGE_MB, profile: 'tools', shape: 'v0' },
]

const labelOf = ({ mb, profile, shape }: LogKind) => `${shape}, ${profile}, ${mb} MiB`

/** FORGE_ONLY is a pattern that chooses among them, such as `v4, tools`. */
export const LOGS = ALL_LOGS.filter((kind) => new RegExp(process.env.FORGE_ONLY ?? '').test(labelOf(kind)))

/** Where a log is changed or damaged, as a share of its length, and the target as a ratio to DSH's load. */
export const PLACES = [
  { name: 'in the last tenth', share: 0.95, ratio: 4 },
  { name: 'in the middle', share: 0.5, ratio: 1.5 },
]

/** The targets are for large logs in the format of the current DSH. */
export const hasTargets = ({ mb, shape }: LogKind) => mb > 1 && shape !== 'v0'

const MAKER = join(import.meta.dirname, '../support/corpus/large-log.ts')

function ownFolder() {
  const { path, remove } = scratchFolder('logs')
  process.once('exit', remove)
  return path
}
// The benchmarks that run.ts starts inherit the folder.
process.env.FORGE_LOGS ??= ownFolder()

/** The log's file, under the name that DSH gives it. `damagedCopy` gives the path of one with a destroyed frame. */
export function largeLog({ mb, profile = 'streaming', shape = 'v4' }: LogKind) {
  const folder = join(process.env.FORGE_LOGS, `${mb}-${profile}-${shape}`)
  const name = fileName(shape === 'v0' ? 0 : 4)
  const [path, countsPath] = [name, 'counts.json'].map((file) => join(folder, file))
  if (!existsSync(countsPath)) {
    mkdirSync(folder, { recursive: true })
    const options = Object.entries({ mb, profile, shape, seed: SEED, out: path }).map((pair) => `--${pair.join('=')}`)
    writeFileSync(countsPath, execFileSync(process.execPath, [MAKER, ...options]))
  }
  const counts = JSON.parse(readFileSync(countsPath, 'utf8'))
  const label = labelOf({ mb, profile, shape })
  function damagedCopy(share = 0.5) {
    const damagedPath = join(folder, `damaged-${share}.jsonl.zstd`)
    writeFileSync(damagedPath, withDamagedFrame(readFileSync(path), share))
    return damagedPath
  }
  const title = `${label}: ${counts.events} events in ${counts.frames} frames, seed ${SEED}`
  return { path, damagedCopy, counts, label, title }
}
