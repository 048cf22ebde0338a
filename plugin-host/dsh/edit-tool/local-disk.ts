// What a host's file service leaves out: removing files, keeping their permissions, and reading them in one go.
import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { readFile, rename, rmdir, stat, unlink } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Performed } from '../../edit-tool/workspace.ts'

const SMALL_FILE_BYTES = 8 * 2 ** 20

/** Up to this size, reading holds the thread for less time than decoding does, and the thread pool only adds waits. */
export const readWhole = async (path: string, size: number): Promise<Uint8Array> =>
  size <= SMALL_FILE_BYTES ? readFileSync(path) : readFile(path)

export const permissionsOf = async (path: string): Promise<number> => (await stat(path)).mode & 0o777

/** Removes a file by renaming it, so that undoing brings back the very same file. */
export async function setAside(path: string): Promise<Performed> {
  const aside = join(dirname(path), `.${randomUUID()}.removed`)
  await rename(path, aside)
  return {
    async undo() {
      if (existsSync(path)) throw new Error(`another file has taken its place; it is kept as ${aside}`)
      await rename(aside, path)
    },
    settle: () => unlink(aside),
  }
}

/** Call before creating a file. The result removes the folders that were made for it, if they are empty. */
export function folderCleanup(path: string): () => Promise<void> {
  const missing: string[] = []
  for (let folder = dirname(path); folder !== dirname(folder) && !existsSync(folder); folder = dirname(folder)) {
    missing.push(folder)
  }
  return async () => {
    for (const folder of missing) await rmdir(folder).catch(() => undefined)
  }
}
