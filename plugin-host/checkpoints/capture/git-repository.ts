import { createHash } from 'node:crypto'
import { existsSync, readdirSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { remember } from '../../remember.ts'
import { parentOf } from '../paths.ts'
import { indexEntries } from './git-index.ts'
import { list, readPlainFile } from './read-entry.ts'
import { NO_STAMP, sameStamp, statsOrNothing, trustedStamp } from './stamps.ts'

const MOST_LOOSE_BRANCHES = 500
const UNFINISHED = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge', 'rebase-apply']

const text = (...path: string[]) => readPlainFile(join(...path)).toString()

const commitIn = (line: string) => /^[\da-f]{40,64}/.exec(line)?.[0] ?? null

/** `ref` is null when HEAD is detached. */
export interface Head {
  ref: string | null
  commit: string | null
}

export const sameHead = (a: Head, b: Head) => a.ref === b.ref && a.commit === b.commit

export const branchOf = ({ ref }: Head) => ref?.replace(/^refs\/(heads\/|tags\/)?/, '') ?? ''

/** Reads a line that gives a commit and then its ref. */
export const refIn = (line: string) => ({
  commit: line.slice(0, line.indexOf(' ')),
  ref: line.slice(line.indexOf(' ') + 1),
})

/** The branch and its commit, such as `main 1a2b3c4d5e6f`. */
export const describeHead = (head: Head) => `${branchOf(head)} ${head.commit?.slice(0, 12) ?? ''}`.trim()

/** The name that git gives a file with these bytes. */
export const blobIdOf = (bytes: Buffer, hashBytes = 20) =>
  createHash(hashBytes === 32 ? 'sha256' : 'sha1')
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest('hex')

/** Reads git's files, and never runs git: it may be missing, and a repository's settings can make it run programs. */
export class GitRepository {
  readonly root: string
  readonly gitFolder: string
  /** Holds the branches, which all worktrees share. */
  readonly commonFolder: string
  #indexStamp = NO_STAMP
  #checked = false
  readonly #packIndexes = new Map<string, Buffer>()
  #tracked = new Set<string>()

  /** `root` holds a `.git`, which in a submodule or worktree is a file that names the real folder. */
  constructor(root: string) {
    this.root = root
    this.gitFolder = resolve(root, /^gitdir: (.+)/.exec(text(root, '.git'))?.[1] ?? '.git')
    this.commonFolder = resolve(this.gitFolder, text(this.gitFolder, 'commondir').trim())
  }

  static around(folder: string): GitRepository | undefined {
    if (existsSync(join(folder, '.git'))) return new GitRepository(folder)
    return dirname(folder) === folder ? undefined : GitRepository.around(dirname(folder))
  }

  excludeRules() {
    return text(this.commonFolder, 'info', 'exclude')
  }

  /** Makes `tracks` look at the index again. */
  expire() {
    this.#checked = false
  }

  /** Whether git tracks this path, or something under it. */
  tracks(path: string) {
    if (!this.#checked) this.#readIndex()
    this.#checked = true
    return this.#tracked.has(path)
  }

  #readIndex() {
    let stats, names
    try {
      stats = statSync(join(this.gitFolder, 'index'))
      if (sameStamp(stats, this.#indexStamp)) return
      names = readdirSync(this.gitFolder).filter((name) => name === 'index' || name.startsWith('sharedindex.'))
    } catch {
      // A repository has no index until something is added.
    }
    this.#indexStamp = stats ? trustedStamp(stats, Date.now()) : NO_STAMP
    this.#tracked = new Set()
    for (const name of names ?? []) {
      for (let { path } of indexEntries(readPlainFile(join(this.gitFolder, name)), this.hashBytes(), 'utf8')) {
        for (; path && !this.#tracked.has(path); path = parentOf(path)) {
          this.#tracked.add(path)
        }
      }
    }
  }

  hashBytes() {
    return /objectformat\s*=\s*sha256/i.test(text(this.commonFolder, 'config')) ? 32 : 20
  }

  /** Null if there is no such branch, as before the first commit. */
  commitOf(ref: string) {
    const packed = () =>
      text(this.commonFolder, 'packed-refs')
        .split('\n')
        .find((line) => line.endsWith(` ${ref}`))
    return commitIn(text(this.commonFolder, ref) || (packed() ?? ''))
  }

  /** Tags too. The commit of each, by its ref. */
  branches() {
    const packed = text(this.commonFolder, 'packed-refs').matchAll(
      /^([\da-f]+) (refs\/(?:heads|tags)\/(?!.*(?:\.\.|\\)).+)/gm,
    )
    const branches = new Map(packed.map(([, commit = '', ref = '']) => [ref, commit]))
    const paths = ['refs/heads', 'refs/tags']
    for (const path of paths.values().take(MOST_LOOSE_BRANCHES)) {
      const commit = !path.endsWith('.lock') && commitIn(text(this.commonFolder, path))
      if (commit) branches.set(path, commit)
      else paths.push(...list(this.commonFolder, path).map(({ name }) => `${path}/${name}`))
    }
    return branches
  }

  head(): Head {
    const head = text(this.gitFolder, 'HEAD')
    // The model can write HEAD, so a name that leads out of `refs` is none.
    const ref = /^ref: (refs\/(?!.*(?:\.\.|\\)).+)/.exec(head)?.[1] ?? null
    return { ref, commit: ref ? this.commitOf(ref) : commitIn(head) }
  }

  /** Whether the last thing to happen to the branch was a reset from that commit. */
  wasResetFrom(ref: string, commit: string) {
    const last = text(this.commonFolder, 'logs', ref).trimEnd().split('\n').at(-1) ?? ''
    return last.startsWith(commit) && last.includes('\treset: ')
  }

  /** The lines of its log, oldest first, each without the commit of the line before it. */
  stash() {
    return text(this.commonFolder, 'logs/refs/stash').match(/(?<=^[\da-f]{40,64} )[\da-f]{40,64} [^\n]*/gm) ?? []
  }

  /**
   * Whether it has the object, and has had it since that time. Git prunes a commit that no ref has held for a while,
   * and a ref to a missing one would break the repository.
   */
  has(id: string, since = Infinity) {
    function isOld(file: string) {
      const stats = statsOrNothing(file)
      // Git touches an object whenever it would write it again.
      return stats !== undefined && (stats.birthtimeMs || stats.mtimeMs) < since
    }
    const objects = join(this.commonFolder, 'objects')
    if (isOld(join(objects, id.slice(0, 2), id.slice(2)))) return true
    const packs = statsOrNothing(join(objects, 'pack'))?.isDirectory() ? readdirSync(join(objects, 'pack')) : []
    return packs
      .map((name) => join(objects, 'pack', name))
      .filter((file) => file.endsWith('.idx') && isOld(file))
      .some((file) => remember(this.#packIndexes, file, () => readPlainFile(file)).includes(id, 0, 'hex'))
  }

  /** Another git process is writing, or left its lock behind. */
  isLocked() {
    return ['index.lock', 'HEAD.lock'].some((name) => existsSync(join(this.gitFolder, name)))
  }

  isMerging() {
    return UNFINISHED.some((name) => existsSync(join(this.gitFolder, name)))
  }
}
