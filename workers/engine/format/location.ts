// Where DSH keeps a log. One file in the wrong place stops it from starting.
import type { Header } from '../api/types.ts'

export { parseLogName } from '../api/log-name.ts'

const MAX_KEY_CHARS = 251

const escapeUnit = (unit: string) => `~${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`
const escapeName = (name: string) => name.replace(/[^\w.-]/g, escapeUnit)

export const sessionFolderOf = (id: string) => (/^\.\.?$/.test(id) ? id.replace(/\./g, escapeUnit) : escapeName(id))

export { idOfSessionFolder } from '../api/session-folder.ts'

export function projectFolderOf(cwd: string | undefined) {
  if (cwd === undefined) return '_no-cwd'
  const key = escapeName(cwd.replace(/[/\\:]+/g, '-')).replace(/^-+/, '') || 'root'
  return `--${key.slice(0, MAX_KEY_CHARS)}--`
}

/** Below the sessions folder, where a later DSH can keep all sessions in place of their files. */
export const SQLITE_STORE = '.segments/sessions.sqlite'

export const isProjectFolder = (name: string) => /^(--.+--|_no-cwd)$/.test(name)

export const logName = (version: number, compressed = true) =>
  `session${version ? `.v${version}` : ''}.jsonl${compressed ? '.zstd' : ''}`

export const pathOf = ({ cwd, id, version }: Header): [string, string, string] => [
  projectFolderOf(cwd),
  sessionFolderOf(id),
  logName(version),
]

/** Absolute on some system: a log may be repaired on one machine for another. */
export const isAbsolutePath = (path: string) => /^([/\\]|[A-Za-z]:[/\\])/.test(path)
