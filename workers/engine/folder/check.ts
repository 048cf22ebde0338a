// Checks a sessions folder: each log by itself, then against its place, its siblings and its other copies.
import { mayHaveLost } from '../api/findings.ts'
import type { FolderProgress, FolderReport } from '../api/folder.ts'
import type { Hints } from '../api/types.ts'
import { isProjectFolder, parseLogName, pathOf, projectFolderOf } from '../format/location.ts'
import { findFullerCopy, isPartOf } from '../repair/copies.ts'
import { examine, type Examined } from './examine.ts'
import { filesIn, type Folder, isSessionsFolder, nameOf, parentOf } from './folder.ts'
import { type Candidate, candidatesIn, hintsOf } from './layout.ts'
import { markLinks } from './links.ts'
import { markRepaired, readRecords } from './records.ts'
import { headerAt, relativesOf } from './relatives.ts'
import { severityOf, stepOf } from './triage.ts'

/** Two levels more than DSH reads, to find a copy that landed too deep. */
const MAX_DEPTH = 5
/** Enough to keep the disk busy while a log is mended. */
const AT_ONCE = 4

export interface CheckOptions {
  /** DSH's `attachments` folder, if it is in reach. */
  attachments?: Folder
  isWindows?: boolean
  /** False if DSH is set to store plain logs. */
  isCompressed?: boolean
  /** Only the logs at or below this path are reported. The others still serve as siblings. */
  only?: string
  onProgress?: (progress: FolderProgress) => void
}

class Check {
  readonly #folder: Folder
  readonly #inSessionsFolder: boolean
  readonly #options: CheckOptions
  /** The logs that DSH lists, by id, and a working directory for each project folder. */
  readonly #pathOfId = new Map<string, string>()
  readonly #cwdOfProject = new Map<string, string>()
  readonly #duplicates = new Map<string, string>()
  readonly #buckets = new Map<string, Promise<string[]>>()
  /** Only a later DSH writes a later format, and it then reads the whole folder. */
  #release: Hints['release']

  constructor(folder: Folder, inSessionsFolder: boolean, options: CheckOptions) {
    this.#folder = folder
    this.#inSessionsFolder = inSessionsFolder
    this.#options = options
  }

  /** Reads every header, as DSH does when it starts. */
  async list(candidates: Candidate[]) {
    if (!this.#inSessionsFolder) return
    if (candidates.some(({ path }) => parseLogName(nameOf(path))?.version)) this.#release = '0.2'
    const listed = candidates.filter(({ fault }) => !fault)
    const headers = await inTurns(listed, ({ path }) => headerAt(this.#folder, path))
    for (const [at, { path }] of listed.entries()) {
      const header = headers[at]
      if (header?.cwd !== undefined) this.#cwdOfProject.set(projectFolderOf(header.cwd), header.cwd)
      if (!header || pathOf(header).slice(0, 2).join('/') !== parentOf(path)) continue
      if (this.#pathOfId.has(header.id)) this.#duplicates.set(path, header.id)
      else this.#pathOfId.set(header.id, path)
    }
  }

  hintsOf({ path, fault }: Candidate): Hints {
    const id = this.#duplicates.get(path)
    const code = id === undefined ? fault : 'duplicate-id'
    const params = { id: id ?? '', suffix: path.slice(path.lastIndexOf('.jsonl')) }
    return {
      ...hintsOf(path, this.#inSessionsFolder),
      cwd: this.#cwdOfProject.get(path.split('/')[0] ?? ''),
      release: this.#release,
      placeFault: code && { code, params },
    }
  }

  async examine(candidate: Candidate): Promise<Examined> {
    const { path, fault, older } = candidate
    const [folder, hints] = [this.#folder, this.hintsOf(candidate)]
    const file = fault === 'not-a-file' ? new Blob([]) : await folder.read(path)
    const examined = await examine(path, file, hints)
    const { row, images } = examined
    if (fault === 'not-a-file') return { ...examined, row: { ...row, refusal: undefined } }
    const { header } = row
    row.older = older
    row.missingAttachments = await this.#missing(images)
    if (header && this.#inSessionsFolder) {
      const isAsWritten = path.startsWith('_no-cwd/') && row.health === 'healthy'
      row.needsCwd = header.cwd === undefined ? !isAsWritten : this.#isForeign(header.cwd)
      const twin = this.#pathOfId.get(header.id)
      if (twin && twin !== path)
        Object.assign(row, { sameIdAs: twin, isRedundant: await isPartOf(file, await folder.read(twin)) })
    }
    const isLog = parseLogName(nameOf(path)) && row.health !== 'unsupported' && !row.isRedundant
    const copies = isLog ? await relativesOf(folder, path, mayHaveLost(row.findingCounts)) : []
    if (copies.length) row.donor = await findFullerCopy(file, copies, hints)
    if (!header && row.donor) examined.header = await headerAt(folder, row.donor.path)
    if (row.health === 'healthy' && (row.donor || row.missingAttachments.length)) row.health = 'damaged'
    return examined
  }

  #isForeign(cwd: string) {
    const { isWindows } = this.#options
    return isWindows !== undefined && cwd.startsWith('/') === isWindows
  }

  async #missing(images: string[]) {
    const { attachments } = this.#options
    const missing: string[] = []
    for (const id of attachments ? images : []) {
      const digest = /^sha256:([\da-f]{64})$/.exec(id)?.[1]
      if (!digest || !attachments) continue
      const bucket = `v1/objects/${digest.slice(0, 2)}`
      if (!this.#buckets.has(bucket))
        this.#buckets.set(
          bucket,
          attachments.list(bucket).then((entries) => entries.map(({ name }) => name)),
        )
      if (!(await this.#buckets.get(bucket))?.includes(digest)) missing.push(id)
    }
    return missing
  }
}

async function inTurns<Item, Result>(items: Item[], job: (item: Item) => Promise<Result>) {
  const results: Result[] = []
  const queue = items.entries()
  async function work() {
    for (const [at, item] of queue) results[at] = await job(item)
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work))
  return results
}

/** A project's folder as the only one in a sessions folder. */
function asSessionsFolder(project: Folder): Folder {
  const inside = (path: string) => path.slice(project.name.length + 1)
  return {
    name: 'sessions',
    list: (path) => (path ? project.list(inside(path)) : Promise.resolve([{ name: project.name, isFolder: true }])),
    read: (path) => project.read(inside(path)),
  }
}

export async function checkFolder(
  picked: Folder,
  options: CheckOptions = {},
): Promise<FolderReport & { folder: Folder; isCompressed: boolean }> {
  const { isCompressed = true, only } = options
  const folder = isProjectFolder(picked.name) ? asSessionsFolder(picked) : picked
  const inSessionsFolder = await isSessionsFolder(folder)
  const files = await filesIn(folder, '', MAX_DEPTH)
  const candidates = candidatesIn(files, inSessionsFolder ? isCompressed : undefined)
  const check = new Check(folder, inSessionsFolder, options)
  await check.list(candidates)
  const reported = candidates.filter(({ path }) => !only || path === only || path.startsWith(`${only}/`))
  let done = 0
  const examined = await inTurns(reported, async (candidate) => {
    // One file that cannot be read does not hide the others.
    const log = await check.examine(candidate).catch(async (error: unknown) => {
      const empty = await examine(candidate.path, new Blob([]), check.hintsOf(candidate))
      Object.assign(empty.row, { refusal: undefined, error: error instanceof Error ? error.message : String(error) })
      return empty
    })
    options.onProgress?.({ done: ++done, total: reported.length })
    return log
  })
  markLinks(examined)
  const rows = examined.map(({ row }) => row)

  const records = await readRecords(
    folder,
    files.filter((path) => !parentOf(path)),
  )
  await markRepaired(folder, rows, records, new Set(files))
  rows.sort((a, b) => severityOf(a) - severityOf(b) || (b.lastTime ?? 0) - (a.lastTime ?? 0))
  const latest = records.at(-1)
  return {
    kind: folder !== picked ? 'project' : inSessionsFolder ? 'sessions' : 'other',
    folder,
    isCompressed,
    rows,
    steps: inSessionsFolder && folder === picked ? rows.flatMap(stepOf) : [],
    undoable: latest && { record: latest.name, time: latest.time, steps: latest.steps.length },
  }
}
