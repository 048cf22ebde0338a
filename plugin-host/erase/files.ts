// Every file that may hold a secret, and whose it is.
import { existsSync } from 'node:fs'
import { lstat, readdir, realpath } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, dirname, join, relative, sep } from 'node:path'
import type { HostAdapter } from '../adapter.ts'
import { isWithin } from '../checkpoints/paths.ts'
import type { SecretPlace } from '../protocol/erase.ts'
import { hasCode } from '../reason.ts'
import { rootOf } from '../sessions/log-files.ts'
import { storedSessions } from '../trash/refusals.ts'

/** Installed programs, and git's compressed objects. */
const UNSEARCHED_FOLDERS = new Set(['node_modules', '.git', '.venv', '.pnpm-store'])
/** Exactly as DSH names them, so that no other program's temporary files are touched. */
const SPILL_FOLDER = /^dsh-(spill|subprocess)-[A-Za-z\d]{6}$/
const SPILL_FILE = /^(session-[\da-f]{12}\/[^/]+|dsh-subprocess-[^/]+\.log)$/

/** By the path below DSH's home. The first that fits decides. */
const KINDS: [RegExp, SecretPlace['kind']][] = [
  [/^message-forge\/trash\//, 'trash'],
  [/^message-forge\/work\//, 'work'],
  [/^message-forge\//, 'file'],
  [/^storages\/session_projcache/, 'cache'],
  [/^attachments\/v1\/(files|file-objects|tmp)\//, 'attachment'],
  [/^attachments\//, 'image'],
  [/\.log(\.\d+)?$/, 'file'],
  [/credential/i, 'settings'],
  [/^storages\//, 'record'],
  [/^(?![^/]*\.(jsonl|tmp|txt)$)[^/]+$|^(profiles|skills|\.?agent-presets)\//, 'settings'],
  [/(^|\/)(\.env|\.ssh\/|\.\w+rc$)|\.(ya?ml|toml|ini|pem|key)$|config|settings/i, 'settings'],
]

export interface KnownFile {
  path: string
  kind: SecretPlace['kind']
}

const below = (folder: string, path: string) => relative(folder, path).replaceAll(sep, '/')

/** It follows no link. */
export async function* filesIn(folder: string, unsearched: string[]): AsyncGenerator<string> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    if (!hasCode(error, 'ENOENT')) unsearched.push(folder)
    return []
  })
  for (const entry of entries) if (entry.isFile()) yield join(folder, entry.name)
  for (const entry of entries)
    if (entry.isDirectory() && !UNSEARCHED_FOLDERS.has(entry.name)) yield* filesIn(join(folder, entry.name), unsearched)
}

/** Closing any file of an SQLite database that this process has open would drop that program's locks on it. */
export const isOpenDatabase = (path: string) =>
  /-(wal|shm|journal)$/.test(path) || ['-wal', '-journal'].some((ending) => existsSync(path + ending))

async function* spillFiles(dsh: HostAdapter, unsearched: string[]) {
  const folders = new Set([storedSessions(dsh).spillFolder() ?? []].flat())
  for (const name of await readdir(tmpdir())) {
    const stats = SPILL_FOLDER.test(name) && (await lstat(join(tmpdir(), name)).catch(() => undefined))
    if (stats && stats.isDirectory() && stats.uid === (process.geteuid?.() ?? stats.uid))
      folders.add(join(tmpdir(), name))
  }
  for (const folder of folders)
    for await (const path of filesIn(folder, unsearched)) if (SPILL_FILE.test(below(folder, path))) yield path
}

/** All of DSH's files but the checkpoint store, which searches itself. Attachments come first. */
export async function filesOfDsh(dsh: HostAdapter, unsearched: string[]) {
  const home = dirname(dsh.dataFolder)
  const workspaces = await Promise.all(dsh.workspaces().map(({ path }) => realpath(path).catch(() => path)))
  const realHome = await realpath(home)
  const inHome = workspaces.filter((path) => path !== realHome && isWithin(realHome, path))
  function isUsers(name: string) {
    for (let folder = dirname(name); folder !== '.'; folder = dirname(folder))
      if (inHome.includes(join(realHome, folder)) || existsSync(join(home, folder, '.git'))) return true
    return false
  }

  const kinds = new Map<string, KnownFile['kind']>()
  for await (const path of filesIn(rootOf(dsh), unsearched)) kinds.set(path, 'session')
  for await (const path of spillFiles(dsh, unsearched)) kinds.set(path, 'spill')
  // Each of these may be a link to another disk.
  const tops = ['attachments', 'storages', basename(dsh.dataFolder)].map((name) => join(home, name))
  for (const top of [...tops, home]) {
    for await (const path of filesIn(top, unsearched)) {
      const name = below(home, path)
      if (kinds.has(path) || name.startsWith('message-forge/checkpoints/')) continue
      const kind = KINDS.find(([pattern]) => pattern.test(name))?.[1] ?? 'file'
      kinds.set(path, top === home && isUsers(name) ? 'workspace' : kind)
    }
  }
  const files = [...kinds].map(([path, kind]): KnownFile => ({ path, kind }))
  return files.sort((a, b) => Number(b.kind === 'attachment') - Number(a.kind === 'attachment'))
}
