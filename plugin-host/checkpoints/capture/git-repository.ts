import { existsSync, readdirSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { parentOf } from '../paths.ts'
import { indexPaths } from './git-index.ts'
import { readPlainFile } from './read-entry.ts'
import { NO_STAMP, sameStamp, trustedStamp } from './stamps.ts'

const UNFINISHED = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge', 'rebase-apply']

const text = (...path: string[]) => readPlainFile(join(...path)).toString()

/** Reads git's files, and never runs git: it may be missing, and a repository's settings can make it run programs. */
export class GitRepository {
  readonly root: string
  readonly gitFolder: string
  readonly #commonFolder: string
  #indexStamp = NO_STAMP
  #checked = false
  #tracked = new Set<string>()

  /** `root` holds a `.git`, which in a submodule or worktree is a file that names the real folder. */
  constructor(root: string) {
    this.root = root
    this.gitFolder = resolve(root, /^gitdir: (.+)/.exec(text(root, '.git'))?.[1] ?? '.git')
    this.#commonFolder = resolve(this.gitFolder, text(this.gitFolder, 'commondir').trim())
  }

  static around(folder: string): GitRepository | undefined {
    if (existsSync(join(folder, '.git'))) return new GitRepository(folder)
    return dirname(folder) === folder ? undefined : GitRepository.around(dirname(folder))
  }

  excludeRules() {
    return text(this.#commonFolder, 'info', 'exclude')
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
    const hashBytes = /objectformat\s*=\s*sha256/i.test(text(this.#commonFolder, 'config')) ? 32 : 20
    for (const name of names ?? []) {
      for (let path of indexPaths(readPlainFile(join(this.gitFolder, name)), hashBytes)) {
        for (; path && !this.#tracked.has(path); path = parentOf(path)) {
          this.#tracked.add(path)
        }
      }
    }
  }

  /** The branch and its commit, such as `main 1a2b3c4d5e6f`. */
  head() {
    const head = text(this.gitFolder, 'HEAD').trim()
    const ref = /^ref: (refs\/.+)/.exec(head)?.[1]
    if (!ref) return head.slice(0, 12)
    const packed = () =>
      text(this.#commonFolder, 'packed-refs')
        .split('\n')
        .find((line) => line.endsWith(` ${ref}`))
    const commit = text(this.#commonFolder, ref) || packed()
    return `${ref.replace('refs/heads/', '')} ${commit?.slice(0, 12) ?? ''}`.trim()
  }

  isMerging() {
    return UNFINISHED.some((name) => existsSync(join(this.gitFolder, name)))
  }
}
