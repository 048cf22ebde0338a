// Follows each file through the steps to be made, so that its changes find it wherever moves have put it.
import { ancestorsOf, movedPath, nameOf, parentOf } from '../paths.ts'
import { type Change, type Entry, isCarried, isFolder, isUncovered, reversed, sameEntry } from '../storage/entries.ts'
import type { Mark } from '../storage/marks.ts'
import type { Objects } from '../storage/objects.ts'
import type { Doubt, Move } from '../types.ts'
import { mergeSteps } from './merge-states.ts'
import type { Present } from './present.ts'
import type { WorkChange, WorkStep } from './work-step.ts'

export interface TrackChange extends Omit<WorkChange, 'marks'> {
  step: WorkStep
  marks: Mark[]
}

/** One file or folder, under whatever names. */
export interface Track {
  /** Where it is on disk. Null if a move has made room for it. */
  source: string | null
  changes: TrackChange[]
  /** The moves that took it along as a whole, and what to note if they are made. */
  moves: { step: WorkStep; marks: Mark[]; doubt?: Doubt }[]
  children: Map<string, Track>
}

export const isCovered = <Item extends Change<Entry | null>>(change: Item): change is Item & Change =>
  !isUncovered(change.from) && !isUncovered(change.to)

const newTrack = (source: string | null): Track => ({ source, changes: [], moves: [], children: new Map() })

export class Layout {
  readonly root = newTrack('')
  /** Tracks that a move has replaced. Each comes to nothing, or the move is not followed. */
  readonly replaced: Track[] = []
  readonly #objects: Objects
  readonly #present: Present

  constructor(objects: Objects, present: Present, steps: WorkStep[]) {
    this.#objects = objects
    this.#present = present
    for (const step of steps) this.#make(step)
  }

  #child(parent: Track, name: string) {
    let child = parent.children.get(name)
    const source = parent === this.root ? name : parent.source === null ? null : `${parent.source}/${name}`
    if (!child) parent.children.set(name, (child = newTrack(source)))
    return child
  }

  #at(path: string) {
    return path ? path.split('/').reduce((track, name) => this.#child(track, name), this.root) : this.root
  }

  /** What is on disk. Nothing inside an ignored folder is read unless a step has touched it. */
  now({ source, changes, children }: Track, isTouched = changes.length + children.size > 0) {
    if (source === null) return null
    return isTouched ? this.#present.entry(source) : this.#present.scanned(source)
  }

  /** With all that the disk has in it. */
  childrenOf(track: Track) {
    if (track.source !== null && isFolder(this.now(track))) {
      for (const name of this.#present.disk.names(track.source) ?? []) this.#child(track, name)
    }
    return track.children
  }

  /** The track after its changes so far and `more`. Undefined if that is not for us to decide. */
  #outcome(track: Track, more: Change<Entry | null>[] = []) {
    const [now, changes] = [more.length > 0 ? this.now(track, true) : this.now(track), [...track.changes, ...more]]
    if (changes.length === 0) return now
    if (isUncovered(now) || !changes.every(isCovered)) return undefined
    const { state, clash } = mergeSteps(this.#objects, now, changes)
    return clash === 'none' ? state : undefined
  }

  #isEmpty(track: Track): boolean {
    const outcome = this.#outcome(track)
    return (
      (outcome === null || isFolder(outcome)) &&
      [...this.childrenOf(track).values()].every((child) => this.#isEmpty(child))
    )
  }

  #verdictOn({ from, to }: Move, byPath: Map<string, WorkChange>, leaving: Set<string>) {
    const [moved, replaced] = [byPath.get(from)?.from, byPath.get(to)?.from]
    const track = this.#at(from)
    const outcome = this.#outcome(track)
    const there = outcome === undefined ? this.now(track) : outcome
    const isSameKind =
      isUncovered(there) || isUncovered(moved) || isCarried(moved) || isFolder(there) === isFolder(moved)
    // The steps would make a file here, so the one on disk is another.
    const isStranger = outcome === undefined && track.changes[0]?.from === null
    if (!there || !isSameKind || isStranger) return 'gone'
    if (leaving.has(to)) return 'free'
    const isFree = replaced
      ? this.#outcome(this.#at(to), [{ path: to, from: replaced, to: null }]) === null
      : this.#isEmpty(this.#at(to))
    return isFree ? 'free' : 'taken'
  }

  #make(step: WorkStep) {
    const byPath = new Map(step.changes.map((change) => [change.path, change]))
    const leaving = new Set(step.moves.map(({ from }) => from))
    const [departures, arrivals, doubts] = [new Map<string, Move>(), new Map<string, Move>(), new Map<string, Doubt>()]
    for (const move of step.moves) {
      const verdict = this.#verdictOn(move, byPath, leaving)
      if (verdict === 'free') {
        departures.set(move.from, move)
        arrivals.set(move.to, move)
      } else if (verdict === 'taken' && isFolder(this.now(this.#at(move.from)))) {
        // Restoring its files one by one would split the folder.
        for (const end of [move.from, move.to]) doubts.set(end, { reason: 'move-blocked', to: move.to })
      }
    }
    const around = <Value>(map: Map<string, Value>, path: string) =>
      map.size > 0 ? [path, ...ancestorsOf(path)].map((each) => map.get(each)).find(Boolean) : undefined
    const isOpaque = (path: string, side: 'from' | 'to') =>
      [path, ...ancestorsOf(path)].some(
        (each) => isUncovered(byPath.get(each)?.[side]) || isCarried(byPath.get(each)?.[side]),
      )
    /** Adds what one change takes away and what another, or the same, puts in place. */
    const add = (change: WorkChange, leaves?: WorkChange, arrives?: WorkChange) =>
      void this.#at(change.path).changes.push({
        ...change,
        from: leaves?.from ?? null,
        to: arrives?.to ?? null,
        marks: [...(leaves?.marks.from ?? []), ...(arrives?.marks.to ?? [])],
        doubt: change.doubt ?? around(doubts, change.path),
        step,
      })

    // What is not covered on both sides of a move goes along as it is.
    const later: WorkChange[] = []
    for (const change of step.changes) {
      const { path, from, to } = change
      const [departure, arrival] = [around(departures, path), around(arrivals, path)]
      if (!departure && !arrival) add(change, change, change)
      if (departure && from) {
        const target = movedPath(departure, path)
        const other = byPath.get(target)
        const isLost = isUncovered(from) && !other?.to
        const goesAlong =
          isOpaque(target, 'to') || (isOpaque(path, 'from') && !isLost) || sameEntry(from, other?.to ?? null)
        if (!goesAlong) add(change, change, other)
      } else if (arrival && from) add(change, change)
      const source = arrival && movedPath(reversed(arrival), path)
      const isNew = source ? !byPath.get(source)?.from && !isOpaque(source, 'from') : Boolean(departure)
      if (to && isNew) later.push(change)
    }

    const moving = [...departures.values()].map((move) => ({
      ...move,
      track: this.#replace(move.from, newTrack(null)),
    }))
    for (const { from, to, track } of moving) {
      const [leaves, arrives] = [byPath.get(from), byPath.get(to)]
      const marks = [...(leaves?.marks.from ?? []), ...(arrives?.marks.to ?? [])]
      track.moves.push({ step, marks, doubt: leaves?.doubt })
      this.replaced.push(this.#replace(to, track))
    }
    for (const change of later) add(change, undefined, change)
  }

  #replace(path: string, track: Track) {
    const old = this.#at(path)
    this.#at(parentOf(path)).children.set(nameOf(path), track)
    return old
  }
}
