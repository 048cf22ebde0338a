// Undo judges a change as a whole: moves, last copies, databases and git.
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import AxeBuilder from '@axe-core/playwright'
import { callHost } from '../dsh-tab/chat.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import {
  bash,
  buttonOf,
  childrenOf,
  defaults,
  dialogOf,
  edit,
  GIT,
  lines,
  openProject,
  projectIn,
  tool,
  untickedIn,
  waitFor,
} from './rollback.ts'

test.use({ withPlugin: true, actionTimeout: 30_000 })
test.describe.configure({ timeout: 300_000 })

const LARGE = Buffer.alloc(22_000_000, 'rows\n')

test('nothing is split, and no last copy is deleted', async ({ dsh }) => {
  await test.step("the user's text in a file that the agent made and then moved", async () => {
    const project = await projectIn(dsh, 'Moved')
    await project.prompt('Write', tool('write', { file_path: 'a.txt', content: 'agent\n' }))
    project.write({ 'a.txt': 'user\n' })
    await project.prompt('Move', bash('mv a.txt b.txt'))
    expect(untickedIn(await project.undo('Write'))).toEqual(['b.txt: conflict'])
    expect(project.run('ls; cat *')).toBe('b.txt\nuser\n')
  })

  await test.step('a large file is packed or split', async () => {
    const project = await projectIn(dsh, 'Packed', { one: LARGE, two: LARGE })
    await project.prompt(
      'Pack',
      bash('gzip -1 one # one.gz'),
      bash('split -b 12M two part; rm two # partaa partab'),
      bash('echo 1 > later'),
    )
    expect(untickedIn(await project.undo('Pack'))).toEqual([
      'one.gz: last-copy',
      'partaa: last-copy',
      'partab: last-copy',
    ])
    expect(project.run('ls; zcat one.gz | wc -c; cat part* | wc -c')).toBe(
      'one.gz\npartaa\npartab\n22000000\n22000000\n',
    )
  })

  await test.step('ignored files are moved out, edited and overwritten', async () => {
    const project = await projectIn(dsh, 'Ignored', {
      '.gitignore': '.env\ndata/\n',
      '.env': 'real',
      '.env.example': 'fake',
      'data/a.csv': 'only\n',
    })
    const before = project.tree()
    await project.prompt(
      'Tidy',
      bash('mv data/a.csv .; sed -i s/only/one/ a.csv'),
      bash('cp .env .env.backup; cp .env.example .env'),
    )
    await project.undo('Tidy')
    expect(project.tree()).toEqual(before)
  })

  for (const [name, padding, rows] of [
    ['Small', 0, 1],
    ['Large', 17_000_000, 2],
  ] as const) {
    await test.step(`${name}: an ignored database with a covered journal`, async () => {
      const project = await projectIn(dsh, name, {
        '.gitignore': 'app.db\n',
        // It is killed, as a server is, so that the journal stays.
        'insert.cjs': `const db = new (require('node:sqlite').DatabaseSync)('app.db')
          db.exec('PRAGMA journal_mode = WAL; CREATE TABLE IF NOT EXISTS t (a); PRAGMA wal_checkpoint(TRUNCATE)')
          db.exec('INSERT INTO t VALUES (zeroblob(' + process.argv[2] + '))')
          if (process.argv[2] > 0) db.exec('PRAGMA wal_checkpoint(TRUNCATE); CREATE TABLE u (a)')
          process.kill(process.pid, 'SIGKILL')`,
      })
      const insert = (bytes: number) =>
        `'${process.execPath}' --no-warnings insert.cjs ${bytes} || true # app.db app.db-wal app.db-shm`
      project.run(`exec 2> /dev/null; ${insert(padding)}`)
      await project.prompt('Insert', bash(insert(0)))
      await project.undo('Insert')
      using db = new DatabaseSync(join(project.workspace, 'app.db'))
      expect(db.prepare('SELECT *, (SELECT count(*) FROM t) AS rows FROM pragma_integrity_check').all()).toEqual([
        { integrity_check: 'ok', rows },
      ])
    })
  }

  const project = await projectIn(dsh, 'Folder', {
    '.gitignore': 'out/\n',
    'lib/a': 'a',
    'lib/big': LARGE,
    'lib/out/o': 'o',
  })
  project.run('git init -q lib')
  const before = project.tree()
  await project.prompt('Rename', bash('mv lib pkg'))
  project.write({ 'pkg/a': 'user' })
  const { open } = await project.undo('Rename')
  expect(project.tree()).toEqual({ ...before, 'lib/a': '644 user' })
  expect(dsh.output).not.toContain('message-forge:')
  await expectHealthy(dsh, { [open]: [] })
})

test('the preview names each author and each doubt, and Roll back switches the branch back', async ({
  dsh,
  dshPage: page,
}) => {
  const project = await projectIn(dsh, 'Shop', {
    '.gitignore': 'flags/\n*.db\n',
    'flags/.keep': '',
    'notes.md': lines(),
    'lib/a.js': 'a\n',
    'app.db': '1',
    'app.db-wal': '1',
  })
  project.run(
    `git init -q -b main; git add .; ${GIT} commit -qm one; git branch old; echo new > new.js; git add .; ${GIT} commit -qm two`,
  )
  project.write({ 'export.csv': LARGE })
  const state = () => project.run('git status --porcelain --branch; git rev-list --all | sort')
  await project.prompt(
    'Work',
    bash(`echo 1 > fix.js; git add fix.js; ${GIT} commit -qm fix`),
    bash('git checkout -q old'),
    ...edit('notes.md', 'line 2\n', 'agent\n'),
    bash('mv lib pkg; echo 2 | tee app.db app.db-wal'),
    bash('gzip -1 export.csv # export.csv.gz'),
    bash(waitFor('stop'), { run_in_background: true }),
  )
  project.write({ 'notes.md': lines({ 2: 'agent', 11: 'mine' }), 'todo.txt': 'mine\n' })
  const commits = project.run('git rev-list --all | sort')

  await openProject(page, 'Shop')
  await buttonOf(page, 'Undo').click()
  const dialog = dialogOf(page)
  const tick = (name: string | RegExp) => dialog.getByRole('checkbox', { name, exact: true })
  const row = (text: string) =>
    dialog.getByRole('listitem').filter({ has: dialog.getByRole('checkbox', { name: text, exact: true }) })
  await expect(tick('Switch from old to main')).toBeChecked()
  await expect(tick(/^Take back the agent's commits/)).not.toBeChecked()
  await expect(row('pkg → lib')).toContainText('Changed by “mv lib pkg')
  await expect(row('export.csv.gz')).toContainText('may hold the only copy of export.csv')
  await expect(row('todo.txt')).toContainText('only the background job')
  await expect(tick(/^Also take back the rest/)).not.toBeChecked()
  await tick('app.db').uncheck()
  await expect(tick('app.db-wal')).not.toBeChecked()
  await tick('app.db-wal').check()
  await expect(tick('app.db')).toBeChecked()
  expect((await new AxeBuilder({ page }).include(['.forge-dialog iframe', 'main']).analyze()).violations).toEqual([])
  await tick(/^Take back the agent's commits/).check()
  await buttonOf(dialog, 'Roll back').click()
  await expect(buttonOf(page, 'Undo rollback')).toBeVisible()
  expect(state()).toBe(`## main\n M notes.md\n?? export.csv.gz\n?? todo.txt\n${commits}`)
  expect([project.read('notes.md'), project.run('git log --format=%s')]).toEqual([lines({ 11: 'mine' }), 'two\none\n'])
  await expect(page.getByText(/^Rolled back the chat and \d+ files\. Git was changed\.$/)).toBeVisible()
  const [{ files }] = (await callHost(dsh, 'history.list', { limit: 1 })).items
  expect(files.items.filter(({ path }) => path.startsWith('.git/'))).toEqual([])
  await page.close()
  await expectHealthy(dsh, { [(await childrenOf(dsh, project.sessionId))[0]]: [] })
})

test('a popped stash and the index come back, and the backup of an ignored folder stays', async ({
  dsh,
  dshPage: page,
}) => {
  const project = await projectIn(dsh, 'Shop', {
    '.gitignore': 'data/\n',
    'data/a.csv': 'rows\n',
    'data/settings': 'mine\n',
    'notes.md': lines(),
    'old.js': 'code\n',
  })
  project.run(`git init -q -b main; git add .; ${GIT} commit -qm one; echo draft >> notes.md; ${GIT} stash -qm draft`)
  const state = () => project.run('git status --porcelain --branch; git stash list')
  const before = state()
  await project.prompt(
    'Work',
    bash('git stash pop -q; git mv old.js new.js'),
    bash('cp data/*.csv .'),
    bash('sed -i s/rows/lost/ data/*.csv'),
    bash('echo agent > settings', { workdir: 'data' }),
  )
  await openProject(page, 'Shop')
  await buttonOf(page, 'Undo').click()
  const dialog = dialogOf(page)
  await expect(dialog.getByRole('checkbox', { name: 'Put back in the stash: On main: draft' })).toBeChecked()
  await expect(dialog.getByRole('checkbox', { name: "Restore git's index" })).toBeChecked()
  await buttonOf(dialog, 'Roll back').click()
  await expect(buttonOf(page, 'Undo rollback')).toBeVisible()
  expect(state()).toBe(before.replace('stash@', '?? a.csv\nstash@'))
  expect([project.read('a.csv'), project.read('data/settings')]).toEqual(['rows\n', 'mine\n'])
  await page.close()
  await expectHealthy(dsh, { [(await childrenOf(dsh, project.sessionId))[0]]: [] })
})

test("a rollback that changes only git can be undone, and the model's quote of a deleted note stays", async ({
  dsh,
}) => {
  const project = await projectIn(dsh, 'Stashed', { '.gitignore': 'private/\n', 'notes.md': lines() })
  project.run(`git init -q -b main; git add .; ${GIT} commit -qm one; echo draft >> notes.md; ${GIT} stash -qm draft`)
  await project.prompt('Tidy', bash('git stash drop -q'))
  await project.undo('Tidy', { chat: false })
  expect(project.run('git stash list')).toContain('draft')
  const [{ id: entryId }] = (await callHost(dsh, 'history.list', { limit: 1 })).items
  await callHost(dsh, 'rollback.apply', defaults(await callHost(dsh, 'rollback.preview', { kind: 'revert', entryId })))
  expect(project.run('git stash list')).toBe('')

  const note = 'The invoice is in the blue folder\n'
  project.write({ 'private/note': note })
  await project.prompt('Quote', tool('read', { file_path: 'private/note' }), ...edit('notes.md', 'line 2\n', note))
  project.run('rm -r private')
  expect(untickedIn(await project.undo('Tidy'))).toEqual(['notes.md: last-copy'])
  expect(project.read('notes.md')).toContain(note)
  await expectHealthy(dsh, { [(await childrenOf(dsh, project.sessionId))[0]]: [] })
})
