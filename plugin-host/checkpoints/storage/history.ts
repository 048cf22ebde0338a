import { randomUUID } from 'node:crypto'
import { Refused } from '../refusal.ts'
import type { HistoryEntry, Json, NewHistoryEntry } from '../types.ts'
import { type Change, kindOf, sameEntry } from './entries.ts'
import type { Storage } from './storage.ts'

/** A restore's journal and, through the `from` side of each change, its rescue copy. */
export interface Journal extends Omit<HistoryEntry, 'files'> {
  owner: string
  changes: Change[]
}

type Row = Omit<Journal, 'changes' | 'details' | 'pruned'> & { changes: string; details: string; pruned: number }

function select({ db }: Storage, clause: string, ...values: (string | number | null)[]) {
  const undoneBy = "SELECT id FROM history WHERE undoes = entry.id AND state = 'done' ORDER BY rowid DESC"
  return db
    .all<Row>(`SELECT *, (${undoneBy}) AS undoneBy FROM history AS entry ${clause}`, ...values)
    .map((row): Journal => ({
      ...row,
      pruned: row.pruned === 1,
      details: JSON.parse(row.details) as Json,
      changes: JSON.parse(row.changes) as Change[],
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

export function addJournal(storage: Storage, entry: NewHistoryEntry, state: Journal['state'], changes: Change[]) {
  const id = randomUUID()
  storage.db.run(
    'INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?)',
    ...[id, entry.action, entry.workspace, entry.sessionId, Date.now(), state, storage.owners.self],
    ...[entry.undoes ?? null, JSON.stringify(entry.details ?? null), JSON.stringify(changes)],
  )
  return findJournal(storage, id)
}

export function saveJournal({ db }: Storage, journal: Journal) {
  const { id, state, owner, details } = journal
  db.run('UPDATE history SET state = ?, owner = ?, details = ? WHERE id = ?', state, owner, JSON.stringify(details), id)
  return journal
}

export const entryOf = ({ owner, changes, ...entry }: Journal): HistoryEntry => ({
  ...entry,
  files: changes
    .filter(({ from, to }) => !sameEntry(from, to))
    .map((change) => ({
      path: change.path,
      kind: kindOf(change),
      type: (change.to ?? change.from)?.type ?? 'file',
    })),
})
