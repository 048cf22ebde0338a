import type { Usage } from '../types.ts'
import type { Storage } from './storage.ts'

export function usageOf({ db }: Storage, quotaBytes: number): Usage {
  const workspaces = db.all<Usage['workspaces'][number]>(
    `SELECT workspace, count(*) AS checkpoints, max(time) AS lastUsed FROM turns WHERE before IS NOT NULL
     GROUP BY workspace ORDER BY lastUsed DESC`,
  )
  return {
    bytes: db.bytes(),
    quotaBytes,
    checkpoints: workspaces.reduce((sum, { checkpoints }) => sum + checkpoints, 0),
    rescueCopies: db.number("SELECT count(*) FROM history WHERE changes != '[]' AND state != 'reverted'"),
    workspaces,
  }
}
