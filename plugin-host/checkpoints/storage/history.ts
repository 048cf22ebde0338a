import { randomUUID } from 'node:crypto'
import { MoveIndex } from '../move-index.ts'
import { ancestorsOf, movedPath } from '../paths.ts'
import { Refused } from '../refusal.ts'
import type { HistoryEntry, Json, Move, NewHistoryEntry } from '../types.ts'
import { type Change, isFolder, kindOf, sameEntry } from './entries.ts'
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

/** As in a preview, a moved file is listed once, and a folder only when no listed path stands for it. */
function filesOf({ changes, extent }: Pick<Journal, 'changes' | 'extent'>): HistoryEntry['files'] {
  const made = new Map(changes.filter(({ from, to }) => !sameEntry(from, to)).map((change) => [change.path, change]))
  const parents = new Set([...made.keys()].flatMap(ancestorsOf))
  for (const [path, { from, to }] of made) if (parents.has(path) && isFolder(to ?? from)) made.delete(path)
  const moves = new MoveIndex(extent.moves ?? [])
  const moved = [...made.values()].flatMap(({ path, from, to: left }) => {
    const move = !left && moves.atOrAbove('from', path)
    const arrival = move && made.get(movedPath(move, path))
    return arrival && arrival.to ? { ends: [path, arrival.path], from, to: arrival.to } : []
  })
  for (const end of moved.flatMap(({ ends }) => ends)) made.delete(end)
  return [...made.values(), ...moved.map(({ ends, ...sides }) => ({ path: ends.join(' → '), ...sides }))].map(
    (change) => ({
      path: change.path,
      kind: kindOf(change),
      type: (change.to ?? change.from)?.type ?? 'file',
    }),
  )
}

export const entryOf = ({ owner, changes, extent, ...entry }: Journal): HistoryEntry => ({
  ...entry,
  files: filesOf({ changes, extent }),
})
