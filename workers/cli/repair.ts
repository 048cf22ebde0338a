import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { SHARED_CWD } from '../engine/api/share.ts'
import type { NamedFile } from '../engine/api/types.ts'
import { repairRow } from '../engine/folder/repair.ts'
import { diagnoseLog, repairLog, startEngine } from '../engine/index.ts'
import type { RepairRequest } from '../engine/rewrite/repair.ts'
import { attachmentsBeside, checkOnDisk, hasRelatives, imagePath } from './disk-folder.ts'
import { describeFindings } from './findings.ts'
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

/** A log inside a sessions folder is repaired with what its siblings, its parent and its older generations hold. */
async function repairInput({ name, file, hints }: Input, request: RepairRequest) {
  const checked = hints.projectFolder !== undefined && (await hasRelatives(name)) ? await checkOnDisk(name) : undefined
  const row = checked?.rows[0]
  if (!checked || !row)
    return repairLog(file, { ...request, sharesFrames: true, hints: { ...hints, cwd: request.cwd } })
  if (row.donor) print(`Bringing back ${row.donor.messages} messages from ${row.donor.path}`)
  return repairRow(checked.folder, row, request)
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
  const { out, cwd, 'keep-id': keepId = false } = values
  if (path === undefined || positionals.length > 1 || !out)
    throw new UsageError('Name one file, and a folder with --out.')
  refuseFolder(path)
  if (statSync(out, { throwIfNoEntry: false })?.isFile())
    throw new UsageError(`--out takes a folder, and ${out} is a file.`)
  await startEngine()
  const inputs = await readInputs(path)
  if (!inputs.ok) return refuse(path, explainRefusal(inputs.refusal))

  const options = {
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
      written.findings.length ? `${name}:` : `${name}: No problems found`,
      ...describeFindings(written),
      `Wrote ${target}`,
      ...placementSteps(written, out, keepId),
    )
  }
  return EXIT.ok
}
