import { existsSync, openAsBlob } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import { checkFolder } from '../engine/folder/check.ts'
import { type Folder, parentOf } from '../engine/folder/folder.ts'
import { listedAs } from '../engine/folder/listing.ts'
import { isProjectFolder } from '../engine/format/location.ts'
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

/** False for a log with a sound header, no parent and no copy beside it: its folder has nothing to add. */
export async function hasRelatives(path: string) {
  const root = sessionsFolderAbove(path) ?? dirname(path)
  const [folder, log] = [diskFolder(root), below(root, path)]
  const header = await listedAs(folder, log)
  const logs = (await folder.list(parentOf(log))).filter(({ name }) => name.includes('.jsonl'))
  return typeof header === 'string' || header.parentSession !== undefined || logs.length > 1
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
    isWindows: sep === '\\',
    onProgress,
  }
  return { root, folder, ...(await checkFolder(folder, options)) }
}
