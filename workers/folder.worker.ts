// The check and repair of a sessions folder in the browser.
import { expose } from 'comlink'
import type { FolderProgress, FolderReport, RepairRun, RepairStep } from './engine/api/folder.ts'
import { groupedByCode } from './engine/api/findings.ts'
import type { Finding, NamedFile } from './engine/api/types.ts'
import { writeArchive } from './engine/container/archive.ts'
import { sha256Of } from './engine/container/digest.ts'
import { checkFolder } from './engine/folder/check.ts'
import { type Folder, folderOf, parentOf, pathIn, type WritableFolder } from './engine/folder/folder.ts'
import { compressesLogs } from './engine/folder/layout.ts'
import { relativesOf } from './engine/folder/relatives.ts'
import { repairFolder } from './engine/folder/repair.ts'
import { undoRepair } from './engine/folder/undo.ts'
import { handleFolder } from './handle-folder.ts'
import { startInBrowser } from './start-in-browser.ts'
import { throttled } from './progress.ts'

type OnProgress = (progress: FolderProgress) => void

/** An upload is read-only. Its names are paths below the folder. */
export type PickedFolder = FileSystemDirectoryHandle | { name: string; files: NamedFile[] }

const started = startInBrowser()
let opened: { folder: Folder | WritableFolder; report: FolderReport & { isCompressed: boolean } } | undefined
let runningRepair = new AbortController()

async function folderAt(picked: PickedFolder, name?: string): Promise<Folder | undefined> {
  if (picked instanceof FileSystemDirectoryHandle) {
    const handle = name ? await picked.getDirectoryHandle(name).catch(() => undefined) : picked
    return handle && handleFolder(handle)
  }
  const prefix = name ? `${name}/` : ''
  const files = picked.files.filter((file) => file.name.startsWith(prefix))
  return files.length
    ? folderOf(name ?? picked.name, new Map(files.map(({ name, file }) => [name.slice(prefix.length), file])))
    : undefined
}

const oneOfEachCode = (findings: Finding[]) => groupedByCode(findings).map(([first]) => first)

function openOne() {
  if (!opened) throw new Error('No folder is open in this worker.')
  return opened
}

/** Collects what a repair would write, and renames nothing. */
function onPaper(folder: Folder, written: Map<string, Blob>): WritableFolder {
  const backups = new Map<string, string>()
  return {
    ...folder,
    read: async (path) => written.get(path) ?? folder.read(path),
    list: async (path) => (await folder.list(path)).filter(({ name }) => !backups.has(pathIn(path, name))),
    async write(path, content) {
      // Whoever unpacks the zip over an original gets its backup too.
      const backup = backups.get(path)
      if (backup) written.set(backup, await folder.read(path))
      // The undo record, which alone lies at the top, would describe changes that are not made.
      if (parentOf(path)) written.set(path, content)
    },
    rename: (path, newName) => Promise.resolve(void backups.set(path, pathIn(parentOf(path), newName))),
    remove: () => Promise.resolve(),
  }
}

const api = {
  /** `picked` is a sessions folder, or DSH's home with one inside. */
  async check(picked: PickedFolder, isWindows: boolean, onProgress: OnProgress): Promise<FolderReport> {
    await started
    const inside = await folderAt(picked, 'sessions')
    const own = (await folderAt(picked)) ?? folderOf(picked.name, new Map())
    const attachments = inside && (await folderAt(picked, 'attachments'))
    const isCompressed = !inside || (await compressesLogs(own))
    const options = { attachments, isWindows, isCompressed, onProgress: throttled(onProgress) }
    const { folder, ...report } = await checkFolder(inside ?? own, options)
    opened = { folder, report }
    return { ...report, rows: report.rows.map((row) => ({ ...row, findings: oneOfEachCode(row.findings) })) }
  },

  async read(path: string, withCopies: boolean) {
    const { folder } = openOne()
    const file = await folder.read(path)
    return { file, sha256: await sha256Of(file), copies: withCopies ? await relativesOf(folder, path) : [] }
  },

  /** For a read-only folder, `archive` holds the new sessions. */
  async repair(
    steps: RepairStep[],
    cwd: string | undefined,
    onProgress: OnProgress,
  ): Promise<RepairRun & { archive?: Blob }> {
    const { folder, report } = openOne()
    const { signal } = (runningRepair = new AbortController())
    const request = { ...report, steps, cwd, signal, onProgress: throttled(onProgress) }
    if ('write' in folder) return repairFolder(folder, request)
    const written = new Map<string, Blob>()
    const run = await repairFolder(onPaper(folder, written), request)
    return {
      ...run,
      archive: written.size
        ? await writeArchive(Array.from(written, ([name, content]) => ({ name, content })))
        : undefined,
    }
  },

  stopRepair: () => runningRepair.abort(),

  undo(record: string, onProgress: OnProgress) {
    const { folder } = openOne()
    if (!('write' in folder)) throw new Error('The folder is read-only.')
    return undoRepair(folder, record, throttled(onProgress))
  },
}

export type FolderWorkerApi = typeof api
expose(api)
