// A light watch on what no snapshot covers, so that Undo knows when a command has destroyed something there.
import { globSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { dirname, matchesGlob, resolve } from 'node:path'
import { childPath, isRepositoryName, isWithin, nameOf, realPath, relativePath } from '../paths.ts'
import { type Change, type Entry, uncovered } from '../storage/entries.ts'
import { names } from './attribution.ts'
import { list } from './read-entry.ts'
import { statsOrNothing } from './stamps.ts'

const MOST_WORDS = 100
const MOST_FOLDERS = 150
const MOST_NAMES = 5000
const MOST_REPORTED = 20

/** Tools alone write in these. */
export const isCache = (path: string) =>
  /(^|\/)(__pycache__|\.(\w+[_-])?cache|\.next|\.nuxt|\.svelte-kit|\.turbo|\.gradle|\.tox)(\/|$)/.test(path)

/** Installed packages, which people sometimes patch by hand. */
export const isInstalled = (path: string) => /(^|\/)(node_modules|\.?venv)(\/|$)/.test(path)

/** Tools fill these, and fill them again. */
export const isRebuilt = (path: string) => isCache(path) || isInstalled(path)

/** An open editor writes in these all the time. */
export const isEditorSettings = (path: string) => /(^|\/)\.(idea|vscode)(\/|$)/.test(path)

/** What builds, logs and temporary work put out in the workspace. */
export const isOutput = (path: string) =>
  !path.startsWith('../') && /(^|\/)(dist|build|out|target|coverage|logs?|te?mp)(\/|$)/.test(path)

/** A folder to work in, or one of the system's. To name it is not to read what it holds. */
export const isCommonGround = (absolute: string, workspace: string) =>
  /^\/(dev|proc|sys|run)(\/|$)/.test(absolute) ||
  [workspace, homedir(), tmpdir(), '/tmp'].some((folder) => isWithin(absolute, realPath(folder)))

/** To run an installed program is not to name the packages. */
export const namesOutright = (text: string, path: string) =>
  names(text.replaceAll(/(node_modules|venv)\/(\.?bin|Scripts)\//g, ''), path)

const SEARCH_OF_ALL =
  /\b(find|tar|zip|rsync)\s[^;&|\n]*?(?<=\s)\.\/?(?=\s|$)|\bgrep\s+(-\S+\s+)*-\w*[rR]|\b(os\.walk|rglob)\(/

/** Whether the text searches every folder, or has a path that begins with a pattern for this one, as `d*` is for `dist`. */
export function searches(text: string, folder: string) {
  if (!isInstalled(folder) && SEARCH_OF_ALL.test(text)) return true
  const patterns = new Set(text.match(/(?<=^|[\s"'=]|\.\/)[\w.-]{0,50}[*?][\w.*?-]{0,50}(?=\/[\w*?])/g))
  return patterns.values().some((pattern) => matchesGlob(nameOf(folder), pattern))
}

export const absoluteOf = (word: string, directory: string) =>
  resolve(directory, word.replace(/^(~|\$HOME)(?=\/)/, homedir()))

/** After a `cd`, a word is read from both folders, since the `cd` may have been a subshell's. */
function meaningsOf(words: string[], directory: string) {
  const [seen, meanings] = [new Set<string>(), new Set<string>()]
  let current = directory
  for (const [at, word] of words.entries()) {
    if (word.startsWith('-') || word.includes('\0')) continue
    if (seen.add(`${current}\0${word}`).size > MOST_WORDS) break
    meanings.add(absoluteOf(word, directory)).add(absoluteOf(word, current))
    if (['cd', 'pushd'].includes(words[at - 1] ?? '')) current = absoluteOf(word, current)
  }
  return meanings
}

/** The paths that a command's words may mean. No shell is needed for a guess. */
export function pathsNamedBy(text: string, directory: string) {
  const words = [...text.matchAll(/"([^"\n]+)"|'([^'\n]+)'|[^\s"'`;|&<>()=]+/g)].map(([all, a, b]) => a ?? b ?? all)
  return meaningsOf(words, directory)
}

/** The first matches of a pattern in that folder. A comment may begin like a pattern at the root. */
const matchesOf = (pattern: string, folder: string) =>
  folder === '/' || pattern.includes('**') ? [] : globSync(pattern).slice(0, MOST_WORDS)

/**
 * Sorts absolute paths and patterns into the paths that they mean, the unscanned folders that they search and what they
 * match there, all as seen from the workspace.
 */
export function resolveNamed(named: string[], workspace: string, isUnscanned: (path: string) => boolean) {
  const [paths, searched, matches] = [new Set<string>(), new Set<string>(), new Set<string>()]
  for (const absolute of new Set(named)) {
    const fixed = absolute.replace(/[*?[{].*/s, '')
    const parent = realPath(dirname(fixed === absolute ? absolute : `${fixed}x`))
    if (fixed === absolute) {
      // A link is meant itself, and so is what it leads to.
      paths.add(resolve(parent, nameOf(absolute)))
      if (statsOrNothing(absolute)?.isSymbolicLink()) paths.add(realPath(absolute))
    } else if (isUnscanned(relativePath(workspace, parent))) {
      searched.add(parent)
      for (const match of matchesOf(absolute, parent)) matches.add(realPath(match))
    }
  }
  const relative = (all: Set<string>) =>
    [...all].map((path) => relativePath(workspace, path)).filter((path) => path && !isRebuilt(path))
  return { paths: relative(paths), searched: relative(searched), matches: relative(matches) }
}

/** The names in some folders, and in those below the `deep` ones, as far as a few milliseconds allow. */
export class Inventory {
  readonly #workspace: string
  readonly #names = new Map<string, string[]>()

  constructor(workspace: string, flat: string[], deep: string[]) {
    this.#workspace = workspace
    const queue = [...flat, ...deep]
    let count = 0
    for (const [index, folder] of queue.entries()) {
      if (this.#names.size >= MOST_FOLDERS || count >= MOST_NAMES) break
      if (isRebuilt(folder) || isRepositoryName(nameOf(folder))) continue
      const entries = list(workspace, folder)
      count += entries.length
      this.#names.set(
        folder,
        entries.map(({ name }) => name),
      )
      if (index < flat.length) continue
      for (const entry of entries) if (entry.isDirectory()) queue.push(childPath(folder, entry.name))
    }
  }

  /** The first of the paths that have gone since, other than those that `isKnown` accounts for. */
  gone(isKnown: (path: string) => boolean) {
    const changes: Change<Entry | null>[] = []
    for (const [folder, earlier] of this.#names) {
      if (changes.length >= MOST_REPORTED) break
      const now = new Set(list(this.#workspace, folder).map(({ name }) => name))
      const paths = earlier.filter((name) => !now.has(name)).map((name) => childPath(folder, name))
      const from = uncovered(folder.startsWith('..') ? 'outside' : 'ignored')
      changes.push(
        ...paths
          .filter((path) => !isKnown(path))
          .map((path) => ({ path, from, to: null }))
          .slice(0, MOST_REPORTED),
      )
    }
    return changes
  }
}
