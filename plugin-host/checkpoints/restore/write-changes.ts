import fs from 'node:fs'
import { dirname, isAbsolute, join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { readEntry } from '../capture/read-entry.ts'
import { idOf, lstatIfThere } from '../capture/stamps.ts'
import { byPath } from '../paths.ts'
import { hasCode } from '../../reason.ts'
import { Refused } from '../refusal.ts'
import {
  carriedEntry,
  type Change,
  type Covered,
  isCarried,
  isFolder,
  sameEntry,
  type State,
} from '../storage/entries.ts'
import type { Journal } from '../storage/history.ts'
import { hashOf, type Objects } from '../storage/objects.ts'
import { waitingPlaces } from './carried.ts'
import { batchesOf, flushEach } from './flush.ts'

const RETRY_DELAYS_MS = [10, 30, 100, 300, 600]
const HASH_ONLY = { maxFileBytes: 2 ** 30, keep: hashOf }

export const temporaryPrefix = (journalId: string) => `.message-forge-${journalId}-`

/** On Windows a virus scanner or an indexer holds a file for a moment after any change. */
async function patiently(step: () => void) {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      step()
      return
    } catch (error) {
      if (!hasCode(error, 'EBUSY', 'EPERM', 'EACCES')) throw error
      await sleep(delay)
    }
  }
  step()
}

/** As root, in a container for instance, what is written would no longer belong to the user. */
function keepOwner(made: string, replaces: string) {
  if (process.getuid?.() !== 0) return
  const owner = lstatIfThere(replaces) ?? fs.lstatSync(dirname(replaces))
  try {
    if (owner.uid !== 0 || owner.gid !== 0) fs.lchownSync(made, owner.uid, owner.gid)
  } catch (error) {
    // Mounts that map owners themselves refuse.
    if (!hasCode(error, 'EPERM', 'EINVAL', 'ENOTSUP')) throw error
  }
}

/** Makes arranged changes. It never writes into an existing file, follows a link or deletes recursively. */
export class ChangeWriter {
  readonly #workspace: string
  readonly #journalId: string
  readonly #objects: Objects
  readonly #waiting: Map<string, string>
  #staged = 0

  constructor(journal: Journal, objects: Objects) {
    this.#workspace = journal.workspace
    this.#journalId = journal.id
    this.#waiting = waitingPlaces(journal)
    this.#objects = objects
  }

  async write(unsorted: Change[]) {
    const changes = unsorted.toSorted(byPath)
    const removedFirst = ({ from, to }: Change) =>
      from !== null && (!to || isFolder(from) !== isFolder(to) || isCarried(from) || isCarried(to))
    const standing = (change: Change) => (removedFirst(change) ? null : change.from)

    // A read-only folder must let its content change, and gets its mode last.
    for (const { path, from } of changes) {
      if (from && isFolder(from) && (from.mode & 0o700) !== 0o700) {
        fs.chmodSync(this.#checked(path, from), from.mode | 0o700)
      }
    }
    for (const { path, from } of changes.filter(removedFirst).reverse()) {
      if (from && isCarried(from))
        await patiently(() => fs.renameSync(this.#checked(path, from), this.#waitingPlace(from)))
      else await patiently(() => (isFolder(from) ? fs.rmdirSync : fs.unlinkSync)(this.#checked(path, from)))
    }
    for (const change of changes) {
      if (change.to?.type !== 'folder' || standing(change)) continue
      const absolute = this.#checked(change.path, null)
      fs.mkdirSync(absolute, change.to.mode | 0o700)
      keepOwner(absolute, dirname(absolute))
    }
    for (const { path, to } of changes) {
      if (to && isCarried(to)) await patiently(() => fs.renameSync(this.#waitingPlace(to), this.#checked(path, null)))
    }
    const files = changes.flatMap((change) =>
      change.to && !isFolder(change.to) && !isCarried(change.to)
        ? [{ path: change.path, from: standing(change), to: change.to }]
        : [],
    )
    for (const batch of batchesOf(files)) await this.#replace(batch)
    for (const { path, to } of changes.toReversed()) {
      if (to && isFolder(to)) fs.chmodSync(this.#checked(path, to), to.mode)
    }
    await this.#flushFolders(changes)
  }

  #waitingPlace({ hash }: Covered) {
    const path = this.#waiting.get(hash)
    if (!path) throw new Refused('bad-request', 'A move has no place to go to.')
    return this.#inside(path)
  }

  #inside(path: string) {
    const absolute = resolve(this.#workspace, path)
    if (fs.realpathSync.native(dirname(absolute)) === dirname(absolute)) return absolute
    throw new Refused('stale', `A folder above ${path} has become a link.`, { paths: [path] })
  }

  /** The absolute path, after a last look that it holds only what the rescue copy has. */
  #checked(path: string, expected: State) {
    const absolute = this.#inside(path)
    const stats = isCarried(expected) && lstatIfThere(absolute)
    const entry = stats ? carriedEntry(idOf(stats)) : readEntry(absolute, HASH_ONLY).entry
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
    try {
      await flushEach(staged, ({ absolute, temporary, to }, opened) => {
        const bytes = this.#objects.get(to.hash)
        if (to.type === 'link') {
          fs.symlinkSync(bytes, temporary, linkTypeOf(absolute, bytes))
          keepOwner(temporary, absolute)
          return
        }
        const file = fs.openSync(temporary, 'wx', 0o600)
        opened.push(file)
        fs.writeFileSync(file, bytes)
        keepOwner(temporary, absolute)
        fs.fchmodSync(file, to.mode)
      })
      for (const { path, from, temporary } of staged) {
        await patiently(() => fs.renameSync(temporary, this.#checked(path, from)))
      }
    } catch (error) {
      for (const { temporary } of staged) if (lstatIfThere(temporary)) fs.unlinkSync(temporary)
      throw error
    }
  }

  async #flushFolders(changes: Change[]) {
    if (process.platform === 'win32') return
    const gone = new Set(changes.filter(({ to }) => !isFolder(to)).map(({ path }) => path))
    const folders = [...new Set(changes.map(({ path }) => dirname(path)))].filter((path) => !gone.has(path))
    for (const batch of batchesOf(folders)) {
      await flushEach(batch, (folder, opened) => opened.push(fs.openSync(resolve(this.#workspace, folder), 'r')))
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
