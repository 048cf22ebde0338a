// Follows one path through the moves that came after a step.
import { ancestorsOf, movedPath } from '../paths.ts'
import type { Entry } from '../storage/entries.ts'
import { type Mark, revertMarks, type Side } from '../storage/marks.ts'
import type { MoveBatch } from './move-history.ts'

export interface Trail {
  place: string
  /** Each path that the file has had, from when the move began that took it there. */
  stops: { path: string; since: number }[]
  /** The destination of the last move, which is a folder above `place` if the path only went along. */
  target: string
  /** What to note if those moves are reverted too. */
  marks: Mark[]
  /** What they overwrote, by path. */
  overwritten: Map<string, { entry: Entry; marks: Mark[] }>
  /** Another file was then moved onto `place`, so this one is gone. */
  isOverwritten: boolean
}

/** `isVacated` tells whether a path had lost its file when a move began. What is then moved from it is another file. */
export function trailOf(path: string, later: MoveBatch[], isVacated: (path: string, clock: number) => boolean) {
  const lineage = [...ancestorsOf(path), path]
  const trail: Trail = { place: path, stops: [], target: '', marks: [], overwritten: new Map(), isOverwritten: false }
  for (const { messageId, started, moves } of later) {
    const source = trail.place
    const move = moves.atOrAbove('from', source)
    if (!move) {
      trail.isOverwritten = moves.at('to', source) !== undefined && !isVacated(path, started)
      if (trail.isOverwritten) break
      continue
    }
    // The move takes the path itself, or a folder so many levels above it.
    const levels = ancestorsOf(source).length - ancestorsOf(move.from).length
    const taken = lineage.slice(0, Math.max(0, lineage.length - levels))
    if (taken.some((each) => isVacated(each, started))) continue

    const place = movedPath(move, source)
    const marksOf = (path: string, side: Side) => revertMarks({ messageId, path, step: started, side })
    const asRecorded = (path: string, side: Side) => movedPath({ from: move[side], to: move.recorded[side] }, path)
    trail.place = place
    trail.stops.push({ path: place, since: started })
    trail.target = move.to
    trail.marks.push(...marksOf(asRecorded(source, 'from'), 'from'), ...marksOf(asRecorded(place, 'to'), 'to'))
    if (move.overwritten && place === move.to && !trail.overwritten.has(place))
      trail.overwritten.set(place, { entry: move.overwritten, marks: marksOf(move.recorded.to, 'from') })
  }
  return trail
}
