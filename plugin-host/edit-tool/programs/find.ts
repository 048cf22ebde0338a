// Finds the user's programs. They run outside DSH's sandbox and the model can write to the workspace, so nothing in
// there is run, or left for a program to load, unless the user has said yes.
import { homedir } from 'node:os'
import { delimiter, dirname, isAbsolute } from 'node:path'
import which from 'which'
import { realPath } from '../../checkpoints/paths.ts'
import type { LocalFolder } from '../workspace.ts'

export interface Program {
  path: string
  runsWorkspaceCode: boolean
  /** Changes to the environment. `undefined` takes a variable away. */
  env: Record<string, string | undefined>
}

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD/i
const WITHOUT_CODE_PATHS = {
  NODE_OPTIONS: undefined,
  NODE_PATH: undefined,
  PYTHONPATH: undefined,
  PYTHONHOME: undefined,
}

/** Node's own folder comes last, for programs that are scripts. */
const searchPath = () => [...(process.env.PATH ?? '').split(delimiter), dirname(process.execPath)].filter(isAbsolute)

const isOutside = (folder: LocalFolder, path: string) => !folder.holds(path) && !folder.holds(realPath(path))

export const trustedProgram = (path: string): Program => ({
  path,
  runsWorkspaceCode: true,
  env: { PATH: searchPath().join(delimiter) },
})

/** One outside the workspace comes first. */
export function findProgram(name: string, folder: LocalFolder): Program | undefined {
  // On Windows the current folder is searched too, and may be the workspace.
  const found = which.sync(name, { path: searchPath().join(delimiter), all: true, nothrow: true }) ?? []
  // Programs read their settings from the home folder, and those can name code.
  const safe = isOutside(folder, homedir()) ? found.find((path) => isOutside(folder, path)) : undefined
  if (!safe) return found[0] ? trustedProgram(found[0]) : undefined
  const PATH = searchPath().filter((path) => isOutside(folder, path))
  return { path: safe, runsWorkspaceCode: false, env: { ...WITHOUT_CODE_PATHS, PATH: PATH.join(delimiter) } }
}

export function environmentWith(changes: Program['env'] = {}): NodeJS.ProcessEnv {
  // Windows spells PATH in either case.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !SECRET_NAME.test(name) && !(name.toUpperCase() in changes),
  )
  // rustup would download a toolchain that a project names.
  return { ...Object.fromEntries(inherited), RUSTUP_AUTO_INSTALL: '0', ...changes }
}
