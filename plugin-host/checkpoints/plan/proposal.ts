import { shownText } from '../capture/attribution.ts'
import { lineReader } from '../capture/moves.ts'
import { childPath } from '../paths.ts'
import {
  carriedEntry,
  type Change,
  type Entry,
  isFile,
  isFolder,
  isUncovered,
  sameContent,
  sameEntry,
  type State,
} from '../storage/entries.ts'
import type { Mark } from '../storage/marks.ts'
import type { Objects } from '../storage/objects.ts'
import type { GitChange, StashChange } from '../storage/steps.ts'
import type { Conflict, Doubt, NotCovered, PlannedFile } from '../types.ts'
import { isCovered, Layout, type Track, type TrackChange } from './layout.ts'
import { mergeSteps } from './merge-states.ts'
import type { Present } from './present.ts'
import type { WorkStep } from './work-step.ts'

const NAMED_COMMANDS = 3

/** Something that a move takes from `source` to `target` as it is. */
export interface Passenger {
  source: string
  target: string
  state: NonNullable<State>
  /** A folder that the steps take away. It is made only if something needs it. */
  isOptional?: boolean
}

type Shown = 'selected' | 'byEditTool' | 'commands' | 'merged' | 'ignored' | 'doubt' | 'move' | 'git' | 'group'

/** A change to offer. In a conflict, `to` is the whole checkpoint, and `merge` the other way to settle it. */
export interface Proposed extends Change, Pick<PlannedFile, Shown> {
  /** Where it is on disk, or will be made. */
  source: string
  /** It has no place of its own until a move makes one. */
  isNew?: boolean
  changes: TrackChange[]
  marks: Mark[]
  conflict?: { regions: Conflict['regions']; merge?: State }
  /** The row if the changes in doubt are made too. */
  withDoubts?: { to: State; doubt: Doubt; marks: Mark[] }
  /** Of a move: itself, and all that it holds. */
  passengers?: Passenger[]
  /** Of an offer for git: the files to write, and what they come to. */
  gitWrites?: { changes: Change[]; change?: GitChange; stash?: StashChange }
}

export interface Proposal {
  files: Proposed[]
  notCovered: NotCovered[]
  /** Every track that has changes or moves, with its state on disk and its row, if it has one. */
  tracks: { path: string; now: Entry | null; changes: TrackChange[]; row?: Proposed }[]
}

const marksIn = (changes: { marks: Mark[] }[]) => changes.flatMap(({ marks }) => marks)

/** Whether the work made the file, the user wrote in it, and the work then deleted or overwrote their text. */
function hasLostUserText(objects: Objects, now: State, changes: (TrackChange & Change)[]) {
  const making = changes.at(-1)
  if (!making || making.to || !making.marks.some(({ isOut }) => isOut) || changes.length === 1) return false
  const { state, clash } = mergeSteps(objects, now, changes.slice(0, -1))
  if (clash !== 'none' || !isFile(state)) return false
  const linesOf = lineReader(objects)
  // A binary file has no lines to tell by.
  if (!now || linesOf(state).size === 0) return true
  return !linesOf(state).difference(linesOf(making.from)).isSubsetOf(linesOf(now))
}

type Settled = Pick<Proposed, 'to' | 'marks' | 'selected' | 'merged' | 'doubt' | 'conflict' | 'withDoubts'>

/** Takes back the changes that are not in doubt. If that cannot be done alone, it offers all of them, unticked. */
function settle(objects: Objects, now: State, changes: (TrackChange & Change)[]): Settled {
  const doubt = changes.find((change) => change.doubt)?.doubt
  const checkpoint = changes.length > 0 ? (changes.at(-1)?.to ?? null) : now
  const all = mergeSteps(objects, now, changes)
  // To take back the file's making too would leave that text lost, so that one change stays.
  if (all.clash !== 'none' && hasLostUserText(objects, now, changes)) return settle(objects, now, changes.slice(0, -1))
  const to = all.clash === 'none' ? all.state : checkpoint
  const sureChanges = changes.filter((change) => !change.doubt)
  const sure = doubt && mergeSteps(objects, now, sureChanges)
  if (doubt && sure?.clash === 'none' && !sameEntry(now, sure.state)) {
    const marks = marksIn(changes.filter((change) => change.doubt))
    const withDoubts = all.clash === 'none' && !sameEntry(to, sure.state) ? { to, doubt, marks } : undefined
    return {
      to: sure.state,
      marks: marksIn(sureChanges),
      selected: true,
      merged: !sameContent(sure.state, checkpoint),
      ...(withDoubts && { withDoubts }),
    }
  }
  const conflict = all.clash === 'lines' ? { regions: all.regions, merge: all.state } : { regions: [] }
  return {
    to,
    marks: marksIn(changes),
    selected: all.clash === 'none' && !doubt,
    merged: !sameContent(to, checkpoint),
    ...(doubt && { doubt }),
    ...(all.clash !== 'none' && { conflict }),
  }
}

function authorsOf(steps: WorkStep[]) {
  const calls = steps.flatMap(({ call }) => call ?? []).reverse()
  const commands = new Set(calls.filter(({ kind }) => kind !== 'edit').map(shownText))
  return { byEditTool: calls.some(({ kind }) => kind === 'edit'), commands: [...commands].slice(0, NAMED_COMMANDS) }
}

/** The track's row, which may change nothing, and what is uncovered about it. */
function rowFor(objects: Objects, present: Present, now: Entry | null, track: Track, path: string) {
  const { changes } = track
  const gap = changes.length > 0 ? [now, ...changes.flatMap(({ from, to }) => [from, to])].find(isUncovered) : undefined
  const from = isUncovered(now) ? (now.id ? carriedEntry(now.id) : null) : now
  const authors = authorsOf([...changes.filter(({ doubt }) => !doubt), ...track.moves].map(({ step }) => step))
  const settled = settle(objects, from, gap ? [] : changes.filter(isCovered))
  const row: Proposed = {
    ...{ path, source: path, from, changes, ...authors },
    ...settled,
    byEditTool: authors.byEditTool || changes.some(({ byEditTool }) => byEditTool),
    ignored: present.isIgnored(path) || changes.some(({ to }) => !isUncovered(to) && to?.ignored === true),
    marks: [...new Set([...settled.marks, ...marksIn(track.moves)])],
    isNew: track.source === null,
  }
  return { row, now, gap }
}

/** Works out what making `steps`, in order, would do to the workspace. */
export function propose(objects: Objects, steps: WorkStep[], present: Present): Proposal {
  const layout = new Layout(objects, present, steps)
  const proposal: Proposal = { files: [], notCovered: [], tracks: [] }
  /** By path: what stays where it is on disk, and what has yet to be made. */
  const [staying, made] = [new Map<string, Track>(), new Map<string, Track>()]
  const look = (track: Track, path: string) => rowFor(objects, present, layout.now(track), track, path)

  function offer({ row, now, gap }: ReturnType<typeof rowFor>) {
    const { source: path, changes } = row
    if (gap) proposal.notCovered.push({ path, reason: gap.reason, changed: true })
    if (changes.length + row.marks.length > 0) proposal.tracks.push({ path, now, changes, row: gap ? undefined : row })
    if (row.move || !sameEntry(row.from, row.to)) proposal.files.push(row)
  }

  /** `place` is where the track ends up, and `folderMove` the move that takes its folder along. */
  function visit(track: Track, place: string, folderMove?: Proposed) {
    const { source } = track
    let [target, move] = [place, folderMove]
    // What is gone is made where the moves would have put it.
    if (source === null || ((folderMove || source !== place) && !layout.now(track))) {
      // Tracks that a move has replaced are visited last, but their changes came first.
      const { changes = [], moves = [] } = made.get(target) ?? {}
      made.set(target, {
        ...track,
        source: null,
        changes: [...track.changes, ...changes],
        moves: [...track.moves, ...moves],
      })
    } else if (!folderMove && source === place) staying.set(source, track)
    else {
      const found = look(track, source)
      const { row } = found
      // What is to go is not moved first.
      if (track.moves.length > 0) move = row.from && row.to ? asMove(row, track, place) : undefined
      if (move && row.from) {
        move.passengers?.push({ source, target, state: row.from, isOptional: isFolder(row.from) && !row.to })
        offer(found)
      } else if (!move) staying.set((target = source), track)
    }
    const children = move && source !== null ? layout.childrenOf(track) : track.children
    for (const [name, child] of children) visit(child, childPath(target, name), source === null ? undefined : move)
  }

  visit(layout.root, '')
  for (const track of layout.replaced) if (track.source !== null) visit(track, track.source)
  const leaving = new Map(proposal.files.map((file) => [file.path, file]))
  for (const [path, track] of made) {
    if (track.changes.length === 0) continue
    const [same, other] = [staying.get(path), leaving.get(path)]
    if (same) {
      same.changes.push(...track.changes)
      same.moves.push(...track.moves)
    } else offer(look(track, path))
    // One path names two rows: what a move takes away from it, and what is then made there.
    if (other) other.path = `${path} →`
  }
  for (const [path, track] of staying) if (track.changes.length + track.moves.length > 0) offer(look(track, path))
  return proposal
}

function asMove(row: Proposed, track: Track, target: string): Proposed {
  const move = { from: row.source, to: target }
  const doubt = track.moves.find((each) => each.doubt)?.doubt
  return Object.assign(row, {
    path: `${move.from} → ${move.to}`,
    move,
    passengers: [],
    ...(doubt && { selected: false, doubt }),
  })
}
