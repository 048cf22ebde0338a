import { type FSWatcher, watch } from 'node:fs'
import { lstat, readdir } from 'node:fs/promises'
import { basename, join, sep } from 'node:path'
import type { FileEvent } from 'vscode-languageserver-protocol'
import { uriOf } from './connection.ts'

const [CREATED, CHANGED, DELETED] = [1, 2, 3] as const
const MAX_FOLDERS = 4000
const MAX_PENDING = 2000
const SKIPPED = /^(?:\..*|node_modules|target|venv|__pycache__)$/
const DEPENDENCIES = /^(?:node_modules|package-lock\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/
// On Linux, Node's recursive watch would walk all of node_modules. On Windows, a watch per folder blocks renames.
const WATCH_EACH_FOLDER = process.platform === 'linux'

const isInSkippedFolder = (path: string) =>
  path
    .split(sep)
    .slice(0, -1)
    .some((parent) => SKIPPED.test(parent))

/** Collects what changes under a workspace, so that its server can be told before the next check. */
export class Watcher {
  /** Dependencies were installed, or too much has changed to list: only a new server will be right. */
  overwhelmed = false
  readonly #folders = new Map<string, FSWatcher | undefined>()
  readonly #files = new Set<string>()
  readonly #pending = new Set<string>()
  readonly #scanned: Promise<unknown>
  #closed = false

  constructor(root: string) {
    this.#scanned = this.#scan(root, true)
  }

  /** As of the last `takeEvents`. */
  get files(): ReadonlySet<string> {
    return this.#files
  }

  get isComplete(): boolean {
    return this.#folders.size < MAX_FOLDERS
  }

  note(path: string): void {
    if (DEPENDENCIES.test(basename(path)) || this.#pending.size >= MAX_PENDING) this.overwhelmed = true
    else this.#pending.add(path)
  }

  async takeEvents(): Promise<FileEvent[]> {
    await this.#scanned
    const paths = [...this.#pending]
    this.#pending.clear()
    const events: FileEvent[] = []
    const entries = await Promise.all(paths.map((path) => lstat(path).catch(() => undefined)))
    for (const [index, path] of paths.entries()) {
      const entry = entries[index]
      // A folder may have been replaced, so it is forgotten and scanned anew.
      const gone = new Set(this.#folders.has(path) ? this.#forget(path) : [])
      if (this.#files.delete(path)) gone.add(path)
      const present = entry?.isDirectory() ? await this.#scan(path) : entry ? [path] : []
      for (const file of present) {
        this.#files.add(file)
        events.push({ uri: uriOf(file), type: gone.delete(file) ? CHANGED : CREATED })
      }
      for (const file of gone) events.push({ uri: uriOf(file), type: DELETED })
    }
    return events
  }

  close(): void {
    this.#closed = true
    for (const watcher of this.#folders.values()) watcher?.close()
  }

  /** Watches a folder and those below it, and returns the files found. */
  async #scan(folder: string, isRoot = false): Promise<string[]> {
    if (this.#closed || this.#folders.size >= MAX_FOLDERS || (!isRoot && SKIPPED.test(basename(folder)))) return []
    this.#folders.set(folder, WATCH_EACH_FOLDER || isRoot ? this.#watch(folder) : undefined)
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => [])
    const found = entries.map(async (entry) => {
      const path = join(folder, entry.name)
      if (entry.isDirectory()) return this.#scan(path)
      this.#files.add(path)
      return [path]
    })
    return (await Promise.all(found)).flat()
  }

  #watch(folder: string): FSWatcher | undefined {
    try {
      const watcher = watch(folder, { persistent: false, recursive: !WATCH_EACH_FOLDER }, (event, name) => {
        if (!name || isInSkippedFolder(name)) return
        const path = join(folder, name)
        // Windows reports a change to a folder for each change in it.
        if (event === 'rename' || !(this.#folders.has(path) || SKIPPED.test(basename(path)))) this.note(path)
      })
      return watcher.on('error', () => (this.overwhelmed = true))
    } catch {
      // The folder has gone, or the system has no watches left. Open documents are still compared with the disk.
      return undefined
    }
  }

  /** Returns the files that were known below the folder. */
  #forget(folder: string): string[] {
    const isBelow = (path: string) => (path + sep).startsWith(folder + sep)
    for (const [path, watcher] of this.#folders) {
      if (isBelow(path) && this.#folders.delete(path)) watcher?.close()
    }
    return [...this.#files].filter((path) => isBelow(path) && this.#files.delete(path))
  }
}
