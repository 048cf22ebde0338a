import fs from 'node:fs'
import { dirname, isAbsolute, join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { readEntry } from '../capture/read-entry.ts'
import { lstatIfThere } from '../capture/stamps.ts'
import { byPath } from '../paths.ts'
import { hasCode, Refused } from '../refusal.ts'
import { type Change, type Covered, isFolder, sameEntry, type State } from '../storage/entries.ts'
import { hashOf, type Objects } from '../storage/objects.ts'

/** Files flushed together share one wait for the disk. */
const BATCH = 64
const RETRY_DELAYS_MS = [10, 30, 100, 300, 600]
const HASH_ONLY = { maxFileBytes: 2 ** 30, keep: hashOf }

export const temporaryPrefix = (journalId: string) => `.message-forge-${journalId}-`

/** On Windows a virus scanner or an indexer holds a file for a moment after any change. */
async function patiently(step: () => void) {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      return step()
    } catch (error) {
      if (!hasCode(error, 'EBUSY', 'EPERM', 'EACCES')) throw error
      await sleep(delay)
    }
  }
  step()
}

/** Flushes what `open` opens for each item, and closes it all whatever fails. */
async function flushEach<Item>(items: Item[], open: (item: Item, opened: number[]) => void) {
  const opened: number[] = []
  try {
    for (const item of items) open(item, opened)
    const results = await Promise.allSettled(opened.map((file) => promisify(fs.fsync)(file)))
    // EINVAL: this file system has no way to flush.
    for (const result of results)
      if (result.status === 'rejected' && !hasCode(result.reason, 'EINVAL')) throw result.reason
  } finally {
    for (const file of opened) fs.closeSync(file)
  }
}

const batchesOf = <Item>(items: Item[]) =>
  Array.from({ length: Math.ceil(items.length / BATCH) }, (_, n) => items.slice(n * BATCH, (n + 1) * BATCH))

/** Makes arranged changes. It never writes into an existing file, follows a link or deletes recursively. */
export class ChangeWriter {
  readonly #workspace: string
  readonly #journalId: string
  readonly #objects: Objects
  #staged = 0

  constructor(workspace: string, journalId: string, objects: Objects) {
    this.#workspace = workspace
    this.#journalId = journalId
    this.#objects = objects
  }

  async write(unsorted: Change[]) {
    const changes = unsorted.toSorted(byPath)
    const removedFirst = ({ from, to }: Change) => from !== null && (!to || isFolder(from) !== isFolder(to))
    const standing = (change: Change) => (removedFirst(change) ? null : change.from)

    // A read-only folder must let its content change, and gets its mode last.
    for (const { path, from } of changes) {
      if (from && isFolder(from) && (from.mode & 0o700) !== 0o700) {
        fs.chmodSync(this.#checked(path, from), from.mode | 0o700)
      }
    }
    for (const { path, from } of changes.filter(removedFirst).reverse()) {
      await patiently(() => (isFolder(from) ? fs.rmdirSync : fs.unlinkSync)(this.#checked(path, from)))
    }
    for (const change of changes) {
      if (isFolder(change.to) && !standing(change)) fs.mkdirSync(this.#checked(change.path, null), 0o700)
    }
    const files = changes.flatMap((change) =>
      change.to && !isFolder(change.to) ? [{ path: change.path, from: standing(change), to: change.to }] : [],
    )
    for (const batch of batchesOf(files)) await this.#replace(batch)
    for (const { path, to } of changes.toReversed()) {
      if (to && isFolder(to)) fs.chmodSync(this.#checked(path, to), to.mode)
    }
    await this.#flushFolders(changes)
  }

  #inside(path: string) {
    const absolute = join(this.#workspace, path)
    if (fs.realpathSync.native(dirname(absolute)) === dirname(absolute)) return absolute
    throw new Refused('stale', `A folder above ${path} has become a link.`, { paths: [path] })
  }

  /** The absolute path, after a last look that it holds only what the rescue copy has. */
  #checked(path: string, expected: State) {
    const absolute = this.#inside(path)
    const { entry } = readEntry(absolute, HASH_ONLY)
    if (isFolder(expected) ? isFolder(entry) : sameEntry(entry, expected)) return absolute
    throw new Refused('stale', `${path} changed during the restore.`, { paths: [path] })
  }

  /** By rename, so that no reader sees half a file, and other hard links to the old one keep their bytes. */
  async #replace(files: { path: string; from: State; to: Covered }[]) {
    const staged = files.map((file) => {
      const absolute = this.#inside(file.path)
      const temporary = join(dirname(absolute), `${temporaryPrefix(this.#journalId)}${this.#staged++}`)
      return { ...file, absolute, temporary }
    })
    await flushEach(staged, ({ absolute, temporary, to }, opened) => {
      const bytes = this.#objects.get(to.hash)
      if (to.type === 'link') return fs.symlinkSync(bytes, temporary, linkTypeOf(absolute, bytes))
      const file = fs.openSync(temporary, 'wx', 0o600)
      opened.push(file)
      fs.writeFileSync(file, bytes)
      // As root, in a container for instance, a new file would no longer belong to the user.
      const owner = process.getuid?.() === 0 && (lstatIfThere(absolute) ?? lstatIfThere(dirname(absolute)))
      if (owner && owner.uid !== fs.fstatSync(file).uid) fs.fchownSync(file, owner.uid, owner.gid)
      fs.fchmodSync(file, to.mode)
    })
    for (const { path, from, temporary } of staged) {
      await patiently(() => fs.renameSync(temporary, this.#checked(path, from)))
    }
  }

  async #flushFolders(changes: Change[]) {
    if (process.platform === 'win32') return
    const gone = new Set(changes.filter(({ to }) => !isFolder(to)).map(({ path }) => path))
    const folders = [...new Set(changes.map(({ path }) => dirname(path)))].filter((path) => !gone.has(path))
    for (const batch of batchesOf(folders)) {
      await flushEach(batch, (folder, opened) => opened.push(fs.openSync(join(this.#workspace, folder), 'r')))
    }
  }
}

/** Windows lets any user make a junction, which is what a link to an absolute folder nearly always was. */
function linkTypeOf(link: string, target: Buffer) {
  if (process.platform !== 'win32') return undefined
  const path = target.toString()
  if (!lstatIfThere(resolve(dirname(link), path))?.isDirectory()) return 'file'
  return isAbsolute(path) ? 'junction' : 'dir'
}
