import { existsSync } from 'node:fs'
import type { Remote } from 'comlink'
import type { Engine } from './engine.ts'
import { refusalOf, timedOut } from './refusal.ts'
import type { Counts, FileAddress, Patch, Piece, Review, Selected } from './review/types.ts'
import { pendingFlagIn, settingsOf, type StoreOptions } from './settings.ts'
import type {
  ApplyRequest,
  CallEnd,
  CallStart,
  Comparison,
  Diff,
  HistoryEntry,
  Json,
  NewHistoryEntry,
  Outcome,
} from './types.ts'
import type { Plan, Prompt, Turns, TurnSummary, Usage } from './types.ts'
import type { SecretRequest, StoredSecret } from './types.ts'
import { WorkerClient } from './worker-client.ts'

export type { StoreOptions }

type Answer<Value = object> = Promise<Outcome<Value>>

/** Calls for one workspace run in the order they are made, off the calling thread. None rejects: a failure is a `Refusal`. */
export interface CheckpointStore {
  /** Starts the worker, and loads what is known of a workspace or of the latest ones, so that a turn waits for neither. */
  warmUp(workspace?: string): Answer
  /** Snapshots before a prompt. Run it alongside the model request: only a command's `beforeCall` waits for it. */
  beginTurn(prompt: Prompt): Answer
  /** Await it before a call that may write. For an edit it reads the paths named, and for a command it scans. */
  beforeCall(sessionId: string, call: CallStart): Answer
  /** Records what the call changed. Nothing needs to wait for it. */
  afterCall(sessionId: string, end: CallEnd): Answer
  /** Call it however the turn ends: until then, the session blocks restores in its workspace. */
  endTurn(sessionId: string): Answer

  /** Whether each prompt has a checkpoint, and whether its turn changed files. It scans nothing. */
  summarize(turns: Turns): Answer<{ turns: TurnSummary[] }>
  planUndo(turns: Turns): Answer<{ plan: Plan }>
  /** Of any turns, or of one file or hunk of theirs. Later work stays, as it does in any plan. */
  planRevert(turns: Turns, piece?: Piece): Answer<{ plan: Plan }>
  /** `from` is the attempt whose files the workspace holds. Name each one's turns from where they part, if any. */
  planSwitch(from: Turns, to: Turns): Answer<{ plan: Plan }>
  /** `leaving` are later turns whose work goes first. */
  planUndoRestore(entryId: string, leaving?: Turns): Answer<{ plan: Plan }>
  compare(a: Turns, b: Turns): Answer<{ comparison: Comparison }>
  /** A diff that a plan or comparison deferred. */
  diff(id: string, path: string): Answer<{ diff: Diff }>

  /** The files that each group of the session's prompts changed. It scans nothing, and neither does `review`. */
  countChanges(workspace: string, sessionId: string, groups: string[][]): Answer<{ counts: Counts[] }>
  review(turns: Turns, only?: FileAddress): Answer<{ review: Review }>
  /** For `git apply`. */
  patch(turns: Turns, selection: Selected[]): Answer<{ patch: Patch }>

  /** Writes the files, and leaves the entry pending: do the chat's part, then `commit` or `revert`. */
  apply(request: ApplyRequest): Answer<{ entry: HistoryEntry }>
  commit(entryId: string, details?: Json): Answer<{ entry: HistoryEntry }>
  /** `left` are the paths that changed again after `apply`, and so were not put back. */
  revert(entryId: string): Answer<{ entry: HistoryEntry; left: string[] }>
  /** Whether `recover` may have anything to do. It starts no worker. */
  hasPendingRestore(): boolean
  /** At start-up: commits each restore that a dead process left pending if its chat part was done, or reverts it. */
  recover(
    chatWasDone?: (entry: HistoryEntry) => boolean | Promise<boolean>,
  ): Answer<{ restores: Outcome<{ entry: HistoryEntry }>[] }>

  /** Lists something that wrote no files, such as a chat-only rollback, an edit or a repair. */
  addHistory(entry: NewHistoryEntry): Answer<{ entry: HistoryEntry }>
  /** Newest first. */
  history(filter?: { workspace?: string; limit?: number }): Answer<{ entries: HistoryEntry[] }>
  usage(): Answer<{ usage: Usage }>
  /** Tells what holds the value, and erases that if asked. The files that held it become uncovered. */
  secret(request: SecretRequest): Answer<{ secret: StoredSecret }>
  close(): Promise<void>
}

/** Throws only for a bad option. The worker starts, and the folder is made, at the first call. */
export function openCheckpointStore(options: StoreOptions): CheckpointStore {
  const settings = settingsOf(options)
  const client = new WorkerClient(settings, options.workerUrl)

  /** The turn goes on at the deadline even if the worker is stuck, and the worker discards what it read after that. */
  function capture(job: (engine: Remote<Engine>, deadline: number) => Answer) {
    const deadline = Date.now() + settings.timeoutMs
    const late = Promise.withResolvers<Outcome>()
    // Timers can fire a millisecond early.
    const timer = setTimeout(() => late.resolve(timedOut().refusal), settings.timeoutMs + 5)
    const answer = client.call((engine) => job(engine, deadline))
    return Promise.race([answer, late.promise]).finally(() => clearTimeout(timer))
  }

  const store: CheckpointStore = {
    warmUp: (workspace) => client.call((engine) => engine.warmUp(workspace)),
    beginTurn: (prompt) => capture((engine, deadline) => engine.beginTurn(prompt, deadline)),
    beforeCall: (sessionId, call) => capture((engine, deadline) => engine.beforeCall(sessionId, call, deadline)),
    afterCall: (sessionId, end) => capture((engine, deadline) => engine.afterCall(sessionId, end, deadline)),
    endTurn: (sessionId) => capture((engine, deadline) => engine.endTurn(sessionId, deadline)),
    summarize: (turns) => client.call((engine) => engine.summarize(turns)),
    planUndo: (turns) => client.call((engine) => engine.planUndo(turns)),
    planRevert: (turns, piece) => client.call((engine) => engine.planRevert(turns, piece)),
    planSwitch: (from, to) => client.call((engine) => engine.planSwitch(from, to)),
    planUndoRestore: (entryId, leaving) => client.call((engine) => engine.planUndoRestore(entryId, leaving)),
    compare: (a, b) => client.call((engine) => engine.compare(a, b)),
    diff: (id, path) => client.call((engine) => engine.diff(id, path)),
    countChanges: (...groups) => client.call((engine) => engine.countChanges(...groups)),
    review: (turns, only) => client.call((engine) => engine.review(turns, only)),
    patch: (turns, selection) => client.call((engine) => engine.patch(turns, selection)),
    apply: (request) => client.call((engine) => engine.apply(request)),
    commit: (entryId, details) => client.call((engine) => engine.commit(entryId, details)),
    revert: (entryId) => client.call((engine) => engine.revert(entryId)),
    hasPendingRestore: () => existsSync(pendingFlagIn(settings.folder)),
    async recover(chatWasDone = () => false) {
      const abandoned = await client.call((engine) => engine.adoptAbandoned())
      if (!abandoned.ok) return abandoned
      const settle = async (entry: HistoryEntry) =>
        (await chatWasDone(entry)) ? store.commit(entry.id) : store.revert(entry.id)
      return { ok: true, restores: await Promise.all(abandoned.entries.map((entry) => settle(entry).catch(refusalOf))) }
    },
    addHistory: (entry) => client.call((engine) => engine.addHistory(entry)),
    history: (filter) => client.call((engine) => engine.history(filter)),
    usage: () => client.call((engine) => engine.usage()),
    secret: (request) => client.call((engine) => engine.secret(request)),
    close: () => client.close(),
  }
  return store
}
