// What the offers for git share: its files are written like any others.
import { join } from 'node:path'
import type { DiskView } from '../capture/disk-view.ts'
import { gitPathOf, realPath, relativePath } from '../paths.ts'
import { type Change, isFolder, isUncovered, type State } from '../storage/entries.ts'
import type { Objects } from '../storage/objects.ts'
import type { GitOffer } from '../types.ts'

/** Each write is added to the view's reach. It is undefined if it cannot be made. */
export function writerFor(objects: Objects, disk: DiskView) {
  const pathOf = (folder: string, name: string) => relativePath(disk.workspace, join(realPath(folder), name))
  const textFile = (text: string, mode = 0o644): State => ({
    type: 'file',
    mode,
    size: Buffer.byteLength(text),
    hash: objects.put(Buffer.from(text)),
  })
  const write = (path: string, to: (from: State) => State | undefined): Change | undefined => {
    disk.reach.push(path)
    const from = disk.entry(path)
    const state = isUncovered(from) || isFolder(from) ? undefined : to(from)
    return isUncovered(from) || state === undefined ? undefined : { path, from, to: state }
  }
  const line = (folder: string, name: string, text: string) =>
    write(pathOf(folder, name), (from) => textFile(`${text}\n`, from?.mode))
  const remove = (folder: string, name: string) => write(pathOf(folder, name), () => null)
  return { pathOf, write, line, remove }
}

/** The ref that holds a commit which would otherwise be on no branch. */
export const keeperOf = (commit: string) => `refs/message-forge/${commit.slice(0, 12)}`

export function gitRow(change: { path: string }, git: GitOffer) {
  const path = `${gitPathOf(change)}: ${git.action}`
  return {
    ...{ path, source: path, from: null, to: null, changes: [], commands: [], git },
    ...{ selected: git.action !== 'commits', byEditTool: false, merged: false, ignored: false },
  }
}
