// A batch of drafts has a file here from before its first turn is written until its last is on disk.
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { HostAdapter } from '../adapter.ts'

export const pendingFolderOf = (dsh: HostAdapter) => join(dsh.dataFolder, 'injections')

export function pendingInjections(dsh: HostAdapter) {
  const folder = pendingFolderOf(dsh)
  const names = existsSync(folder) ? readdirSync(folder) : []
  return names.filter((name) => name.endsWith('.json')).map((name) => join(folder, name))
}
