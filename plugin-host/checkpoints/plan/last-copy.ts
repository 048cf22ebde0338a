// Undo never throws away what may be the last copy of something that it does not bring back.
import { remember } from '../../remember.ts'
import { hasWord } from '../capture/attribution.ts'
import { isRebuilt, isScratch } from '../capture/unscanned.ts'
import { ancestorsOf, isAtOrUnder, nameOf } from '../paths.ts'
import { type Change, contentHashes, type Entry, isFile, isUncovered, sameContent } from '../storage/entries.ts'
import type { Objects } from '../storage/objects.ts'
import type { TrackChange } from './layout.ts'
import { isBinary } from './merge-text.ts'
import { isMadeUnnamed, isNamedBy, type Originals } from './originals.ts'
import type { Proposal, Proposed } from './proposal.ts'
import type { WorkStep } from './work-step.ts'

const MAX_TEXT_BYTES = 2 * 1024 * 1024
/** Past this many, the losses of each step are judged as one, or a large step would take quadratic time. */
const JUDGED_SINGLY = 100
const NAMED_ORIGINALS = 3
/** Tools make these from manifests and code, and they must go back with those. */
const GENERATED =
  /(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum|(yarn|bun|Cargo|poetry|uv|Pipfile|Gemfile|composer)\.lock)$|\.(snap|pyc)$/

type Track = Proposal['tracks'][number]

/** Content that stays lost. */
interface Loss {
  path: string
  /** The step that destroyed it. None if someone else did. */
  step?: WorkStep
  /** Undefined if no checkpoint holds it. */
  lines?: Set<string>
  /** Nothing is left at its path. */
  isGone: boolean
  /** The copy of it that this step destroyed, if not the path itself. */
  via?: string
  /** It stands for many paths, so any command may have named one. */
  isMany?: boolean
}

const isCommand = ({ call }: WorkStep) => call?.kind !== 'edit'

function pooled(losses: Loss[]) {
  if (losses.length <= JUDGED_SINGLY) return losses
  return [...Map.groupBy(losses, ({ step }) => step).values()].map((own): Loss => {
    const lines = own.every((loss) => loss.lines) ? new Set(own.flatMap((loss) => [...(loss.lines ?? [])])) : undefined
    return {
      path: own[0]?.path ?? '',
      step: own[0]?.step,
      lines,
      isGone: own.some(({ isGone }) => isGone),
      isMany: true,
    }
  })
}

/** Whether the step destroyed something uncovered. The change runs backwards, so `to` is what was there before. */
function destroys({ path, from: after, to: before, step }: TrackChange) {
  if (!isUncovered(before) || isRebuilt(path) || ['special', 'excluded'].includes(before.reason)) return false
  // An edit tool's failed or outside write, and a change of the ignore rules alone, leave the same thing in place.
  const sizeOf = (entry: Entry) => (isUncovered(entry) ? entry.mark?.split('@')[0] : String(entry.size))
  const isSame = (entry: Entry | null) =>
    entry !== null &&
    entry.id === before.id &&
    (!before.mark || (isUncovered(entry) ? entry.mark === before.mark : sizeOf(entry) === sizeOf(before)))
  return !isSame(after) && !(before.id && step.changes.some(({ from }) => isSame(from)))
}

/** One that is named like the row is the likeliest. Otherwise the first few stand for all. */
function describe(originals: string[], { path }: Proposed) {
  const stemOf = (each: string) => nameOf(each).split('.')[0]
  const alike = originals.filter((each) => stemOf(each) === stemOf(path))
  const named = alike.length > 0 ? alike : originals
  return [...named.slice(0, NAMED_ORIGINALS), ...(named.length > NAMED_ORIGINALS ? ['…'] : [])].join(', ')
}

/** Unticks the row, unless it leaves the content on disk. Says whether it did. */
function keep(row: Proposed, originals: string[]) {
  if (!isFile(row.from) || sameContent(row.from, row.to)) return false
  row.selected = false
  row.doubt = { reason: 'last-copy', of: describe(originals, row) }
  return true
}

export class LastCopies {
  readonly #objects: Objects
  readonly #tracks: Track[]
  readonly #originals: Originals
  /** The paths that the work itself made, as it does a temporary file. */
  readonly #made: Set<string>
  readonly #lines = new Map<string, Set<string> | undefined>()
  readonly #counted = new Set<TrackChange>()
  readonly #losses: Loss[] = []

  /** `since` is all that has changed in the workspace since the work began, whoever changed it. */
  constructor(
    objects: Objects,
    steps: WorkStep[],
    tracks: Track[],
    since: Change<Entry | null>[],
    originals: Originals,
  ) {
    this.#originals = originals
    this.#objects = objects
    this.#tracks = tracks
    const madeBy = (step: WorkStep) => step.changes.filter(({ to }) => !to || !isCommand(step))
    this.#made = new Set(steps.flatMap(madeBy).map(({ path }) => path))
    const ownPaths = new Set(steps.flatMap(({ changes }) => changes.map(({ path }) => path)))
    const elsewhere = new Set(
      since.flatMap(({ path, to }) => (ownPaths.has(path) ? [] : [to?.id, isFile(to) && to.hash])),
    )
    for (const { path, from, to } of since) {
      if (to || !from || ownPaths.has(path) || isRebuilt(path) || elsewhere.has(from.id ?? '')) continue
      if (isFile(from) && !elsewhere.has(from.hash))
        this.#losses.push({ path, lines: this.#linesOf(from) ?? new Set([from.hash]), isGone: true })
      else if (isUncovered(from) && from.mark) this.#losses.push({ path, isGone: true })
    }
  }

  /** Those with a letter or a digit. Undefined unless it is text. */
  #linesOf(entry: Entry | null) {
    if (!isFile(entry)) return new Set<string>()
    return remember(this.#lines, entry.hash, () => {
      const bytes = entry.size > MAX_TEXT_BYTES ? undefined : this.#objects.get(entry.hash)
      if (!bytes || isBinary(bytes)) return undefined
      return new Set(
        bytes
          .toString('latin1')
          .split('\n')
          .map((line) => line.trim())
          .filter((line) => /[\w\x80-\xff]/.test(line)),
      )
    })
  }

  #linesOnlyIn(entry: Entry | null, other: Entry | null) {
    return this.#linesOf(entry)?.difference(this.#linesOf(other) ?? new Set())
  }

  /** Notes what the changes that are not taken back have destroyed. */
  #noteLosses() {
    for (const { now, changes, row } of this.#tracks) {
      for (const change of changes) {
        if (this.#counted.has(change) || (row?.selected && !change.doubt)) continue
        this.#counted.add(change)
        const { path, from, to, step } = change
        if (destroys(change)) this.#losses.push({ path, step, isGone: !from })
        if (!isFile(to) || isRebuilt(path) || (!isUncovered(now) && sameContent(to, now))) continue
        // Lines that the step kept were not lost by it.
        const lines = this.#linesOnlyIn(to, now)?.difference(this.#linesOf(from) ?? new Set()) ?? new Set([to.hash])
        if (lines.size > 0) this.#losses.push({ path, step, lines, isGone: !from })
      }
    }
  }

  /** What a command spells out, as a here-document does, was not read from anywhere. */
  #isSpelledOut({ step, from: written, to: before }: TrackChange) {
    const text = step.call?.text.replaceAll('\\n', '\n') ?? ''
    return this.#linesOnlyIn(written, before)
      ?.values()
      .every((line) => hasWord(text, Buffer.from(line, 'latin1').toString()))
  }

  /** Whether the model wrote the text out itself. */
  #isTyped(change: TrackChange) {
    return !isCommand(change.step) || this.#isSpelledOut(change) === true
  }

  /** A formatter or a substitution writes no word that the file or the command did not have, and so copies nothing. */
  #isReworded({ step, from: written, to: before }: TrackChange) {
    const [added, old] = [this.#linesOnlyIn(written, before), this.#linesOf(before)]
    if (!before || !added || !old) return false
    const wordsIn = (lines: Iterable<string>) => new Set([...lines].join('\n').match(/[\w\x80-\xff]+/g))
    return wordsIn(added).isSubsetOf(wordsIn([...old, Buffer.from(step.call?.text ?? '').toString('latin1')]))
  }

  /** Whether what a command wrote is known to come from elsewhere than an uncovered file. */
  #isAccountedFor(change: TrackChange) {
    const { path, from: written } = change
    if (GENERATED.test(path) || this.#isSpelledOut(change) || this.#isReworded(change)) return true
    return isFile(written) && this.#originals.isUnchangedElsewhere(written.hash)
  }

  /** Whether the file was made after the model had seen what the work destroyed. It may have typed that out. */
  #mayRetype(change: TrackChange, { path, step: destroyer }: Loss) {
    const { step, to: before } = change
    if (before || !destroyer || this.#made.has(path)) return false
    const wasSeen = step.seen?.some((seen) => isAtOrUnder(path, seen) || isAtOrUnder(seen, path)) === true
    return wasSeen && this.#isTyped(change)
  }

  /** Whether what the change wrote may hold the lost content. */
  #mayHold(change: TrackChange, loss: Loss) {
    const { step, from: written, to: before } = change
    if (!isFile(written)) return false
    const isSameCommand = step === loss.step && isCommand(step)
    const isEarlierCommand = isCommand(step) && step.started < (loss.step?.started ?? Infinity)
    const { path, via = path } = loss
    const isOutside = via.startsWith('../')
    const above = isOutside ? [] : ancestorsOf(via)
    const isNamed = () => loss.isMany === true || [via, ...above].some((each) => isNamedBy(step, each))
    const added = () => this.#linesOnlyIn(written, before)
    const isSpelledOut = () => this.#isSpelledOut(change)
    if (!loss.lines) {
      if (this.#mayRetype(change, loss)) return true
      // Outside, logs are rewritten and temporary files come and go.
      const isRoutine = isOutside && (!loss.isGone || this.#made.has(path))
      const mayBeCopy = !isOutside && isScratch(via) ? isMadeUnnamed(change) : !before && !isRoutine
      const isSuspect = isSameCommand || (isEarlierCommand && (mayBeCopy || isNamed()))
      return isSuspect && !this.#isAccountedFor(change)
    }
    if (loss.lines.has(written.hash) || (isSameCommand && loss.isGone && !before && isNamed() && !isSpelledOut()))
      return true
    const lines = added()
    return lines ? !lines.isDisjointFrom(loss.lines) : isSameCommand || (isEarlierCommand && (!before || isNamed()))
  }

  /** Unticks what may hold lost content, and says whether there was any. Call it again after other rows are unticked. */
  untick() {
    this.#noteLosses()
    const held = new Map<Proposed, Set<string>>()
    // Of the losses that a row may hold, the earliest is the likeliest.
    const startOf = ({ step }: Loss) => step?.started ?? Number.MAX_SAFE_INTEGER
    const losses = pooled(this.#losses.splice(0)).sort((a, b) => startOf(a) - startOf(b))
    const packedBy = new Set<WorkStep>()
    for (const lost of losses) {
      for (const { changes, row } of this.#tracks) {
        if (!row?.selected) continue
        const at = changes.findIndex((change) => this.#mayHold(change, lost))
        if (at < 0) continue
        // A later command may have packed the copy in turn.
        for (const later of changes.slice(0, at)) {
          if (!isCommand(later.step) || packedBy.has(later.step)) continue
          packedBy.add(later.step)
          losses.push({ path: lost.path, via: later.path, step: later.step, isGone: true })
        }
        remember(held, row, () => new Set()).add(lost.path)
      }
    }
    const kept = [...held].filter(([row, originals]) => keep(row, [...originals]))
    return kept.length > 0 || this.#untickCopiesOfOriginals()
  }

  #originalOf(change: TrackChange, hash: string) {
    const { step, to: before } = change
    const seen = before ? undefined : this.#originals.vanishedOf(step.seen)
    if (seen && this.#isTyped(change)) return seen
    const original = isCommand(step) && this.#originals.heldBy(change)
    if (!original || this.#isAccountedFor(change)) return undefined
    return this.#originals.isFromGit(this.#objects.get(hash), step) ? undefined : original
  }

  #untickCopiesOfOriginals() {
    let found = false
    // A copy of a covered file, as it was before the work, came from there.
    const covered = new Set(contentHashes(this.#tracks.map(({ changes }) => changes.at(-1)?.to)))
    for (const { changes, row } of this.#tracks) {
      for (const change of changes) {
        if (!row?.selected || !change.step.call || !isFile(change.from)) continue
        if (covered.has(change.from.hash)) continue
        const original = this.#originalOf(change, change.from.hash)
        if (original) found = keep(row, [original]) || found
      }
    }
    return found
  }
}
