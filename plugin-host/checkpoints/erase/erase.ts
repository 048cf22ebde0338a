// Finds a secret in the store, and erases it: from files, commands, the history, and SQLite's own spare room.
import { zstdDecompressSync } from 'node:zlib'
import { Eraser } from '../../../workers/engine/host.ts'
import { overlap } from '../paths.ts'
import { Refused } from '../refusal.ts'
import { pendingJournals } from '../storage/history.ts'
import { unlessDamaged } from '../storage/objects.ts'
import type { Sliced, Storage } from '../storage/storage.ts'
import { runningTurns, type Turn } from '../storage/turns.ts'
import type { SecretRequest, StoredSecret } from '../types.ts'
import { References } from './references.ts'
import { withhold } from './withheld.ts'

/** Each is looked for in every file that a scan reads. */
const MAX_SPELLINGS = 16

type Row = Record<string, string | number | null>

const membersOf = ({ db }: Storage, block: number) =>
  db.all<{ hash: string; start: number; size: number }>(
    'SELECT lower(hex(hash)) AS hash, start, size FROM objects WHERE block = ?',
    block,
  )

function unpacked(data: Uint8Array) {
  try {
    return zstdDecompressSync(data)
  } catch {
    return data
  }
}

/** Whole blocks are read, because one may still hold the bytes of an object that was dropped. */
function* searchBlocks(storage: Storage, eraser: Eraser) {
  const found = { blocks: [] as number[], holders: new Set<string>(), spellings: new Map<string, Uint8Array>() }
  const after = (id: number) =>
    storage.db.all<{ id: number; data: Uint8Array }>(
      'SELECT id, data FROM blocks WHERE id > ? ORDER BY id LIMIT 1',
      id,
    )[0]
  for (let block = after(0); block; block = after(block.id)) {
    const bytes = unpacked(block.data)
    // A file may begin with the value where the one before it ends in a letter, so short ones are searched one by one.
    const members =
      eraser.value.length < 12 || eraser.mayHold(Buffer.from(bytes).toString()) ? membersOf(storage, block.id) : []
    let isDirty = members.length > 0 && eraser.copiesIn(bytes).length > 0
    for (const { hash, start, size } of members) {
      const copies = eraser.copiesIn(bytes.subarray(start, start + size))
      for (const copy of copies) found.spellings.set(copy.join(), Uint8Array.from(copy))
      if (copies.length > 0) found.holders.add(hash)
      isDirty ||= copies.length > 0
    }
    if (isDirty) found.blocks.push(block.id)
    yield undefined
  }
  return found
}

/** Gives the rows that change. */
function rewriteRows({ db }: Storage, references: References, eraser: Eraser, writes: boolean) {
  function rewrite(table: string, keys: string[], columns: Record<string, (value: string, row: Row) => string>) {
    const where = keys.map((key) => `${key} = ?`).join(' AND ')
    return db.all<Row>(`SELECT * FROM ${table}`).filter((row) => {
      const changes = Object.entries(columns).flatMap(([column, change]) => {
        const next = typeof row[column] === 'string' ? change(row[column], row) : row[column]
        return next === row[column] ? [] : [{ column, next: next ?? null }]
      })
      if (changes.length === 0) return false
      const assignments = changes.map(({ column }) => `${column} = ?`).join(', ')
      const values = [...changes.map(({ next }) => next), ...keys.map((key) => row[key] ?? null)]
      if (writes) db.run(`UPDATE OR REPLACE ${table} SET ${assignments} WHERE ${where}`, ...values)
      return true
    })
  }
  const inJson = (change: (value: unknown, row: Row) => unknown) => (json: string, row: Row) => {
    const value: unknown = JSON.parse(json)
    const changed = change(value, row)
    return changed === value ? json : JSON.stringify(changed)
  }
  const record = inJson((value, { path }) => references.record(value, String(path ?? '')))
  const tree = (hash: string) => references.tree(hash)
  const name = (text: string) => eraser.mask(text, true)

  const turns = rewrite('turns', ['id'], { before: tree, after: tree, open: record, refusal: record, head: name })
  const parts = [
    ...rewrite('steps', ['id'], { body: (hash) => references.step(hash) }),
    ...rewrite('edits', ['turn', 'path'], { before: record, after: record, path: name }),
  ]
  rewrite('marks', ['restore', 'messageId', 'path'], { path: name, written: name })
  const turnIds = new Set([...turns.map(({ id }) => id), ...parts.map(({ turn }) => turn)])
  return {
    turns: db.all<Turn>('SELECT * FROM turns').filter(({ id }) => turnIds.has(id)),
    rescueCopies: rewrite('history', ['id'], { changes: record, extent: record }),
    history: rewrite('history', ['id'], { details: inJson(eraser.maskRecord) }),
  }
}

function dropObjects(storage: Storage, blocks: number[], holders: Set<string>) {
  const { db, objects } = storage
  for (const block of blocks) {
    for (const { hash } of membersOf(storage, block)) {
      const bytes = holders.has(hash) ? undefined : unlessDamaged(() => objects.get(hash))
      db.run('DELETE FROM objects WHERE hash = unhex(?)', hash)
      if (bytes) objects.put(bytes)
    }
    db.run('DELETE FROM blocks WHERE id = ?', block)
  }
  objects.flush()
  objects.discard()
}

/** A turn or a job that is under way remembers snapshots, and would record steps that name the erased files. */
function refuseIfBusy(storage: Storage, workspaces: string[]) {
  const withJobs = storage.db.all<Turn>('SELECT * FROM turns WHERE open IS NOT NULL')
  const underWay = [
    ...runningTurns(storage),
    ...withJobs.filter(({ owner }) => storage.owners.isAlive(owner)),
    ...pendingJournals(storage),
  ].filter(({ workspace }) => workspaces.some((affected) => overlap(affected, workspace)))
  if (underWay.length === 0) return
  const message = `A turn or a job is running in ${underWay[0]?.workspace ?? ''}, whose checkpoints hold the value. Wait for it, or stop it.`
  throw new Refused('busy', message, { sessionIds: underWay.map(({ sessionId }) => sessionId) })
}

function* work(
  storage: Storage,
  folder: string,
  { value, erases, isInWorkspace }: SecretRequest,
): Sliced<StoredSecret> {
  const { db } = storage
  const eraser = new Eraser(value)
  const { blocks, holders, spellings } = yield* searchBlocks(storage, eraser)
  const survey = new References(storage, eraser, holders, false)
  const { turns, rescueCopies, history } = rewriteRows(storage, survey, eraser, false)
  const workspaces = [...new Set([...turns, ...rescueCopies].map(({ workspace }) => String(workspace)))]
  if (erases) {
    refuseIfBusy(storage, workspaces)
    // A kill before the file is compacted must not leave the old pages readable.
    db.exec('PRAGMA secure_delete = ON')
    const references = new References(storage, eraser, holders, true)
    rewriteRows(storage, references, eraser, true)
    for (const { folder: path, tree } of db.all<{ folder: string; tree: string }>('SELECT folder, tree FROM stamps'))
      if (survey.tree(tree) !== tree || eraser.holdsWhole(path)) db.run('DELETE FROM stamps WHERE folder = ?', path)
    dropObjects(storage, blocks, holders)
    if (isInWorkspace || survey.paths.size > 0)
      withhold(folder, [Buffer.from(value), ...spellings.values()].slice(0, MAX_SPELLINGS))
    db.advance('sweeps')
  }
  return {
    copies: Math.max(holders.size, blocks.length, turns.length && 1, rescueCopies.length && 1),
    paths: [...survey.paths].filter(Boolean).map((path) => eraser.mask(path)),
    workspaces,
    historyEntries: history.length,
  }
}

/** Tells what the store held. */
export async function searchOrErase(storage: Storage, folder: string, request: SecretRequest) {
  const secret = await storage.sliced(() => work(storage, folder, request))
  if (request.erases) await storage.compact()
  return { secret }
}
