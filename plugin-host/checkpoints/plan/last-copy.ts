// Undo never throws away what may be the last copy of something that it does not bring back. There is one rule: a file
// stays if the text that a step wrote to it may have come from something that has been lost since.
import { remember } from '../../remember.ts'
import { shownText } from '../capture/attribution.ts'
import { isEditorSettings, isInstalled, isOutput } from '../capture/unscanned.ts'
import { nameOf } from '../paths.ts'
import { type Change, type Entry, isFile, sameContent } from '../storage/entries.ts'
import type { Doubt } from '../types.ts'
import { droppedRefs } from './dropped-refs.ts'
import type { TrackChange } from './layout.ts'
import { holdsLostText } from './lost-text.ts'
import { type Loss, lossesBy, lossesByOthers, pooled, ranBefore } from './losses.ts'
import type { Origins } from './origins.ts'
import type { Proposal, Proposed } from './proposal.ts'
import { isMatchedBy, isNamedBy, isPlain, touches } from './reads.ts'
import { TemporaryPaths } from './temporary.ts'
import type { UncoveredPlaces } from './uncovered-places.ts'
import { isCommand, type WorkStep } from './work-step.ts'

const NAMED_ORIGINALS = 3
const PATCH = /\.(patch|diff)$/

type Track = Proposal['tracks'][number]

/** A loss that is named like the row is the likeliest. Otherwise the first few stand for all. */
function doubtAbout({ path }: Proposed, losses: Loss[], places: UncoveredPlaces): Doubt {
  const originals = [...new Set(losses.flatMap((loss) => (loss.path ? places.shownPath(loss.path) : [])))]
  const remover = losses[0]?.step?.call
  if (originals.length === 0 && remover) return { reason: 'unseen-removal', command: shownText(remover) }
  const stemOf = (each: string) => nameOf(each).split('.')[0]
  const alike = originals.filter((each) => stemOf(each) === stemOf(path))
  const named = alike.length > 0 ? alike : originals
  const shown = [...named.slice(0, NAMED_ORIGINALS), ...(named.length > NAMED_ORIGINALS ? ['…'] : [])]
  return { reason: 'last-copy', of: shown.join(', ') }
}

export class LastCopies {
  readonly #tracks: Track[]
  readonly #origins: Origins
  readonly #places: UncoveredPlaces
  readonly #temporary: TemporaryPaths
  readonly #counted = new Set<TrackChange>()
  readonly #isPlain = new Map<WorkStep, boolean>()
  /** Those that no row has been held against yet. */
  readonly #losses: Loss[]
  readonly #unrecorded: Loss[]

  /** `since` is all that has changed in the workspace since the work began, whoever changed it. */
  constructor(
    steps: WorkStep[],
    tracks: Track[],
    since: Change<Entry | null>[],
    origins: Origins,
    places: UncoveredPlaces,
  ) {
    this.#tracks = tracks
    this.#origins = origins
    this.#places = places
    this.#temporary = new TemporaryPaths(steps)
    const ownPaths = new Set(steps.flatMap(({ changes }) => changes.map(({ path }) => path)))
    const byOthers = since.filter(({ path }) => !ownPaths.has(path))
    this.#losses = lossesByOthers(byOthers, origins)
    for (const step of steps) if (step.removesUnseen) this.#losses.push({ path: '', step, isGone: true })
    const read = steps.flatMap(({ sources = [], seen = [], changes }) => [
      ...[...sources, ...seen],
      ...changes.flatMap(({ quoted = [] }) => quoted),
    ])
    const start = steps.reduce((earliest, { time }) => Math.min(earliest, time), Infinity)
    const suspected = [...new Set([...places.ignoredFolders.keys(), ...read])]
      .filter((path) => !this.#temporary.has(path) && places.mayHaveChanged(path, start))
      .map((path) => ({ path, isGone: places.isGone(path), isUnrecorded: true }))
    this.#unrecorded = [...droppedRefs(steps, origins.git), ...suspected]
  }

  /** Whether a program that does not name the lost place may have copied from it all the same. */
  #isWithinReach({ path: file, from: written }: TrackChange, { path, via = path, isGone }: Loss) {
    // Outside, logs and settings are rewritten all the time.
    if (via.startsWith('../')) return isGone
    if (isInstalled(via)) return PATCH.test(file)
    // Most turns run a build, so only an archive or the like is taken for a copy of its output.
    return isOutput(via) ? !this.#origins.linesOf(written) : !isEditorSettings(via)
  }

  /** Gives a test for the step's changes: whether one may hold the lost content. None if no change can. */
  #holdersOf(loss: Loss, step: WorkStep): ((change: TrackChange) => boolean) | undefined {
    const { path, via = path, lines, isUnrecorded, drawnOnBy } = loss
    if (drawnOnBy) return step === drawnOnBy ? (change) => !this.#origins.isTyped(change) : undefined
    const readers = this.#temporary.feeding(step).filter((each) => isCommand(each) && ranBefore(each, loss))
    const isNamed = readers.some((each) => loss.isMany === true || (via !== '' && isNamedBy(each, via)))
    // Whatever runs meanwhile can write into a temporary folder.
    const runsProgram = readers.some((each) => each !== step || !remember(this.#isPlain, step, () => isPlain(step)))
    if (lines) {
      const mayPack = isNamed || (runsProgram && (lines.size > 0 || readers.some((each) => isMatchedBy(each, path))))
      return (change) => holdsLostText(this.#origins, change, loss, { isNamed, mayPack })
    }
    const wasSeen = touches(step.seen, path)
    if (!isNamed && !runsProgram && !wasSeen && !step.changes.some(({ quoted }) => quoted)) return undefined
    return (change) => {
      // A restore, or an attempt that comes back, overwrites nothing that was copied.
      if (isUnrecorded && !(step.call && change.marks.some(({ isOut }) => isOut))) return false
      // The model can type out what it has seen: word for word, or into a new file in any form.
      const isRetyped = touches(change.quoted, path) || (wasSeen && !change.to && this.#origins.isTyped(change))
      if (isRetyped && (!isUnrecorded || this.#places.hasVanished(path))) return true
      if (!isNamed && !(runsProgram && this.#isWithinReach(change, loss))) return false
      const hasChanged = () => readers.some((each) => this.#places.hasChangedAfter(path, { ...change, step: each }))
      if (isUnrecorded && !hasChanged()) return false
      const origin = this.#origins.of(change)
      // A covered file that it was composed of may itself have been the copy.
      return origin === 'program' || (origin === 'composed' && via !== path)
    }
  }

  /** What the changes that are not taken back have destroyed, earliest first, as that is the likeliest to be held. */
  #newLosses() {
    for (const { now, changes, row } of this.#tracks) {
      for (const change of changes) {
        if (this.#counted.has(change) || (row?.selected && !change.doubt)) continue
        this.#counted.add(change)
        if (!this.#temporary.has(change.path, change.step)) this.#losses.push(...lossesBy(change, now, this.#origins))
      }
    }
    const startOf = ({ step }: Loss) => step?.started ?? Number.MAX_SAFE_INTEGER
    return [...pooled(this.#losses.splice(0)).sort((a, b) => startOf(a) - startOf(b)), ...this.#unrecorded.splice(0)]
  }

  /** Unticks what may hold lost content, and says whether there was any. Call it again after other rows are unticked. */
  untick() {
    const losses = this.#newLosses()
    const writes = this.#tracks.flatMap(({ changes, row }) =>
      row?.selected ? changes.flatMap((change, at) => (isFile(change.from) ? { change, row, changes, at } : [])) : [],
    )
    const writesByStep = Map.groupBy(writes, ({ change }) => change.step)
    const held = new Map<Proposed, Loss[]>()
    const packedBy = new Set<WorkStep>()
    for (const loss of losses) {
      for (const [step, own] of writesByStep) {
        const holds = this.#holdersOf(loss, step)
        for (const { change, row, changes, at } of holds ? own : []) {
          // A loss on record says better what a row may hold than the times of a folder do.
          if ((loss.isUnrecorded && held.has(row)) || !holds?.(change)) continue
          remember(held, row, () => []).push(loss)
          // A later command may have packed the copy in turn.
          for (const later of changes.slice(0, at)) {
            if (!isCommand(later.step) || packedBy.has(later.step)) continue
            packedBy.add(later.step)
            losses.push({ path: loss.path, via: later.path, step: later.step, isGone: true })
          }
        }
      }
    }
    // A row that leaves the content on disk can stay ticked.
    const endangered = [...held].filter(([{ from, to }]) => isFile(from) && !sameContent(from, to))
    for (const [row, own] of endangered)
      Object.assign(row, { selected: false, doubt: doubtAbout(row, own, this.#places) })
    return endangered.length > 0
  }
}
