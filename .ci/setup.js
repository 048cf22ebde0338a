// Installs what is missing, and does nothing if it is there. Runs before `npm ci`, so it imports only Node's modules.
import { spawnSync } from 'node:child_process'
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { CACHE, CURRENT_DSH, OLDEST_DSH, TESTED_DSH } from './dsh-version.js'
import { findChromium, findOnPath } from './programs.js'

const ROOT = fileURLToPath(new URL('..', import.meta.url))
const PNPM = join(ROOT, 'node_modules/pnpm/bin/pnpm.cjs')
const TEST_NODE_MAJOR = 24
const NODE_CACHE = join(CACHE, `node-${TEST_NODE_MAJOR}`)

const readIfThere = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined)

function stop(message, exitCode = 1) {
  console.error(`\n${message}`)
  process.exit(exitCode)
}

/** Runs a program in the open. If it fails, so does this process, with `advice` as its last words. */
export function run(program, args, { cwd = ROOT, env, advice = '' } = {}) {
  const { status, error } = spawnSync(program, args, { cwd, env: { ...process.env, ...env }, stdio: 'inherit' })
  if (status !== 0)
    stop(`Failed: ${[program, ...args].join(' ')}\n${error?.message ?? ''}${advice}`.trim(), status ?? 1)
}

/** Under `npm run` this is npm's own script, which also starts on Windows without a shell. */
export function npm(...args) {
  const script = process.env.npm_execpath
  if (script?.endsWith('npm-cli.js')) run(process.execPath, [script, ...args])
  else run('npm', args)
}

export function installPackages() {
  const [major, minor] = process.versions.node.split('.').map(Number)
  if (major < 20 || (major === 20 && minor < 19)) stop(`Install Node 20.19 or later. This is ${process.version}.`)
  const packagesIn = (lockfile) => JSON.parse(readIfThere(join(ROOT, lockfile)) ?? '{}').packages
  const installed = packagesIn('node_modules/.package-lock.json')
  const isStale = ([path, { version, optional }]) => path && !optional && installed[path]?.version !== version
  const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']
  if (!installed) npm('ci', ...flags)
  else if (Object.entries(packagesIn('package-lock.json')).some(isStale)) npm('install', '--no-save', ...flags)
}

/** DSH, vitest and the tests' own TypeScript need a newer Node than the product does. Puts one first on PATH. */
export function installTestNode() {
  if (parseInt(process.versions.node) >= TEST_NODE_MAJOR) return process.execPath
  const node = join(NODE_CACHE, process.platform === 'win32' ? 'node.exe' : 'bin/node')
  if (!existsSync(node)) {
    const advice =
      `The tests need Node ${TEST_NODE_MAJOR} or later, and this is ${process.version}. ` +
      'Install it from https://nodejs.org, or install micromamba, with which it is fetched for you.'
    const micromamba = findOnPath('micromamba') ?? stop(advice)
    console.log(`Installing Node ${TEST_NODE_MAJOR} for the tests in ${NODE_CACHE}`)
    const source = ['--override-channels', '--channel', 'conda-forge', `nodejs=${TEST_NODE_MAJOR}`]
    run(micromamba, ['create', '--quiet', '--yes', '--prefix', NODE_CACHE, ...source], { advice })
  }
  process.env.PATH = dirname(node) + delimiter + process.env.PATH
  return node
}

export function installChromium() {
  if (findChromium()) return
  const advice =
    'The tests need Chromium or Chrome. Install one (on Debian: sudo apt-get install chromium), ' +
    'or set FORGE_CHROMIUM to its path.'
  if (process.getuid?.() !== 0 || !findOnPath('apt-get')) stop(advice)
  const options = { advice, env: { DEBIAN_FRONTEND: 'noninteractive' } }
  run('apt-get', ['update', '-qq'], options)
  // The font is a small one with Chinese glyphs, so that the Chinese screens are laid out as users see them.
  run('apt-get', ['install', '-qq', '--yes', '--no-install-recommends', 'chromium', 'fonts-wqy-microhei'], options)
}

function unpackCurrentDsh(node) {
  if (existsSync(CURRENT_DSH.folder)) return
  console.log(`Unpacking DSH ${CURRENT_DSH.version} in ${CURRENT_DSH.folder}`)
  run(node, ['.ci/unpack-dsh.js'], { advice: 'That needs Linux on x64, and Python 3 with pip.' })
}

function installDshFromNpm(node, { version, folder: cwd }) {
  const done = join(cwd, '.installed')
  if (existsSync(done)) return
  console.log(`Installing DSH ${version} in ${cwd}`)
  mkdirSync(cwd, { recursive: true })
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ dependencies: { '@deepseek-ai/dsh': version } }))
  const advice = `DSH ${version} does not install. Without FORGE_DSH, the tests run on ${CURRENT_DSH.version}.`
  run(node, [PNPM, 'install', '--no-frozen-lockfile', '--loglevel=error'], { cwd, env: { CI: 'true' }, advice })
  writeFileSync(done, '')
}

/** DSH's packages on npm have lockfiles of their own, for pnpm: npm stalls for minutes on their peers. */
export function installDsh(node) {
  unpackCurrentDsh(node)
  if (TESTED_DSH !== CURRENT_DSH && TESTED_DSH !== OLDEST_DSH) installDshFromNpm(node, TESTED_DSH)
  const cwd = OLDEST_DSH.folder
  const lockfile = join(cwd, 'pnpm-lock.yaml')
  const installedLockfile = join(cwd, 'node_modules/.installed-lock.yaml')
  if (readIfThere(installedLockfile) === readIfThere(lockfile)) return
  console.log(`Installing DSH's packages in ${cwd}`)
  const args = [PNPM, 'install', '--frozen-lockfile', '--loglevel=error']
  // Without CI, pnpm aborts when it would like to ask a question and has no terminal.
  run(node, args, { cwd, env: { CI: 'true' } })
  copyFileSync(lockfile, installedLockfile)
}
