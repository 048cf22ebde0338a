// A light watch on what no snapshot covers, so that Undo knows when a command has destroyed something there.
import { readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, resolve } from 'node:path'
import { childPath, isRepositoryName, nameOf, realPath, relativePath } from '../paths.ts'
import { type Change, type Entry, uncovered } from '../storage/entries.ts'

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

/** Builds, logs and editors overwrite these all the time, so it takes a sign that a command made a copy of one. */
export const isScratch = (path: string) =>
  /(^|\/)(dist|build|out|target|coverage|logs?|\.idea|\.vscode)(\/|$)/.test(path)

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

/** The paths that a command's words may mean, and the folders that its patterns search. No shell is needed for a guess. */
export function pathsNamedBy(text: string, directory: string, workspace: string) {
  const words = [...text.matchAll(/"([^"\n]+)"|'([^'\n]+)'|[^\s"'`;|&<>()=]+/g)].map(([all, a, b]) => a ?? b ?? all)
  const [paths, searched] = [new Set<string>(), new Set<string>()]
  for (const absolute of meaningsOf(words, directory)) {
    const fixed = absolute.replace(/[*?[{].*/s, '')
    // A link that is named is meant itself, but those above it are followed.
    const parent = relativePath(workspace, realPath(dirname(fixed === absolute ? absolute : `${fixed}x`)))
    if (fixed === absolute) paths.add(relativePath(workspace, resolve(workspace, parent, nameOf(absolute))))
    else searched.add(parent)
  }
  return { paths: [...paths].filter((path) => path && !isRebuilt(path)), searched: [...searched] }
}

function list(workspace: string, folder: string) {
  try {
    return readdirSync(resolve(workspace, folder), { withFileTypes: true })
  } catch {
    return []
  }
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

  paths() {
    return [...this.#names].flatMap(([folder, names]) => names.map((name) => childPath(folder, name)))
  }

  /** The first of the paths that have gone since, other than those that `isKnown` accounts for. */
  gone(isKnown: (path: string) => boolean) {
    const changes: Change<Entry | null>[] = []
    for (const [folder, names] of this.#names) {
      if (changes.length >= MOST_REPORTED) break
      const now = new Set(list(this.#workspace, folder).map(({ name }) => name))
      const paths = names.filter((name) => !now.has(name)).map((name) => childPath(folder, name))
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
