import { remember } from '../../remember.ts'
import type { Storage } from '../storage/storage.ts'
import { editsOf, type Turn, turnsSince } from '../storage/turns.ts'
import type { Span } from './spans.ts'

/** The turns of other sessions, and what each changed. */
export class OtherTurns {
  readonly #storage: Storage
  readonly #workspace: string
  readonly #turns: Turn[]
  readonly #paths = new Map<Turn, Set<string>>()

  constructor(storage: Storage, workspace: string, own: Span[]) {
    const ownIds = new Set(own.map(({ turn }) => turn?.id))
    const since = own.reduce((clock, { turn }) => Math.min(clock, turn?.started ?? clock), Number.MAX_SAFE_INTEGER)
    this.#storage = storage
    this.#workspace = workspace
    this.#turns = turnsSince(storage, workspace, since).filter(({ id }) => !ownIds.has(id))
  }

  /** Undefined if the turn's snapshots cannot tell. */
  #changed(turn: Turn, path: string) {
    const { before, after } = turn
    if (!before || !after || turn.workspace !== this.#workspace) return undefined
    const paths = remember(this.#paths, turn, () => {
      const changes = [...this.#storage.trees.changes(before, after), ...editsOf(this.#storage, turn)]
      return new Set(changes.map((change) => change.path))
    })
    return paths.has(path)
  }

  #sessions(matches: (turn: Turn) => boolean) {
    return [...new Set(this.#turns.filter(matches).map(({ sessionId }) => sessionId))]
  }

  authorsOf(path: string) {
    return this.#sessions((turn) => this.#changed(turn, path) === true)
  }

  /** Sessions that ran at the same time as `own`, and so may have made its change to the path. */
  rivalsFor(own: Turn, path: string) {
    const overlaps = (turn: Turn) => turn.started < (own.ended ?? Infinity) && own.started < (turn.ended ?? Infinity)
    return this.#sessions((turn) => overlaps(turn) && this.#changed(turn, path) !== false)
  }
}
