// A new event can have a seq that is already taken. Either a second writer began there, or the one writer lost count.
// This tells which.
import { endOf, hasTurn, leadingClosers, type Mark } from './marks.ts'

/** Evidence is looked for within this many rows. */
const NEAR_ROWS = 50
const UNRIVALLED_ROWS = 10

function shareAnId(some: Mark[], others: Mark[]) {
  const known = new Set(some.flatMap(({ ids = [] }) => ids))
  return others.some(({ ids }) => ids?.some((id) => known.has(id)))
}

/** Whether the rows from `at` on are only a few strays, after which the log goes on from seq `end`. */
function isStrayRun(marks: Mark[], at: number, end: number) {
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
  if (isStrayRun(marks, at, endOf(previous))) return false
  // If the next rows share their seqs with others, two writers are at work, and those rows may be either's.
  if (first?.rival ?? after.slice(0, UNRIVALLED_ROWS).some(({ rival }) => rival)) return false
  if (last.type !== 'turn/end') return first?.type !== 'turn/start' && first?.turn === last.turn
  if (last.seq >= mark.seq) return !first || (first.type === 'turn/start' && (first.turn ?? 0) > (last.turn ?? 0))
  // Between turns, it is one writer if a prompt, a command or a compaction has rows both before and after the step back.
  const idle = before.slice(before.indexOf(last) + 1)
  const [kept, skipped] = [idle.filter(({ seq }) => seq < mark.seq), idle.filter(({ seq }) => seq >= mark.seq)]
  if (shareAnId(kept, skipped) || shareAnId(idle, after)) return true
  // So it is if the next compaction hides a checkpoint among the skipped rows, which a second writer would not have seen.
  return skipped.some(({ hides, seq, nextHiding }) => hides && nextHiding?.hides?.from === seq)
}
