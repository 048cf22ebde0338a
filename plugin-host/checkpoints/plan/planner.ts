import { resolve } from 'node:path'
import { remember } from '../../remember.ts'
import type { DiskView } from '../capture/disk-view.ts'
import { GitRepository } from '../capture/git-repository.ts'
import { Places } from '../capture/places.ts'
import type { Scanner, Snapshot } from '../capture/scanner.ts'
import { Refused } from '../refusal.ts'
import { findPiece } from '../review/piece.ts'
import type { Piece } from '../review/types.ts'
import { type Change, contentHashes, type Entry, isFolder, sameEntry } from '../storage/entries.ts'
import { findJournal } from '../storage/history.ts'
import { clockOfRestore } from '../storage/marks.ts'
import type { Step } from '../storage/steps.ts'
import type { Sliced, Storage } from '../storage/storage.ts'
import { runningSessions } from '../storage/turns.ts'
import type { Comparison, NotCovered, Plan, PlannedFile, Turns } from '../types.ts'
import { attemptDifferences, switchSteps } from './attempts.ts'
import { groupDatabases, untickPartialDatabases } from './databases.ts'
import { deletionsFirst, describer } from './differences.ts'
import type { Way } from './due.ts'
import { capped, listKept, listNotCovered, warningsFor } from './facts.ts'
import { gitOffers } from './git-offers.ts'
import { LastCopies } from './last-copy.ts'
import { followedSince, followLaterMoves } from './later-moves.ts'
import { MoveHistory } from './move-history.ts'
import { Origins } from './origins.ts'
import { OtherTurns } from './other-turns.ts'
import { Present } from './present.ts'
import type { HeldPlan, Previews } from './previews.ts'
import { type Proposal, propose, type Proposed } from './proposal.ts'
import { stepBack } from './restore-work.ts'
import { narrowTo, possibleRows, untickWaiting } from './selection.ts'
import { requireTurns, type Span, spansOf } from './spans.ts'
import { UncoveredPlaces } from './uncovered-places.ts'
import type { WorkStep } from './work-step.ts'
import { stepsIn, stepsToMake } from './work.ts'

type Since = Change<Entry | null>[]

interface Draft extends Pick<HeldPlan, 'action' | 'undoes'> {
  steps: WorkStep[]
  spans: Span[]
  /** The snapshot from before the work that is taken back, if any is. */
  start?: string
  marks?: HeldPlan['marks']
  /** Paths that later moves have emptied. What stood there is not lost. */
  left?: Set<string>
  /** To offer one file alone: the paths that it has had. The rest of the work is judged as staying. */
  only?: Set<string>
}

/** A workspace, just scanned, and the turns that a request names in it. */
interface Scene {
  workspace: string
  snapshot: Snapshot
  present: Present
  spans: Span[][]
  others: OtherTurns
  moves: MoveHistory
  stepsOf: (span: Span) => Step[]
}

function plannedFile(file: Proposed, describe: ReturnType<typeof describer>): PlannedFile {
  const { path, selected, byEditTool, commands, merged, ignored, doubt, move, git, group, conflict, withDoubts } = file
  const merge = conflict?.merge && describe({ ...file, to: conflict.merge })
  return {
    ...{ path, selected, byEditTool, commands, merged, ignored, ...describe(file) },
    ...(doubt && { doubt }),
    ...(move && { move }),
    ...(isFolder(file.from) &&
      file.passengers && { movedFiles: file.passengers.filter(({ state }) => !isFolder(state)).length }),
    ...(git && { git, kind: 'modify' }),
    ...(group && { group }),
    ...(conflict && { conflict: { regions: conflict.regions, ...(merge && { merge }) } }),
    ...(withDoubts && { withDoubts: { ...describe({ ...file, to: withDoubts.to }), doubt: withDoubts.doubt } }),
  }
}

/**
 * A file has no row if its changes cancel out, as when two attempts left it alike. They go out or come in all the same.
 * One that the user has put back by hand is not marked, so that it stays as they left it.
 */
const marksWithoutRow = ({ tracks }: Proposal) =>
  tracks.flatMap(({ path, row, changes }) => {
    if (!row || row.move || !sameEntry(row.from, row.to)) return []
    // Its file is still at the other end of the move.
    if (changes.some(({ doubt }) => doubt?.reason === 'move-blocked')) return []
    const cancelsOut = sameEntry(changes[0]?.from ?? null, changes.at(-1)?.to ?? null)
    return cancelsOut || row.marks.some(({ isOut }) => !isOut)
      ? row.marks.map((mark) => ({ ...mark, written: path }))
      : []
  })

/** Makes previews, as sliced work. It writes nothing to a workspace. */
export class Planner {
  readonly #storage: Storage
  readonly #scanner: Scanner
  readonly #previews: Previews

  constructor(storage: Storage, scanner: Scanner, previews: Previews) {
    this.#storage = storage
    this.#scanner = scanner
    this.#previews = previews
  }

  *undo(turns: Turns, deadline: number, way: Way = 'out'): Sliced<Plan> {
    requireTurns(this.#storage, turns)
    const scene = yield* this.#scene(turns.workspace, [turns], deadline)
    const spans = scene.spans.flat()
    const work = followLaterMoves(stepsToMake(this.#storage, spans, way, scene), scene)
    return yield* this.#plan({ action: 'undo', undoes: null, ...work, spans, start: spans[0]?.before }, scene, deadline)
  }

  /** Takes back the turns' work, or a piece of it, from under whatever came later. */
  *revert(turns: Turns, piece: Piece | undefined, deadline: number): Sliced<Plan> {
    if (!piece) return yield* this.undo(turns, deadline, 'revert')
    const scene = yield* this.#scene(turns.workspace, [turns], deadline)
    const spans = scene.spans.flat()
    const { paths, step } = yield* findPiece(this.#storage, turns, piece, scene.moves)
    const work = followLaterMoves(step ? [step] : stepsToMake(this.#storage, spans, 'revert', scene), scene)
    // A hunk is lines that the user has just seen and chosen, so it is not searched for copies.
    const start = step ? undefined : spans[0]?.before
    return yield* this.#plan({ action: 'undo', undoes: null, ...work, spans, start, only: paths }, scene, deadline)
  }

  *switch(from: Turns, to: Turns, deadline: number): Sliced<Plan> {
    const scene = yield* this.#scene(from.workspace, [from, to], deadline, { arriving: to })
    const [first = [], second = []] = scene.spans
    const steps = switchSteps(this.#storage, first, second, scene)
    return yield* this.#plan(
      { action: 'switch', undoes: null, steps, spans: [...first, ...second], start: first[0]?.before },
      scene,
      deadline,
    )
  }

  *undoRestore(id: string, leaving: Turns | undefined, deadline: number): Sliced<Plan> {
    const journal = findJournal(this.#storage, id)
    const { workspace, pruned, state } = journal
    if (pruned) throw new Refused('pruned', 'The rescue copy of this restore was removed to stay within the quota.')
    if (state === 'pending') throw new Refused('busy', 'This restore has not finished.')
    if (state === 'reverted') throw new Refused('bad-request', 'This restore was reverted: there is nothing to undo.')
    const clock = clockOfRestore(this.#storage, id)
    const scene = yield* this.#scene(workspace, leaving ? [leaving] : [], deadline, { since: clock })
    const spans = scene.spans.flat()
    const { step, marks } = stepBack(this.#storage, journal)
    const back = clock === undefined ? [step] : followedSince(clock, step, scene)
    const steps = [...stepsToMake(this.#storage, spans, 'out', scene), ...back]
    return yield* this.#plan({ action: 'undo-restore', undoes: id, steps, marks, spans }, scene, deadline)
  }

  *compare(a: Turns, b: Turns, deadline: number): Sliced<Comparison> {
    const {
      spans: [first = [], second = []],
      stepsOf,
    } = yield* this.#scene(a.workspace, [a, b], deadline)
    const { changes, notCovered } = attemptDifferences(this.#storage, first, second, stepsOf)
    const describe = describer(this.#storage.objects)
    const files = changes.map((change) => ({ path: change.path, ...describe(change) })).sort(deletionsFirst)
    return { id: this.#previews.hold(changes), files, notCovered }
  }

  *#scene(
    workspace: string,
    requests: Turns[],
    deadline: number,
    { arriving, since }: { arriving?: Turns; since?: number } = {},
  ): Sliced<Scene> {
    const storage = this.#storage
    if (requests.some((turns) => turns.workspace !== workspace))
      throw new Refused('bad-request', 'The two attempts ran in different folders.')
    const isNamed = ({ messageIds }: Turns) => messageIds.length > 0
    for (const turns of requests.filter(isNamed)) requireTurns(storage, turns)
    const snapshot = yield* this.#scanner.snapshot(workspace, deadline)
    const present = new Present(
      new Places(storage.trees, workspace, [['', snapshot.root]]),
      this.#scanner.view(workspace),
    )
    const spans = requests.map((turns) => (isNamed(turns) ? spansOf(storage, turns, snapshot.root) : []))
    const others = new OtherTurns(storage, workspace, spans.flat())
    const known = new Map<Span, Step[]>()
    const stepsOf = (span: Span) =>
      remember(known, span, () => stepsIn(storage, span, present).map((step) => others.withRivals(step)))
    const arrivingSpans = spans.filter((_, at) => requests[at] === arriving).flat()
    const moves = new MoveHistory(storage, workspace, { own: spans.flat(), arriving: arrivingSpans, stepsOf, since })
    return { workspace, snapshot, present, spans, others, moves, stepsOf }
  }

  /** Single paths of another place are read from the disk. Only a move needs its snapshot, to tell what is ignored. */
  *#presentFor(steps: WorkStep[], { workspace, present: { places } }: Scene, deadline: number): Sliced<Present> {
    const reach = [...new Set(steps.flatMap((step) => step.places))]
    for (const place of new Set(steps.flatMap((step) => (step.moves.length > 0 ? step.places : [])))) {
      try {
        places.roots.set(place, (yield* this.#scanner.snapshot(resolve(workspace, place), deadline)).root)
      } catch (error) {
        if (!(error instanceof Refused) || error.refusal.code !== 'bad-workspace') throw error
      }
    }
    const disk = this.#scanner.view(workspace, reach)
    // A worktree that has been removed is not brought back in part.
    const existing = reach.filter((place) => disk.entry(place)?.type === 'folder')
    return new Present(places, this.#scanner.view(workspace, existing))
  }

  #lastCopies(
    { spans, snapshot, stepsOf }: Scene,
    steps: WorkStep[],
    { tracks }: Proposal,
    since: Since,
    disk: DiskView,
  ) {
    const { objects, trees } = this.#storage
    const all = spans.flat()
    const recorded = new Set(all.flatMap(stepsOf).flatMap(({ changes }) => changes.map(({ path }) => path)))
    const changes = new Map(since.map((change) => [change.path, change]))
    // The user may have made an original after the work began, and deleted it again.
    for (const root of new Set(since.length > 0 ? all.flatMap(({ before, after }) => [before, after]) : [])) {
      for (const change of trees.changes(root, snapshot.root)) {
        if (!change.to && !recorded.has(change.path)) changes.set(change.path, change)
      }
    }
    const known = [...changes.values()]
    const before = (step: WorkStep, path: string) => {
      const span = all.findLast(({ started }) => started <= step.started)
      return span && trees.find(span.before, path)
    }
    const uncovered = new UncoveredPlaces(disk, snapshot, { recorded, since: known, before })
    let covered: Set<string> | undefined
    const coveredHashes = () => {
      const untouched = [...trees.changes(undefined, snapshot.root)].filter(({ path }) => !recorded.has(path))
      const beforeWork = tracks.flatMap(({ changes }) => changes.at(-1) ?? [])
      return new Set(contentHashes([...untouched, ...beforeWork].map(({ to }) => to)))
    }
    const isCovered = (hash: string) => (covered ??= coveredHashes()).has(hash)
    const origins = new Origins(objects, GitRepository.around(disk.workspace), isCovered)
    return { uncovered, lastCopies: new LastCopies(steps, tracks, known, origins, uncovered) }
  }

  *#plan(draft: Draft, scene: Scene, deadline: number): Sliced<Plan> {
    const { action, undoes, steps, spans, start, marks = [], left, only } = draft
    const { objects, trees } = this.#storage
    const { workspace, snapshot, others, moves } = scene
    const present = yield* this.#presentFor(steps, scene, deadline)
    const { disk } = present
    const emptied = moves.left.union(left ?? new Set<string>())
    const changed = start ? [...trees.changes(start, snapshot.root)] : []
    const since = changed.filter(({ path, to }) => to !== null || !emptied.has(path))
    const proposal = propose(objects, steps, present)
    const databases = groupDatabases(proposal, present, (path) => (start ? trees.find(start, path) : undefined))
    const { files: possible, implied, obstructed } = possibleRows(proposal.files, disk)
    const files = only ? narrowTo(only, possible) : possible
    const offered = new Set([...files, ...implied])
    for (const file of proposal.files) if (!offered.has(file)) file.selected = false

    // A row that is unticked leaves something lost, or in the way, and that can untick others.
    const { uncovered, lastCopies } = this.#lastCopies(scene, steps, proposal, since, disk)
    while (untickPartialDatabases(databases) || untickWaiting(files, implied, disk) || lastCopies.untick());
    const offers = only ? [] : gitOffers(objects, steps, disk)
    const rows = [...offers, ...files]
    const ofRows = new Set([...rows, ...implied].flatMap((file) => file.marks))

    const gaps = [
      ...proposal.notCovered.map((gap): NotCovered => (uncovered.isGone(gap.path) ? { ...gap, isGone: true } : gap)),
      ...obstructed,
    ]
    if (moves.hasTakenBack) others.follow((clock) => moves.placeAt(clock))
    const describe = describer(objects)
    const runningSessionIds = runningSessions(this.#storage, workspace)
    return {
      id: this.#previews.hold(rows, {
        action,
        workspace,
        undoes,
        files: rows,
        implied,
        reach: disk.reach,
        marks: [...marks, ...(only ? [] : marksWithoutRow(proposal))].filter((mark) => !ofRows.has(mark)),
      }),
      action,
      workspace,
      files: [
        ...offers.map((file) => plannedFile(file, describe)),
        ...files.map((file) => plannedFile(file, describe)).sort(deletionsFirst),
      ],
      kept: listKept(this.#storage, only ? [] : since, [...steps, ...spans.flatMap(scene.stepsOf)], files, {
        workspace,
        time: spans[0]?.time,
        others,
      }),
      notCovered: only
        ? capped(gaps.filter(({ path }) => only.has(path)))
        : listNotCovered(gaps, rows, snapshot, uncovered.changedSince(spans[0]?.time ?? Infinity)),
      warnings: only ? [] : warningsFor(workspace, spans, offers, runningSessionIds),
      runningSessionIds,
    }
  }
}
