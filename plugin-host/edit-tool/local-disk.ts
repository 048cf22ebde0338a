// What a host's file service leaves out: removing files, and keeping their permissions.
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { rename, rmdir, stat, unlink } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Performed } from './workspace.ts'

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
