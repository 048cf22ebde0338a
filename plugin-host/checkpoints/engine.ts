import { Lookahead } from './capture/lookahead.ts'
import { Recorder } from './capture/recorder.ts'
import { Scanner } from './capture/scanner.ts'
import { workspacePath } from './paths.ts'
import { Planner } from './plan/planner.ts'
import { summarize } from './plan/turn-changes.ts'
import { outcomeOf, refusalOf } from './refusal.ts'
import { Restorer } from './restore/restorer.ts'
import { pendingFlagIn, type Settings } from './settings.ts'
import { collect } from './storage/collect.ts'
import { addJournal, entryOf, listJournals } from './storage/history.ts'
import { Storage } from './storage/storage.ts'
import { lastWorkspace } from './storage/turns.ts'
import { usageOf } from './storage/usage.ts'
import type { ApplyRequest, Json, NewHistoryEntry, Prompt, Turns } from './types.ts'

/** A store that cannot get below its quota is collected again only once it has grown by this much. */
const REGROWTH = 1.1

const located = <Place extends { workspace: string }>(place: Place) => ({
  ...place,
  workspace: workspacePath(place.workspace),
})

function openParts(settings: Settings, lookahead: Lookahead) {
  const storage = new Storage(settings.folder)
  const scanner = new Scanner(storage, settings, lookahead)
  return {
    storage,
    scanner,
    recorder: new Recorder(storage, scanner),
    planner: new Planner(storage, scanner),
    restorer: new Restorer(storage, scanner, pendingFlagIn(settings.folder)),
  }
}

type Parts = ReturnType<typeof openParts>

export type Engine = ReturnType<typeof createEngine>

/** The store as the worker runs it. Calls run one at a time, in order, and none rejects. See index.ts for each. */
export function createEngine(settings: Settings, lookahead = new Lookahead()) {
  let parts: Parts | undefined
  let queue: Promise<unknown> = Promise.resolve()
  let bytesAfterCollection = 0

  async function collectNow({ storage }: Parts) {
    await storage.transaction(() => collect(storage, settings.quotaBytes))
    storage.db.settle()
    bytesAfterCollection = storage.db.bytes()
  }

  async function keepWithinQuota() {
    // The answer goes out first.
    await new Promise(setImmediate)
    const limit = bytesAfterCollection > settings.quotaBytes ? bytesAfterCollection * REGROWTH : settings.quotaBytes
    if (parts && parts.storage.db.bytes() > limit) await collectNow(parts)
  }

  function run<Value extends object>(job: (parts: Parts) => Value | Promise<Value>) {
    const outcome = queue.then(() => outcomeOf(() => job((parts ??= openParts(settings, lookahead)))))
    queue = outcome
    return outcome
  }

  /** Only captures start a collection: it would void the preview that the user is looking at. */
  function capture<Value extends object>(job: (parts: Parts) => Promise<Value>) {
    const outcome = run(job)
    // One that fails has changed nothing, and the next capture tries again.
    queue = outcome.then(keepWithinQuota).catch(refusalOf)
    return outcome
  }

  const locked = <Value extends object>(job: (parts: Parts) => Value) =>
    run((opened) => opened.storage.transaction(() => job(opened)))

  const deadline = () => Date.now() + settings.timeoutMs

  return {
    warmUp: () =>
      locked(({ storage, scanner }) => {
        const workspace = lastWorkspace(storage)
        if (workspace) scanner.recall(workspace)
        return {}
      }),
    beginTurn: (prompt: Prompt, by: number) => capture(({ recorder }) => recorder.begin(located(prompt), by)),
    endTurn: (sessionId: string, by: number) => capture(({ recorder }) => recorder.end(sessionId, by)),
    beforeEdit: (sessionId: string, path: string, by: number) =>
      run(({ recorder }) => recorder.beforeEdit(sessionId, path, by)),

    summarize: (turns: Turns) => locked(({ storage }) => ({ turns: summarize(storage, located(turns)) })),
    planUndo: (turns: Turns) => locked(({ planner }) => ({ plan: planner.undo(located(turns), deadline()) })),
    planSwitch: (from: Turns, to: Turns) =>
      locked(({ planner }) => ({ plan: planner.switch(located(from), located(to), deadline()) })),
    planUndoRestore: (id: string) => locked(({ planner }) => ({ plan: planner.undoRestore(id, deadline()) })),
    compare: (a: Turns, b: Turns) =>
      locked(({ planner }) => ({ comparison: planner.compare(located(a), located(b), deadline()) })),
    diff: (id: string, path: string) => locked(({ planner }) => ({ diff: planner.diff(id, path) })),

    apply: (request: ApplyRequest) =>
      run(async ({ planner, restorer }) => {
        const journal = await restorer.apply(() => planner.held(request.planId), request)
        planner.release(request.planId)
        return { entry: entryOf(journal) }
      }),
    commit: (id: string, details?: Json) =>
      run(async ({ restorer }) => ({ entry: entryOf(await restorer.commit(id, details)) })),
    revert: (id: string) =>
      run(async ({ restorer }) => {
        const { journal, left } = await restorer.revert(id)
        return { entry: entryOf(journal), left }
      }),
    adoptAbandoned: () => run(async ({ restorer }) => ({ entries: (await restorer.adoptAbandoned()).map(entryOf) })),

    addHistory: (entry: NewHistoryEntry) =>
      locked(({ storage }) => ({ entry: entryOf(addJournal(storage, located(entry), 'done', [])) })),
    history: ({ workspace, limit }: { workspace?: string; limit?: number } = {}) =>
      run(({ storage }) => ({
        entries: listJournals(storage, workspace && workspacePath(workspace), limit).map(entryOf),
      })),
    usage: () => run(({ storage }) => ({ usage: usageOf(storage, settings.quotaBytes) })),

    close: () =>
      (queue = queue.then(() => {
        parts?.storage.close()
        parts = undefined
      })),
  }
}
