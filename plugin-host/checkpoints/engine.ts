import { Lookahead } from './capture/lookahead.ts'
import { type InOrder, Recorder } from './capture/recorder.ts'
import { Scanner } from './capture/scanner.ts'
import { workspacePath } from './paths.ts'
import { Planner } from './plan/planner.ts'
import { Previews } from './plan/previews.ts'
import { summarize } from './plan/work.ts'
import { outcomeOf } from './refusal.ts'
import { Restorer } from './restore/restorer.ts'
import { Reviewer } from './review/reviewer.ts'
import type { FileAddress, Piece, Selected } from './review/types.ts'
import { pendingFlagIn, type Settings } from './settings.ts'
import { collect } from './storage/collect.ts'
import { addJournal, entryOf, findJournal, listJournals } from './storage/history.ts'
import { type Sliced, Storage } from './storage/storage.ts'
import { recentWorkspaces } from './storage/turns.ts'
import { usageOf } from './storage/usage.ts'
import type { ApplyRequest, CallEnd, CallStart, Json, NewHistoryEntry, Outcome, Plan, Prompt, Turns } from './types.ts'
import type { SecretRequest } from './types.ts'

/** A store that cannot get below its quota is collected again only once it has grown by this much. */
const REGROWTH = 1.1
/** Other workspaces are loaded when a session of theirs is opened. */
const FILES_AT_START = 30_000
/** The queue of the calls that name no workspace. */
const ANYWHERE = ''

const located = <Place extends { workspace: string }>(place: Place) => ({
  ...place,
  workspace: workspacePath(place.workspace),
})

function openParts(settings: Settings, lookahead: Lookahead, inOrder: InOrder) {
  const storage = new Storage(settings.folder)
  const scanner = new Scanner(storage, settings, lookahead)
  const previews = new Previews(storage)
  return {
    storage,
    previews,
    scanner,
    recorder: new Recorder(storage, scanner, inOrder),
    planner: new Planner(storage, scanner, previews),
    reviewer: new Reviewer(storage, scanner),
    restorer: new Restorer(storage, scanner, pendingFlagIn(settings.folder)),
  }
}

type Parts = ReturnType<typeof openParts>

export type Engine = ReturnType<typeof createEngine>

/** The store as the worker runs it. Calls for one workspace run in order, and none rejects. See index.ts for each. */
export function createEngine(settings: Settings, lookahead = new Lookahead()) {
  let parts: Parts | undefined
  const queues = new Map<string, Promise<unknown>>()
  const underWay = new Set<Promise<unknown>>()
  let bytesAfterCollection = 0
  let mayBeOverQuota = false

  const inOrder: InOrder = (workspace, job) => {
    const result = (queues.get(workspace) ?? Promise.resolve()).then(job)
    queues.set(
      workspace,
      result.catch(() => undefined),
    )
    return result
  }

  function start<Value extends object>(job: (parts: Parts) => Value | Promise<Value>) {
    const outcome = outcomeOf(() => job((parts ??= openParts(settings, lookahead, inOrder))))
    underWay.add(outcome)
    return outcome.finally(() => underWay.delete(outcome))
  }

  async function keepWithinQuota({ storage }: Parts) {
    // The answer goes out first.
    await new Promise(setImmediate)
    const limit = bytesAfterCollection > settings.quotaBytes ? bytesAfterCollection * REGROWTH : settings.quotaBytes
    // Collecting would make a scan that is under way start afresh. It collects when it ends.
    if (!mayBeOverQuota || storage.isSlicing()) return {}
    mayBeOverQuota = false
    if (storage.db.bytes() <= limit) return {}
    await storage.transaction(() => collect(storage, settings.quotaBytes))
    await storage.settle()
    bytesAfterCollection = storage.db.bytes()
    return {}
  }

  const run = <Value extends object>(job: (parts: Parts) => Value | Promise<Value>) =>
    start((opened) => inOrder(ANYWHERE, async () => job(opened)))

  /** Only captures start a collection: it would void the preview that the user is looking at. */
  async function capture(job: (recorder: Recorder) => Promise<Outcome>) {
    const outcome = await start(({ recorder }) => job(recorder))
    mayBeOverQuota = true
    // One that fails has changed nothing, and the next capture tries again.
    if (parts) void run(keepWithinQuota)
    return outcome
  }

  const locked = <Value extends object>(job: (parts: Parts) => Value) =>
    run((opened) => opened.storage.transaction(() => job(opened)))

  const sliced = <Value extends object>(workspace: (parts: Parts) => string, work: (parts: Parts) => Sliced<Value>) =>
    start((opened) =>
      inOrder(workspace(opened), async () => {
        // A collection that the last capture is about to start has to come before the preview.
        await new Promise(setImmediate)
        if (opened.storage.db.bytes() > settings.quotaBytes) await run(keepWithinQuota)
        return opened.storage.sliced(() => work(opened))
      }),
    )

  const plan = (workspace: (parts: Parts) => string, work: (planner: Planner, deadline: number) => Sliced<Plan>) =>
    sliced(workspace, function* ({ planner }) {
      return { plan: yield* work(planner, Date.now() + settings.timeoutMs) }
    })

  /** It waits for the scans that were asked for before it, and holds up none of those after. */
  const reviewing = <Value extends object>(workspace: string, work: (reviewer: Reviewer) => Sliced<Value>) =>
    start(async ({ storage, reviewer }) => {
      await inOrder(workspacePath(workspace), () => Promise.resolve())
      return storage.sliced(() => work(reviewer))
    })

  const whereOf = (turns: Turns) => () => workspacePath(turns.workspace)

  return {
    warmUp: (workspace?: string) =>
      start(({ storage, scanner }) =>
        storage.sliced(function* () {
          if (workspace) yield* scanner.recall(workspacePath(workspace))
          else
            for (const recent of recentWorkspaces(storage))
              if (scanner.hasRoom(FILES_AT_START)) yield* scanner.recall(recent)
          return {}
        }),
      ),
    beginTurn: (prompt: Prompt, by: number) => capture((recorder) => recorder.begin(located(prompt), by)),
    endTurn: (sessionId: string, by: number) => capture((recorder) => recorder.end(sessionId, by)),
    beforeCall: (sessionId: string, call: CallStart, by: number) =>
      start(({ recorder }) => recorder.beforeCall(sessionId, call, by)),
    afterCall: (sessionId: string, end: CallEnd, by: number) =>
      start(({ recorder }) => recorder.afterCall(sessionId, end, by)),

    summarize: (turns: Turns) =>
      start(({ storage }) =>
        inOrder(whereOf(turns)(), () => storage.transaction(() => ({ turns: summarize(storage, located(turns)) }))),
      ),
    planUndo: (turns: Turns) => plan(whereOf(turns), (planner, by) => planner.undo(located(turns), by)),
    planRevert: (turns: Turns, piece?: Piece) =>
      plan(whereOf(turns), (planner, by) => planner.revert(located(turns), piece, by)),
    planSwitch: (from: Turns, to: Turns) =>
      plan(whereOf(from), (planner, by) => planner.switch(located(from), located(to), by)),
    planUndoRestore: (id: string, leaving?: Turns) =>
      plan(
        ({ storage }) => findJournal(storage, id).workspace,
        (planner, by) => planner.undoRestore(id, leaving && located(leaving), by),
      ),
    compare: (a: Turns, b: Turns) =>
      sliced(whereOf(a), function* ({ planner }) {
        return { comparison: yield* planner.compare(located(a), located(b), Date.now() + settings.timeoutMs) }
      }),
    diff: (id: string, path: string) => locked(({ previews }) => ({ diff: previews.diff(id, path) })),

    countChanges: (workspace: string, sessionId: string, groups: string[][]) =>
      reviewing(workspace, function* (reviewer) {
        return { counts: yield* reviewer.count(located({ workspace, sessionId }), groups) }
      }),
    review: (turns: Turns, only?: FileAddress) =>
      reviewing(turns.workspace, function* (reviewer) {
        return { review: yield* reviewer.review(located(turns), only) }
      }),
    patch: (turns: Turns, selection: Selected[]) =>
      reviewing(turns.workspace, function* (reviewer) {
        return { patch: yield* reviewer.patch(located(turns), selection, Date.now() + settings.timeoutMs) }
      }),

    apply: (request: ApplyRequest) =>
      start(async ({ previews, restorer }) => {
        // A turn that has just been stopped counts as running until its last scan is done.
        await inOrder(previews.plan(request.planId).workspace, () => Promise.resolve())
        const journal = await inOrder(ANYWHERE, () => restorer.apply(() => previews.plan(request.planId), request))
        previews.release(request.planId)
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
    secret: (request: SecretRequest) =>
      run(async ({ storage }) => (await import('./erase/erase.ts')).searchOrErase(storage, settings.folder, request)),

    async close() {
      while (underWay.size > 0) await Promise.all(underWay)
      parts?.storage.close()
      parts = undefined
    },
  }
}
