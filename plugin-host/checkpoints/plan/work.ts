// The work of some turns, as steps.
import { shownText } from '../capture/attribution.ts'
import { movesIn } from '../capture/moves.ts'
import { Places } from '../capture/places.ts'
import { gitPathOf } from '../paths.ts'
import { isUncovered, reversed, sameEntry } from '../storage/entries.ts'
import { findJournal } from '../storage/history.ts'
import { hunkReverts, takenOut } from '../storage/marks.ts'
import { openCallsOf, recordedSteps, type Step } from '../storage/steps.ts'
import type { Storage } from '../storage/storage.ts'
import { findTurns, type Turn, whyNoCheckpoint } from '../storage/turns.ts'
import type { Doubt, Turns, TurnSummary } from '../types.ts'
import { dueOf, type Way } from './due.ts'
import type { Present } from './present.ts'
import { snapshotChanges } from './snapshot-work.ts'
import { type Span, spanOf } from './spans.ts'
import type { WorkStep } from './work-step.ts'

/** How to read the steps of some spans, and to find their files today. */
export interface Work {
  stepsOf: (span: Span) => Step[]
  moves: { rewrite: (step: WorkStep) => WorkStep }
}

/** What has changed since calls that are still open began, or that were open when DSH was killed. */
function openStep(storage: Storage, turn: Turn, span: Span, present: Present): Step[] {
  const open = openCallsOf(turn)
  if (!open) return []
  const { call, started, time } = open
  const isAlive = storage.owners.isAlive(turn.owner)
  const start = new Places(storage.trees, turn.workspace, open.roots)
  const end = isAlive ? present.places : new Places(storage.trees, turn.workspace, [['', span.next]])
  const found = new Map([...start.changesTo(end)].map((change) => [change.path, change]))
  for (const [path, from] of open.known) {
    const scanned = end.find(path)
    if (!isUncovered(from))
      found.set(path, { path, from, to: scanned === undefined || isUncovered(scanned) ? present.entry(path) : scanned })
  }
  const doubt: Doubt =
    call.kind === 'job' ? { reason: 'background', command: shownText(call) } : { reason: 'incomplete-turn' }
  const changes = [...found.values()]
    .filter(({ from, to }) => !sameEntry(from, to))
    .map((change) => ({ ...change, doubt }))
  return [{ call, started, ended: Infinity, time, changes, moves: movesIn(changes), git: [], places: [] }]
}

/** Oldest first. Without `present`, calls that are open are left out. */
export function stepsIn(storage: Storage, span: Span, present?: Present): Step[] {
  const { turn } = span
  if (turn?.format === 2 && turn.before) {
    return [...recordedSteps(storage, turn), ...(present ? openStep(storage, turn, span, present) : [])]
  }
  const changes = snapshotChanges(storage, span, present)
  const { started, time } = span
  return [{ started, ended: turn?.ended ?? Infinity, time, changes, moves: [], git: [], places: [] }]
}

/** Each revert of a hunk of these steps' work, as one more step of it, so that it leaves and comes back with the rest. */
function hunkRevertSteps(storage: Storage, steps: WorkStep[]) {
  const marksByPrompt = Map.groupBy(
    steps.flatMap(({ changes }) => changes.flatMap(({ marks }) => [...marks.from, ...marks.to])),
    ({ messageId }) => messageId,
  )
  const reverts = [...marksByPrompt].flatMap(([messageId, marks]) =>
    hunkReverts(storage, messageId).filter(({ path }) => marks.some((mark) => mark.path === path)),
  )
  return [...new Map(reverts.map(({ restore, clock }) => [restore, clock]))].map(([restore, clock]): WorkStep => {
    const journal = findJournal(storage, restore)
    const changes = journal.changes.map((change) => ({ ...change, marks: { from: [], to: [] } }))
    return { started: clock, ended: clock, time: journal.time, changes, moves: [], git: [], places: [] }
  })
}

/**
 * The steps that take the spans' work `out` of the workspace, newest first, or bring it back `in`, oldest first.
 * What is where it should be already, by the history of restores, is left out. What a `revert` takes out comes back
 * only when that revert is undone.
 */
export function stepsToMake(storage: Storage, spans: Span[], way: Way, { stepsOf, moves }: Work) {
  const due = spans.flatMap((span) => {
    const isOut = takenOut(storage, span.messageId)
    return stepsOf(span).map((step) => dueOf(step, { messageId: span.messageId, way, isOut }))
  })
  const steps = [...due, ...hunkRevertSteps(storage, due)].map((step) => moves.rewrite(step))
  steps.sort((a, b) => a.started - b.started)
  return way === 'in' ? steps : steps.map(backwards).reverse()
}

export const backwards = (step: WorkStep): WorkStep => ({
  ...step,
  changes: step.changes.map((change) => ({ ...reversed(change), marks: reversed(change.marks) })),
  moves: step.moves.map(reversed),
  git: step.git.map(reversed),
  stashes: step.stashes?.map(reversed),
})

/** Reads the store alone, never the workspace. */
export function summarize(storage: Storage, request: Turns): TurnSummary[] {
  const byPrompt = Map.groupBy(findTurns(storage, request), ({ messageId }) => messageId)
  return [...byPrompt].map(([messageId, records]) => {
    const first = records[0]?.turn
    const unknown = { messageId, changedPaths: null }
    if (!first?.before) return { ...unknown, checkpoint: whyNoCheckpoint(first) }
    const paths = new Set<string>()
    for (const { turn } of records) {
      const span = turn && spanOf(turn)
      if (!span?.complete || turn?.open) return { ...unknown, checkpoint: { ok: true } }
      for (const step of stepsIn(storage, span)) {
        for (const { path, from, to } of step.changes) if (!isUncovered(from) && !isUncovered(to)) paths.add(path)
        for (const { to } of step.moves) paths.add(to)
        for (const git of step.git) if (git.from.ref !== git.to.ref) paths.add(gitPathOf(git))
      }
    }
    return { messageId, checkpoint: { ok: true }, changedPaths: paths.size }
  })
}
