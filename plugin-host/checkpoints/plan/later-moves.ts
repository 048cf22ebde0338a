// Work that stays, such as a later turn, may have moved the files whose changes are taken back.
import { remember } from '../../remember.ts'
import { ancestorsOf, isAtOrUnder, movedPath } from '../paths.ts'
import type { Entry } from '../storage/entries.ts'
import { type Mark, revertMarks } from '../storage/marks.ts'
import type { Move } from '../types.ts'
import type { Present } from './present.ts'
import type { WorkStep } from './work.ts'

/** `time` is in milliseconds since 1970. A restore's move has no prompt. */
export type TimedMove = Move & { time: number; messageId?: string; overwritten?: Entry | null }

/** The steps, which run backwards, with their paths where later moves have put them, and the paths that were left. */
export function followLaterMoves(steps: WorkStep[], moves: TimedMove[], present: Present) {
  const left = new Set<string>()
  const inOrder = moves.toSorted((a, b) => a.time - b.time)
  /** When this step, or a later one of them, emptied a path. What was moved from there afterwards is another file. */
  const emptiedAt = new Map<string, number>()
  const followed = steps.map((step): WorkStep => {
    for (const { path, from } of step.changes) if (!from) emptiedAt.set(path, step.time)
    const later = inOrder.filter(({ time }) => time > step.time)
    if (later.length === 0) return step

    /**
     * By path. If a file is deleted, its later moves go with it: to make or take back one would bring the file back.
     * So what they overwrote must come back now, or it never would.
     */
    const ofMoves = new Map<string, { marks: Mark[]; overwritten: Map<string, Entry> }>()
    function placeOf(path: string) {
      const lineage = [...ancestorsOf(path), path]
      let [place, target] = [path, '']
      const [marks, overwritten] = [[] as Mark[], new Map<string, Entry>()]
      for (const move of later) {
        if (!isAtOrUnder(move.from, place)) continue
        // The move takes the path itself, or a folder so many levels above it.
        const levels = ancestorsOf(place).length - ancestorsOf(move.from).length
        const taken = lineage.slice(0, Math.max(0, lineage.length - levels))
        if (taken.some((each) => (emptiedAt.get(each) ?? Infinity) < move.time)) continue
        const [{ messageId }, source] = [move, place]
        ;[place, target] = [movedPath(move, place), move.to]
        if (messageId) marks.push(...[source, place].flatMap((end) => revertMarks(messageId, end)))
        if (move.overwritten && place === move.to && !overwritten.has(place)) overwritten.set(place, move.overwritten)
      }
      // The disk has the last word, since the user's own moves are on no record.
      if (place === path || present.entry(path) || !present.entry(target)) return path
      left.add(path)
      ofMoves.set(path, { marks, overwritten })
      return place
    }
    const places = new Map<string, string>()
    const place = (path: string) => remember(places, path, () => placeOf(path))
    const isMovedHere = (path: string) => step.moves.some(({ from }) => isAtOrUnder(from, path))
    return {
      ...step,
      changes: step.changes.flatMap((change) => {
        const path = place(change.path)
        const undone = change.to || isMovedHere(change.path) ? undefined : ofMoves.get(change.path)
        if (!undone) return { ...change, path }
        const marks = [...change.marks, ...undone.marks]
        const returning = [...undone.overwritten].map(([path, to]) => ({ ...change, path, from: null, to, marks }))
        return [{ ...change, path, marks }, ...returning]
      }),
      moves: step.moves.map(({ from, to }) => ({ from: place(from), to: place(to) })),
    }
  })
  return { steps: followed, left }
}
