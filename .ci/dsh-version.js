// The DSH releases that the tests run on, and the folders whose node_modules hold them.
import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** Outside the project, so that DSH never resolves a package from our node_modules. */
export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'message-forge')

const oldestFolder = fileURLToPath(new URL('../e2e/dsh', import.meta.url))
const { dependencies } = JSON.parse(readFileSync(join(oldestFolder, 'package.json'), 'utf8'))

/** Comes from npm, by a lockfile of its own. */
export const OLDEST_DSH = { version: dependencies['@deepseek-ai/dsh'], folder: oldestFolder }
/** Comes from the Python package in which DSH's makers publish the whole program. */
export const CURRENT_DSH = { version: '0.2.1-rc.2', folder: join(CACHE, 'dsh-0.2.1-rc.2') }

function fromNpm(version) {
  if (!/^\d+\.\d+\.\d+(-[\w.]+)?$/.test(version))
    throw new Error(`FORGE_DSH must be an exact version, such as 0.2.2-rc.5, and not "${version}".`)
  return version === OLDEST_DSH.version ? OLDEST_DSH : { version, folder: join(CACHE, `dsh-npm-${version}`) }
}

/** The current DSH, unless FORGE_DSH names a version on npm. */
export const TESTED_DSH = process.env.FORGE_DSH ? fromNpm(process.env.FORGE_DSH) : CURRENT_DSH
