import type { Refusal } from '../types.ts'
import { contentHashes } from './entries.ts'
import { type Journal, listJournals } from './history.ts'
import { unlessDamaged } from './objects.ts'
import type { Storage } from './storage.ts'
import { editsOf, runningTurns, type Turn } from './turns.ts'

/** Collecting below the quota leaves room, so that it runs seldom. */
const KEPT_SHARE = 0.75
const INDEX_BYTES_PER_OBJECT = 100

const PRUNED: Refusal = { ok: false, code: 'pruned', message: 'This checkpoint was removed to stay within the quota.' }

interface Stored {
  hash: string
  block: number
  /** Its share of the compressed block. */
  bytes: number
}

/** Marks what stays, within a budget of bytes. */
function marker({ trees }: Storage, stored: Map<string, Stored>, budget: number) {
  const live = new Set<string>()
  const liveTrees = new Set<string>()
  function keep(roots: (string | null)[], contents: string[], whateverItTakes: boolean) {
    const foundTrees = new Set(roots.filter((root) => root !== null))
    const found = new Set(contents)
    for (const hash of foundTrees) {
      if (liveTrees.has(hash)) continue
      found.add(hash)
      for (const entry of unlessDamaged(() => trees.get(hash))?.values() ?? []) {
        if (entry.type === 'folder') foundTrees.add(entry.hash)
        else if (entry.type !== 'uncovered') found.add(entry.hash)
      }
    }
    const added = [...found].filter((hash) => !live.has(hash))
    const bytes = added.reduce((sum, hash) => sum + (stored.get(hash)?.bytes ?? 0) + INDEX_BYTES_PER_OBJECT, 0)
    if (bytes > Math.max(budget, 0) && !whateverItTakes) return false
    budget -= bytes
    for (const hash of added) live.add(hash)
    for (const hash of foundTrees) liveTrees.add(hash)
    return true
  }
  return { live, liveTrees, keep }
}

/** Drops the blocks that hold dead objects, after moving their live ones to new blocks. */
function sweep({ db, objects }: Storage, stored: Map<string, Stored>, live: Set<string>, liveTrees: Set<string>) {
  for (const members of Map.groupBy(stored.values(), ({ block }) => block).values()) {
    if (members.every(({ hash }) => live.has(hash))) continue
    for (const { hash } of members) {
      const bytes = live.has(hash) ? unlessDamaged(() => objects.get(hash)) : undefined
      db.run('DELETE FROM objects WHERE hash = unhex(?)', hash)
      if (bytes) objects.put(bytes, liveTrees.has(hash) ? 'trees' : 'content')
      else if (live.has(hash)) db.run('DELETE FROM stamps')
    }
  }
  objects.flush()
  db.run('DELETE FROM blocks WHERE id NOT IN (SELECT block FROM objects)')
  db.run('DELETE FROM stamps WHERE unhex(tree) NOT IN (SELECT hash FROM objects)')
  db.advance('sweeps')
  db.exec('PRAGMA incremental_vacuum')
}

/**
 * Always keeps what is under way, the newest rescue copy and the newest checkpoint. Then keeps rescue copies, and then
 * checkpoints, newest first, while they fit. The write lock keeps every other writer out meanwhile.
 */
export function collect(storage: Storage, quotaBytes: number) {
  const { db } = storage
  const rows = db.all<Stored>(
    `SELECT lower(hex(hash)) AS hash, block, 1.0 * objects.size * length(data) / max(blocks.size, 1) AS bytes
     FROM objects LEFT JOIN blocks ON id = block`,
  )
  const stored = new Map(rows.map((row) => [row.hash, row]))
  const { live, liveTrees, keep } = marker(storage, stored, quotaBytes * KEPT_SHARE)
  const keepRescue = ({ changes }: Journal, always: boolean) =>
    keep([], contentHashes(changes.flatMap(({ from, to }) => [from, to])), always)
  const keepTurn = (turn: Turn, always: boolean) => {
    const edited = editsOf(storage, turn).flatMap(({ before, after }) => [before, after])
    return keep([turn.before, turn.after], contentHashes(edited), always)
  }

  const running = runningTurns(storage)
  const turns = db.all<Turn>('SELECT * FROM turns WHERE before IS NOT NULL AND ended IS NOT NULL ORDER BY ended DESC')
  for (const turn of [...running, ...turns.splice(0, 1)]) keepTurn(turn, true)
  const rescues = listJournals(storage).filter(({ changes }) => changes.length > 0)
  for (const [index, rescue] of rescues.entries()) {
    if (keepRescue(rescue, index === 0 || rescue.state === 'pending')) continue
    db.run("UPDATE history SET pruned = 1, changes = '[]' WHERE id = ?", rescue.id)
  }
  const firstDropped = turns.findIndex((turn) => !keepTurn(turn, false))
  for (const { id } of firstDropped < 0 ? [] : turns.slice(firstDropped)) {
    db.run('UPDATE turns SET before = NULL, after = NULL, refusal = ? WHERE id = ?', JSON.stringify(PRUNED), id)
    db.run('DELETE FROM edits WHERE turn = ?', id)
  }
  db.run("DELETE FROM history WHERE state = 'reverted'")
  sweep(storage, stored, live, liveTrees)
}
