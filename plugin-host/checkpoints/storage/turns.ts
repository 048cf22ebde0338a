import { overlap } from '../paths.ts'
import type { Outcome, Prompt, Refusal, Turns } from '../types.ts'
import type { Entry } from './entries.ts'
import type { Storage } from './storage.ts'

export interface Turn extends Prompt {
  id: number
  /** When it began, in milliseconds since 1970. */
  time: number
  /** Readings of the store's clock. `ended` is null while the turn runs. */
  started: number
  ended: number | null
  owner: string
  /** Snapshots. Without `before` there is a `refusal`, as JSON, that says why. */
  before: string | null
  after: string | null
  refusal: string | null
  /** Where git's HEAD stood at the start. */
  head: string | null
  /** 1 if format 1 recorded it, as two snapshots. Otherwise its steps are its work. */
  format: number
  /** While calls of it are open, what was known before them: `OpenCalls`, as JSON. */
  open: string | null
}

/** Format 1 only: a path that an edit tool wrote. `after` is missing if the turn's end was not captured. */
export interface Edit {
  path: string
  before: Entry | null
  after?: Entry | null
}

const NO_CHECKPOINT: Refusal = {
  ok: false,
  code: 'no-checkpoint',
  message: 'This prompt has no checkpoint: it was sent while Message Forge was not running, or in another folder.',
}

export const whyNoCheckpoint = (turn: Turn | undefined) =>
  turn?.refusal ? (JSON.parse(turn.refusal) as Refusal) : NO_CHECKPOINT

export function startTurn({ db, owners }: Storage, prompt: Prompt, head: string | null) {
  const [turn] = db.all<Turn>(
    `INSERT INTO turns (workspace, messageId, sessionId, time, started, owner, head, format)
     VALUES (?, ?, ?, ?, ?, ?, ?, 2) RETURNING *`,
    ...[prompt.workspace, prompt.messageId, prompt.sessionId, Date.now(), db.advance('clock'), owners.self, head],
  )
  return turn as Turn
}

export function saveCheckpoint({ db }: Storage, turn: Turn, snapshot: Outcome<{ root: string }>) {
  turn.before = snapshot.ok ? snapshot.root : null
  turn.refusal = snapshot.ok ? null : JSON.stringify(snapshot)
  db.run('UPDATE turns SET before = ?, refusal = ? WHERE id = ?', turn.before, turn.refusal, turn.id)
}

export function finishTurn({ db }: Storage, turn: Turn, after: string | null) {
  db.run('UPDATE turns SET ended = ?, after = ? WHERE id = ?', db.advance('clock'), turn.before && after, turn.id)
}

/** Turns under way in any live process. Those of a dead one are closed, with no end snapshot. */
export function runningTurns(storage: Storage) {
  const turns = storage.db.all<Turn>('SELECT * FROM turns WHERE ended IS NULL')
  const abandoned = turns.filter(({ owner }) => !storage.owners.isAlive(owner))
  for (const turn of abandoned) finishTurn(storage, turn, null)
  return turns.filter((turn) => !abandoned.includes(turn))
}

/** Newest first. */
export const recentWorkspaces = ({ db }: Storage) =>
  db
    .all<Turn>('SELECT workspace FROM turns WHERE before IS NOT NULL GROUP BY workspace ORDER BY max(id) DESC')
    .map(({ workspace }) => workspace)

export const runningSessions = (storage: Storage, workspace: string) =>
  runningTurns(storage)
    .filter((turn) => overlap(turn.workspace, workspace))
    .map(({ sessionId }) => sessionId)

/**
 * The session's own records of each prompt or else, for a branch, those of the session that first ran it.
 * A prompt that started more than once has several, and one that was never recorded has an item with none.
 */
export const findTurns = ({ db }: Storage, { workspace, sessionId, messageIds }: Turns) =>
  [...new Set(messageIds)].flatMap((messageId): { messageId: string; turn?: Turn }[] => {
    const turns = db.all<Turn>(
      'SELECT * FROM turns WHERE messageId = ? AND workspace = ? ORDER BY id',
      messageId,
      workspace,
    )
    const session = (turns.find((turn) => turn.sessionId === sessionId) ?? turns[0])?.sessionId
    if (session === undefined) return [{ messageId }]
    return turns.filter((turn) => turn.sessionId === session).map((turn) => ({ messageId, turn }))
  })

/** The turns of any workspace that had not ended at that reading of the clock. */
export const turnsSince = ({ db }: Storage, clock: number) =>
  db.all<Turn>('SELECT * FROM turns WHERE ended IS NULL OR ended > ?', clock)

export function editsOf({ db }: Storage, turn: Turn): Edit[] {
  const parse = (json: string) => JSON.parse(json) as Entry | null
  return db
    .all<{ path: string; before: string; after: string | null }>('SELECT * FROM edits WHERE turn = ?', turn.id)
    .map(({ path, before, after }) => ({ path, before: parse(before), after: after ? parse(after) : undefined }))
}
