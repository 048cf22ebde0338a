import { existsSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import { parseArgs } from 'node:util'
import type { WrittenLog } from '../engine/api/types.ts'
import { diagnoseLog, repairLog, startEngine } from '../engine/index.ts'
import { cwdOfSiblings, readInputs } from './input.ts'
import { describeFindings, EXIT, explainRefusal, print, printError, UsageError } from './output.ts'
import { writeNewFile } from './write-file.ts'

const OPTIONS = {
  out: { type: 'string' },
  'keep-id': { type: 'boolean' },
  cwd: { type: 'string' },
  preset: { type: 'string' },
  'drop-attachment': { type: 'string', multiple: true },
  'drop-tool-changes': { type: 'boolean' },
} as const

function advice({ header: { cwd }, path }: WrittenLog, keepsId: boolean) {
  const place = `~/.dsh/sessions/${path.join('/')}`
  return [
    keepsId
      ? `Stop DSH, rename the original to ${path[2]}.bak, and put this file at exactly ${place}`
      : `Stop DSH and put this file at exactly ${place}`,
    ...(cwd === undefined ? ['The session has no working directory. Give one with --cwd.'] : []),
    ...(cwd !== undefined && !isAbsolute(cwd)
      ? [`DSH on this system refuses the working directory ${cwd}. Give another with --cwd.`]
      : []),
  ]
}

function refuse(name: string, reason: string) {
  printError(`${name}: ${reason}`)
  return EXIT.refused
}

export async function run(args: string[]) {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: OPTIONS })
  const [path] = positionals
  const { out, cwd, 'keep-id': keepId = false } = values
  if (path === undefined || positionals.length > 1 || !out)
    throw new UsageError('Name one file, and a folder with --out.')
  await startEngine()
  const inputs = await readInputs(path)
  if (!inputs.ok) return refuse(path, explainRefusal(inputs.refusal))

  const options = {
    keepId,
    cwd,
    agentPreset: values.preset,
    dropAttachments: values['drop-attachment'],
    dropToolChanges: values['drop-tool-changes'],
  }
  const siblingCwd = cwd ?? (await cwdOfSiblings(path))
  const newIds = new Map<string | undefined, string>()
  for (const [index, { name, file, hints }] of inputs.value.entries()) {
    // A subagent's log must name its parent's new id.
    const before = inputs.value.length > 1 ? await diagnoseLog(file) : undefined
    const stored = before?.ok ? before.value.header : undefined
    const parentSession = stored && newIds.get(stored.parentSession)
    const outcome = await repairLog(file, { ...options, parentSession, hints: { ...hints, cwd: siblingCwd } })
    if (!outcome.ok) {
      if (index === 0) return refuse(name, explainRefusal(outcome.refusal))
      printError(`${name} is left out. ${explainRefusal(outcome.refusal)}`)
      continue
    }
    const written = outcome.value
    const target = join(out, ...written.path)
    if (existsSync(target)) return refuse(target, 'The file exists already, and is never overwritten.')
    await writeNewFile(target, written.file)
    if (stored) newIds.set(stored.id, written.header.id)
    print(
      written.findings.length ? `${name}:` : `${name}: No problems found`,
      ...describeFindings(written),
      `Wrote ${target}`,
      ...advice(written, keepId),
    )
  }
  return EXIT.ok
}
