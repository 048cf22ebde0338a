// Checks a sessions folder: each log by itself, then against its place, its siblings and its other copies.
import type { FolderProgress, FolderReport, SessionRow } from '../api/folder.ts'
import { projectFolderOf } from '../format/location.ts'
import { findDonor, isPartOf, mayLackEarlier } from './donors.ts'
import { blankRow, examine } from './examine.ts'
import { filesIn, type Folder, isSessionsFolder, parentOf } from './folder.ts'
import { type Candidate, hintsOf, type Layout, layoutOf } from './layout.ts'
import { listedAs } from './listing.ts'
import { markRepaired, readRecords } from './records.ts'
import { severityOf, stepOf } from './triage.ts'

/** Two levels more than DSH reads, to find a copy that landed too deep. */
const MAX_DEPTH = 5
/** Enough to keep the disk busy while a log is mended. */
const AT_ONCE = 4

export interface CheckOptions {
  /** DSH's `attachments` folder, if it is in reach. */
  attachments?: Folder
  isWindows?: boolean
  /** Only the logs at or below this path are reported. The others still serve as siblings. */
  only?: string
  onProgress?: (progress: FolderProgress) => void
}

class Check {
  readonly #folder: Folder
  readonly #layout: Layout
  readonly #inSessionsFolder: boolean
  readonly #options: CheckOptions
  /** The logs that DSH lists, by id, and a working directory for each project folder. */
  readonly #pathOfId = new Map<string, string>()
  readonly #cwdOfProject = new Map<string, string>()
  readonly #throwing = new Set<string>()
  readonly #buckets = new Map<string, Promise<string[]>>()

  constructor(folder: Folder, layout: Layout, inSessionsFolder: boolean, options: CheckOptions) {
    this.#folder = folder
    this.#layout = layout
    this.#inSessionsFolder = inSessionsFolder
    this.#options = options
  }

  /** Reads every header, as DSH does when it starts. */
  async list() {
    const listed = this.#layout.candidates.filter(
      ({ place }) => this.#inSessionsFolder && (place === 'current' || place === 'older'),
    )
    const headers = await inTurns(listed, ({ path }) => listedAs(this.#folder, path))
    for (const [at, { path, place }] of listed.entries()) {
      const header = headers[at] ?? 'skipped'
      if (header === 'throws') this.#throwing.add(path)
      if (typeof header === 'string') continue
      if (header.cwd !== undefined) this.#cwdOfProject.set(projectFolderOf(header.cwd), header.cwd)
      if (place === 'older') continue
      if (this.#pathOfId.has(header.id)) this.#throwing.add(path)
      else this.#pathOfId.set(header.id, path)
    }
  }

  isReported = ({ path, place }: Candidate) => {
    const { only } = this.#options
    return (place !== 'older' || this.#throwing.has(path)) && (!only || path === only || path.startsWith(`${only}/`))
  }

  async rowOf({ path, place, copies }: Candidate): Promise<SessionRow> {
    const hints = hintsOf(path, this.#inSessionsFolder)
    hints.cwd = this.#cwdOfProject.get(path.split('/')[0] ?? '')
    const { row, images } = await examine(path, await this.#folder.read(path), hints)
    const { header, findingCounts } = row
    row.blocksStartup = place === 'blocking' || this.#throwing.has(path)
    row.misplaced =
      place === 'blocking' || place === 'ignored' || 'misplaced' in findingCounts || 'wrong-name' in findingCounts
    row.missingAttachments = await this.#missing(images)
    if (header && this.#inSessionsFolder) {
      row.needsCwd = header.cwd === undefined ? !path.startsWith('_no-cwd/') : this.#isForeign(header.cwd)
      const twin = this.#pathOfId.get(header.id)
      if (twin && twin !== path)
        Object.assign(row, { sameIdAs: twin, isRedundant: await isPartOf(this.#folder, path, twin) })
    }
    if (place === 'older') row.isRedundant = true
    const parent =
      header?.origin !== 'subagent' && mayLackEarlier(row) ? this.#pathOfId.get(header?.parentSession ?? '') : undefined
    if (row.health !== 'unsupported' && (copies.length || parent))
      row.donor = await findDonor(this.#folder, row, hints, copies, parent)
    const hasOutsideFault =
      row.blocksStartup || row.misplaced || row.donor !== undefined || row.missingAttachments.length > 0
    if (row.health === 'healthy' && hasOutsideFault) row.health = 'damaged'
    return row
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

export async function checkFolder(
  folder: Folder,
  options: CheckOptions = {},
): Promise<FolderReport & Pick<Layout, 'isCompressed'>> {
  const inSessionsFolder = await isSessionsFolder(folder)
  const files = await filesIn(folder, '', MAX_DEPTH)
  const layout = layoutOf(files, inSessionsFolder)
  const check = new Check(folder, layout, inSessionsFolder, options)
  await check.list()
  const reported = layout.candidates.filter(check.isReported)
  let done = 0
  const rows = await inTurns(reported, async (candidate) => {
    // One file that cannot be read does not hide the others.
    const row = await check.rowOf(candidate).catch((error: unknown) => ({
      ...blankRow(candidate.path),
      blocksStartup: candidate.place === 'blocking',
      error: error instanceof Error ? error.message : String(error),
    }))
    options.onProgress?.({ done: ++done, total: reported.length })
    return row
  })

  const records = await readRecords(
    folder,
    files.filter((path) => !parentOf(path)),
  )
  await markRepaired(folder, rows, records, new Set(files))
  rows.sort((a, b) => severityOf(a) - severityOf(b) || (b.lastTime ?? 0) - (a.lastTime ?? 0))
  const latest = records.at(-1)
  return {
    isSessionsFolder: inSessionsFolder,
    isCompressed: layout.isCompressed,
    rows,
    steps: inSessionsFolder ? rows.flatMap(stepOf) : [],
    undoable: latest && { record: latest.name, time: latest.time, steps: latest.steps.length },
  }
}
