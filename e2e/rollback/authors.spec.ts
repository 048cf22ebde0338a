// Who wrote: Undo takes back the agent's changes, wherever it worked, and leaves the user's.
import { setTimeout as sleep } from 'node:timers/promises'
import { callHost } from '../dsh-tab/chat.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { scripted } from '../support/rig/model-script.ts'
import { bash, edit, GIT, lines, projectIn, tool, untickedIn, waitFor } from './rollback.ts'

test.use({ withPlugin: true, actionTimeout: 30_000 })
test.describe.configure({ timeout: 300_000 })

const write = (file_path: string, content: string) => [
  tool('read', { file_path }),
  tool('write', { file_path, content }),
]
const FLAGS = { '.gitignore': 'flags/\n', 'flags/.keep': '' }

test("what the user saves during a turn is the user's", { tag: '@oldest' }, async ({ dsh }) => {
  await test.step('while a reply with no tool call streams', async () => {
    const project = await projectIn(dsh, 'Talk', { a: 'old' })
    await project.promptAndSave('Explain', [], () => project.write({ a: 'saved', b: 'new' }))
    const { plan } = await project.undo('Explain')
    expect([plan.files, plan.kept.items.map(({ path }) => path)]).toEqual([[], ['a', 'b']])
    expect(['a', 'b'].map(project.read)).toEqual(['saved', 'new'])
  })

  const project = await projectIn(dsh, 'Same file', { a: lines() })
  const save = () => project.write({ a: lines({ 2: 'agent', 11: 'user' }) })
  await project.promptAndSave('Edit', [bash('echo 1 > b'), ...edit('a', 'line 2\n', 'agent\n')], save)
  const { plan, open } = await project.undo('Edit')
  expect(plan.files).toMatchObject([
    { path: 'b', commands: ['echo 1 > b'] },
    { path: 'a', byEditTool: true, merged: true },
  ])
  expect(project.tree()).toEqual({ a: `644 ${lines({ 11: 'user' })}` })
  await expectHealthy(dsh, { [open]: [] })
})

test('doubts are left unticked, and earlier rollbacks and edits are told apart', async ({ dsh }) => {
  await test.step('in the middle of a long command', async () => {
    const project = await projectIn(dsh, 'Long', { ...FLAGS, mine: 'old' })
    const command = `touch started; ${waitFor('go')}; echo 1 > named; sleep 0.5`
    await dsh.send(project.sessionId, 'Test', bash(command))
    await expect.poll(() => project.exists('started')).toBe(true)
    await sleep(1200)
    project.write({ mine: 'saved', 'flags/go': '' })
    await dsh.waitForIdle(project.sessionId)
    const { plan } = await project.undo('Test')
    expect(plan.files.filter(({ doubt }) => doubt)).toMatchObject([
      { path: 'mine', doubt: { reason: 'long-command', command } },
    ])
    expect([project.read('mine'), project.exists('named'), project.exists('started')]).toEqual(['saved', false, false])
  })

  await test.step('while only a job runs, also one that DSH moved to the background', async () => {
    const project = await projectIn(dsh, 'Job', FLAGS)
    await project.prompt('Build', bash(`${waitFor('go')}; echo 1 > built`, { timeoutMs: 300 }), bash('echo 1 > own'))
    project.write({ mine: 'saved', 'flags/go': '' })
    await expect
      .poll(async () => untickedIn(await project.preview('Build')))
      .toEqual(['built: background', 'mine: background'])
    await expect.poll(async () => (await project.preview('Build')).blockers).toEqual([])
    expect((await project.preview('Build')).plan.files.filter(({ selected }) => selected)).toMatchObject([
      { path: 'own' },
    ])
  })

  await test.step('the shell overwrites an ignored file, and then an edit changes it', async () => {
    const project = await projectIn(dsh, 'Env', { '.gitignore': '.env\n', '.env': 'KEY=real\n' })
    await project.prompt('Set up', bash('echo KEY=shell > .env'), ...edit('.env', 'shell', 'edit'))
    await project.undo('Set up')
    expect(project.read('.env')).toBe('KEY=real\n')
  })

  for (const chat of [false, true]) {
    await test.step(`work that was rolled back ${chat ? 'with' : 'without'} its chat is no conflict`, async () => {
      const project = await projectIn(dsh, `Twice ${chat}`, { a: '1\n' })
      for (const value of [2, 3]) await project.prompt(`Set ${value}`, bash(`echo ${value} > a`))
      await project.undo('Set 3', { chat })
      const { plan } = await project.undo('Set 2')
      expect([plan.files.map(({ selected }) => selected), plan.kept.total, project.read('a')]).toEqual([
        [true],
        0,
        '1\n',
      ])
    })
  }

  const project = await projectIn(dsh, 'Port', { a: 'port=1\n' })
  await project.prompt('First', ...write('a', 'port=2\n'))
  project.write({ a: 'port=3\n' })
  await project.prompt('Second', ...write('a', 'port=4\n'))
  const { plan, open } = await project.undo('First')
  expect(plan.files[0].conflict.regions).toMatchObject([{ current: 'port=4\n', checkpoint: 'port=1\n' }])
  expect(project.read('a')).toBe('port=4\n')
  expect(dsh.output).not.toContain('message-forge:')
  await expectHealthy(dsh, { [open]: [] })
})

test('checkpoints follow a session and its subagents to where they work', async ({ dsh }) => {
  const cd = (path: string) => tool('working_directory', { cd: path })

  await test.step('a subfolder', async () => {
    const project = await projectIn(dsh, 'Api', {
      '.gitignore': '.env\nlocal/\n',
      'api/.env': 'real',
      'api/local/key': 'real',
    })
    const before = project.tree()
    await project.prompt('Configure', cd('api'), ...write('.env', 'new'), ...write('local/key', 'new'))
    expect(['api/.env', 'api/local/key'].map(project.read)).toEqual(['new', 'new'])
    await project.undo('Configure')
    expect(project.tree()).toEqual(before)
  })

  const project = await projectIn(dsh, 'Trees', { '.gitignore': '.trees/\n', a: 'old\n', b: 'old\n' })
  project.run(
    `git init -q; git add .; ${GIT} commit -qm one; git worktree add -q ../outside; git worktree add -q .trees/inside`,
  )
  await dsh.command(project.sessionId, '/permission danger-full-access')
  const status = () => project.run('for tree in . ../outside .trees/inside; do git -C $tree status --porcelain; done')
  const work = [...edit('a', 'old', 'new'), bash('mv b moved; echo 1 > made')]
  const prompt = scripted('Help', cd('.trees/inside'), ...work)
  await project.prompt('Spread out', tool('subagent', { description: 'Help', prompt }), cd('../outside'), ...work)
  await expect.poll(() => status().trim().split('\n').length).toBe(8)
  await expect.poll(async () => (await project.preview('Spread out')).blockers).toEqual([])
  const after = status()
  const { open } = await project.undo('Spread out')
  expect(status()).toBe('')
  expect(await dsh.command(open, '/rollback-undo')).toMatchObject({ kind: 'success' })
  expect(status()).toBe(after)
  const { item } = await callHost(dsh, 'rollback.latest', { sessionId: project.sessionId })
  expect(item).toBeUndefined()
  const again = await project.undo('Spread out')
  expect([status(), dsh.output.includes('message-forge:')]).toEqual(['', false])
  await expectHealthy(dsh, { [again.open]: [] })
})
