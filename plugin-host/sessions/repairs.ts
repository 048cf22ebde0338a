// What the repair of one of this DSH's own logs needs besides the log.
import { createHash } from 'node:crypto'
import { diagnoseLog, type NamedFile, startEngine, withCopies } from '../../workers/engine/host.ts'
import type { Host } from '../host.ts'
import { listLogs } from './log-files.ts'
import type { Source } from './read-import.ts'

/** The same files always give the same id, so a second click finds the first one's session, unless that was put away. */
export async function earlierRepair({ dsh, lineage }: Host, { file, cwd }: Source, copies: NamedFile[]) {
  const hash = createHash('sha256').update(JSON.stringify([cwd, copies.map(({ name }) => name)]))
  const digest = hash.update(new Uint8Array(await file.arrayBuffer())).digest('hex')
  const id = `session-repaired-${digest.slice(0, 32).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')}`
  const [found] = await listLogs(dsh, id)
  const branch = lineage.branches.get(id)
  // An attempt is archived merely because another is the conversation's row.
  const isPutAway = found?.archived && (!branch || branch.withdrawn)
  return { id: isPutAway ? undefined : id, exists: found !== undefined && !isPutAway }
}

/** The log with what its copies add, and what was wrong with it. */
export async function filledIn({ file, hints }: Source, copies: NamedFile[]) {
  await startEngine()
  const diagnosis = await diagnoseLog(file, { hints })
  const filled = await withCopies(file, copies, hints)
  return { ...filled, findings: diagnosis.ok ? diagnosis.value.findings : [] }
}
