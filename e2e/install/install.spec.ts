// Every documented way to install, from a copy of the project that stands for the public repository.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, cpSync, existsSync, globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { makeCase } from '../support/corpus/cases.ts'
import { faultsOf, judge } from '../support/judge/judge.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { PRODUCT_NODE, ROOT } from '../support/rig/paths.ts'
import { addPlugin } from '../support/rig/plugin.ts'
import { scratchFolder } from '../support/rig/scratch.ts'

const AUTHOR = {
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@localhost',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@localhost',
}
const run = async (cwd: string, command: string, ...args: string[]) =>
  (await promisify(execFile)(command, args, { cwd, env: { ...process.env, ...AUTHOR }, maxBuffer: Infinity })).stdout

let scratch, repository, gitUrl, tarball

test.describe.configure({ mode: 'default', timeout: 600_000 })

test.beforeAll(async () => {
  scratch = scratchFolder('install')
  repository = join(scratch.path, 'repository')
  gitUrl = `git+${pathToFileURL(repository).href}`
  const files = await run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')
  for (const path of [...files.split('\0').filter(Boolean), 'dist']) {
    if (existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(repository, path), { recursive: true })
  }
  await run(repository, 'git', 'init', '--initial-branch', 'main')
  await run(repository, 'git', 'add', '--all')
  await run(repository, 'git', 'commit', '--message', 'Main')
  await run(repository, process.execPath, '.ci/release.js')
  expect(await run(repository, 'git', 'status', '--porcelain')).toBe('')
  tarball = join(repository, globSync('*.tgz', { cwd: repository })[0])
})
test.afterAll(() => scratch.remove())

for (const [name, source] of [
  ['the tarball', () => tarball],
  ['a git URL of main', () => `${gitUrl}#main`],
] as const) {
  test(`npm installs ${name}, and its command repairs a log and serves the workbench`, async ({ page }) => {
    const project = join(scratch.path, name)
    mkdirSync(project)
    writeFileSync(join(project, 'package.json'), '{}')
    await run(project, 'npm', 'install', '--no-audit', '--no-fund', source())
    const command = join(project, 'node_modules/.bin/message-forge')

    writeFileSync(join(project, 'damaged.zstd'), makeCase('comboPowerLoss').bytes)
    await run(project, PRODUCT_NODE, command, 'repair', 'damaged.zstd', '--out', 'out')
    expect(faultsOf(await judge(join(project, globSync('out/*/*/*.zstd', { cwd: project })[0])))).toEqual([])

    const server = spawn(command, ['open', '--port', '0', '--no-browser'])
    try {
      await page.goto(/http:\S+/.exec(String(await once(server.stdout, 'data')))[0])
      await page.locator('input[type=file]').first().setInputFiles(join(project, 'damaged.zstd'))
      await expect(page.getByRole('article').first()).toBeVisible()
    } finally {
      server.kill()
    }
  })
}

async function expectServedBy(dsh) {
  await dsh.start()
  expect(await dsh.prompt(await dsh.createSession(), 'Hello')).toEqual({ kind: 'completed' })
  expect(await (await dsh.getAppFile('index.html')).text()).toContain('<title>Message Forge')
}

test('DSH takes the release branch, and then the tarball as an update', async ({ stoppedDsh: dsh }) => {
  await addPlugin(dsh, `${gitUrl}#release`)
  await expectServedBy(dsh)
  await dsh.stop()
  await addPlugin(dsh, tarball)
  await expectServedBy(dsh)
})

test('DSH takes a git URL of main once its build is allowed', async ({ stoppedDsh: dsh }) => {
  const commit = (await run(repository, 'git', 'rev-parse', 'main')).trim()
  await expect(addPlugin(dsh, `${gitUrl}#${commit}`)).rejects.toThrow('ERR_PNPM_GIT_DEP_PREPARE_NOT_ALLOWED')
  const settings = join(dsh.home, 'profiles/web/pnpm-workspace.yaml')
  mkdirSync(dirname(settings), { recursive: true })
  expect(existsSync(settings) ? readFileSync(settings, 'utf8') : '').not.toContain('allowBuilds')
  appendFileSync(settings, `\nallowBuilds:\n  'dsh-message-forge@${gitUrl}#${commit}': true\n`)
  await addPlugin(dsh, `${gitUrl}#${commit}`)
  await expectServedBy(dsh)
})
