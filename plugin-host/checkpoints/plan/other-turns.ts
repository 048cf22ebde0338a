import { resolve } from 'node:path'
import { remember } from '../../remember.ts'
import { names } from '../capture/attribution.ts'
import { MoveIndex } from '../move-index.ts'
import { isWithin, relativePath } from '../paths.ts'
import { takenOut } from '../storage/marks.ts'
import type { Step } from '../storage/steps.ts'
import type { Storage } from '../storage/storage.ts'
import { type Turn, turnsSince } from '../storage/turns.ts'
import { type Span, spanOf } from './spans.ts'
import { stepsIn } from './work.ts'

interface Claim {
  sessionId: string
  step: Step
  /** A restore has taken the change out again. */
  isOut: boolean
}

/** The steps of other sessions since some turns began, by the absolute paths that they changed. */
export class OtherTurns {
  readonly #workspace: string
  readonly #claims = new Map<string, Claim[]>()

  /** With `onlyAlongside`, it reads just the turns that ran at the same time as one of `own`. */
  constructor(storage: Storage, workspace: string, own: Span[], { onlyAlongside = false } = {}) {
    this.#workspace = workspace
    const ownIds = new Set(own.map(({ turn }) => turn?.id))
    const since = own.reduce((clock, { started }) => Math.min(clock, started), Number.MAX_SAFE_INTEGER)
    const isAlongside = ({ started, ended }: Turn) =>
      own.some((span) => span.started < (ended ?? Infinity) && started < (span.turn?.ended ?? Infinity))
    for (const turn of turnsSince(storage, since))
      if (!ownIds.has(turn.id) && (!onlyAlongside || isAlongside(turn))) this.#add(storage, turn)
  }

  #add(storage: Storage, turn: Turn) {
    const [{ sessionId }, span] = [turn, spanOf(turn)]
    if (!span) return
    const wasTakenOut = takenOut(storage, span.messageId)
    for (const step of stepsIn(storage, span)) {
      const moves = new MoveIndex(step.moves)
      for (const { path, to, doubt } of step.changes) {
        const side = to ? 'to' : 'from'
        // What went back with its folder has no mark of its own.
        const isOut = [path, moves.above(side, path)?.[side] ?? path].some((each) =>
          wasTakenOut(each, step.started, side),
        )
        const claim = { sessionId, step, isOut }
        if (!doubt) remember(this.#claims, resolve(turn.workspace, path), () => []).push(claim)
      }
    }
  }

  #sessions(path: string, matches: (claim: Claim) => boolean) {
    const claims = this.#claims.size > 0 ? (this.#claims.get(resolve(this.#workspace, path)) ?? []) : []
    return [...new Set(claims.filter(matches).map(({ sessionId }) => sessionId))]
  }

  /** Lets each change count also where its file is, now that some moves have been taken back. */
  follow(placeAt: (clock: number) => (path: string) => string) {
    const placesAfter = new Map<Step, (path: string) => string>()
    for (const [absolute, claims] of [...this.#claims].filter(([path]) => isWithin(this.#workspace, path))) {
      for (const claim of claims.filter(({ isOut }) => !isOut)) {
        const placeOf = remember(placesAfter, claim.step, () => placeAt(claim.step.started + 1))
        const place = resolve(this.#workspace, placeOf(relativePath(this.#workspace, absolute)))
        if (place !== absolute) remember(this.#claims, place, () => []).push(claim)
      }
    }
  }

  authorsOf(path: string) {
    return this.#sessions(path, ({ isOut }) => !isOut)
  }

  /** Puts in doubt what a command shares with another session's call at the same time, unless it alone names the path. */
  withRivals(own: Step): Step {
    if (own.call?.kind === 'edit') return own
    const changes = own.changes.map((change) => {
      const isNamedBy = ({ call }: Step) => call?.kind === 'edit' || names(call?.text ?? '', change.path)
      const isRival = ({ step }: Claim) =>
        step.started < own.ended && own.started < step.ended && (isNamedBy(step) || !isNamedBy(own))
      const sessionIds = this.#sessions(change.path, isRival)
      return sessionIds.length > 0 ? { ...change, doubt: { reason: 'overlap' as const, sessionIds } } : change
    })
    return { ...own, changes }
  }
}
