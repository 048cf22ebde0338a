// Seqs that step back over new events: either a second writer began there, or one writer lost count.
import { endOf, hasTurn, leadingClosers, type Mark } from './marks.ts'

/** Evidence is looked for within this many rows. */
const NEAR_ROWS = 50
const UNRIVALLED_ROWS = 10

function shareAnId(some: Mark[], others: Mark[]) {
  const known = new Set(some.flatMap(({ ids = [] }) => ids))
  return others.some(({ ids }) => ids?.some((id) => known.has(id)))
}

/** A stray row or two, after which the log goes on from where it stood. */
function isAside(marks: Mark[], at: number, end: number) {
  for (let mark, next; (mark = marks[at]) && (next = marks[++at]) && endOf(mark) < end;) {
    if (next.seq !== endOf(mark)) return next.seq >= end
  }
  return false
}

/**
 * Whether the row at `at` carries on from the one before it. A second writer has not seen the rows whose seqs it
 * takes: it closes the turn that it finds open, and then numbers its own as they did.
 */
export function goesOn(marks: Mark[], at: number) {
  const [before, after] = [marks.slice(Math.max(0, at - NEAR_ROWS), at), marks.slice(at, at + NEAR_ROWS)]
  const [previous, mark, last, first] = [before.at(-1), after[0], before.findLast(hasTurn), after.find(hasTurn)]
  if (!previous || !mark || !last || mark.type === 'session/end-seed' || leadingClosers(after).length) return false
  if (isAside(marks, at, endOf(previous))) return false
  // With rows of two writers mixed, what seems to follow may be the other's.
  if (first?.rival ?? after.slice(0, UNRIVALLED_ROWS).some(({ rival }) => rival)) return false
  if (last.type !== 'turn/end') return first?.type !== 'turn/start' && first?.turn === last.turn
  if (last.seq >= mark.seq) return !first || (first.type === 'turn/start' && (first.turn ?? 0) > (last.turn ?? 0))
  // Between turns, an id can tell: a prompt, a command or a compaction that lies on both sides.
  const idle = before.slice(before.indexOf(last) + 1)
  const [kept, skipped] = [idle.filter(({ seq }) => seq < mark.seq), idle.filter(({ seq }) => seq >= mark.seq)]
  if (shareAnId(kept, skipped) || shareAnId(idle, after)) return true
  // Or the next compaction, if it begins with a checkpoint that a second writer would not have had.
  return skipped.some(({ hides, seq, nextHiding }) => hides && nextHiding?.hides?.from === seq)
}
