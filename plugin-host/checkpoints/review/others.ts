// What changed while some turns went on, by no call of theirs: the user's edits, and other sessions'.
import { lineReader } from '../capture/moves.ts'
import { byPath } from '../paths.ts'
import type { Span } from '../plan/spans.ts'
import { type Entry, isUncovered, sameEntry, type State } from '../storage/entries.ts'
import { restoresSince } from '../storage/history.ts'
import type { Storage } from '../storage/storage.ts'
import { contentOf, type FileWork, namesOf, type Sides } from './file-work.ts'

/** A path's states at two times, between which no call of the turns changed it. */
interface Gap {
  path: string
  /** What the file was called then, if it has been moved since. */
  place?: string
  from: Entry | null
  to: Entry | null
  after: number
  before: number
}

export function othersFiles(storage: Storage, workspace: string, spans: Span[], own: FileWork[]) {
  const [first, last] = [spans[0], spans.at(-1)]
  if (!first || !last) return []
  const { objects, trees } = storage
  // A turn that is running, or was killed, has no snapshot of its end.
  const atEnd = (path: string) => (last.complete ? trees.find(last.after, path) : undefined)
  const ownPaths = new Set(own.flatMap((file) => [...namesOf(file)]))
  const gaps: Gap[] = [...trees.changes(first.before, last.after)]
    .filter(({ path }) => !ownPaths.has(path))
    .map((change) => ({ ...change, after: first.time, before: Infinity }))
  // Of the files that began under one name, only the first to change can have been there at the start.
  const startOf = ({ changes }: FileWork) => changes[0]?.step.started ?? 0
  const firstUnder = new Map(own.toSorted((a, b) => startOf(b) - startOf(a)).map((file) => [file.firstPath, file]))
  for (const file of own) {
    const { path, firstPath, changes } = file
    if (path.startsWith('../')) continue
    let from = firstUnder.get(firstPath) === file ? trees.find(first.before, firstPath) : null
    let [after, place] = [first.time, firstPath]
    for (const change of changes) {
      gaps.push({ path, place, from, to: change.from, after, before: change.step.time })
      ;[from, after, place] = [change.to, change.step.time, change.path]
    }
    const to = atEnd(path)
    if (to !== undefined) gaps.push({ path, from, to, after, before: Infinity })
  }

  const open = gaps.filter(({ from, to }) => !isUncovered(from) && !isUncovered(to) && !sameEntry(from, to))
  const restores = open.length > 0 ? restoresSince(storage, workspace, first.time) : []
  const restored = Map.groupBy(
    restores.flatMap(({ time, changes }) => changes.map((change) => ({ ...change, time }))),
    ({ path }) => path,
  )
  const linesOf = lineReader(objects)
  const sizeOf = ({ from, to }: Sides) =>
    sameEntry(from, to) ? 0 : 1 + linesOf(from).symmetricDifference(linesOf(to)).size

  /**
   * What is left of the gap beside what restores wrote in it. A restore that was undone, or that took out another attempt's
   * work, explains none of it. So those count that leave the fewest lines to be put down to others.
   */
  function unexplained({ path, place = path, after, before, from, to }: Gap): Sides[] {
    const within = (restored.get(place) ?? []).filter(({ time }) => after <= time && time <= before)
    const accounts = [{ state: contentOf(from), left: [] as Sides[], size: 0 }]
    function bestUpTo(to: State) {
      const candidates = accounts.map(({ state, left, size }) => ({
        left,
        last: { from: state, to },
        size: size + sizeOf({ from: state, to }),
      }))
      const { left, last, size } = candidates.reduce((best, each) => (each.size < best.size ? each : best))
      return { left: [...left, last], size }
    }
    for (const restore of within) accounts.push({ ...bestUpTo(contentOf(restore.from)), state: contentOf(restore.to) })
    // With no restore to weigh, no file has to be read.
    const left = within.length > 0 ? bestUpTo(contentOf(to)).left : [{ from: contentOf(from), to: contentOf(to) }]
    return left.filter((sides) => !sameEntry(sides.from, sides.to))
  }
  return [...Map.groupBy(open, ({ path }) => path)]
    .map(([path, own]): FileWork<Sides> => ({ path, firstPath: path, changes: own.flatMap(unexplained) }))
    .filter(({ changes }) => changes.length > 0)
    .sort(byPath)
}
