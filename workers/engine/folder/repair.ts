// "Repair all": new sessions are written, originals that DSH cannot use are renamed, and a record of it all comes first.
import type { DoneStep, FolderProgress, RepairRun, RepairStep, SessionRow } from '../api/folder.ts'
import type { WrittenLog } from '../api/types.ts'
import { sha256Of } from '../container/digest.ts'
import { scanPieces } from '../container/scan.ts'
import { logName } from '../format/location.ts'
import { MIB } from '../limits.ts'
import { repairLog, type RepairRequest } from '../repair/repair.ts'
import { exists, type Folder, nameOf, type WritableFolder } from './folder.ts'
import { newRecord, recordFile } from './records.ts'
import { relativesOf } from './relatives.ts'

/** The record is saved once for each batch, ahead of the batch's changes. */
const BATCH_STEPS = 25
const BATCH_BYTES = 32 * MIB

/** Repairs one log of a checked folder with all that the folder knows about it. */
export async function repairRow(folder: Folder, row: SessionRow, request: RepairRequest = {}) {
  const { path, hints, donor, keepsId: keepId, lostOrigin, lostEvents } = row
  const copies = donor && (await relativesOf(folder, path))
  return repairLog(await folder.read(path), { ...request, hints, copies, keepId, lostOrigin, lostEvents })
}

export interface FolderRepair {
  rows: SessionRow[]
  steps: RepairStep[]
  isCompressed: boolean
  /** For the sessions that need a working directory. */
  cwd?: string
  onProgress?: (progress: FolderProgress) => void
  /** Stops after the step under way. What was done stays, and can be undone. */
  signal?: AbortSignal
}

interface Prepared {
  done: DoneStep
  file?: Blob
}

async function asStored({ file, path: [project, session], header }: WrittenLog, isCompressed: boolean) {
  const texts: Blob[] = []
  if (!isCompressed) for await (const { text } of scanPieces(file)) texts.push(new Blob([text]))
  return {
    file: isCompressed ? file : new Blob(texts),
    path: `${project}/${session}/${logName(header.version, isCompressed)}`,
  }
}

async function freeBackupPath(folder: Folder, path: string) {
  for (let number = 1; ; number++) {
    const backup = `${path}${number > 1 ? `.${number}` : ''}.bak`
    if (!(await exists(folder, backup))) return backup
  }
}

const setAside = async (folder: Folder, path: string): Promise<Prepared> => ({
  done: { path, sha256: await sha256Of(await folder.read(path)), backup: await freeBackupPath(folder, path) },
})

async function writeVerified(folder: WritableFolder, { path, sha256 }: NonNullable<DoneStep['written']>, file: Blob) {
  if (await exists(folder, path)) throw new Error(`${path} exists already.`)
  await folder.write(path, file)
  if ((await sha256Of(await folder.read(path))) === sha256) return
  await folder.remove(path)
  throw new Error(`${path} did not reach the disk whole.`)
}

async function apply(folder: WritableFolder, { done: { path, backup, written }, file }: Prepared) {
  const write = async () => written && file && writeVerified(folder, written, file)
  if (!backup) return write()
  if (written?.path !== path) return write().then(() => folder.rename(path, nameOf(backup)))
  await folder.rename(path, nameOf(backup))
  await write().catch(async (error: unknown) => {
    // A browser makes the empty file before it fills it.
    if ((await exists(folder, path)) && (await folder.read(path)).size === 0) await folder.remove(path)
    await folder.rename(backup, nameOf(path))
    throw error
  })
}

export async function repairFolder(
  folder: WritableFolder,
  { rows, steps, isCompressed, cwd, onProgress, signal }: FolderRepair,
): Promise<RepairRun> {
  const run: RepairRun = { done: [], sessions: [], failures: [] }
  const fail = (path: string) => (error: unknown) =>
    void run.failures.push({ path, error: error instanceof Error ? error.message : String(error) })
  const rowAt = new Map(rows.map((row) => [row.path, row]))
  const newIds = new Map<string | undefined, string>()
  let record = newRecord(Date.now())
  while (await exists(folder, record.name)) record = newRecord(record.time + 1)

  async function prepare({ path, writes, setsAside }: RepairStep): Promise<Prepared[]> {
    const row = rowAt.get(path)
    const original = await folder.read(path)
    if (!row || (original.size !== row.bytes && !row.error))
      throw new Error('The file has changed since the check. Is DSH still running?')
    const done: DoneStep = {
      path,
      sha256: await sha256Of(original),
      backup: setsAside ? await freeBackupPath(folder, path) : undefined,
    }
    if (!writes) return [{ done }]
    const moved = row.needsCwd && cwd ? { cwd, imported: row.header?.cwd !== undefined } : { imported: false }
    const outcome = await repairRow(folder, row, {
      ...moved,
      mustBeFound: true,
      dropAttachments: row.missingAttachments,
      parentSession: newIds.get(row.header?.parentSession),
    })
    if (!outcome.ok) run.failures.push({ path, refusal: outcome.refusal })
    // DSH must start even if this session cannot be saved.
    if (!outcome.ok) return row.blocksStartup ? [{ done }] : []
    if (row.header && !row.sameIdAs) newIds.set(row.header.id, outcome.value.header.id)
    const { file, path: target } = await asStored(outcome.value, isCompressed)
    const { findings, restored } = outcome.value
    run.sessions.push({ path, title: row.title, keepsId: row.keepsId, findings, restored })
    const older = await Promise.all((setsAside ? (row.older ?? []) : []).map((path) => setAside(folder, path)))
    const repaired = { done: { ...done, written: { path: target, sha256: await sha256Of(file) } }, file }
    // A log that keeps its id may take the name of an older one.
    return row.keepsId ? [...older, repaired] : [repaired, ...older]
  }

  const batch: Prepared[][] = []
  async function applyAll(changes: Prepared[]) {
    for (const prepared of changes) {
      await apply(folder, prepared)
      run.done.push(prepared.done)
    }
  }
  async function flush() {
    if (batch.length === 0) return
    record.steps.push(...batch.flat().map(({ done }) => done))
    await folder.write(record.name, recordFile(record))
    for (const changes of batch.splice(0)) await applyAll(changes).catch(fail(changes[0]?.done.path ?? ''))
  }

  // A parent comes before its forks, so that they can name its new id.
  const createdAt = ({ path }: RepairStep) => rowAt.get(path)?.header?.createdAt ?? 0
  for (const [at, step] of steps.toSorted((a, b) => createdAt(a) - createdAt(b)).entries()) {
    if (signal?.aborted) break
    const prepared = await prepare(step).catch(fail(step.path))
    if (prepared?.length) batch.push(prepared)
    if (batch.length >= BATCH_STEPS || batch.flat().reduce((sum, { file }) => sum + (file?.size ?? 0), 0) > BATCH_BYTES)
      await flush()
    onProgress?.({ done: at + 1, total: steps.length })
  }
  await flush()
  return { ...run, sessions: run.sessions.filter(({ path }) => run.done.some((done) => done.path === path)) }
}
