import { existsSync, openAsBlob } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import { checkFolder } from '../engine/folder/check.ts'
import { type Folder, parentOf } from '../engine/folder/folder.ts'
import { compressesLogs } from '../engine/folder/layout.ts'
import { headerAt, relativesOf } from '../engine/folder/relatives.ts'
import { subagentsOf } from '../engine/folder/subagents.ts'
import { isProjectFolder } from '../engine/format/location.ts'
import { openOnDisk } from './disk-blob.ts'
import { readFileAsBlob } from './input.ts'

const below = (root: string, path: string) => relative(root, resolve(path)).split(sep).join('/')

export const diskFolder = (root: string): Folder => ({
  name: basename(root),
  read: (path) => readFileAsBlob(join(root, path)),
  readLazily: (path) => openAsBlob(join(root, path)),
  async list(path) {
    try {
      const entries = await readdir(join(root, path), { withFileTypes: true })
      return entries.map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }))
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return []
      throw error
    }
  },
})

/** The sessions folder that `path` lies in, at most as deep as a log does. */
export function sessionsFolderAbove(path: string) {
  const whole = resolve(path)
  const project = [whole, dirname(whole), dirname(dirname(whole))].find((folder) => isProjectFolder(basename(folder)))
  return project && dirname(project)
}

/** The files that may hold what the log at `path` has lost. */
export function relativesOnDisk(path: string) {
  const root = sessionsFolderAbove(path) ?? dirname(resolve(path))
  return relativesOf(
    { ...diskFolder(root), read: (name) => Promise.resolve(join(root, name)).then(openOnDisk) },
    below(root, path),
  )
}

/** The log's row, if it lies in a sessions folder and is a subagent's or has subagents there. */
export async function linkedRowOnDisk(path: string) {
  const root = sessionsFolderAbove(path)
  if (!root) return undefined
  const folder = { ...diskFolder(root), read: (name: string) => openAsBlob(join(root, name)) }
  const place = below(root, path)
  // The headers rule out most logs, at a fraction of the cost of checking the project's folder.
  const header = await headerAt(folder, place)
  if (header && header.origin !== 'subagent' && (await subagentsOf(folder, parentOf(place))).length === 0)
    return undefined
  const { rows } = await checkOnDisk(join(root, place.split('/')[0] ?? ''))
  return rows.find((row) => row.path === place && row.keepsId)
}

export function attachmentsBeside(sessionsFolder: string) {
  const folder = join(dirname(resolve(sessionsFolder)), 'attachments')
  return existsSync(folder) ? folder : undefined
}

/** Where DSH's store keeps an image. */
export function imagePath(attachments: string, attachmentId: string) {
  const digest = /^sha256:([\da-f]{64})$/.exec(attachmentId)?.[1]
  const path = digest && join(attachments, 'v1', 'objects', digest.slice(0, 2), digest)
  return path && existsSync(path) ? path : undefined
}

/** Checks `path`, which is DSH's home, a sessions folder, a part of one, or any other folder. */
export async function checkOnDisk(path: string, onProgress?: (progress: { done: number; total: number }) => void) {
  const above = sessionsFolderAbove(path)
  const root = above ?? (existsSync(join(path, 'sessions')) ? join(path, 'sessions') : path)
  const only = above && below(above, path)
  const [folder, attachments] = [diskFolder(resolve(root)), attachmentsBeside(root)]
  const options = {
    only,
    attachments: attachments === undefined ? undefined : diskFolder(attachments),
    isCompressed: basename(resolve(root)) !== 'sessions' || (await compressesLogs(diskFolder(dirname(resolve(root))))),
    isWindows: sep === '\\',
    onProgress,
  }
  return { root, ...(await checkFolder(folder, options)) }
}
