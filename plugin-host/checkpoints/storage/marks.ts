// Which work restores have taken out of the workspace. It is neither the user's, nor to be taken back twice.
import type { Storage } from './storage.ts'

/** Of a step's change to a path: what it took from there, or what it left. */
export type Side = 'from' | 'to'

/** A restore takes out, or brings back, what one prompt did to one path. */
export interface Mark {
  messageId: string
  path: string
  /** When the step began. Null stands for all steps before the restore. */
  step: number | null
  /** Null stands for both. */
  side: Side | null
  isOut: boolean
}

/**
 * Stands in a mark for the path, where the user has reverted one hunk or, without an id, the whole change.
 * No path has two slashes in a row.
 */
export const revertedPath = (path: string, hunkId = '') => `${path}//${hunkId}`

/** A reverted change is out, and stays so when the rest of its attempt comes back. */
export const revertMarks = (change: Omit<Mark, 'isOut'>): Mark[] =>
  [change.path, revertedPath(change.path)].map((path) => ({ ...change, path, isOut: true }))

/** `written` is the path that the restore wrote for it, which differs after a move. */
export type WrittenMark = Mark & { written: string }

type Row = Omit<WrittenMark, 'isOut'> & { isOut: number; clock: number; restore: string }

export function saveMarks({ db }: Storage, restoreId: string, marks: WrittenMark[]) {
  const clock = db.advance('clock')
  for (const { messageId, path, step, side, isOut, written } of marks) {
    const values = [restoreId, clock, messageId, path, Number(isOut), written, step, side]
    db.run('INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?)', ...values)
  }
}

export const marksOf = ({ db }: Storage, restoreId: string) =>
  db
    .all<Row>('SELECT messageId, path, step, side, isOut, written FROM marks WHERE restore = ?', restoreId)
    .map((row): WrittenMark => ({ ...row, isOut: row.isOut === 1 }))

/** The reading of the clock at which a restore was made. Undefined if it took out no turn's work, and brought none back. */
export const clockOfRestore = ({ db }: Storage, restoreId: string) =>
  db.all<Row>('SELECT clock FROM marks WHERE restore = ? LIMIT 1', restoreId)[0]?.clock

/** By path and oldest first, the marks that finished restores made for the prompt. */
function marksByPath({ db }: Storage, messageId: string) {
  const rows = db.all<Row>(
    `SELECT path, step, side, isOut, clock, restore FROM marks JOIN history ON id = restore
     WHERE messageId = ? AND state = 'done' ORDER BY marks.rowid`,
    messageId,
  )
  return Map.groupBy(rows, ({ path }) => path)
}

/** Tells whether a side of a change is out, or was at a reading of the clock. Its step is known by when it began. */
export function takenOut(storage: Storage, messageId: string) {
  const marks = marksByPath(storage, messageId)
  return (path: string, step: number, side: Side, clock = Infinity) => {
    const covers = (mark: Row) => (mark.step === null ? step <= mark.clock : step === mark.step)
    const last = marks.get(path)?.findLast((mark) => mark.clock < clock && covers(mark) && (mark.side ?? side) === side)
    return last?.isOut === 1
  }
}

/** The restores that have each reverted one hunk of the prompt's work, and have not been undone. */
export const hunkReverts = (storage: Storage, messageId: string) =>
  [...marksByPath(storage, messageId)].flatMap(([marked, marks]) => {
    const [[path = '', hunkId], last] = [marked.split('//'), marks.at(-1)]
    return last?.isOut && hunkId ? [{ path, hunkId, restore: last.restore, clock: last.clock }] : []
  })

/** When the first turn began whose work a restore has marked since that reading of the clock. Null if none has. */
export const firstMarkedTurn = ({ db }: Storage, workspace: string, clock: number) =>
  db.all<{ started: number | null }>(
    `SELECT MIN(started) AS started FROM turns
     WHERE workspace = ? AND messageId IN (SELECT messageId FROM marks WHERE clock >= ?)`,
    workspace,
    clock,
  )[0]?.started ?? null
