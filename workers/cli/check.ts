import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import type { SessionRow } from '../engine/api/folder.ts'
import { isBeyondRepair } from '../engine/api/codes.ts'
import { IMPACT_TEXTS, impactKey, RELEASE_NAMES } from '../engine/api/texts.ts'
import { diagnoseLog, startEngine } from '../engine/index.ts'
import { MIB } from '../engine/limits.ts'
import { openOnDisk } from './disk-blob.ts'
import { checkOnDisk, sessionsFolderAbove } from './disk-folder.ts'
import { explainUnfound } from './dsh-home.ts'
import { describeFindings, describePlace, explainFinding } from './findings.ts'
import { readFileAsBlob, readInputs } from './input.ts'
import { EXIT, explainRefusal, isSystemError, print, printJson, UsageError } from './output.ts'
import { progressLine } from './progress.ts'

type Result = Pick<SessionRow, 'path' | 'health'> & Partial<SessionRow>

const EXIT_OF_HEALTH = { healthy: EXIT.ok, damaged: EXIT.damaged, unsupported: EXIT.refused, unreadable: EXIT.refused }

/** A file that is read from disk stays open, and a shell's pattern can name thousands of small ones. */
const read = (path: string, size: number) => (size > 8 * MIB ? openOnDisk(path) : readFileAsBlob(path))

const unreadable = (path: string, error: string): Result => ({ path, health: 'unreadable', error })

function resultOf(root: string, { path, refusal, error, hints: _, ...row }: SessionRow): Result {
  const reason = refusal ? explainRefusal(refusal) : error
  return { path: join(root, path), ...row, ...(reason !== undefined && { error: reason }) }
}

async function checkAll(path: string) {
  const line = progressLine()
  const { root, rows } = await checkOnDisk(path, ({ done, total }) => line.show(`${done} of ${total} sessions`))
  line.clear()
  return rows.length ? rows.map((row) => resultOf(root, row)) : [unreadable(path, 'The folder holds no session log.')]
}

async function* check(path: string): AsyncGenerator<Result> {
  try {
    if ((await stat(path)).isDirectory()) return yield* await checkAll(path)
    // A file in a sessions folder is judged with its place. DSH does not read an older format or a backup there.
    const placed = sessionsFolderAbove(path) ? await checkOnDisk(path) : undefined
    if (placed?.rows.length) return yield* placed.rows.map((row) => resultOf(placed.root, row))
    const inputs = await readInputs(path, read)
    if (!inputs.ok) yield unreadable(path, explainRefusal(inputs.refusal))
    for (const { name, file, hints } of inputs.ok ? inputs.value.logs : []) {
      const outcome = await diagnoseLog(file, { hints })
      yield outcome.ok ? { path: name, ...outcome.value } : unreadable(name, explainRefusal(outcome.refusal))
    }
  } catch (error) {
    if (!isSystemError(error)) throw error
    yield unreadable(path, explainUnfound(error))
  }
}

function describe({
  path,
  health,
  header,
  title,
  events = 0,
  findings = [],
  findingCounts = {},
  error = '',
  release = '0.2',
  impact = 'none',
  ...place
}: Result) {
  const verdict = health === 'healthy' ? 'No problems found' : health
  return [
    header ? `${path}: ${verdict} (format v${header.version}, ${events} events)` : `${path}: unreadable. ${error}`,
    ...(title ? [`  Title: ${title}`] : []),
    ...(impact === 'none' ? [] : [`  In ${RELEASE_NAMES[release]}: ${IMPACT_TEXTS[impactKey(impact, release)]}.`]),
    ...describePlace(place),
    ...describeFindings({ findings, findingCounts, release }),
  ]
}

function summarise(results: Result[]) {
  const named = (heading: string, isOne: (result: Result) => unknown) => {
    const paths = results.filter(isOne).map(({ path, title }) => `  ${path}${title ? ` (${title})` : ''}`)
    return paths.length ? [`${heading}:`, ...paths] : []
  }
  const healthy = results.filter(({ health }) => health === 'healthy').length
  return [
    '',
    `${healthy} of ${results.length} logs are healthy.`,
    ...named('These stop DSH from starting, or from listing any session', ({ blocksStartup }) => blocksStartup),
    ...named('These will fail the next upgrade', ({ failsUpgrade }) => failsUpgrade),
    ...named('These are misplaced', ({ misplaced }) => misplaced),
    ...(results.some(({ health, blocksStartup }) => health === 'damaged' || blocksStartup)
      ? ['To repair them all, run "message-forge open" and choose Sessions folder.']
      : []),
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
  const explained = (result: Result) => ({ ...result, findings: result.findings?.map(explainFinding) })
  if (values.json) printJson(results.map(explained))
  else if (results.length > 1) print(...summarise(results))
  else if (results[0]?.health === 'damaged' && !results[0].findings?.some(isBeyondRepair))
    print('', 'For a repaired copy, run "message-forge repair FILE --out DIR".')
  return results.reduce((worst, { health }) => Math.max(worst, EXIT_OF_HEALTH[health]), EXIT.ok)
}
