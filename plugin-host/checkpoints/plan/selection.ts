// What a set of ticks comes to on disk, and which rows can be offered and ticked at all.
import { remember } from '../../remember.ts'
import type { DiskView } from '../capture/disk-view.ts'
import { ancestorsOf } from '../paths.ts'
import { Refused } from '../refusal.ts'
import { type Change, isCarried, isFolder, isUncovered, sameEntry, type State } from '../storage/entries.ts'
import type { Mark, WrittenMark } from '../storage/marks.ts'
import type { ApplyRequest, NotCovered } from '../types.ts'
import { arrange } from './arrange.ts'
import type { Proposed } from './proposal.ts'

export interface Chosen {
  file: Proposed
  to: State
  /** Of the changes in doubt, if they are chosen too. */
  moreMarks?: Mark[]
}

const badPath = (path: string, problem: string) => new Refused('bad-request', `${path} ${problem}.`, { paths: [path] })

/** The rows that the user's ticks and choices name, each with the state to give it. */
export function choose(files: Proposed[], request: Pick<ApplyRequest, 'paths' | 'choices'>): Chosen[] {
  const choices = new Map(Object.entries(request.choices ?? {}))
  const byDefault = () => [...files.filter(({ selected }) => selected).map(({ path }) => path), ...choices.keys()]
  const planned = new Map(files.map((file) => [file.path, file]))
  const chosen = [...new Set(request.paths ?? byDefault())].flatMap((path): Chosen[] => {
    const file = planned.get(path)
    if (!file) throw badPath(path, 'is not in the preview')
    const { conflict, withDoubts } = file
    const choice = choices.get(path) ?? (conflict ? undefined : 'restore')
    if (choice === 'keep') return []
    if (choice === 'restore') return [{ file, to: file.to }]
    if (choice === 'merge' && conflict?.merge) return [{ file, to: conflict.merge }]
    if (choice === 'all' && withDoubts) return [{ file, to: withDoubts.to, moreMarks: withDoubts.marks }]
    throw badPath(path, `needs a choice: keep${conflict?.merge ? ', merge' : ''} or restore`)
  })
  const rows = new Set(chosen.map(({ file }) => file))
  const groups = new Set([...rows].map(({ group }) => group))
  const missing = files.find((file) => file.group && groups.has(file.group) && !rows.has(file))
  if (missing) throw badPath(missing.path, 'belongs to a database that goes back whole or not at all')
  return chosen
}

/** The changes of single paths that the rows come to. `blocked` has the paths that something else stands on. */
export function assemble(chosen: Chosen[], implied: Change[], disk: DiskView) {
  const moved = new Map(chosen.flatMap(({ file }) => file.passengers ?? []).map((each) => [each.source, each]))
  const changes = new Map<string, Change>()
  const arrivals = new Map<string, { target: string; state: State }>()
  const hints = [...implied]
  for (const { source, target, state, isOptional } of moved.values()) {
    changes.set(source, { path: source, from: state, to: null })
    if (isOptional) hints.push({ path: target, from: null, to: state })
    else arrivals.set(source, { target, state })
  }
  const made: { target: string; state: State }[] = []
  const marks: WrittenMark[] = []
  for (const { file, to, moreMarks = [] } of chosen) {
    const { source, from, isNew, gitWrites } = file
    const target = (!isNew && moved.get(source)?.target) || source
    for (const mark of [...file.marks, ...moreMarks]) marks.push({ ...mark, written: to ? target : source })
    // A later offer for one repository overrides an earlier one's index.
    if (gitWrites) for (const change of gitWrites.changes) changes.set(change.path, change)
    else if (isNew) made.push({ target, state: to })
    else if (moved.has(source)) arrivals.set(source, { target, state: to })
    else changes.set(source, { path: source, from, to })
  }

  const taken = new Set<string>()
  const leavingFolders = new Map(implied.filter(({ to }) => !to).map((change) => [change.path, change]))
  for (const { target, state } of [...arrivals.values(), ...made]) {
    if (!state) continue
    const planned = changes.get(target) ?? leavingFolders.get(target)
    const there = planned ? planned.to : isCarried(state) ? disk.carried(target) : disk.entry(target)
    if (there && !(isFolder(there) && isFolder(state))) taken.add(target)
    else
      changes.set(target, { path: target, from: planned ? planned.from : isUncovered(there) ? null : there, to: state })
  }
  const wanted = [...changes.values()].filter(({ from, to }) => !sameEntry(from, to))
  const arranged = arrange(wanted, hints, disk)
  return { wanted, changes: arranged.changes, blocked: new Set([...taken, ...arranged.blocked]), marks }
}

const pathsOf = ({ source, passengers = [] }: Proposed) => [source, ...passengers.map(({ target }) => target)]

const asProposed = (files: Proposed[]) => files.map((file) => ({ file, to: file.to }))

/** Takes out the rows that cannot be made, and the folders that go or come only along with something in them. */
export function possibleRows(candidates: Proposed[], disk: DiskView) {
  const { changes, blocked } = assemble(asProposed(candidates), [], disk)
  const changed = new Set(changes.map(({ path }) => path))
  const passengers = candidates.flatMap((file) => file.passengers ?? [])
  // A file may have to make room for one just like it.
  const carried = new Set(passengers.flatMap(({ source, target }) => [source, target]))
  const isBlocked = (file: Proposed) => pathsOf(file).some((path) => blocked.has(path))
  const possible = candidates.filter(
    (file) => !isBlocked(file) && (changed.has(file.source) || carried.has(file.source) || file.isNew),
  )
  const parents = new Set(possible.flatMap(({ source, move }) => [source, move?.to ?? source].flatMap(ancestorsOf)))
  const isImplied = ({ source, from, to, conflict, move }: Proposed) =>
    parents.has(source) && !conflict && !move && (from === null || to === null) && isFolder(from ?? to)
  const obstructed = candidates
    .filter(isBlocked)
    .map(({ source }): NotCovered => ({ path: source, reason: 'obstructed', changed: true }))
  return { files: possible.filter((file) => !isImplied(file)), implied: possible.filter(isImplied), obstructed }
}

/** The rows of the file that has had these paths, and of its database. A folder that only took it along is not ticked. */
export function narrowTo(paths: Set<string>, files: Proposed[]) {
  // A move marks both its ends, so a file that it overwrote comes back with it, or never would.
  const changeOf = ({ step, path }: Mark) => `${step} ${path}`
  const byChange = new Map<string, Proposed[]>()
  for (const file of files) for (const mark of file.marks) remember(byChange, changeOf(mark), () => []).push(file)
  const own = new Set(files.filter(({ marks }) => marks.some(({ path }) => paths.has(path))))
  for (const { marks } of own)
    for (const mark of marks) for (const file of byChange.get(changeOf(mark)) ?? []) own.add(file)
  const groups = new Set([...own].map(({ group }) => group))
  if (own.size > 0) return files.filter((file) => own.has(file) || (file.group && groups.has(file.group)))
  const folderMoves = files.filter(({ passengers = [] }) => passengers.some(({ source }) => paths.has(source)))
  for (const folderMove of folderMoves) {
    folderMove.selected = false
    folderMove.doubt = { reason: 'with-folder' }
  }
  return folderMoves
}

/** Unticks the rows that need one which is not ticked. Says whether there were any. */
export function untickWaiting(files: Proposed[], implied: Change[], disk: DiskView) {
  const ticked = files.filter(({ selected }) => selected)
  const { blocked } = assemble(asProposed(ticked), implied, disk)
  const waiting = ticked.filter((file) => pathsOf(file).some((path) => blocked.has(path)))
  for (const file of waiting) file.selected = false
  return waiting.length > 0
}
