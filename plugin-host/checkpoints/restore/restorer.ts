import { rmSync, writeFileSync } from 'node:fs'
import { GitRepository, sameHead } from '../capture/git-repository.ts'
import type { Scanner } from '../capture/scanner.ts'
import { lstatIfThere } from '../capture/stamps.ts'
import { gitPathOf, overlap } from '../paths.ts'
import type { HeldPlan } from '../plan/previews.ts'
import { assemble, choose } from '../plan/selection.ts'
import { refusalOf, Refused } from '../refusal.ts'
import { type Change, contentHashes, sameEntry } from '../storage/entries.ts'
import { addJournal, findJournal, type Journal, pendingJournals, saveJournal } from '../storage/history.ts'
import { saveMarks } from '../storage/marks.ts'
import type { Storage } from '../storage/storage.ts'
import { runningSessions } from '../storage/turns.ts'
import type { ApplyRequest, Json } from '../types.ts'
import { stateAt } from './carried.ts'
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
        const view = () => this.#scanner.view(journal.workspace, journal.extent.reach)
        removeTemporaries(journal, view())
        const { changes, left } = wayBack(journal, view())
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

  #write(journal: Journal, changes: Change[]) {
    return new ChangeWriter(journal, this.#storage.objects).write(changes)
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
    const { workspace, action, undoes, reach } = plan
    const disk = this.#scanner.view(workspace, reach)
    for (const place of ['', ...reach]) this.#refuseIfBusy(disk.absolute(place))
    const chosen = choose(plan.files, request)
    // Offers for git build on each other in the plan's order, whatever the order of the ticks.
    chosen.sort((a, b) => Number(a.file.git?.action === 'commits') - Number(b.file.git?.action === 'commits'))
    const { wanted, changes, blocked, marks } = assemble(chosen, plan.implied, disk)
    const git = [
      ...new Map(
        chosen.flatMap(({ file }) =>
          file.gitWrites?.change ? [[file.gitWrites.change.path, file.gitWrites.change]] : [],
        ),
      ).values(),
    ]
    const movedOn = git.filter(({ path, from }) => {
      const repository = new GitRepository(disk.absolute(path))
      return repository.isLocked() || !sameHead(repository.head(), from)
    })
    const stale = [
      ...[...new Set([...wanted, ...changes])]
        .filter((change) => !sameEntry(stateAt(disk, change), change.from))
        .map(({ path }) => path),
      ...movedOn.map(gitPathOf),
    ]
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
    const moves = chosen.flatMap(({ file }) => file.move ?? [])
    const stashes = chosen.flatMap(({ file }) => file.gitWrites?.stash ?? [])
    const journal = addJournal(this.#storage, entry, 'pending', changes, { reach, moves, git, stashes })
    const written = new Set(changes.map(({ path }) => path))
    const folderMarks = plan.implied
      .filter(({ path }) => written.has(path))
      .flatMap(({ path, marks }) => marks.map((mark) => ({ ...mark, written: path })))
    saveMarks(this.#storage, journal.id, [...plan.marks, ...marks, ...folderMarks])
    return journal
  }
}
