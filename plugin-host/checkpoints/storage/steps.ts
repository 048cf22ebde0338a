// The record of who wrote: for each call of a turn, the paths that it changed, with their bytes before and after.
import type { Head } from '../capture/git-repository.ts'
import type { Call, Doubt, Move } from '../types.ts'
import { type Change, contentHashes, type Entry, type State } from './entries.ts'
import { unlessDamaged } from './objects.ts'
import type { Storage } from './storage.ts'
import type { Turn } from './turns.ts'

export interface StepChange extends Change<Entry | null> {
  /** Set if the call may not be its author. */
  doubt?: Doubt
  /** The uncovered files, seen by the model, whose wording the added text has. */
  quoted?: string[]
  /** The added text has no word but those of the command, its scripts and the covered files that they name. */
  isComposed?: true
}

export interface GitState extends Head {
  index: State
  /** The lines of the stash's log that the other side of the change lacks. */
  stash?: string[]
  /** The branches that the other side of the change lacks, each as its commit and its ref. */
  branches?: string[]
  /** Its branch had been deleted, and a restore made it again. */
  isRemade?: true
}

/** `path` is the repository's folder, and `gitFolder` the absolute one that holds its HEAD. */
export interface GitChange extends Change<GitState> {
  gitFolder: string
}

/** The entries that a restore took out of a repository's stash, and those that it put in. */
export interface StashChange extends Change<string[]> {
  gitFolder: string
}

export interface StepBody {
  /** Absent from a turn of format 1, which is a single step. */
  call?: Call
  /** Complete without the moves: a moved path is listed as gone from one place and new in the other. */
  changes: StepChange[]
  moves: Move[]
  git: GitChange[]
  /** The folders scanned beside the workspace, such as a worktree. */
  places: string[]
  /** What a command may have copied: the uncovered files and folders that it or its scripts named. */
  sources?: string[]
  /** The uncovered files and folders whose text the model may have seen before, and so may have typed out. */
  seen?: string[]
  /** The branches and entries of the stash that a command named, each as its commit and its ref. */
  refs?: string[]
  /** The command seems to have removed something that none of its changes shows. */
  removesUnseen?: boolean
  /** When a command ended, in milliseconds since 1970. */
  endTime?: number
}

export interface Step extends StepBody {
  /** Readings of the store's clock, which order the steps of all turns. */
  started: number
  ended: number
  /** When it began, in milliseconds since 1970. */
  time: number
}

/** What was known before the calls that are still open, so that a kill leaves their work on record. */
export interface OpenCalls extends Pick<Step, 'started' | 'time'> {
  call: Call
  /** The snapshot of each scanned folder. None if only edits are open. */
  roots: [place: string, root: string][]
  known: [path: string, entry: Entry | null][]
}

export const openCallsOf = ({ open }: Turn) => (open ? (JSON.parse(open) as OpenCalls) : undefined)

export function saveOpenCalls({ db }: Storage, turn: Turn, open: OpenCalls | undefined) {
  db.run('UPDATE turns SET open = ? WHERE id = ?', open ? JSON.stringify(open) : null, turn.id)
}

export function saveStep({ db, objects }: Storage, turn: Turn, { started, time, ...body }: Omit<Step, 'ended'>) {
  if (body.changes.length + body.git.length === 0 && !body.removesUnseen) return
  db.run(
    'INSERT INTO steps (turn, started, ended, time, body) VALUES (?, ?, ?, ?, ?)',
    ...[turn.id, started, db.advance('clock'), time, objects.put(Buffer.from(JSON.stringify(body)), 'trees')],
  )
}

type Row = Pick<Step, 'started' | 'ended' | 'time'> & { body: string }

const rowsOf = ({ db }: Storage, turn: Turn) =>
  db.all<Row>('SELECT started, ended, time, body FROM steps WHERE turn = ? ORDER BY started, id', turn.id)

const bodyOf = ({ objects }: Storage, hash: string) => JSON.parse(objects.get(hash).toString()) as StepBody

/** Oldest first. */
export const recordedSteps = (storage: Storage, turn: Turn) =>
  rowsOf(storage, turn).map(({ body, ...row }): Step => ({ ...row, ...bodyOf(storage, body) }))

/** Every object that the turn's steps need. */
export const objectsOf = (storage: Storage, turn: Turn) =>
  rowsOf(storage, turn).flatMap(({ body }) => {
    const { changes = [], git = [] } = unlessDamaged(() => bodyOf(storage, body)) ?? {}
    const indexes = git.flatMap(({ from, to }) => [from.index, to.index])
    return [body, ...contentHashes([...changes.flatMap(({ from, to }) => [from, to]), ...indexes])]
  })
