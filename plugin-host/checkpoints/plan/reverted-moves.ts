// Once a move is reverted, the steps between it and the revert name the file by a path that it no longer has.
import { isAtOrUnder, movedPath } from '../paths.ts'
import { firstRevertedTurn, revertedPath, takenOut } from '../storage/marks.ts'
import type { Storage } from '../storage/storage.ts'
import { turnsSince } from '../storage/turns.ts'
import type { Move } from '../types.ts'
import { type Span, spanOf } from './spans.ts'
import type { WorkChange } from './work-change.ts'
import { stepsIn, type WorkStep } from './work.ts'

interface RecordedMove extends Move {
  /** When its step began. Like every clock here, a reading of the store's. */
  started: number
  /** Whether it was reverted after that reading. */
  isRevertedAfter: (clock: number) => boolean
}

const isReverted = (move: RecordedMove) => move.isRevertedAfter(move.started)

/** Oldest first: those that are reverted, those of `own`, and those whose work is in the workspace. */
function movesSince(storage: Storage, workspace: string, clock: number, own: Span[]) {
  const ownIds = new Set(own.map(({ messageId }) => messageId))
  const spans = turnsSince(storage, clock).flatMap((turn) => (turn.workspace === workspace && spanOf(turn)) || [])
  const moves = spans.flatMap((span) => {
    const wasTakenOut = takenOut(storage, span.messageId)
    return stepsIn(storage, span).flatMap(({ started, moves }) =>
      moves
        .map((move): RecordedMove => ({
          ...move,
          started,
          isRevertedAfter: (clock) => [move.from, move.to].every((end) => wasTakenOut(revertedPath(end), clock)),
        }))
        .filter((move) => isReverted(move) || ownIds.has(span.messageId) || !wasTakenOut(move.to, started)),
    )
  })
  return moves.sort((a, b) => a.started - b.started)
}

/** Both ends of a reverted move, after the steps that followed it. Each of `steps` is the moves made at one time. */
function carriedOn({ from, to }: Move, steps: Iterable<Move[]>): Move {
  for (const moves of steps) {
    const ofFile = moves.find((move) => isAtOrUnder(move.from, to))
    // The old place was empty, so only the move of a folder above it takes it along.
    const ofFolder = moves.find((move) => from.startsWith(`${move.from}/`))
    if (ofFile) to = movedPath(ofFile, to)
    if (ofFolder) from = movedPath(ofFolder, from)
  }
  return { from, to }
}

/** Each side of a change goes to its own place, since a step may move a file on from one old name to another. */
function placed(changes: WorkChange[], placeOf: Record<'from' | 'to', (path: string) => string>) {
  const byPlace = new Map<string, WorkChange>()
  for (const change of changes) {
    for (const side of ['from', 'to'] as const) {
      if (!change[side]) continue
      const path = placeOf[side](change.path)
      const there = byPlace.get(path) ?? { ...change, path, from: null, to: null }
      byPlace.set(path, { ...there, [side]: change[side], marks: [...new Set([...there.marks, ...change.marks])] })
    }
  }
  return [...byPlace.values()]
}

/** Rewrites steps of the spans as if no reverted move had been made. `left` gathers the paths that they no longer name. */
export class RevertedMoves {
  readonly left = new Set<string>()
  readonly #reverted: RecordedMove[]
  readonly #standing: RecordedMove[]

  constructor(storage: Storage, workspace: string, spans: Span[]) {
    const earliest = spans.reduce((clock, { started }) => Math.min(clock, started), Number.MAX_SAFE_INTEGER)
    const since = firstRevertedTurn(storage, workspace, earliest)
    const moves = since === null ? [] : movesSince(storage, workspace, since, spans)
    this.#reverted = moves.filter(isReverted).reverse()
    this.#standing = moves.filter((move) => !isReverted(move))
  }

  /** For paths as they were once the moves that began before `clock` had been made. */
  #placeOf(reverted: RecordedMove[], clock: number) {
    const moves = reverted.map((move) => {
      const later = this.#standing.filter(({ started }) => move.started < started && started < clock)
      return carriedOn(move, Map.groupBy(later, ({ started }) => started).values())
    })
    return (path: string) => {
      let place = path
      for (const { from, to } of moves) if (isAtOrUnder(to, place)) place = movedPath({ from: to, to: from }, place)
      if (place !== path) this.left.add(path)
      return place
    }
  }

  /** The step runs forwards. */
  rewrite(step: WorkStep): WorkStep {
    const reverted = this.#reverted.filter((move) => move.started < step.started && move.isRevertedAfter(step.started))
    if (reverted.length === 0) return step
    const placeOf = { from: this.#placeOf(reverted, step.started), to: this.#placeOf(reverted, step.started + 1) }
    const moves = step.moves.map(({ from, to }) => ({ from: placeOf.from(from), to: placeOf.to(to) }))
    return { ...step, changes: placed(step.changes, placeOf), moves: moves.filter(({ from, to }) => from !== to) }
  }
}
