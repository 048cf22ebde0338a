import { existsSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { createInterface } from 'node:readline/promises'
import { parseArgs } from 'node:util'
import { SHARED_CWD } from '../engine/api/share.ts'
import type { NamedFile } from '../engine/api/types.ts'
import { parseLogName } from '../engine/format/location.ts'
import { diagnoseLog, repairLog, startEngine } from '../engine/index.ts'
import type { RepairRequest } from '../engine/repair/repair.ts'
import {
  attachmentsBeside,
  checkOnDisk,
  imagePath,
  linkedRowOnDisk,
  relativesOnDisk,
  sessionsFolderAbove,
} from './disk-folder.ts'
import { describeFindings, describeLosses } from './findings.ts'
import { type Input, readInputs, refuseFolder } from './input.ts'
import { EXISTS, EXIT, explainRefusal, print, printError, refuse, UsageError } from './output.ts'
import { placementSteps } from './placement.ts'
import { writeNewFile } from './write-file.ts'

const OPTIONS = {
  out: { type: 'string', short: 'o' },
  'keep-id': { type: 'boolean' },
  cwd: { type: 'string' },
  preset: { type: 'string' },
  'drop-attachment': { type: 'string', multiple: true },
  'drop-tool-changes': { type: 'boolean' },
  import: { type: 'boolean' },
} as const

/** A session without a working directory is not listed. Where nobody can be asked, it goes on here, read-only. */
async function askForCwd(): Promise<RepairRequest> {
  if (process.stdin.isTTY && process.stdout.isTTY) {
    const terminal = createInterface({ input: process.stdin, output: process.stdout })
    const answer = await terminal.question(`The log has lost its working directory. Which was it? [${process.cwd()}] `)
    terminal.close()
    return { cwd: resolve(answer.trim()) }
  }
  print('The log has lost its working directory, so the current one is taken. Give another with --cwd.')
  return { cwd: process.cwd(), imported: true }
}

/** A log is repaired with what the files beside it, its parent and its siblings hold. */
async function repairInput({ name, file, hints }: Input, request: RepairRequest) {
  const copies = hints.fileName && parseLogName(hints.fileName) ? await relativesOnDisk(name) : []
  const repair = (more?: RepairRequest) => repairLog(file, { ...request, copies, mustBeFound: true, hints, ...more })
  const outcome = await repair()
  if (outcome.ok || outcome.refusal.code !== 'no-cwd') return outcome
  const cwd = sessionsFolderAbove(name) && (await checkOnDisk(name)).rows[0]?.hints.cwd
  return repair(cwd ? { cwd } : await askForCwd())
}

/** The images of a shared session that the DSH around `out` has already. */
function imagesAt(out: string, media: NamedFile[]) {
  const attachments = attachmentsBeside(out)
  const ids = media.flatMap(({ name }) => /sha256:[\da-f]{64}/.exec(name) ?? [])
  return ids.filter((id) => attachments && imagePath(attachments, id))
}

export async function run(args: string[]) {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: OPTIONS })
  const [path] = positionals
  const { out, cwd } = values
  if (path === undefined || positionals.length > 1 || !out)
    throw new UsageError('Name one file, and a folder with --out.')
  refuseFolder(path)
  if (statSync(out, { throwIfNoEntry: false })?.isFile())
    throw new UsageError(`--out takes a folder, and ${out} is a file.`)
  await startEngine()
  const inputs = await readInputs(path)
  if (!inputs.ok) return refuse(path, explainRefusal(inputs.refusal))

  // A new id would part a subagent from its parent. In the sessions folder itself, the original still has the name.
  const mayKeepId = values['keep-id'] ?? (!cwd && !values.import && resolve(out) !== sessionsFolderAbove(path))
  const linked = mayKeepId && !inputs.value.imported ? await linkedRowOnDisk(path) : undefined
  const keepId = values['keep-id'] ?? linked !== undefined
  const options = {
    lostOrigin: linked?.lostOrigin,
    lostEvents: linked?.lostEvents,
    keepId,
    imported: values.import ?? (inputs.value.imported && !keepId ? true : undefined),
    keepAttachments: imagesAt(out, inputs.value.media),
    agentPreset: values.preset,
    dropAttachments: values['drop-attachment'],
    dropToolChanges: values['drop-tool-changes'],
  }
  const newIds = new Map<string | undefined, string>()
  for (const [index, input] of inputs.value.logs.entries()) {
    const { name, file } = input
    // A subagent's log must name its parent's new id.
    const before = inputs.value.imported ? await diagnoseLog(file) : undefined
    const stored = before?.ok ? before.value.header : undefined
    const parentSession = stored && newIds.get(stored.parentSession)
    // A shared session has no working directory of its own.
    const goesOnIn = cwd ?? (stored?.cwd === SHARED_CWD ? process.cwd() : undefined)
    const outcome = await repairInput(input, { ...options, parentSession, cwd: goesOnIn })
    if (!outcome.ok) {
      if (index === 0) return refuse(name, explainRefusal(outcome.refusal))
      printError(`${name} is left out. ${explainRefusal(outcome.refusal)}`)
      continue
    }
    const written = outcome.value
    const target = join(out, ...written.path)
    if (existsSync(target)) return refuse(target, EXISTS)
    await writeNewFile(target, written.file)
    if (stored) newIds.set(stored.id, written.header.id)
    print(
      written.findings.length ? `${name}:` : `${name}: No problems found in its content`,
      ...describeFindings(written),
      ...describeLosses(written),
      `Wrote ${target}`,
      ...placementSteps(written, { original: path, out, keepId }),
    )
  }
  return EXIT.ok
}
