import { readdir, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { parseArgs } from 'node:util'
import { parseLogName } from '../engine/format/location.ts'
import { type Diagnosis, diagnoseLog, startEngine } from '../engine/index.ts'
import { readInputs } from './input.ts'
import { describeFindings, EXIT, explainFinding, explainRefusal, print, UsageError } from './output.ts'

type Result = { path: string } & (Diagnosis | { health: 'unreadable'; error: string })

const EXIT_OF_HEALTH = { healthy: EXIT.ok, damaged: EXIT.damaged, unsupported: EXIT.refused, unreadable: EXIT.refused }

const unreadable = (path: string, error: string): Result => ({ path, health: 'unreadable', error })

/** DSH reads only the highest generation in a session's folder. */
async function logsIn(folder: string) {
  const logs = (await readdir(folder, { recursive: true })).filter((name) => /\.jsonl(\.zstd)?$/.test(name)).sort()
  const versionOf = (name: string) => parseLogName(basename(name))?.version
  const highest = new Map<string, number>()
  for (const name of logs) highest.set(dirname(name), Math.max(highest.get(dirname(name)) ?? 0, versionOf(name) ?? 0))
  return logs
    .filter((name) => (versionOf(name) ?? Infinity) >= (highest.get(dirname(name)) ?? 0))
    .map((name) => join(folder, name))
}

async function* check(path: string): AsyncGenerator<Result> {
  try {
    if ((await stat(path)).isDirectory()) {
      const logs = await logsIn(path)
      if (logs.length === 0) yield unreadable(path, 'The folder holds no session log.')
      for (const log of logs) yield* check(log)
      return
    }
    const inputs = await readInputs(path)
    if (!inputs.ok) yield unreadable(path, explainRefusal(inputs.refusal))
    for (const { name, file, hints } of inputs.ok ? inputs.value : []) {
      const outcome = await diagnoseLog(file, { hints })
      yield outcome.ok ? { path: name, ...outcome.value } : unreadable(name, explainRefusal(outcome.refusal))
    }
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error
    yield unreadable(path, error.message)
  }
}

function describe(result: Result) {
  if (result.health === 'unreadable') return [`${result.path}: unreadable. ${result.error}`]
  const verdict = result.health === 'healthy' ? 'No problems found' : result.health
  return [
    `${result.path}: ${verdict} (format v${result.header.version}, ${result.events} events)`,
    ...describeFindings(result),
  ]
}

export async function run(args: string[]) {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: { json: { type: 'boolean' } } })
  if (positionals.length === 0) throw new UsageError('Name a log or a sessions folder to check.')
  await startEngine()
  const results: Result[] = []
  for (const path of positionals) {
    for await (const result of check(path)) {
      results.push(result)
      if (!values.json) print(...describe(result))
    }
  }
  const explained = (result: Result) =>
    'findings' in result ? { ...result, findings: result.findings.map(explainFinding) } : result
  if (values.json) console.log(JSON.stringify(results.map(explained), null, 2))
  return results.reduce((worst, { health }) => Math.max(worst, EXIT_OF_HEALTH[health]), EXIT.ok)
}
