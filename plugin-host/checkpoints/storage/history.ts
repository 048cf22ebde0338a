import { randomUUID } from 'node:crypto'
import { Refused } from '../refusal.ts'
import type { HistoryEntry, Json, Move, NewHistoryEntry } from '../types.ts'
import { type Change, kindOf, sameEntry } from './entries.ts'
import type { GitChange, StashChange } from './steps.ts'
import type { Storage } from './storage.ts'

/** A restore's journal and, through the `from` side of each change, its rescue copy. */
export interface Journal extends Omit<HistoryEntry, 'files'> {
  owner: string
  changes: Change[]
  extent: Extent
}

/** What the paths of a restore do not tell. */
export interface Extent {
  /** The folders and git's files, outside what a workspace covers, that it may write. */
  reach?: string[]
  moves?: Move[]
  git?: GitChange[]
  stashes?: StashChange[]
}

type Encoded = 'changes' | 'details' | 'extent'
type Row = Omit<Journal, Encoded | 'pruned'> & Record<Encoded, string> & { pruned: number }

function select({ db }: Storage, clause: string, ...values: (string | number | null)[]) {
  const undoneBy = "SELECT id FROM history WHERE undoes = entry.id AND state = 'done' ORDER BY rowid DESC"
  return db
    .all<Row>(`SELECT *, (${undoneBy}) AS undoneBy FROM history AS entry ${clause}`, ...values)
    .map((row): Journal => ({
      ...row,
      pruned: row.pruned === 1,
      details: JSON.parse(row.details) as Json,
      changes: JSON.parse(row.changes) as Change[],
      extent: JSON.parse(row.extent) as Extent,
    }))
}

export function findJournal(storage: Storage, id: string) {
  const [journal] = select(storage, 'WHERE id = ?', id)
  if (!journal) throw new Refused('bad-request', `The history has no entry "${id}".`)
  return journal
}

export const pendingJournals = (storage: Storage) => select(storage, "WHERE state = 'pending' ORDER BY rowid DESC")

/** Newest first. A restore that was wholly reverted never happened. */
export const listJournals = (storage: Storage, workspace: string | null = null, limit = -1) =>
  select(
    storage,
    "WHERE state != 'reverted' AND workspace = ifnull(?, workspace) ORDER BY rowid DESC LIMIT ?",
    ...[workspace, limit],
  )

/** The finished restores of a workspace, oldest first. */
export const restoresSince = (storage: Storage, workspace: string, time: number) =>
  select(storage, "WHERE state = 'done' AND workspace = ? AND time >= ? ORDER BY rowid", workspace, time)

export function addJournal(
  storage: Storage,
  entry: NewHistoryEntry,
  state: Journal['state'],
  changes: Change[],
  extent: Extent = {},
) {
  const id = randomUUID()
  storage.db.run(
    'INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?, ?)',
    ...[id, entry.action, entry.workspace, entry.sessionId, Date.now(), state, storage.owners.self],
    ...[entry.undoes ?? null, JSON.stringify(entry.details ?? null), JSON.stringify(changes), JSON.stringify(extent)],
  )
  return findJournal(storage, id)
}

export function saveJournal({ db }: Storage, journal: Journal) {
  const { id, state, owner, details } = journal
  db.run('UPDATE history SET state = ?, owner = ?, details = ? WHERE id = ?', state, owner, JSON.stringify(details), id)
  return journal
}

export const entryOf = ({ owner, changes, extent, ...entry }: Journal): HistoryEntry => ({
  ...entry,
  files: changes
    .filter(({ from, to }) => !sameEntry(from, to))
    .map((change) => ({
      path: change.path,
      kind: kindOf(change),
      type: (change.to ?? change.from)?.type ?? 'file',
    })),
})
