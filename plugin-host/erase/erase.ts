// Erases a value wherever a search finds it. Each file changes as a whole and stays sound, so after a kill or a
// failure the same request simply finishes the job.
import { rm } from 'node:fs/promises'
import { basename, join, relative, sep } from 'node:path'
import type { Attachment } from '../../workers/engine/host.ts'
import { createBranch } from '../attempts/branch.ts'
import type { Host } from '../host.ts'
import type { Refusal } from '../protocol/endpoint.ts'
import type { Erasure } from '../protocol/erase.ts'
import { rootOf } from '../sessions/log-files.ts'
import { sessionsOnDisk } from '../sessions/on-disk.ts'
import { refusalFor, storedSessions, whyInUse } from '../trash/refusals.ts'
import { must } from '../turns/refusals.ts'
import { rewriteWork } from '../work/store.ts'
import { holdersAtWork } from './refusals.ts'
import { isErasable, reportOf } from './report.ts'
import { attachmentIdOf, type Findings, type Holder, type Search } from './search.ts'

/** DSH's own files, and then the workspaces that the value may have come from. */
export async function findEverywhere({ dsh }: Host, search: Search, sessionId?: string) {
  const inDsh = await search.inDsh()
  const sessions = await sessionsOnDisk(dsh)
  const folders = [sessionId, ...inDsh.holders.map((holder) => holder.sessionId)].flatMap(
    (id = '') => sessions.get(id)?.cwd ?? [],
  )
  return [inDsh, await search.inWorkspaces([...folders, ...(inDsh.stored?.workspaces ?? [])])] as const
}

class Erasing {
  /** By path. */
  readonly failures = new Map<string, Refusal>()
  readonly changedSessions: string[] = []
  readonly #host: Host
  readonly #search: Search
  readonly #holders: Holder[]
  /** Attachments whose copy turned out to be the very same file. */
  readonly #inUse = new Set<string>()
  readonly #attachments = new Map<string, Pick<Attachment, 'attachmentId' | 'bytes'>>()

  constructor(host: Host, search: Search, { holders }: Findings) {
    this.#host = host
    this.#search = search
    this.#holders = holders.filter(isErasable)
  }

  async run() {
    const { dsh } = this.#host
    const { maskRecord } = this.#search.eraser
    const ofKind = (...kinds: Holder['kind'][]) => this.#holders.filter(({ kind }) => kinds.includes(kind))
    for (const holder of ofKind('attachment')) await this.#attempt([holder], () => this.#saveCleanCopy(holder))
    for (const [sessionId, files] of Map.groupBy(ofKind('session'), (holder) => holder.sessionId ?? ''))
      await this.#attempt(files, () => this.#eraseSession(sessionId, files))
    // DSH and browsers would write these again from their own copies, so the files come second.
    await this.#attempt(ofKind('cache', 'record'), () => storedSessions(dsh).changeRecords(maskRecord))
    await this.#attempt(ofKind('work'), () => rewriteWork(dsh.dataFolder, (value) => maskRecord(value) as typeof value))
    for (const holder of ofKind('trash', 'spill', 'file', 'cache', 'record', 'work'))
      await this.#attempt([holder], () => this.#eraseFile(holder))
    // A log that could not be changed still needs the old attachment.
    if (ofKind('attachment', 'session', 'trash').some(({ path }) => this.failures.has(path))) return
    for (const holder of ofKind('attachment').filter(({ path }) => !this.#inUse.has(path)))
      await this.#attempt([holder], () => rm(holder.path, { force: true }))
  }

  /** One place that fails does not keep the value in the others. */
  async #attempt(holders: Holder[], job: () => Promise<unknown>) {
    await job().catch((error: unknown) => {
      for (const { path } of holders) this.failures.set(path, refusalFor(error))
    })
  }

  #eraseFile({ path }: Holder) {
    return this.#search.call((api) => api.erase(path, this.#attachments))
  }

  /** DSH names an attachment by its content, so a clean one is a new one. */
  async #saveCleanCopy({ path }: Holder) {
    const oldId = attachmentIdOf(path)
    if (!oldId || oldId.endsWith(basename(path))) return
    const data = await this.#search.call((api) => api.cleanCopy(path))
    const saved = await this.#host.dsh.saveFile?.(data, this.#search.eraser.mask(basename(path)))
    if (saved && saved.attachmentId !== oldId)
      this.#attachments.set(oldId, { attachmentId: saved.attachmentId, bytes: saved.bytes })
    else if (!saved || saved.name === basename(path))
      for (const { path: link } of this.#holders) if (attachmentIdOf(link) === oldId) this.#inUse.add(link)
  }

  async #eraseSession(sessionId: string, files: Holder[]) {
    const { dsh } = this.#host
    const [stored, root] = [storedSessions(dsh), rootOf(dsh)]
    const refusal = await whyInUse(dsh, sessionId)
    if (refusal) throw refusal
    const folders = new Set(files.map(({ path }) => join(root, ...relative(root, path).split(sep).slice(0, 2))))
    this.changedSessions.push(sessionId)
    await stored.whileClosed(sessionId, [...folders], async () => {
      // DSH trusts its cache for the events that it has seen, whatever the log says of them.
      await stored.forget(sessionId)
      for (const file of files) await this.#attempt([file], () => this.#eraseFile(file))
      await stored.forget(sessionId)
    })
  }
}

/** The conversation goes on under a new id, apart from the log that a provider may have been sent. */
async function cleanBranch(host: Host, sessionId: string) {
  const source = await host.dsh.read(sessionId)
  return (await createBranch(host, { kind: 'edit', turn: 1, source, seed: source.events })).id
}

export async function erase(host: Host, search: Search, sessionId?: string): Promise<Erasure> {
  const { dsh, checkpoints } = host
  const { eraser } = search
  const [inDsh, inWorkspaces] = await findEverywhere(host, search, sessionId)
  const atWork = (await reportOf(host, [inDsh], { eraser, sessionId })).places.filter(({ refusal }) => refusal)
  if (atWork.length > 0) throw holdersAtWork(atWork.map(({ name }) => name))

  // First, because it too refuses while something runs.
  const isInWorkspace = inWorkspaces.holders.length + inWorkspaces.unsearched.length > 0
  if (inDsh.stored) await must(checkpoints.secret({ value: eraser.value, erases: true, isInWorkspace }))
  const erasing = new Erasing(host, search, inDsh)
  const { failures, changedSessions } = erasing
  await erasing.run().finally(() => storedSessions(dsh).announce(changedSessions))

  const own = inDsh.holders.filter((holder) => sessionId && holder.sessionId === sessionId)
  const isClean = own.length > 0 && !own.some(({ path }) => failures.has(path))
  // A subagent or a damaged session can have no branch, and is clean without one.
  const branchId = sessionId && isClean ? await cleanBranch(host, sessionId).catch(() => undefined) : undefined
  const remaining = await reportOf(host, [await search.inDsh(), inWorkspaces], { eraser, sessionId, failures })
  return { branchId, remaining }
}
