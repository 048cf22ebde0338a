import { resolve } from 'node:path'
import { realPath, relativePath } from '../paths.ts'
import { checkDeadline, outcomeOf, Refused } from '../refusal.ts'
import type { Storage } from '../storage/storage.ts'
import { editsOf, finishTurn, runningTurns, saveEdit, startTurn, type Turn, whyNoCheckpoint } from '../storage/turns.ts'
import type { Outcome, Prompt } from '../types.ts'
import { GitRepository } from './git-repository.ts'
import type { Scanner } from './scanner.ts'

/** Records the start and end of turns. A failed snapshot is recorded as such: an older one never stands in for it. */
export class Recorder {
  readonly #storage: Storage
  readonly #scanner: Scanner

  constructor(storage: Storage, scanner: Scanner) {
    this.#storage = storage
    this.#scanner = scanner
  }

  #runningTurn(sessionId: string) {
    return runningTurns(this.#storage).find((turn) => turn.sessionId === sessionId)
  }

  /** The turn is recorded even when storing the snapshot fails, as on a full disk. */
  async #withSnapshot(workspace: string, deadline: number, record: (snapshot: Outcome<{ root: string }>) => Outcome) {
    const stored = await outcomeOf(() =>
      this.#storage.transaction(() => {
        let snapshot: Outcome<{ root: string }>
        try {
          snapshot = { ok: true, root: this.#scanner.snapshot(workspace, deadline).root }
        } catch (error) {
          if (!(error instanceof Refused)) throw error
          snapshot = error.refusal
        }
        return { recorded: record(snapshot) }
      }),
    )
    return stored.ok ? stored.recorded : this.#storage.transaction(() => record(stored))
  }

  #finish(turn: Turn, snapshot: Outcome<{ root: string }>, deadline: number) {
    finishTurn(this.#storage, turn, snapshot.ok ? snapshot.root : null)
    if (!snapshot.ok) return
    const disk = this.#scanner.view(turn.workspace)
    for (const edit of editsOf(this.#storage, turn)) {
      const after = disk.entry(edit.path)
      if (Date.now() < deadline) saveEdit(this.#storage, turn, { ...edit, after })
    }
  }

  begin(prompt: Prompt, deadline: number) {
    return this.#withSnapshot(prompt.workspace, deadline, (snapshot) => {
      // A prompt that steers a running turn ends the part that belongs to the prompt before it.
      const running = this.#runningTurn(prompt.sessionId)
      if (running?.workspace === prompt.workspace) this.#finish(running, snapshot, deadline)
      else if (running) finishTurn(this.#storage, running, null)
      startTurn(this.#storage, prompt, {
        before: snapshot.ok ? snapshot.root : null,
        refusal: snapshot.ok ? null : JSON.stringify(snapshot),
        head: GitRepository.around(prompt.workspace)?.head() ?? null,
      })
      return snapshot.ok ? { ok: true } : snapshot
    })
  }

  async end(sessionId: string, deadline: number): Promise<Outcome> {
    const turn = await this.#storage.transaction(() => this.#runningTurn(sessionId))
    if (!turn) return { ok: true }
    if (!turn.before) {
      await this.#storage.transaction(() => finishTurn(this.#storage, turn, null))
      return whyNoCheckpoint(turn)
    }
    return this.#withSnapshot(turn.workspace, deadline, (snapshot) => {
      this.#finish(turn, snapshot, deadline)
      return snapshot.ok ? { ok: true } : snapshot
    })
  }

  beforeEdit(sessionId: string, target: string, deadline: number) {
    return this.#storage.transaction((): Outcome => {
      const turn = this.#runningTurn(sessionId)
      if (!turn?.before) return whyNoCheckpoint(turn)
      // An edit tool writes through links, so the file to keep is the one they lead to.
      const path = relativePath(turn.workspace, realPath(resolve(turn.workspace, target)))
      const before = this.#scanner.view(turn.workspace).entry(path)
      checkDeadline(deadline)
      saveEdit(this.#storage, turn, { path, before })
      return { ok: true }
    })
  }
}
