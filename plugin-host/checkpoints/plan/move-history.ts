// A step names files as they were called in its time. Since then, moves may have been made, taken back or brought back.
import { remember } from '../../remember.ts'
import { MoveIndex } from '../move-index.ts'
import { isAtOrUnder, movedPath } from '../paths.ts'
import { type Entry, reversed } from '../storage/entries.ts'
import { firstMarkedTurn, revertedPath, type Side, takenOut } from '../storage/marks.ts'
import type { Step } from '../storage/steps.ts'
import type { Storage } from '../storage/storage.ts'
import { turnsSince } from '../storage/turns.ts'
import type { Move } from '../types.ts'
import { type Span, spanOf } from './spans.ts'
import { placed, replacementsIn, type WorkStep } from './work-step.ts'
import { stepsIn } from './work.ts'

/** A move under the names that its ends would have had without the moves since taken back. */
interface StandingMove extends Move {
  recorded: Move
  overwritten?: Entry | null
}

/** The moves that one step made, all at once, and that still stand. */
export interface MoveBatch {
  messageId: string
  /** When the step began. Like every clock here, a reading of the store's. */
  started: number
  moves: MoveIndex<StandingMove>
}

interface RecordedMove extends Move {
  step: Step
  messageId: string
  /** It belongs to the work that is being planned. */
  isOwn: boolean
  /** Its file is back under the old name, and stays there. */
  isTakenBack: boolean
  stoodAt: (clock: number) => boolean
}

/** The work that is being planned: `arriving` is the part of `own` that comes into the workspace. */
interface Planned {
  own: Span[]
  arriving: Span[]
  stepsOf: (span: Span) => Step[]
  /** The reading of the clock to look back to, if the work is a restore's. */
  since?: number
}

/** A step that deleted the file at a path, or put another there. */
interface Ending {
  started: number
  isOwn: boolean
  stoodAt: (clock: number) => boolean
}

interface PromptStep {
  span: Span
  step: Step
  isOwn: boolean
  isOut: ReturnType<typeof takenOut>
}

/** Less those whose file is at neither end. */
function movesOf({ span, step, isOwn, isOut }: PromptStep, isArriving: boolean) {
  return step.moves.flatMap((move): RecordedMove | [] => {
    const staysOut = (side: Side) => isOut(isArriving ? revertedPath(move[side]) : move[side], step.started, side)
    if (staysOut('to') && !staysOut('from')) return []
    const stoodAt = (clock: number) => step.started < clock && !isOut(move.to, step.started, 'to', clock)
    return { ...move, step, messageId: span.messageId, isOwn, isTakenBack: staysOut('to'), stoodAt }
  })
}

function endingsByPath(steps: PromptStep[]) {
  const endings = new Map<string, Ending[]>()
  for (const { step, isOwn, isOut } of steps) {
    const { started } = step
    const moves = new MoveIndex(step.moves)
    for (const { path, from } of replacementsIn(step)) {
      const stoodAt = (clock: number) => started < clock && !isOut(path, started, 'from', clock)
      if (from && !moves.atOrAbove('from', path)) remember(endings, path, () => []).push({ started, isOwn, stoodAt })
    }
  }
  return endings
}

const byStep = (moves: RecordedMove[]) => [...Map.groupBy(moves, ({ step }) => step)]

export class MoveHistory {
  /** The paths that steps no longer name, once rewritten. */
  readonly left = new Set<string>()
  /** Newest first. */
  readonly #takenBack: RecordedMove[]
  readonly #standing: RecordedMove[]
  readonly #steps: PromptStep[]
  #endings: Map<string, Ending[]> | undefined
  readonly #rewritten = new Map<RecordedMove, StandingMove>()

  constructor(storage: Storage, workspace: string, planned: Planned) {
    const { own } = planned
    const earliest = own.reduce(
      (clock, { started }) => Math.min(clock, started),
      planned.since ?? Number.MAX_SAFE_INTEGER,
    )
    const since = Math.min(earliest, firstMarkedTurn(storage, workspace, earliest) ?? Infinity)
    const ownIds = new Set(own.map(({ turn }) => turn?.id))
    const others = turnsSince(storage, since).flatMap(
      (turn) => (turn.workspace === workspace && !ownIds.has(turn.id) && spanOf(turn)) || [],
    )
    const [ownSpans, arrivingSpans] = [new Set(own), new Set(planned.arriving)]
    const steps = [...own, ...others].flatMap((span) => {
      const [isOwn, isOut] = [ownSpans.has(span), takenOut(storage, span.messageId)]
      return (isOwn ? planned.stepsOf(span) : stepsIn(storage, span)).map((step) => ({ span, step, isOwn, isOut }))
    })
    steps.sort((a, b) => a.step.started - b.step.started)
    const moves = steps.flatMap((each) => movesOf(each, arrivingSpans.has(each.span)))
    this.#takenBack = moves.filter(({ isTakenBack }) => isTakenBack).reverse()
    this.#standing = moves.filter(({ isTakenBack }) => !isTakenBack)
    this.#steps = steps
  }

  get hasTakenBack() {
    return this.#takenBack.length > 0
  }

  #endingsAt(path: string) {
    return (this.#endings ??= endingsByPath(this.#steps)).get(path) ?? []
  }

  /** Whether other work that stands deleted or replaced the file at a path, between two readings of the clock. */
  hasEnded(path: string, after: number, before: number) {
    return this.#endingsAt(path).some(
      ({ started, isOwn, stoodAt }) => !isOwn && after < started && started < before && stoodAt(Infinity),
    )
  }

  /** Both ends of a move at that reading of the clock, after the moves that followed it. Nothing if its file was gone. */
  #carriedOn(
    { from, to, step }: RecordedMove,
    standing: { started: number; moves: MoveIndex }[],
    clock: number,
  ): Move | [] {
    let arrived = step.started
    const hasEnded = (before: number) =>
      this.#endingsAt(to).some(({ started, stoodAt }) => arrived < started && started < before && stoodAt(clock))
    for (const { started, moves } of standing) {
      if (started <= step.started) continue
      const ofFile = moves.atOrAbove('from', to)
      // The old place was empty, so only the move of a folder above it takes it along.
      const ofFolder = moves.above('from', from)
      if (ofFile && hasEnded(started)) return []
      if (ofFile) [to, arrived] = [movedPath(ofFile, to), started]
      if (ofFolder) from = movedPath(ofFolder, from)
    }
    return hasEnded(clock) ? [] : { from, to }
  }

  /** From a path at that reading of the clock, to what it would have been without the moves since taken back. */
  placeAt(clock: number) {
    const asTheyStood = (moves: RecordedMove[]) => byStep(moves.filter(({ stoodAt }) => stoodAt(clock)))
    const takenBack = asTheyStood(this.#takenBack)
    const standing = asTheyStood(takenBack.length > 0 ? this.#standing : []).map(([{ started }, moves]) => ({
      started,
      moves: new MoveIndex(moves),
    }))
    const steps = takenBack.map(
      ([, moves]) => new MoveIndex(moves.flatMap((move) => this.#carriedOn(move, standing, clock))),
    )
    return (path: string) => {
      let place = path
      /** A move emptied this path, so what earlier ones had brought there is not what the path names. */
      let emptied: string | undefined
      for (const moves of steps) {
        const move = moves.atOrAbove('to', place)
        if (!move) emptied = moves.atOrAbove('from', place)?.from ?? emptied
        else if (emptied === undefined || !isAtOrUnder(emptied, move.to)) place = movedPath(reversed(move), place)
      }
      if (place !== path) this.left.add(path)
      return place
    }
  }

  #placesAround({ started }: Pick<Step, 'started'>) {
    return { from: this.placeAt(started), to: this.placeAt(started + 1) }
  }

  /** The step, which runs forwards, as if no move that is taken back had been made. */
  rewrite(step: WorkStep): WorkStep {
    return this.#takenBack.length === 0 ? step : placed(step, this.#placesAround(step))
  }

  /** Oldest first, the moves of other work that stand now and did not when the step ended. */
  after({ started }: WorkStep): MoveBatch[] {
    const later = this.#standing.filter(({ isOwn, stoodAt }) => !isOwn && !stoodAt(started + 1))
    return byStep(later).map(([step, moves]) => {
      if (!moves.every((move) => this.#rewritten.has(move))) this.#rewriteMoves(step, moves)
      const rewritten = moves.flatMap((move) => this.#rewritten.get(move) ?? []).filter(({ from, to }) => from !== to)
      return { messageId: moves[0]?.messageId ?? '', started: step.started, moves: new MoveIndex(rewritten) }
    })
  }

  #rewriteMoves(step: Step, moves: RecordedMove[]) {
    const placeOf = this.#placesAround(step)
    const before = new Map(step.changes.map(({ path, from }) => [placeOf.from(path), from]))
    // What the same step moved away was not overwritten.
    for (const { from } of step.moves) before.delete(placeOf.from(from))
    for (const recorded of moves) {
      const [from, to] = [placeOf.from(recorded.from), placeOf.to(recorded.to)]
      this.#rewritten.set(recorded, { from, to, recorded, overwritten: before.get(to) })
    }
  }
}
