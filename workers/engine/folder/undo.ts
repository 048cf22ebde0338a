// Takes a repair back. It goes by what is on disk, so it also finishes a repair or an undo that was cut short.
import type { DoneStep, FolderProgress, UndoRun } from '../api/folder.ts'
import { sha256Of } from '../container/digest.ts'
import { parseLogName } from '../format/location.ts'
import { exists, nameOf, parentOf, type WritableFolder } from './folder.ts'
import { readRecords } from './records.ts'

/** False if the session was continued, or upgraded into another file, since the repair wrote it. */
async function removeWritten(folder: WritableFolder, { path, sha256 }: NonNullable<DoneStep['written']>) {
  if (!(await exists(folder, path))) return true
  const isAlone = (await folder.list(parentOf(path))).every(({ name }) => name === nameOf(path) || !parseLogName(name))
  if (!isAlone || (await sha256Of(await folder.read(path))) !== sha256) return false
  await folder.remove(path)
  for (let above = parentOf(path); above && (await folder.list(above)).length === 0; above = parentOf(above))
    await folder.remove(above)
  return true
}

/** Gives the paths that stay. */
async function undoStep(folder: WritableFolder, { path, sha256, backup, written }: DoneStep) {
  const kept: string[] = []
  const isSetAside = backup !== undefined && (await exists(folder, backup))
  const original = isSetAside && (written?.path === path || !(await exists(folder, path))) ? backup : path
  // The new session goes only if the original that it was made of is still there.
  const hasOriginal = (await exists(folder, original)) && (await sha256Of(await folder.read(original))) === sha256
  if (written && written.path !== original) {
    if (hasOriginal ? !(await removeWritten(folder, written)) : await exists(folder, written.path))
      kept.push(written.path)
  }
  if (!isSetAside) return kept
  if (await exists(folder, path)) return [backup, ...kept]
  await folder.rename(backup, nameOf(path))
  return kept
}

export async function undoRepair(
  folder: WritableFolder,
  recordName: string,
  onProgress?: (progress: FolderProgress) => void,
): Promise<UndoRun> {
  const [record] = await readRecords(folder, [recordName])
  if (!record) throw new Error(`${recordName} is not an undo record that this version can read.`)
  const run: UndoRun = { undone: 0, kept: [] }
  for (const [at, step] of record.steps.toReversed().entries()) {
    const kept = await undoStep(folder, step)
    if (kept.length) run.kept.push(...kept)
    else run.undone++
    onProgress?.({ done: at + 1, total: record.steps.length })
  }
  await folder.remove(recordName)
  return run
}
