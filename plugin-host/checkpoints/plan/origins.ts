// Where the text that a step wrote came from. A change runs backwards here: `from` is what was written over `to`.
import { remember } from '../../remember.ts'
import { hasWord } from '../capture/attribution.ts'
import { blobIdOf, type GitRepository } from '../capture/git-repository.ts'
import { partsIn, wordsIn } from '../capture/wording.ts'
import { nameOf } from '../paths.ts'
import { type Entry, isFile } from '../storage/entries.ts'
import type { Objects } from '../storage/objects.ts'
import type { TrackChange } from './layout.ts'
import { isBinary } from './merge-text.ts'
import type { WorkStep } from './work-step.ts'

const MAX_TEXT_BYTES = 2 * 1024 * 1024
/** Tools make these from the code, and they must go back with it. */
const GENERATED =
  /(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum|(yarn|bun|Cargo|poetry|uv|Pipfile|Gemfile|composer)\.lock)$|\.(snap|pyc)$/
/** A package manager writes versions into these. */
const MANIFEST = /(^|\/)((package|composer)\.json|(Cargo|pyproject)\.toml|go\.mod)$/

/**
 * `known`: it is to be had elsewhere. `composed`: it is made of the words of the covered files that its command used.
 * Only a `program` can have read it from a place that no checkpoint covers.
 */
type Origin = 'model' | 'known' | 'composed' | 'program'

export class Origins {
  readonly #objects: Objects
  readonly git: GitRepository | undefined
  readonly #isCovered: (hash: string) => boolean
  readonly #lines = new Map<string, Set<string> | undefined>()
  readonly #words = new WeakMap<Set<string>, Set<string>>()
  readonly #removedByName = new Map<WorkStep, Map<string, Entry | null>>()
  readonly #origins = new Map<TrackChange, Origin>()

  /** `isCovered` says whether a file that the work did not write has those bytes. */
  constructor(objects: Objects, git: GitRepository | undefined, isCovered: (hash: string) => boolean) {
    this.#objects = objects
    this.git = git
    this.#isCovered = isCovered
  }

  /** Those with a letter or a digit. Undefined unless it is text. */
  linesOf(entry: Entry | null) {
    if (!isFile(entry)) return new Set<string>()
    return remember(this.#lines, entry.hash, () => {
      const bytes = entry.size > MAX_TEXT_BYTES ? undefined : this.#objects.get(entry.hash)
      if (!bytes || isBinary(bytes)) return undefined
      const lines = bytes.toString('latin1').split('\n')
      return new Set(lines.map((line) => line.trim()).filter((line) => /[\w\x80-\xff]/.test(line)))
    })
  }

  linesOnlyIn(entry: Entry | null, other: Entry | null) {
    return this.linesOf(entry)?.difference(this.linesOf(other) ?? new Set())
  }

  /** Undefined unless it is text. */
  wordsOf(entry: Entry | null) {
    const lines = this.linesOf(entry)
    return lines && remember(this.#words, lines, () => new Set(wordsIn([...lines].join('\n'))))
  }

  /** Whether the model wrote the text out itself: for an edit tool, or in a command, as a here-document does. */
  isTyped({ step: { call }, from: written, to: before }: TrackChange) {
    if (call?.kind === 'edit') return true
    const text = call?.text.replaceAll('\\n', '\n') ?? ''
    const isSpelledOut = (line: string) => hasWord(text, Buffer.from(line, 'latin1').toString())
    return this.linesOnlyIn(written, before)?.values().every(isSpelledOut) === true
  }

  /** A new file with the name of one that its command removed is a version of that one. */
  #earlierVersion({ path, step, to: before }: TrackChange) {
    const removed = () => new Map(step.changes.flatMap(({ path, from, to }) => (from ? [] : [[nameOf(path), to]])))
    return before ?? remember(this.#removedByName, step, removed).get(nameOf(path)) ?? null
  }

  /** A formatter or a substitution writes no word that the file or the command did not have, and so copies nothing. */
  #isReworded(change: TrackChange) {
    const before = this.#earlierVersion(change)
    const [added, old] = [this.linesOnlyIn(change.from, before), this.linesOf(before)]
    if (!isFile(before) || !added || !old) return false
    const command = Buffer.from(change.step.call?.text ?? '').toString('latin1')
    return partsIn([...added].join('\n')).isSubsetOf(partsIn([...old, command].join('\n')))
  }

  /** What git had before the step came from there, as in a checkout or from the stash, and git still has it. */
  #isFromGit(hash: string, time: number) {
    return this.git?.has(blobIdOf(this.#objects.get(hash), this.git.hashBytes()), time) === true
  }

  of(change: TrackChange) {
    return remember(this.#origins, change, (): Origin => {
      const { path, step, from: written, to: before } = change
      if (this.isTyped(change)) return 'model'
      if (GENERATED.test(path) || (before && MANIFEST.test(path))) return 'known'
      if (!isFile(written) || this.#isReworded(change)) return 'known'
      if (this.#isCovered(written.hash) || this.#isFromGit(written.hash, step.time)) return 'known'
      return change.isComposed ? 'composed' : 'program'
    })
  }
}
