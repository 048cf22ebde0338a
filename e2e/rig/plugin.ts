// Packs the built plugin, and adds or removes it the way a user does.
import { execFile } from 'node:child_process'
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { basename, delimiter, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { dshBin, ROOT } from './paths.ts'
import { scratchFolder } from './scratch.ts'

const PACKAGE_NAME = 'dsh-message-forge'
const PNPM = join(ROOT, 'node_modules/pnpm/bin/pnpm.cjs')
const run = promisify(execFile)

/** `dsh plugin` starts no server: it hands its arguments to pnpm, which needs the user's registry settings. */
async function dshPlugin(home: string, ...args: string[]) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(PATH$|DSH_|DEEPSEEK_)/i.test(name))
  const env = {
    ...Object.fromEntries(inherited),
    PATH: [join(ROOT, 'node_modules/.bin'), dirname(process.execPath), process.env.PATH].join(delimiter),
    DSH_HOME: home,
    DSH_TELEMETRY_DISABLED: '1',
    CI: 'true',
  }
  await run(process.execPath, [dshBin(), 'plugin', '--profile', 'web', ...args], { env }).catch((error) => {
    throw new Error(`dsh plugin ${args.join(' ')} failed:\n${error.stdout}${error.stderr}`, { cause: error })
  })
}

/** Packs what is in dist/ now into an empty folder, and returns the tarball's path. */
async function packPlugin(folder: string) {
  if (!existsSync(join(ROOT, 'dist'))) throw new Error('Nothing is built yet. Run `npm run build`.')
  const args = [PNPM, 'pack', '--config.ignore-scripts=true', '--pack-destination', folder]
  await run(process.execPath, args, { cwd: ROOT })
  const tarball = readdirSync(folder).find((name) => name.endsWith('.tgz'))
  return join(folder, tarball)
}

/** The patch that adds a plugin which is one file. */
export const withTestPlugin = (file: URL) => ({ insert: [{ id: basename(file.pathname, '.js'), name: file.href }] })

export const addPlugin = (home: string, source: string) => dshPlugin(home, 'add', source)
export const removePlugin = (home: string) => dshPlugin(home, 'remove', PACKAGE_NAME)

export function hasPlugin(home: string) {
  const profile = join(home, 'profiles/web/package.json')
  return existsSync(profile) && readFileSync(profile, 'utf8').includes(PACKAGE_NAME)
}

let installedHome: Promise<string> | undefined

async function installOnce() {
  const scratch = scratchFolder('plugin')
  process.once('exit', scratch.remove)
  const home = join(scratch.path, 'home')
  await addPlugin(home, await packPlugin(scratch.path))
  return home
}

/** Gives a new home the plugin. The tarball is packed and installed once per process, and that home is copied. */
export async function copyInstalledPlugin(home: string) {
  installedHome ??= installOnce()
  cpSync(await installedHome, home, { recursive: true, verbatimSymlinks: true })
}
