import { isAbsolute, join } from 'node:path'

const MB = 1024 * 1024

export interface Limits {
  /** Larger files are recorded as not covered. */
  maxFileBytes: number
  /** For all workspaces together. */
  quotaBytes: number
  /** A workspace with more paths, or more covered bytes, gets no checkpoint. */
  maxFiles: number
  maxWorkspaceBytes: number
  /** How long a capture may take, waiting included. */
  timeoutMs: number
}

export const LIMITS: Limits = {
  maxFileBytes: 16 * MB,
  quotaBytes: 1024 * MB,
  maxFiles: 200_000,
  maxWorkspaceBytes: 1024 * MB,
  timeoutMs: 30_000,
}

export interface Settings extends Limits {
  folder: string
  /** Folders never to capture, such as DSH's home. The store's own is always one. */
  exclude: string[]
}

export interface StoreOptions extends Partial<Settings> {
  folder: string
  /** By default, `checkpoint-worker` beside this module, with the same extension. */
  workerUrl?: URL | string
}

/** This file exists for as long as any restore is pending, so that a start-up need not open the database. */
export const pendingFlagIn = (folder: string) => join(folder, 'restore-pending')

export function settingsOf(options: StoreOptions): Settings {
  const limit = (name: keyof Limits, most = Number.MAX_SAFE_INTEGER) => {
    const value = options[name] ?? LIMITS[name]
    if (Number.isFinite(value) && value > 0 && value <= most) return value
    throw new RangeError(`Checkpoints: ${name} must be a number above 0 and at most ${most}, not ${value}.`)
  }
  const { folder, exclude = [] } = options
  const relative = [folder, ...exclude].find((path) => !isAbsolute(path))
  if (relative !== undefined) throw new RangeError(`Checkpoints: "${relative}" must be an absolute path.`)
  return {
    folder,
    exclude,
    // A file is one SQLite value, and those end at 1 GB.
    maxFileBytes: limit('maxFileBytes', 512 * MB),
    quotaBytes: limit('quotaBytes'),
    maxFiles: limit('maxFiles'),
    maxWorkspaceBytes: limit('maxWorkspaceBytes'),
    timeoutMs: limit('timeoutMs', 3_600_000),
  }
}
