import { randomUUID } from 'node:crypto'
import { GitRepository } from '../capture/git-repository.ts'
import type { Scanner, Snapshot } from '../capture/scanner.ts'
import { byPath } from '../paths.ts'
import { Refused } from '../refusal.ts'
import type { Change } from '../storage/entries.ts'
import { findJournal } from '../storage/history.ts'
import type { Storage } from '../storage/storage.ts'
import { runningSessions, type Turn } from '../storage/turns.ts'
import type { Capped, Comparison, KeptChange, NotCovered, Plan, PlannedFile, Turns, Warning } from '../types.ts'
import { attemptDifferences, switchSteps } from './attempts.ts'
import { deletionsFirst, describer, diffOf } from './differences.ts'
import { OtherTurns } from './other-turns.ts'
import { type Proposal, propose, type Proposed } from './proposal.ts'
import { requireTurns, type Span, spansOf } from './spans.ts'
import { changesAround, changesIn, reversed, type TurnChange } from './turn-changes.ts'

const HELD_PREVIEWS = 16
const LISTED = 500

/** What `apply` needs of a plan. It stays here, so that a caller can pick from a plan but never write one. */
export interface HeldPlan extends Pick<Plan, 'action' | 'workspace'>, Pick<Proposal, 'files' | 'implied'> {
  undoes: string | null
}

interface Draft extends Pick<HeldPlan, 'action' | 'workspace' | 'undoes'> {
  steps: TurnChange[]
  spans: Span[]
  /** The first turn that the steps take back. */
  since?: Turn
  kept: KeptChange[]
}

const capped = <Item>(items: Item[]): Capped<Item> => ({ items: items.slice(0, LISTED), total: items.length })

function warningsFor(workspace: string, spans: Span[]) {
  const warnings = spans
    .filter(({ complete }) => !complete)
    .map(({ messageId }): Warning => ({ code: 'incomplete-turn', messageId }))
  const git = GitRepository.around(workspace)
  const [from, to] = [spans[0]?.turn?.head, git?.head()]
  if (from && to && from !== to) warnings.push({ code: 'head-moved', from, to })
  if (git?.isMerging()) warnings.push({ code: 'merge-under-way' })
  return warnings
}

function listNotCovered(changed: NotCovered[], files: Proposed[], snapshot: Snapshot) {
  const listed = new Set([...changed, ...files].map(({ path }) => path))
  const rest = snapshot.uncovered().filter(({ path }) => !listed.has(path))
  return capped([...changed.sort(byPath), ...rest.map((gap) => ({ ...gap, changed: false }))])
}

/** Makes previews, inside a transaction. It writes nothing to a workspace. */
export class Planner {
  readonly #storage: Storage
  readonly #scanner: Scanner
  readonly #previews = new Map<string, { epoch: number; changes: Change[]; plan?: HeldPlan }>()

  constructor(storage: Storage, scanner: Scanner) {
    this.#storage = storage
    this.#scanner = scanner
  }

  undo(turns: Turns, deadline: number) {
    const { workspace } = turns
    requireTurns(this.#storage, turns)
    const snapshot = this.#scanner.snapshot(workspace, deadline)
    const spans = spansOf(this.#storage, turns, snapshot.root)
    const others = new OtherTurns(this.#storage, workspace, spans)
    const disk = this.#scanner.view(workspace)
    const steps = reversed(spans.flatMap((span) => changesIn(this.#storage, span, others, disk)))
    const kept = changesAround(this.#storage, spans, snapshot.root, others)
    const since = spans[0]?.turn
    return this.#present({ action: 'undo', workspace, undoes: null, steps, spans, since, kept }, snapshot)
  }

  switch(from: Turns, to: Turns, deadline: number) {
    const { workspace } = from
    const { snapshot, first, second } = this.#attempts(from, to, deadline)
    const others = new OtherTurns(this.#storage, workspace, [...first, ...second])
    const steps = switchSteps(this.#storage, first, second, others)
    const kept = changesAround(this.#storage, first, snapshot.root, others)
    const spans = [...first, ...second]
    const since = first[0]?.turn
    return this.#present({ action: 'switch', workspace, undoes: null, steps, spans, since, kept }, snapshot)
  }

  undoRestore(id: string, deadline: number) {
    const { workspace, changes, pruned, state } = findJournal(this.#storage, id)
    if (pruned) throw new Refused('pruned', 'The rescue copy of this restore was removed to stay within the quota.')
    if (state === 'pending') throw new Refused('busy', 'This restore has not finished.')
    if (state === 'reverted') throw new Refused('bad-request', 'This restore was reverted: there is nothing to undo.')
    // The restore may itself have brought back the rule that now hides one of its files.
    const steps = reversed(changes).map((change) => ({ ...change, despiteIgnore: true }))
    const draft: Draft = { action: 'undo-restore', workspace, undoes: id, steps, spans: [], kept: [] }
    return this.#present(draft, this.#scanner.snapshot(workspace, deadline))
  }

  compare(a: Turns, b: Turns, deadline: number): Comparison {
    const { first, second } = this.#attempts(a, b, deadline)
    const { changes, notCovered } = attemptDifferences(this.#storage, first, second)
    const describe = describer(this.#storage.objects)
    const files = changes.map((change) => ({ path: change.path, ...describe(change) })).sort(deletionsFirst)
    return { id: this.#hold(changes), files, notCovered }
  }

  diff(id: string, path: string) {
    const change = this.#preview(id).changes.find((file) => file.path === path)
    if (!change) throw new Refused('bad-request', `The preview does not list ${path}.`, { paths: [path] })
    return diffOf(this.#storage.objects, change)
  }

  held(id: string) {
    const { plan } = this.#preview(id)
    if (!plan) throw new Refused('bad-request', 'A comparison cannot be applied.')
    return plan
  }

  release(id: string) {
    this.#previews.delete(id)
  }

  #preview(id: string) {
    const preview = this.#previews.get(id)
    if (preview?.epoch !== this.#storage.epoch()) throw new Refused('stale', 'This preview has expired. Open it again.')
    return preview
  }

  #hold(changes: Change[], plan?: HeldPlan) {
    const id = randomUUID()
    this.#previews.set(id, { epoch: this.#storage.epoch(), changes, plan })
    for (const old of [...this.#previews.keys()].slice(0, -HELD_PREVIEWS)) this.release(old)
    return id
  }

  #attempts(a: Turns, b: Turns, deadline: number) {
    if (a.workspace !== b.workspace) throw new Refused('bad-request', 'The two attempts ran in different folders.')
    const isNamed = ({ messageIds }: Turns) => messageIds.length > 0
    for (const turns of [a, b].filter(isNamed)) requireTurns(this.#storage, turns)
    const snapshot = this.#scanner.snapshot(a.workspace, deadline)
    const spans = (turns: Turns) => (isNamed(turns) ? spansOf(this.#storage, turns, snapshot.root) : [])
    return { snapshot, first: spans(a), second: spans(b) }
  }

  #present({ action, workspace, undoes, steps, spans, since, kept }: Draft, snapshot: Snapshot): Plan {
    const disk = this.#scanner.view(workspace)
    const { files, implied, notCovered } = propose(this.#storage, steps, snapshot.root, disk, since)
    const describe = describer(this.#storage.objects)
    const plannedFile = ({ conflict, ...file }: Proposed): PlannedFile => {
      const merge = conflict?.merge && describe({ ...file, to: conflict.merge })
      const choice = conflict && { conflict: { regions: conflict.regions, ...(merge && { merge }) } }
      return { ...file, ...describe(file), ...choice }
    }
    return {
      id: this.#hold(files, { action, workspace, undoes, files, implied }),
      action,
      workspace,
      files: files.map(plannedFile).sort(deletionsFirst),
      kept: capped(kept),
      notCovered: listNotCovered(notCovered, files, snapshot),
      warnings: warningsFor(workspace, spans),
      runningSessionIds: runningSessions(this.#storage, workspace),
    }
  }
}
