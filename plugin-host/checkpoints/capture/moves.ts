import { remember } from '../../remember.ts'
import { ancestorsOf, nameOf } from '../paths.ts'
import { type Change, type Entry, isFile, isUncovered, type State } from '../storage/entries.ts'
import { type Objects, unlessDamaged } from '../storage/objects.ts'
import type { Move } from '../types.ts'

const isOutside = (entry: Entry | null) => isUncovered(entry) && entry.reason === 'outside'

/** Keeps each move that touches none before it: no end of one lies at, above or under an end of another. */
export function apart(moves: Move[]) {
  const [ends, above] = [new Set<string>(), new Set<string>()]
  const isFree = (path: string) => !above.has(path) && ![path, ...ancestorsOf(path)].some((each) => ends.has(each))
  return moves.filter(({ from, to }) => {
    if (!isFree(from) || !isFree(to) || ancestorsOf(from).includes(to) || ancestorsOf(to).includes(from)) return false
    for (const end of [from, to]) ends.add(end)
    for (const folder of [from, to].flatMap(ancestorsOf)) above.add(folder)
    return true
  })
}

/** The renames among one step's changes: a path is gone, and what was there is now at another. A folder stands for all in it. */
export function movesIn(changes: Change<Entry | null>[]) {
  const gone = new Map(
    changes.flatMap(({ path, from, to }) => (from?.id && !to && !isOutside(from) ? [[from.id, path]] : [])),
  )
  const moves = changes.flatMap(({ path, from, to }) => {
    const source = to?.id && gone.get(to.id)
    return source && !isOutside(to) && (!from || isFile(from)) ? [{ from: source, to: path }] : []
  })
  return apart(moves.sort((a, b) => ancestorsOf(a.from).length - ancestorsOf(b.from).length))
}

export const distinctLinesOf = (bytes: Buffer | undefined) =>
  new Set(!bytes || bytes.includes(0) ? [] : bytes.toString('latin1').match(/\S[^\n]*/g))

/** Gives the distinct lines of stored files, and reads each once. What is no file has none. */
export function lineReader(objects: Objects) {
  const known = new Map<string, Set<string>>()
  return (state: State) =>
    isFile(state)
      ? remember(known, state.hash, () => distinctLinesOf(unlessDamaged(() => objects.get(state.hash))))
      : new Set<string>()
}

/** The share of their lines that two files have in common, or 0 if it is too small for versions of one file. */
export function likeness(old: Set<string>, next: Set<string>) {
  const share = old.intersection(next).size / Math.max(old.size, next.size, 1)
  return share > 0.5 ? share : 0
}

/** Past this many pairs, only files of the same name are compared. */
const MOST_PAIRS = 2500
const MOST_COMPARED = 200
const MAX_COMPARED_BYTES = 256 * 1024

/**
 * Also the files that were moved and then rewritten, as by `mv a b; sed -i … b`, and so have another inode. As in git,
 * a new file is a moved one if it has most lines of one that is gone.
 */
export function movesAndRewritesIn(changes: Change<Entry | null>[], objects: Objects) {
  const renames = movesIn(changes)
  const ends = new Set(renames.flatMap(({ from, to }) => [from, to]))
  const alone = (side: 'from' | 'to') =>
    changes.flatMap(({ path, from, to }) => {
      const [entry, other] = side === 'from' ? [from, to] : [to, from]
      const isCandidate = !other && isFile(entry) && entry.size <= MAX_COMPARED_BYTES
      return isCandidate && ![path, ...ancestorsOf(path)].some((each) => ends.has(each)) ? [{ path, entry }] : []
    })
  const [gone, made] = [alone('from'), alone('to')]
  if (gone.length === 0 || made.length > MOST_COMPARED) return renames

  const linesOf = lineReader(objects)
  const pairs = made.flatMap((target) =>
    gone.flatMap((source) => {
      const isNamesake = nameOf(source.path) === nameOf(target.path)
      if (!isNamesake && gone.length * made.length > MOST_PAIRS) return []
      const share = likeness(linesOf(source.entry), linesOf(target.entry))
      return share ? [{ from: source.path, to: target.path, rank: share + Number(isNamesake) }] : []
    }),
  )
  return apart([...renames, ...pairs.sort((a, b) => b.rank - a.rank).map(({ from, to }) => ({ from, to }))])
}
