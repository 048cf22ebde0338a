// Whose change it is, when it was made while commands ran.
import { resolve } from 'node:path'
import { ancestorsOf, movedPath, nameOf } from '../paths.ts'
import { isFile, isUncovered, reversed } from '../storage/entries.ts'
import type { StepChange } from '../storage/steps.ts'
import type { Turn } from '../storage/turns.ts'
import type { Call, Doubt, Move } from '../types.ts'
import { birthOf, statsOrNothing } from './stamps.ts'

/** A command that takes longer leaves the user time to save a file. */
const LONG_MS = 1500
/** What changes this close to a long command's start or end is not in its middle. */
const EDGE_MS = 250
/** The times of files come from a coarser clock than `Date.now()`. */
export const CLOCK_SLACK_MS = 50

export interface OpenCall {
  call: Call
  turn: Turn
  directory: string
  /** Where the command's own paths start from. */
  workdir: string
  /** As in a step. */
  seen?: string[]
  refs?: string[]
  /** Milliseconds since 1970. */
  startedAt: number
  endedAt?: number
}

/** A script can be long, and each of its files names it. */
export const shownText = ({ text }: Call) => text.slice(0, 300).toWellFormed()

/** Whether the text has the path's last name as a word of its own. */
export const names = (text: string, path: string) => hasWord(text, nameOf(path))

export function hasWord(text: string, name: string) {
  const isPart = (character = '') => /[\p{L}\p{N}_.-]/u.test(character)
  for (let at = text.indexOf(name); at >= 0 && name; at = text.indexOf(name, at + 1)) {
    if (!isPart(text[at - 1]) && !isPart(text[at + name.length])) return true
  }
  return false
}

/** A path that is gone has no time of its own, but the folder that held it has. */
function changedAt(workspace: string, path: string) {
  for (const each of [path, ...ancestorsOf(path).reverse(), '']) {
    const stats = statsOrNothing(resolve(workspace, each))
    if (stats) return stats.ctimeMs
  }
  return 0
}

/** A copy can keep its modification time, but not its time of birth. */
function wasMovedIn(workspace: string, { path, to }: StepChange, since: number, heldIds: Set<unknown>) {
  if (!isFile(to) || !to.id || heldIds.has(to.id) || !birthOf(to.id) || birthOf(to.id) >= since) return false
  // A move sets the ctime of what is moved. Without one, the disk's clock is merely behind ours.
  const wasTouched = (each: string) => (statsOrNothing(resolve(workspace, each))?.ctimeMs ?? 0) >= since
  return statsOrNothing(resolve(workspace, path))?.nlink === 1 && [path, ...ancestorsOf(path)].some(wasTouched)
}

/**
 * Shares out the changes among the commands and jobs that were open, oldest first, and notes each doubt.
 * `checkedOut` are the paths that git wrote as it switched branch.
 */
export function attribute(
  workspace: string,
  open: OpenCall[],
  changes: StepChange[],
  moves: Move[],
  checkedOut: Set<string>,
) {
  const byPath = new Map(changes.map((change) => [change.path, change]))
  const moveEnds = new Map(moves.flatMap((move) => [move.from, move.to].map((end) => [end, move])))
  const moveOf = (path: string) => [path, ...ancestorsOf(path)].map((each) => moveEnds.get(each)).find(Boolean)
  const outsideIds = new Set(
    changes.flatMap(({ from }) => (isUncovered(from) && from.reason === 'outside' ? [from.id] : [])),
  )
  const heldIds = new Set(changes.map(({ from }) => from?.id).filter((id) => !outsideIds.has(id)))
  const commands = open.filter(({ call }) => call.kind === 'command').reverse()
  const jobs = open.filter(({ call }) => call.kind === 'job').reverse()

  /** Naming a folder that comes or goes names all in it. Naming one that stays, as a test run does, says little. */
  const isNamed = ({ call }: OpenCall, path: string) =>
    [path, ...ancestorsOf(path).filter((folder) => byPath.has(folder))].some((each) => names(call.text, each))

  function authorOf(paths: string[], time: number): { author?: OpenCall; doubt?: Doubt } {
    const best = (calls: OpenCall[]) => calls.find((each) => paths.some((path) => isNamed(each, path))) ?? calls[0]
    const command = best(commands.filter(({ endedAt = Infinity }) => time <= endedAt + 1))
    if (!command) {
      const job = best(jobs)
      if (job) return { author: job, doubt: { reason: 'background', command: shownText(job.call) } }
      // It changed after the command had ended, before the scan got to it.
      return { author: commands[0], doubt: { reason: 'incomplete-turn' } }
    }
    const { startedAt, endedAt } = command
    const isLong = (endedAt ?? Date.now()) - startedAt > LONG_MS
    const inMiddle = isLong && time > startedAt + EDGE_MS && time < (endedAt ?? Infinity) - EDGE_MS
    if (!inMiddle || paths.some((path) => checkedOut.has(path) || isNamed(command, path))) return { author: command }
    return { author: command, doubt: { reason: 'long-command', command: shownText(command.call) } }
  }

  const shares = new Map<OpenCall, StepChange[]>(open.map((call) => [call, []]))
  const since = Math.min(...open.map(({ startedAt }) => startedAt)) - CLOCK_SLACK_MS
  for (const change of changes) {
    // Both ends of a move get one verdict, by where it led.
    const move = moveOf(change.path)
    const paths = move ? [move.to, move.from] : [change.path]
    const { author, doubt } = authorOf(paths, changedAt(workspace, paths[0] ?? ''))
    const cameAlong = move && cameFromUncovered(byPath, move, change.path)
    const movedIn = !cameAlong && (outsideIds.has(change.to?.id ?? '') || wasMovedIn(workspace, change, since, heldIds))
    const reason = movedIn ? ({ reason: 'moved-in' } as const) : doubt
    if (author) shares.get(author)?.push(reason ? { ...change, doubt: reason } : change)
  }
  return shares
}

/** A folder's move can take what it holds out of the reach of an ignore rule. */
function cameFromUncovered(changes: Map<string, StepChange>, move: Move, path: string) {
  const source = movedPath(reversed(move), path)
  return [source, ...ancestorsOf(source)].some((each) => isUncovered(changes.get(each)?.from))
}
