// Where DSH keeps a log. One file in the wrong place stops it from starting.
import type { Header } from '../api/types.ts'

const MAX_KEY_CHARS = 251
const LOG_NAME = /^session(?:\.v([1-9]\d*))?\.jsonl(\.zstd)?$/

const escapeUnit = (unit: string) => `~${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`
const escapeName = (name: string) => name.replace(/[^\w.-]/g, escapeUnit)

export const sessionFolderOf = (id: string) => (/^\.\.?$/.test(id) ? id.replace(/\./g, escapeUnit) : escapeName(id))

export const idOfSessionFolder = (folder: string) =>
  folder.replace(/~([0-9A-F]{4})/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))

export function projectFolderOf(cwd: string | undefined) {
  if (cwd === undefined) return '_no-cwd'
  const key = escapeName(cwd.replace(/[/\\:]+/g, '-')).replace(/^-+/, '') || 'root'
  return `--${key.slice(0, MAX_KEY_CHARS)}--`
}

export const isProjectFolder = (name: string) => /^(--.+--|_no-cwd)$/.test(name)

export const logName = (version: number, compressed = true) =>
  `session${version ? `.v${version}` : ''}.jsonl${compressed ? '.zstd' : ''}`

/** What a name promises, if it is one that DSH gives. */
export function parseLogName(name: string) {
  const match = LOG_NAME.exec(name)
  return match ? { version: Number(match[1] ?? 0), compressed: Boolean(match[2]) } : undefined
}

export const pathOf = ({ cwd, id, version }: Header): [string, string, string] => [
  projectFolderOf(cwd),
  sessionFolderOf(id),
  logName(version),
]

/** Absolute on some system: a log may be repaired on one machine for another. */
export const isAbsolutePath = (path: string) => /^([/\\]|[A-Za-z]:[/\\])/.test(path)
