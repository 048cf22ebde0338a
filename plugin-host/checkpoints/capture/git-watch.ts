import { join, resolve } from 'node:path'
import { remember } from '../../remember.ts'
import { ancestorsOf, childPath } from '../paths.ts'
import type { State } from '../storage/entries.ts'
import type { Objects } from '../storage/objects.ts'
import type { GitChange, GitState } from '../storage/steps.ts'
import { hasWord } from './attribution.ts'
import { differingPaths } from './git-index.ts'
import { branchOf, GitRepository, type Head, refIn, sameHead } from './git-repository.ts'
import { modeOf, readPlainFile } from './read-entry.ts'
import { NO_STAMP, sameStamp, type Stamp, statsOrNothing, trustedStamp } from './stamps.ts'

const MOST_REPOSITORIES = 20

interface Look {
  git: GitRepository
  head: Head
  stash: string[]
  branches: Map<string, string>
  index?: { bytes: Buffer; mode: number; stamp: Stamp }
}

/** HEAD, the branches, the index and the stash of a workspace's repositories. An index waits in memory, and is stored only if a command changes it. */
export class GitWatch {
  readonly #workspace: string
  #seen = new Map<string, Look>()
  #lookedAt = 0

  constructor(workspace: string) {
    this.#workspace = workspace
  }

  #read(path: string): Look {
    const git = new GitRepository(resolve(this.#workspace, path))
    const file = join(git.gitFolder, 'index')
    const [stats, readAt] = [statsOrNothing(file), Date.now()]
    const known = this.#seen.get(path)?.index
    const seen = { git, head: git.head(), stash: git.stash(), branches: git.branches() }
    if (!stats?.isFile()) return seen
    if (sameStamp(stats, known?.stamp ?? NO_STAMP)) return { ...seen, index: known }
    const index = { bytes: readPlainFile(file), mode: modeOf(stats), stamp: trustedStamp(stats, readAt) }
    return { ...seen, index }
  }

  /** Looks at these repositories. With `objects` to store their indexes in, it gives what changed since the last look. */
  look(paths: string[], objects?: Objects) {
    const seen = new Map<string, Look>()
    const changes: GitChange[] = []
    const checkedOut = new Set<string>()
    for (const path of paths.slice(0, MOST_REPOSITORIES)) {
      const [old, next] = [this.#seen.get(path), remember(seen, path, () => this.#read(path))]
      if (!objects || old?.git.gitFolder !== next.git.gitFolder) continue
      const staged = restaged(old, next)
      const hasSameRefs =
        old.stash.join() === next.stash.join() &&
        branchesOnlyIn(old, next).length + branchesOnlyIn(next, old).length === 0
      if (sameHead(old.head, next.head) && staged.length === 0 && hasSameRefs) continue
      if (this.#isCheckout(old, next)) {
        for (const each of staged.flatMap((file) => [file, ...ancestorsOf(file)])) checkedOut.add(childPath(path, each))
      }
      changes.push({
        path,
        gitFolder: next.git.gitFolder,
        from: stateOf(old, next, objects),
        to: stateOf(next, old, objects),
      })
    }
    this.#seen = seen
    this.#lookedAt = Date.now()
    return { changes, checkedOut }
  }

  /** The branches and the stash's entries that a command's text names, as they were at the last look. */
  refsNamedBy(text: string) {
    const look = hasWord(text, 'git') && this.#seen.get('')
    if (!look) return []
    const branches = [...look.branches].filter(([ref, commit]) => hasWord(text, branchOf({ ref, commit })))
    const stash = hasWord(text, 'stash') ? look.stash.map((line) => `${refIn(line).commit} refs/stash`) : []
    return [...branches.map(([ref, commit]) => `${commit} ${ref}`), ...stash]
  }

  /** A switch to a branch that has not moved since the last look, and so holds nothing that was saved meanwhile. */
  #isCheckout(old: Look, { git, head: { ref } }: Look) {
    if (!ref || ref === old.head.ref) return false
    return (statsOrNothing(join(git.commonFolder, ref))?.mtimeMs ?? 0) < this.#lookedAt
  }
}

function restaged({ index: old }: Look, { index: next, git }: Look) {
  const [a, b] = [old?.bytes ?? Buffer.alloc(0), next?.bytes ?? Buffer.alloc(0)]
  return a === b || a.equals(b) ? [] : differingPaths(a, b, git.hashBytes())
}

const branchesOnlyIn = ({ branches }: Look, other: Look) =>
  [...branches].flatMap(([ref, commit]) => (other.branches.has(ref) ? [] : `${commit} ${ref}`))

function stateOf(own: Look, other: Look, objects: Objects): GitState {
  const { head, index, stash } = own
  const entry: State = index
    ? { type: 'file', mode: index.mode, size: index.bytes.length, hash: objects.put(index.bytes) }
    : null
  return {
    ...head,
    index: entry,
    stash: stash.filter((line) => !other.stash.includes(line)),
    branches: branchesOnlyIn(own, other),
  }
}
