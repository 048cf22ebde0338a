import type { DiskView } from '../capture/disk-view.ts'
import { type Change, type Entry, isUncovered, sameEntry } from '../storage/entries.ts'
import type { Storage } from '../storage/storage.ts'
import { editsOf, findTurns, whyNoCheckpoint } from '../storage/turns.ts'
import type { KeptChange, PlannedFile, Turns, TurnSummary } from '../types.ts'
import type { OtherTurns } from './other-turns.ts'
import type { Span } from './spans.ts'

export interface TurnChange extends Change<Entry | null> {
  byEditTool?: boolean
  /** Look the path up on disk if the ignore rules hide it. */
  despiteIgnore?: boolean
  doubt?: PlannedFile['doubt']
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
