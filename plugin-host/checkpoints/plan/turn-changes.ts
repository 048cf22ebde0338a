import type { DiskView } from '../capture/disk-view.ts'
import { Refused } from '../refusal.ts'
import { type Change, type Entry, isUncovered, sameEntry } from '../storage/entries.ts'
import type { Storage } from '../storage/storage.ts'
import { editsOf, findTurns, type Turn, turnsSince, whyNoCheckpoint } from '../storage/turns.ts'
import type { KeptChange, PlannedFile, Turns, TurnSummary } from '../types.ts'

/** The time between two snapshots in which a prompt's turn ran. */
export interface Span {
  messageId: string
  turn: Turn | undefined
  before: string
  after: string
  /** Otherwise one of its snapshots is missing, and the span reaches to the nearest: it may hold anyone's work. */
  complete: boolean
}

export interface TurnChange extends Change<Entry | null> {
  byEditTool?: boolean
  /** Look the path up on disk if the ignore rules hide it. */
  despiteIgnore?: boolean
  doubt?: PlannedFile['doubt']
}

/** Refuses unless the first prompt has a checkpoint. */
export function requireTurns(storage: Storage, request: Turns) {
  if (request.messageIds.length === 0) throw new Refused('bad-request', 'No prompt was named.')
  const turns = findTurns(storage, request)
  const first = turns[0]?.turn
  if (first?.before) return { turns, start: first.before }
  const { code, message, paths } = whyNoCheckpoint(first)
  throw new Refused(code, message, paths && { paths })
}

/** `current` is the workspace's snapshot now. */
export function spansOf(storage: Storage, request: Turns, current: string) {
  const { turns, start } = requireTurns(storage, request)
  const spans: Span[] = []
  for (const [index, { messageId, turn }] of turns.entries()) {
    const previous = spans.at(-1)
    const before = turn?.before ?? previous?.after ?? start
    const after = turn?.after ?? turns.find((later, at) => at > index && later.turn?.before)?.turn?.before ?? current
    spans.push({ messageId, turn, before, after, complete: Boolean(turn?.after) })
  }
  return spans
}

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
    if (!turn.before || !turn.after || turn.workspace !== this.#workspace) return undefined
    let paths = this.#paths.get(turn)
    if (!paths) {
      const changes = [...this.#storage.trees.changes(turn.before, turn.after), ...editsOf(this.#storage, turn)]
      this.#paths.set(turn, (paths = new Set(changes.map((change) => change.path))))
    }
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

/**
 * What changed during a span. Where a snapshot did not cover a path, an edit tool's record fills in,
 * and `disk` does for a record that lacks its end.
 */
export function changesIn(storage: Storage, span: Span, others?: OtherTurns, disk?: DiskView) {
  const { turn, before, after, complete } = span
  const { trees } = storage
  const changes = new Map<string, TurnChange>()
  for (const change of trees.changes(before, after)) changes.set(change.path, change)
  for (const { path, ...edit } of turn ? editsOf(storage, turn) : []) {
    const side = (root: string, recorded: Entry | null | undefined) => {
      const entry = trees.find(root, path)
      return isUncovered(entry ?? recorded) && recorded !== undefined ? recorded : entry
    }
    const from = side(before, edit.before)
    const to = side(after, edit.after === undefined ? disk?.entry(path) : edit.after)
    if (sameEntry(from, to) && !isUncovered(from)) changes.delete(path)
    else changes.set(path, { path, from, to, byEditTool: true, despiteIgnore: true })
  }
  for (const change of changes.values()) {
    const sessionIds = (turn && others?.rivalsFor(turn, change.path)) ?? []
    if (!complete) change.doubt = { reason: 'incomplete-turn' }
    else if (sessionIds.length > 0) change.doubt = { reason: 'overlap', sessionIds }
  }
  return [...changes.values()]
}

export const reversed = (changes: TurnChange[]) =>
  changes.map((change) => ({ ...change, from: change.to, to: change.from })).reverse()

/** What changed between the spans and after the last. */
export function changesAround({ trees }: Storage, spans: Span[], current: string, others: OtherTurns): KeptChange[] {
  const gaps = spans.flatMap(({ after }, index) => [...trees.changes(after, spans[index + 1]?.before ?? current)])
  const isListed = (entry: Entry | null) => entry?.type === 'file' || entry?.type === 'link'
  const paths = new Set(gaps.filter(({ from, to }) => isListed(from) || isListed(to)).map(({ path }) => path))
  return [...paths].sort().map((path) => ({ path, sessionIds: others.authorsOf(path) }))
}

/** Reads the store alone, never the workspace. */
export function summarize(storage: Storage, request: Turns): TurnSummary[] {
  const byPrompt = Map.groupBy(findTurns(storage, request), ({ messageId }) => messageId)
  return [...byPrompt].map(([messageId, records]) => {
    const first = records[0]?.turn
    if (!first?.before) return { messageId, checkpoint: whyNoCheckpoint(first), changedPaths: null }
    const paths = new Set<string>()
    for (const { turn } of records) {
      if (!turn?.before || !turn.after) return { messageId, checkpoint: { ok: true }, changedPaths: null }
      const changes = changesIn(storage, { messageId, turn, before: turn.before, after: turn.after, complete: true })
      for (const { path, from, to } of changes) if (!isUncovered(from) && !isUncovered(to)) paths.add(path)
    }
    return { messageId, checkpoint: { ok: true }, changedPaths: paths.size }
  })
}
