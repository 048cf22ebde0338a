import { Refused } from '../refusal.ts'
import type { Storage } from '../storage/storage.ts'
import { findTurns, type Turn, whyNoCheckpoint } from '../storage/turns.ts'
import type { Turns } from '../types.ts'

/** The time between two snapshots in which a prompt's turn ran. */
export interface Span {
  messageId: string
  turn: Turn | undefined
  before: string
  after: string
  /** The next snapshot after the turn began that is not its own. */
  next: string
  /** When it began: a reading of the store's clock, and the time. */
  started: number
  time: number
  /** Otherwise one of its snapshots is missing, and the span reaches to the nearest: it may hold anyone's work. */
  complete: boolean
}

/** Of a turn by itself. Undefined if it has no checkpoint. */
export function spanOf(turn: Turn): Span | undefined {
  const { messageId, before, after, started, time } = turn
  if (!before) return undefined
  return {
    messageId,
    turn,
    before,
    after: after ?? before,
    next: after ?? before,
    started,
    time,
    complete: after !== null,
  }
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
    const later = turns.find((each, at) => at > index && each.turn?.before)?.turn
    const next = later?.before ?? current
    const started = turn?.started ?? previous?.turn?.ended ?? previous?.started ?? 0
    const time = turn?.time ?? previous?.time ?? 0
    spans.push({
      messageId,
      turn,
      before,
      after: turn?.after ?? next,
      next,
      started,
      time,
      complete: Boolean(turn?.after),
    })
  }
  return spans
}
