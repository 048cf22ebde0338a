// Which work restores have taken out of the workspace. It is neither the user's, nor to be taken back twice.
import type { Storage } from './storage.ts'

/** A restore takes out, or brings back, what one prompt did to one path. */
export interface Mark {
  messageId: string
  path: string
  isOut: boolean
}

/**
 * Stands in a mark for the path, where the user has reverted one hunk or, without an id, all the prompt's changes to it.
 * No path has two slashes in a row.
 */
export const revertedPath = (path: string, hunkId = '') => `${path}//${hunkId}`

/** A reverted change is out, and stays so when the rest of its attempt comes back. */
export const revertMarks = (messageId: string, path: string): Mark[] =>
  [path, revertedPath(path)].map((path) => ({ messageId, path, isOut: true }))

/** `written` is the path that the restore wrote for it, which differs after a move. */
export type WrittenMark = Mark & { written: string }

type Row = Omit<WrittenMark, 'isOut'> & { isOut: number; clock: number; restore: string }

export function saveMarks({ db }: Storage, restoreId: string, marks: WrittenMark[]) {
  const clock = db.advance('clock')
  for (const { messageId, path, isOut, written } of marks) {
    db.run('INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?)', restoreId, clock, messageId, path, Number(isOut), written)
  }
}

export const marksOf = ({ db }: Storage, restoreId: string) =>
  db
    .all<Row>('SELECT * FROM marks WHERE restore = ?', restoreId)
    .map(({ messageId, path, isOut, written }): WrittenMark => ({ messageId, path, isOut: isOut === 1, written }))

/** By path, the last mark that a finished restore made for the prompt. */
function latestMarks({ db }: Storage, messageId: string) {
  const rows = db.all<Row>(
    `SELECT path, isOut, clock, restore FROM marks JOIN history ON id = restore
     WHERE messageId = ? AND state = 'done' ORDER BY marks.rowid`,
    messageId,
  )
  return new Map(rows.map((row) => [row.path, row]))
}

/** Tells whether the prompt's change to a path, in a step that began at that reading of the clock, is out. */
export function takenOut(storage: Storage, messageId: string) {
  const marks = latestMarks(storage, messageId)
  return (path: string, started: number) => {
    const mark = marks.get(path)
    return started <= (mark?.isOut ? mark.clock : 0)
  }
}

/** The restores that have each reverted one hunk of the prompt's work, and have not been undone. */
export const hunkReverts = (storage: Storage, messageId: string) =>
  [...latestMarks(storage, messageId).values()].flatMap(({ path: marked, isOut, restore, clock }) => {
    const [path = '', hunkId] = marked.split('//')
    return isOut && hunkId ? [{ path, restore, clock }] : []
  })

/** When the first turn began of which something was reverted since that reading of the clock. Null if nothing was. */
export const firstRevertedTurn = ({ db }: Storage, workspace: string, clock: number) =>
  db.all<{ started: number | null }>(
    `SELECT MIN(started) AS started FROM marks JOIN turns USING (messageId)
     WHERE workspace = ? AND clock >= ? AND path LIKE '%//'`,
    workspace,
    clock,
  )[0]?.started ?? null
