import { readdirSync, type Stats } from 'node:fs'
import { sep } from 'node:path'
import { childPath, isRepositoryName } from '../paths.ts'
import { type Entry, isUncovered, type Uncovered } from '../storage/entries.ts'
import { GitRepository } from './git-repository.ts'
import { enter, NO_RULES, readIgnoreFile, repositoryRules, type Rules, withIgnoreFile } from './ignore-rules.ts'
import { NO_STAMP, sameStamp, type Stamp, trustedStamp } from './stamps.ts'

/** What earlier scans learned of one name in a folder. */
export interface Child {
  name: string
  absolute: string
  /** Set if the name alone rules the path out. */
  barred: 'repository' | 'excluded' | undefined
  /** `entry` holds for as long as the path has this stamp. */
  stamp: Stamp
  entry: Entry | null
  /** Set from the walk that finds it changed until it is read: its stats, or true if they were not kept. */
  unread: Stats | true | undefined
  /** Covered although the ignore rules hide it. */
  hidden: boolean
  folder: Folder | undefined
  /** The ignore rules' verdict, and whether it was for a folder. */
  ignored: boolean | undefined
  judgedAsFolder: boolean
  /** Its place in the lookahead's list, or -1. */
  slot: number
}

/** One folder's listing, ignore verdicts and hashes, kept between scans so that an unchanged path costs one `lstat`. */
export class Folder {
  readonly absolute: string
  readonly name: string
  readonly path: string
  readonly parent: Folder | undefined
  children: Child[] = []
  rules = NO_RULES
  /** The digest of the rules that gave the children's verdicts. */
  judgedBy: number | undefined
  /** Its tree and the paths that this leaves out, unless it is dirty. */
  hash = ''
  uncovered: (Uncovered & { path: string })[] = []
  dirty = true
  readable = true
  mode = 0
  id: string | undefined
  stamp = NO_STAMP
  #hasGit = false
  #hasIgnoreFile = false
  #sources: { inherited?: Rules; git?: GitRepository; excludeRules?: string; ignoreFile?: string } = {}

  constructor(absolute: string, name = '', parent?: Folder) {
    this.absolute = absolute
    this.name = name
    this.parent = parent
    this.path = childPath(parent?.path ?? '', name)
  }

  /** Reads the names again if the folder has changed. Throws if it cannot. */
  list(stats: Stats, excluded: Set<string>) {
    if (sameStamp(stats, this.stamp)) return
    const listedAt = Date.now()
    // Names that are not valid UTF-8 can decode to the same string.
    this.setNames([...new Set(readdirSync(this.absolute))].sort(), trustedStamp(stats, listedAt), excluded)
  }

  /** `names` are sorted, and hold for as long as the folder has `stamp`. */
  setNames(names: string[], stamp: Stamp, excluded: Set<string>) {
    const known = this.children.length ? new Map(this.children.map((child) => [child.name, child])) : undefined
    if (names.length !== this.children.length || names.some((name) => !known?.has(name))) this.dirty = true
    const prefix = this.absolute.endsWith(sep) ? this.absolute : this.absolute + sep
    this.children = names.map((name) => known?.get(name) ?? newChild(name, prefix + name, excluded))
    this.#hasGit = names.includes('.git')
    this.#hasIgnoreFile = names.includes('.gitignore')
    this.stamp = stamp
  }

  /** Notes that the children's entries are stored as this tree. */
  setTree(hash: string) {
    this.hash = hash
    this.dirty = false
    this.uncovered = []
    for (const { name, entry } of this.children) {
      if (isUncovered(entry)) this.uncovered.push({ ...entry, path: childPath(this.path, name) })
    }
  }

  /** `inherited` are the parent's rules or, at the root, those from outside the workspace. */
  updateRules(inherited: Rules) {
    const git = this.#hasGit ? (this.#sources.git ?? new GitRepository(this.absolute)) : undefined
    git?.expire()
    const excludeRules = git?.excludeRules() ?? ''
    const ignoreFile = this.#hasIgnoreFile ? readIgnoreFile(this.absolute) : ''
    const old = this.#sources
    const sameOwn = old.git === git && old.excludeRules === excludeRules && old.ignoreFile === ignoreFile
    if (sameOwn && old.inherited === inherited) return
    this.#sources = { inherited, git, excludeRules, ignoreFile }
    const outer = git ? repositoryRules(git, excludeRules) : this.parent ? enter(inherited, this.name) : inherited
    this.rules = withIgnoreFile(outer, ignoreFile)
    if (this.judgedBy === this.rules.digest) return
    this.judgedBy = this.rules.digest
    for (const child of this.children) child.ignored = undefined
  }
}

function newChild(name: string, absolute: string, excluded: Set<string>): Child {
  const reason = isRepositoryName(name) ? 'repository' : excluded.has(absolute) ? 'excluded' : undefined
  return {
    name,
    absolute,
    barred: reason,
    stamp: NO_STAMP,
    entry: null,
    unread: undefined,
    hidden: false,
    folder: undefined,
    ignored: undefined,
    judgedAsFolder: false,
    slot: -1,
  }
}
