import type { Refusal } from '../types.ts'
import { contentHashes } from './entries.ts'
import { type Journal, listJournals } from './history.ts'
import { unlessDamaged } from './objects.ts'
import { objectsOf, openCallsOf } from './steps.ts'
import type { Storage } from './storage.ts'
import { editsOf, runningTurns, type Turn } from './turns.ts'

/** Collecting below the quota leaves room, so that it runs seldom. */
const KEPT_SHARE = 0.75
/** When what must stay is over the quota by itself, dropping this much more would gain nothing worth having. */
const SPARED_SHARE = 0.1
const INDEX_BYTES_PER_OBJECT = 100
const RESCUE_MS = 30 * 24 * 3600 * 1000

const PRUNED: Refusal = { ok: false, code: 'pruned', message: 'This checkpoint was removed to stay within the quota.' }

interface Stored {
  hash: string
  block: number
  /** Its share of the compressed block. */
  bytes: number
}

/** Marks what stays. */
function marker({ trees }: Storage, stored: Map<string, Stored>) {
  let total = 0
  const live = new Set<string>()
  const liveTrees = new Set<string>()
  /** False, and nothing is marked, if that would take the total past `most` bytes. */
  function keep(roots: (string | null)[], contents: string[], most: number) {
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
    if (bytes > 0 && total + bytes > most) return false
    total += bytes
    for (const hash of added) live.add(hash)
    for (const hash of foundTrees) liveTrees.add(hash)
    return true
  }
  return { live, liveTrees, keep, total: () => total }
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
 * Always keeps what is under way, the newest checkpoint and the rescue copies of 30 days. Then keeps older rescue copies,
 * and then checkpoints, newest first, each if it fits. The write lock keeps every other writer out meanwhile.
 */
export function collect(storage: Storage, quotaBytes: number) {
  const { db } = storage
  const rows = db.all<Stored>(
    `SELECT lower(hex(hash)) AS hash, block, 1.0 * objects.size * length(data) / max(blocks.size, 1) AS bytes
     FROM objects LEFT JOIN blocks ON id = block`,
  )
  const stored = new Map(rows.map((row) => [row.hash, row]))
  const { live, liveTrees, keep, total } = marker(storage, stored)
  const keepRescue = ({ changes, extent }: Journal, most: number) => {
    const indexes = (extent.git ?? []).flatMap(({ from, to }) => [from.index, to.index])
    return keep([], contentHashes([...changes.flatMap(({ from, to }) => [from, to]), ...indexes]), most)
  }
  const keepTurn = (turn: Turn, most: number) => {
    const open = openCallsOf(turn)
    const entries = [
      ...editsOf(storage, turn).flatMap(({ before, after }) => [before, after]),
      ...(open?.known.map(([, entry]) => entry) ?? []),
    ]
    const roots = [turn.before, turn.after, ...(open?.roots.map(([, root]) => root) ?? [])]
    return keep(roots, [...contentHashes(entries), ...objectsOf(storage, turn)], most)
  }

  const running = new Set(runningTurns(storage).map(({ id }) => id))
  const turns = db.all<Turn>(
    'SELECT * FROM turns WHERE before IS NOT NULL OR ended IS NULL ORDER BY ifnull(ended, started) DESC',
  )
  const rescues = listJournals(storage).filter(({ changes }) => changes.length > 0)
  for (const [index, turn] of turns.entries()) {
    const hasJob = turn.open && storage.owners.isAlive(turn.owner)
    if (index === 0 || running.has(turn.id) || hasJob) keepTurn(turn, Infinity)
  }
  for (const rescue of rescues) {
    if (rescue.state === 'pending' || rescue.time > Date.now() - RESCUE_MS) keepRescue(rescue, Infinity)
  }

  const room = quotaBytes - total()
  const most = room < 0 ? total() + quotaBytes * SPARED_SHARE : Math.max(quotaBytes * KEPT_SHARE, total() + room / 2)
  for (const rescue of rescues) {
    if (!keepRescue(rescue, most)) db.run("UPDATE history SET pruned = 1, changes = '[]' WHERE id = ?", rescue.id)
  }
  for (const turn of turns) {
    if (keepTurn(turn, most)) continue
    const forget = 'UPDATE turns SET before = NULL, after = NULL, open = NULL, refusal = ? WHERE id = ?'
    db.run(forget, JSON.stringify(PRUNED), turn.id)
    for (const table of ['edits', 'steps']) db.run(`DELETE FROM ${table} WHERE turn = ?`, turn.id)
  }
  db.run("DELETE FROM marks WHERE restore IN (SELECT id FROM history WHERE state = 'reverted')")
  db.run("DELETE FROM history WHERE state = 'reverted'")
  sweep(storage, stored, live, liveTrees)
}
