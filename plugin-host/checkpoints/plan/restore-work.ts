import { apart } from '../capture/moves.ts'
import { ancestorsOf, gitPathOf, isAtOrUnder, isRepositoryName } from '../paths.ts'
import { isCarried } from '../storage/entries.ts'
import type { Journal } from '../storage/history.ts'
import { marksOf } from '../storage/marks.ts'
import type { Storage } from '../storage/storage.ts'
import type { Move } from '../types.ts'
import { backwards } from './work.ts'

/** Whole moves where they do not touch each other. Otherwise only what has to be renamed, since the rest can be written. */
function movesOf({ changes, extent: { moves = [] } }: Journal) {
  const byPath = new Map(changes.map((change) => [change.path, change]))
  const isPlain = ({ from, to }: Move) => byPath.get(from)?.to === null && byPath.get(to)?.from === null
  const whole = apart(moves).length === moves.length ? moves.filter(isPlain) : []
  const starts = new Set(whole.map(({ from }) => from))
  const targets = new Map(changes.flatMap(({ path, to }) => (isCarried(to) ? [[to?.hash, path]] : [])))
  const carried = changes.flatMap(({ path, from }) => {
    const to = isCarried(from) && targets.get(from?.hash)
    return to && ![path, ...ancestorsOf(path)].some((each) => starts.has(each)) ? [{ from: path, to }] : []
  })
  return [...whole, ...carried]
}

/** The step that undoes a restore, and the marks that are reversed with it. */
export function stepBack(storage: Storage, journal: Journal) {
  const { git = [], reach = [], stashes } = journal.extent
  const flipped = marksOf(storage, journal.id).map((mark) => ({ ...mark, isOut: !mark.isOut }))
  const marks = Map.groupBy(flipped, ({ written }) => written)
  const gitFiles = reach.filter((path) =>
    journal.changes.some((change) => change.path === path && (change.from ?? change.to)?.type === 'file'),
  )
  const isOfGit = (path: string) =>
    path.split('/').some(isRepositoryName) && gitFiles.some((file) => isAtOrUnder(path, file))
  const step = backwards({
    ...{ started: 0, ended: 0, time: journal.time },
    places: reach.filter((path) => !gitFiles.includes(path)),
    changes: journal.changes
      .filter(({ path }) => !gitFiles.includes(path) && !isOfGit(path))
      .map((change) => {
        const own = marks.get(change.path) ?? []
        return { ...change, marks: { from: own, to: own } }
      }),
    moves: movesOf(journal),
    stashes,
    git: git.map((change) => ({ ...change, marks: flipped.filter(({ path }) => path === gitPathOf(change)) })),
  })
  return { step, marks: flipped }
}
