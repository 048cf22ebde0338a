// The search for one value through all that DSH and we have stored.
import { lstat } from 'node:fs/promises'
import { basename, dirname, extname, join, relative, sep } from 'node:path'
import { Worker } from 'node:worker_threads'
import { type Remote, wrap } from 'comlink'
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js'
import { type CleanAttachments, Eraser, idOfSessionFolder, MIB } from '../../workers/engine/host.ts'
import type { StoredSecret } from '../checkpoints/types.ts'
import type { Host } from '../host.ts'
import { rootOf } from '../sessions/log-files.ts'
import type { EraseWorker } from './erase-worker.ts'
import { filesIn, filesOfDsh, isOpenDatabase, type KnownFile } from './files.ts'
import { partOfRecords } from './refusals.ts'

/** A workspace is only reported on, so a huge one is not searched to its end. */
const WORKSPACE_MS = 15_000
const WORKSPACE_FILE_BYTES = 16 * MIB

export interface Holder extends KnownFile {
  copies: number
  /** For a file in a session's folder. */
  sessionId?: string
}

export interface Findings {
  holders: Holder[]
  stored?: StoredSecret
  unsearched: string[]
}

/** An attached file lies in a folder named by its hash, and has a second link of that name. */
export function attachmentIdOf(path: string) {
  const digest = [basename(dirname(path)), basename(path)].find((name) => /^[\da-f]{64}$/.test(name))
  return digest && `sha256:${digest}`
}

export class Search {
  readonly eraser: Eraser
  readonly #host: Host
  readonly #thread: Worker
  readonly #api: Remote<EraseWorker>
  readonly #stopped = Promise.withResolvers<never>()

  constructor(host: Host, value: string) {
    this.#host = host
    this.eraser = new Eraser(value)
    const entry = join(import.meta.dirname, `erase-worker${extname(import.meta.filename)}`)
    this.#thread = new Worker(entry, { workerData: value, execArgv: [] })
    this.#thread.on('error', (error) => this.#stopped.reject(error))
    this.#stopped.promise.catch(() => undefined)
    this.#api = wrap<EraseWorker>(nodeEndpoint(this.#thread))
  }

  call<Result>(job: (api: Remote<EraseWorker>) => Promise<Result>) {
    return Promise.race([this.#stopped.promise, job(this.#api)])
  }

  async end() {
    await this.#thread.terminate()
  }

  async #copiesIn(path: string, unsearched: string[], attachments?: CleanAttachments) {
    const found = isOpenDatabase(path)
      ? undefined
      : await this.call((api) => api.search(path, attachments)).catch(() => undefined)
    // DSH replaces and removes files as it runs.
    if (!found && (await lstat(path).catch(() => undefined))) unsearched.push(path)
    return found
  }

  /** Refuses a value that DSH relies on. */
  async inDsh(): Promise<Findings> {
    const { dsh, checkpoints } = this.#host
    const stored = checkpoints.secret({ value: this.eraser.value })
    await Promise.all(dsh.liveSessions().map((session) => session.flush()))
    const [holders, unsearched]: [Holder[], string[]] = [[], []]
    // A log that only refers to an attachment has to change with it.
    const attachments = new Map<string, { attachmentId: string }>()
    for (const { path, kind } of await filesOfDsh(dsh, unsearched)) {
      const found = await this.#copiesIn(path, unsearched, attachments)
      if (found?.isStructural && (kind === 'session' || kind === 'trash')) throw partOfRecords()
      const isNamed = kind === 'attachment' && this.eraser.holdsWhole(basename(path))
      const copies = (found?.copies ?? 0) + Number(isNamed)
      if (copies === 0) continue
      const attachmentId = kind === 'attachment' && attachmentIdOf(path)
      if (attachmentId) attachments.set(attachmentId, { attachmentId })
      const [, folder, name] = kind === 'session' ? relative(rootOf(dsh), path).split(sep) : []
      const sessionId = folder && name ? idOfSessionFolder(folder) : undefined
      const isStray = kind === 'session' && !sessionId
      holders.push({
        path,
        copies,
        sessionId,
        kind: found?.isForeign && !attachmentId ? 'foreign' : isStray ? 'file' : kind,
      })
    }
    const answer = await stored
    if (!answer.ok) unsearched.push(join(dsh.dataFolder, 'checkpoints'))
    return { holders, unsearched, stored: answer.ok ? answer.secret : undefined }
  }

  async inWorkspaces(workspaces: string[]): Promise<Findings> {
    const [holders, unsearched] = [new Map<string, Holder>(), [] as string[]]
    const home = dirname(this.#host.dsh.dataFolder) + sep
    const deadline = Date.now() + WORKSPACE_MS
    for (const workspace of new Set(workspaces)) {
      for await (const path of filesIn(workspace, unsearched)) {
        if (Date.now() > deadline) {
          unsearched.push(workspace)
          break
        }
        if (path.startsWith(home)) continue
        const { size = 0 } = (await lstat(path).catch(() => undefined)) ?? {}
        const found = size > WORKSPACE_FILE_BYTES ? void unsearched.push(path) : await this.#copiesIn(path, unsearched)
        if (found?.copies) holders.set(path, { path, kind: 'workspace', copies: found.copies })
      }
    }
    return { holders: [...holders.values()], unsearched }
  }
}
