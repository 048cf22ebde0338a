import { rmSync, writeFileSync } from 'node:fs'
import type { Scanner } from '../capture/scanner.ts'
import { lstatIfThere } from '../capture/stamps.ts'
import { overlap } from '../paths.ts'
import { arrange } from '../plan/arrange.ts'
import type { HeldPlan } from '../plan/planner.ts'
import { refusalOf, Refused } from '../refusal.ts'
import { type Change, contentHashes, sameEntry } from '../storage/entries.ts'
import { addJournal, findJournal, type Journal, pendingJournals, saveJournal } from '../storage/history.ts'
import type { Storage } from '../storage/storage.ts'
import { runningSessions } from '../storage/turns.ts'
import type { ApplyRequest, Json } from '../types.ts'
import { selectChanges } from './selection.ts'
import { removeTemporaries, wayBack } from './way-back.ts'
import { ChangeWriter } from './write-changes.ts'

const DURABLE = { durable: true }

const some = (paths: string[]) =>
  paths.slice(0, 3).join(', ') + (paths.length > 3 ? ` and ${paths.length - 3} more` : '')

/** A restore is pending from before its first write until it is committed or reverted. */
export class Restorer {
  readonly #storage: Storage
  readonly #scanner: Scanner
  readonly #flag: string

  constructor(storage: Storage, scanner: Scanner, flag: string) {
    this.#flag = flag
    this.#storage = storage
    this.#scanner = scanner
  }

  async apply(takePlan: () => HeldPlan, request: ApplyRequest) {
    const journal = await this.#storage.transaction(() => this.#prepare(takePlan(), request), DURABLE)
    try {
      await this.#storage.transaction(() => this.#write(journal, journal.changes))
      return journal
    } catch (error) {
      const { code, message, paths } = refusalOf(error)
      const aftermath = await this.revert(journal.id).then(
        ({ left }) => (left.length > 0 ? `The files were put back, except ${some(left)}.` : 'The files were put back.'),
        (failure: unknown) => refusalOf(failure).message,
      )
      throw new Refused(code, `The restore stopped: ${message.replace(/\.?$/, '.')} ${aftermath}`, paths && { paths })
    }
  }

  async commit(id: string, details: Json | undefined) {
    const committed = await this.#storage.transaction(() => {
      const journal = this.#pending(id)
      return saveJournal(this.#storage, { ...journal, state: 'done', details: details ?? journal.details })
    }, DURABLE)
    await this.#lowerFlag()
    return committed
  }

  /** If this fails too, the restore stays in the history as interrupted, with its rescue copy. */
  async revert(id: string) {
    const journal = await this.#storage.transaction(() => this.#pending(id))
    try {
      return await this.#storage.transaction(async () => {
        if (!lstatIfThere(journal.workspace)?.isDirectory())
          throw new Error(`There is no folder at ${journal.workspace}`)
        removeTemporaries(journal, this.#scanner.view(journal.workspace))
        const { changes, left } = wayBack(journal, this.#scanner.view(journal.workspace))
        await this.#write(journal, changes)
        const state = left.length > 0 ? 'interrupted' : 'reverted'
        return { journal: saveJournal(this.#storage, { ...journal, state }), left }
      }, DURABLE)
    } catch (error) {
      await this.#storage.transaction(() => saveJournal(this.#storage, { ...journal, state: 'interrupted' }), DURABLE)
      const cause = refusalOf(error).message.replace(/\.$/, '')
      throw new Refused('failed', `Not all files could be put back (${cause}). Undo this restore from the history.`)
    } finally {
      await this.#lowerFlag()
    }
  }

  /** Takes over the restores that dead processes left pending. */
  async adoptAbandoned() {
    await this.#lowerFlag()
    const { owners } = this.#storage
    return this.#storage.transaction(() =>
      pendingJournals(this.#storage)
        .filter(({ owner }) => !owners.isAlive(owner))
        .map((journal) => saveJournal(this.#storage, { ...journal, owner: owners.self })),
    )
  }

  /** Under the write lock, so that no other process raises it meanwhile. A flag that stays up only slows one start. */
  #lowerFlag() {
    const lower = () => pendingJournals(this.#storage).length === 0 && rmSync(this.#flag, { force: true })
    return this.#storage.transaction(lower).catch(() => undefined)
  }

  #pending(id: string) {
    const journal = findJournal(this.#storage, id)
    if (journal.state === 'pending' && journal.owner === this.#storage.owners.self) return journal
    throw new Refused('bad-request', 'This restore is not waiting for this process to commit or revert it.')
  }

  #write({ workspace, id }: Journal, changes: Change[]) {
    return new ChangeWriter(workspace, id, this.#storage.objects).write(changes)
  }

  #refuseIfBusy(workspace: string) {
    const sessionIds = runningSessions(this.#storage, workspace)
    if (sessionIds.length > 0) {
      throw new Refused('busy', `Session ${some(sessionIds)} is running in this workspace.`, { sessionIds })
    }
    const restore = pendingJournals(this.#storage).find((journal) => overlap(journal.workspace, workspace))
    if (restore) {
      throw new Refused('busy', 'Another restore is under way in this workspace.', { sessionIds: [restore.sessionId] })
    }
  }

  /** Every check, the rescue copy and the journal. It writes nothing to the workspace. */
  #prepare(plan: HeldPlan, request: ApplyRequest) {
    const { workspace, action, undoes } = plan
    this.#refuseIfBusy(workspace)
    const disk = this.#scanner.view(workspace)
    const chosen = selectChanges(plan, request)
    const { changes, blocked } = arrange(chosen, plan.implied, disk)
    const stale = [...new Set([...chosen, ...changes])]
      .filter(({ path, from }) => !sameEntry(disk.entry(path), from))
      .map(({ path }) => path)
    if (stale.length > 0) throw new Refused('stale', `${some(stale)} changed after the preview.`, { paths: stale })
    if (blocked.size > 0) {
      const paths = [...blocked]
      throw new Refused('obstructed', `${some(paths)} cannot be restored: something that stays is in the way.`, {
        paths,
      })
    }
    this.#storage.objects.verify(contentHashes(changes.flatMap(({ from, to }) => [from, to])))
    const entry = { action, workspace, undoes, sessionId: request.sessionId, details: request.details }
    writeFileSync(this.#flag, '', { mode: 0o600, flush: true })
    return addJournal(this.#storage, entry, 'pending', changes)
  }
}
