// Takes what some work staged out of git's index. What has been staged since stays, under the name its file will have.
import { differingPaths, indexOf, isPartial, type Staged, stagedIn } from '../capture/git-index.ts'
import { MoveIndex } from '../move-index.ts'
import { childPath, movedPath, parentOf } from '../paths.ts'
import type { Change } from '../storage/entries.ts'
import type { WorkStep } from './work-step.ts'

type Index = Map<string, Staged>

/** What becomes of the paths in a repository's index. */
export function namesIn(repository: string, steps: WorkStep[]) {
  const places = new Map(
    steps.flatMap(({ changes }) =>
      changes.flatMap(({ path, formerPaths = [] }) => formerPaths.map((at) => [at, path])),
    ),
  )
  const batches = steps.filter(({ moves }) => moves.length > 0).map(({ moves }) => new MoveIndex(moves))
  const moved = (path: string, moves: MoveIndex) => {
    const move = moves.atOrAbove('from', path)
    return move ? movedPath(move, path) : path
  }
  const inRepository = (rename: (path: string) => string) => (staged: string) => {
    const path = childPath(repository, Buffer.from(staged, 'latin1').toString())
    const [place, prefix] = [rename(path), childPath(repository, '')]
    if (place === path || !place.startsWith(prefix)) return staged
    return Buffer.from(place.slice(prefix.length)).toString('latin1')
  }
  return {
    /** Where later moves have put a path that the steps recorded. */
    followed: inRepository((path) => places.get(path) ?? path),
    /** Where the steps' own moves take such a place. */
    restored: inRepository((path) => batches.reduce(moved, path)),
  }
}

type Names = ReturnType<typeof namesIn>

/** Adds the entry under that path, unless something else is staged there. */
function stage(index: Index, entry: Staged, path: string) {
  const there = index.get(path)
  if (!there) index.set(path, entry)
  return !there || there.content === entry.content
}

/** Makes the change in `index`. False if two files would get one path. */
function mergeStep(index: Index, from: Index, to: Index, { followed, restored }: Names) {
  const fileOf = (path: string) => restored(followed(path))
  const added = new Map([...to].filter(([path]) => !from.has(path)))
  const addedByFile = new Map([...added].map(([path]) => [fileOf(path), path]))
  const addedByContent = new Map([...added].map(([path, { content }]) => [content, path]))
  const folders = new Set([...index.keys()].map(parentOf))
  // A later move counts only if it was staged too. For a path that is not staged, its folder tells.
  const placeFor = (path: string) =>
    folders.has(parentOf(path)) && !folders.has(parentOf(followed(path))) ? path : followed(path)
  const arrivals: [Staged, string][] = []
  for (const [path, was] of from) {
    if (to.get(path)?.content === was.content) continue
    const place = index.has(path) ? path : followed(path)
    const current = index.get(place)
    // Of a file that is gone, the steps have no move left.
    const renamed = addedByFile.get(fileOf(path)) ?? (current ? undefined : addedByContent.get(was.content))
    const target = to.has(path) ? path : (renamed ?? '')
    const wanted = to.get(target)
    added.delete(target)
    if (!current) continue
    // What someone has staged over it stays staged.
    const entry = current.content === was.content ? wanted : current
    index.delete(place)
    const isBehind = place !== followed(path)
    if (entry) arrivals.push([entry, !wanted || target === path ? place : isBehind ? target : placeFor(target)])
  }
  for (const [path, wanted] of added) if (!index.has(placeFor(path))) arrivals.push([wanted, placeFor(path)])
  return arrivals.every(([entry, path]) => stage(index, entry, path))
}

/** The index after the changes, in their order. Undefined if they clash with it, or if its entries do not tell all. */
export function mergeIndex(now: Buffer, changes: Omit<Change<Buffer>, 'path'>[], names: Names, hashBytes: number) {
  const [first, ...rest] = changes
  if (!first) return now
  if (differingPaths(now, first.from, hashBytes).length === 0) return mergeIndex(first.to, rest, names, hashBytes)
  if ([now, ...changes.map(({ to }) => to)].some((bytes) => isPartial(bytes, hashBytes))) return undefined
  const read = (bytes: Buffer) => stagedIn(bytes, hashBytes)
  const [index, old] = [read(now), read(first.from)]
  const newer = [...index].filter(([path]) => !old.has(path))
  if (!changes.every(({ from, to }) => mergeStep(index, read(from), read(to), names))) return undefined
  const goingAlong = newer.filter(([path, entry]) => index.get(path) === entry)
  for (const [path] of goingAlong) index.delete(path)
  const fits = goingAlong.every(([path, entry]) => stage(index, entry, names.restored(path)))
  return fits ? indexOf(index, hashBytes) : undefined
}
