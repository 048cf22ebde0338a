// Staged work in IndexedDB: a record for each edit, so that two tabs never write over each other's.
import { promisifyRequest } from 'idb-keyval'
import { database, keysUnder, logKey, write } from '../../workers/database.ts'
import { type CardEdit, keyOf, type Scrub } from '../../workers/engine/api/edits.ts'
import type { LogEntry } from './log-storage.ts'

export const STAGED_VERSION = 1
/** A message on it names the owner whose stored edits have changed. */
export const STAGED_CHANNEL = 'message-forge:staged'

/** Never changed in place: undo keeps the earlier ones, and a change is found by comparing objects. */
export interface Staged {
  edits: ReadonlyMap<string, CardEdit>
  scrubs: readonly Scrub[]
}

export const NOTHING_STAGED: Staged = { edits: new Map(), scrubs: [] }

export function without({ edits, scrubs }: Staged, keys: string[]): Staged {
  const left = new Map(edits)
  for (const key of keys) left.delete(key)
  return { edits: left, scrubs: left.size ? scrubs : [] }
}

/** Work on a live session is kept under the session's id, so that it can be handed to a branch that is not open yet. */
export const ownerOfSession = (sessionId: string) => `session:${sessionId}`
export const ownerOf = (entry?: LogEntry) => (entry?.sessionId ? ownerOfSession(entry.sessionId) : entry?.id)

type StagedRecord = { version: number } & ({ edit: CardEdit } | { scrubs: Scrub[] })

const stagedKey = (logId: string, ...rest: string[]) => [...logKey(logId, 'staged'), ...rest]

/** Records of a later version are left as they are. */
export async function readStaged(logId: string): Promise<Staged> {
  const all = await database('readonly', (store) =>
    promisifyRequest(store.getAll(keysUnder(...stagedKey(logId))) as IDBRequest<StagedRecord[]>),
  )
  const records = all.filter(({ version }) => version <= STAGED_VERSION)
  const edits = records.flatMap((record) => ('edit' in record ? [[keyOf(record.edit), record.edit] as const] : []))
  return { edits: new Map(edits), scrubs: records.flatMap((record) => ('scrubs' in record ? record.scrubs : [])) }
}

export const writeStaged = (logId: string, before: Staged, after: Staged) =>
  write((store) => {
    const editKey = ({ messageId, kind }: CardEdit) => stagedKey(logId, 'edit', messageId, kind)
    for (const [key, edit] of before.edits) if (!after.edits.has(key)) store.delete(editKey(edit))
    for (const [key, edit] of after.edits)
      if (before.edits.get(key) !== edit) store.put({ version: STAGED_VERSION, edit }, editKey(edit))
    if (after.scrubs !== before.scrubs) {
      if (after.scrubs.length) store.put({ version: STAGED_VERSION, scrubs: after.scrubs }, stagedKey(logId, 'scrubs'))
      else store.delete(stagedKey(logId, 'scrubs'))
    }
    // Inside DSH, the page may be gone a moment later.
    store.transaction.commit()
  })

export const copyStaged = async (fromId: string, toId: string) =>
  writeStaged(toId, NOTHING_STAGED, await readStaged(fromId))
