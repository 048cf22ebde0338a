// Packs the built plugin, and adds or removes it the way a user does.
import { execFile } from 'node:child_process'
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { basename, delimiter, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { dshBin, type Release, ROOT } from './paths.ts'
import { scratchFolder } from './scratch.ts'

const PACKAGE_NAME = 'dsh-message-forge'
const PNPM = join(ROOT, 'node_modules/pnpm/bin/pnpm.cjs')
const run = promisify(execFile)

interface Installation {
  release: Release
  home: string
}

/** `dsh plugin` starts no server: it hands its arguments to pnpm, which needs the user's registry settings. */
async function dshPlugin({ release, home }: Installation, ...args: string[]) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(PATH$|DSH_|DEEPSEEK_)/i.test(name))
  // What the Plugins page installed is in the store of DSH's own user, and pnpm works with no other.
  const ownStore = join(home, 'user-home/.local/share/pnpm/store')
  const env = {
    ...Object.fromEntries(inherited),
    PATH: [join(ROOT, 'node_modules/.bin'), dirname(process.execPath), process.env.PATH].join(delimiter),
    ...(existsSync(ownStore) && { npm_config_store_dir: ownStore }),
    DSH_HOME: home,
    DSH_TELEMETRY_DISABLED: '1',
    CI: 'true',
    // By default pnpm links installs to one store, and an install elsewhere would reload a running plugin.
    npm_config_package_import_method: 'copy',
  }
  await run(process.execPath, [dshBin(release), 'plugin', '--profile', 'web', ...args], { env }).catch((error) => {
    throw new Error(`dsh plugin ${args.join(' ')} failed:\n${error.stdout}${error.stderr}`, { cause: error })
  })
}

/** Packs what is in dist/ now into an empty folder, and returns the tarball's path. */
export async function packPlugin(folder: string) {
  if (!existsSync(join(ROOT, 'dist'))) throw new Error('Nothing is built yet. Run `npm run build`.')
  const args = [PNPM, 'pack', '--config.ignore-scripts=true', '--pack-destination', folder]
  await run(process.execPath, args, { cwd: ROOT })
  const tarball = readdirSync(folder).find((name) => name.endsWith('.tgz'))
  return join(folder, tarball)
}

/** The patch that adds a plugin which is one file. */
export const withTestPlugin = (file: URL) => ({ insert: [{ id: basename(file.pathname, '.js'), name: file.href }] })

export const addPlugin = (dsh: Installation, source: string) => dshPlugin(dsh, 'add', source)
export const removePlugin = (dsh: Installation) => dshPlugin(dsh, 'remove', PACKAGE_NAME)

export function hasPlugin(home: string) {
  const profile = join(home, 'profiles/web/package.json')
  return existsSync(profile) && readFileSync(profile, 'utf8').includes(PACKAGE_NAME)
}

const installedHomes = new Map<string, Promise<string>>()

async function installOnce(release: Release) {
  const scratch = scratchFolder('plugin')
  process.once('exit', scratch.remove)
  const home = join(scratch.path, 'home')
  await addPlugin({ release, home }, await packPlugin(scratch.path))
  return home
}

/** Gives a new home the plugin. The tarball is packed and installed once for each process and DSH, and that home is copied. */
export async function copyInstalledPlugin({ release, home }: Installation) {
  if (!installedHomes.has(release.folder)) installedHomes.set(release.folder, installOnce(release))
  cpSync(await installedHomes.get(release.folder), home, { recursive: true, verbatimSymlinks: true })
}
