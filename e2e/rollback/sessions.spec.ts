// Other sessions, subagents, background jobs, and what goes wrong around a restore.
import { spawnSync } from 'node:child_process'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { openCheckpointStore } from '../../plugin-host/checkpoints/index.ts'
import { askHost, callHost, namedSession } from '../dsh-tab/chat.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { scripted, textOf } from '../support/rig/model-script.ts'
import { BUILT_CLI } from '../support/rig/paths.ts'
import { bash, buttonOf, childrenOf, defaults, dialogOf, filesOf } from './rollback.ts'
import { openSession, previewUndo, tool, waitFor } from './rollback.ts'

test.use({ withPlugin: true, actionTimeout: 30_000 })
test.describe.configure({ timeout: 300_000 })

const pathsOf = ({ plan }) => plan.files.map(({ path }) => path)
const ANY_RESULT = expect.stringMatching(/^tool: /)

test("other sessions' work stays, and whatever runs in the workspace blocks the restore", async ({
  dsh,
  dshPage: page,
}) => {
  const files = filesOf(dsh)
  files.write({ '.gitignore': 'flags/\n.env\n', 'flags/.keep': '', 'list.txt': 'a\nb\nc\nd\ne\n', '.env': 'old\n' })
  const [ours, theirs] = [await namedSession(dsh, 'Ours'), await namedSession(dsh, 'Theirs')]
  await dsh.prompt(ours, 'First line', bash('sed -i s/a/OURS/ list.txt'))
  await dsh.prompt(theirs, 'Last line', bash('sed -i s/e/THEIRS/ list.txt; echo t > theirs.txt'))
  const blockers = async () => (await previewUndo(dsh, ours, 'First line')).blockers

  await test.step('a running session', async () => {
    const early = await previewUndo(dsh, ours, 'First line')
    await dsh.send(theirs, 'Wait', bash(waitFor('session')))
    await expect.poll(blockers).toEqual([{ kind: 'session', name: 'Theirs' }])
    const { refusal } = await askHost(dsh, 'rollback.apply', defaults(early))
    expect(refusal).toMatchObject({ code: 'busy', en: expect.stringContaining('Theirs') })

    await openSession(page, 'Ours')
    await buttonOf(page, 'Undo').click()
    await expect(dialogOf(page).getByRole('alert')).toContainText('"Theirs" is running')
    await expect(buttonOf(dialogOf(page), 'Roll back')).toBeDisabled()
    files.write({ 'flags/session': '' })
    await dsh.waitForIdle(theirs)
  })

  await test.step('files only, and the model is told', async () => {
    const dialog = dialogOf(page)
    await buttonOf(dialog, 'Check again').click()
    await expect(dialog.getByRole('list', { name: 'Changes that stay' })).toContainText(
      /theirs\.txt\s*the agent, in Theirs/,
    )
    await buttonOf(dialog, 'Files only').click()
    await buttonOf(dialog, 'Roll back').click()
    await expect(page.getByText('Restored 1 file. The chat stays.')).toBeVisible()
    expect([files.read('list.txt'), files.read('theirs.txt')]).toEqual(['a\nb\nc\nd\nTHEIRS\n', 't\n'])
    expect(await childrenOf(dsh, ours)).toEqual([])
    expect(await callHost(dsh, 'turns.describe', { sessionId: ours })).toMatchObject({ continuable: null })
    await dsh.prompt(ours, 'What now?')
    const { messages } = dsh.model.requests.findLast(({ kind }) => kind === 'chat').body
    expect(messages.map(textOf).join('\n')).toContain('- changed: "list.txt"')
    await expect(buttonOf(page, 'Undo rollback')).toBeHidden()
  })

  await test.step('/rollback-undo leaves a conflict to the preview', async () => {
    files.write({ 'list.txt': 'MINE\nb\nc\nd\nTHEIRS\n' })
    expect(await dsh.command(ours, '/rollback-undo')).toMatchObject({
      kind: 'error',
      text: expect.stringContaining('list.txt'),
    })
    files.write({ 'list.txt': 'a\nb\nMINE\nd\nTHEIRS\n' })
    expect(await dsh.command(ours, '/rollback-undo')).toEqual({ kind: 'success', text: 'Brought back 1 file.' })
    expect(files.read('list.txt')).toBe('OURS\nb\nMINE\nd\nTHEIRS\n')
    expect(await dsh.command(ours, '/rollback-undo')).toMatchObject({
      kind: 'error',
      text: expect.stringContaining('no rollback'),
    })
  })

  await test.step('a background job', async () => {
    await dsh.prompt(theirs, 'Serve', bash(waitFor('job'), { run_in_background: true }))
    expect(await blockers()).toEqual([{ kind: 'job', name: expect.stringContaining('grep -qx job') }])
    const { refusal } = await askHost(dsh, 'rollback.apply', defaults(await previewUndo(dsh, ours, 'First line')))
    expect(refusal.code).toBe('busy')
    files.write({ 'flags/job': '' })
    await expect.poll(blockers).toEqual([])
  })

  await test.step('a subagent that outlives the turn works for its prompt', async () => {
    const writeEnv = [tool('read', { file_path: '.env' }), tool('write', { file_path: '.env', content: 'new\n' })]
    const prompt = scripted('Help', bash(`${waitFor('subagent')}; echo s > helper.txt`), ...writeEnv)
    await dsh.prompt(theirs, 'Delegate', tool('subagent', { description: 'Help out', prompt }))
    await expect.poll(blockers).toEqual([{ kind: 'subagent', name: 'Theirs' }])
    files.write({ 'flags/subagent': '' })
    await expect.poll(() => files.read('.env')).toBe('new\n')
    // Its report wakes the parent for a turn with no prompt.
    await expect
      .poll(
        async () =>
          (await dsh.events(theirs)).at(-1).type === 'turn/end' &&
          JSON.stringify(await dsh.events(theirs, 3)).includes('subagent-settled'),
      )
      .toBe(true)
    await expect.poll(blockers).toEqual([])
    const preview = await previewUndo(dsh, theirs, 'Delegate')
    expect(pathsOf(preview)).toEqual(['helper.txt', '.env'])
    expect(preview.plan.warnings).toEqual([])
    expect(preview.calls.items).toEqual([{ kind: 'subagent', text: 'Help out' }])
    await callHost(dsh, 'rollback.apply', defaults(preview))
    expect([files.read('.env'), files.tree()['helper.txt']]).toEqual(['old\n', undefined])
  })

  const steered = await namedSession(dsh, 'Steered')
  let cut: string
  await test.step('a prompt that steered a running turn', async () => {
    await dsh.send(steered, 'Start', bash(`echo 1 > one.txt; ${waitFor('steer')}`))
    await expect.poll(() => existsSync(join(dsh.workspace, 'one.txt'))).toBe(true)
    const todos = tool('todo_write', { todos: [{ content: 'Withdrawn task', status: 'pending' }] })
    const content = [{ type: 'text', text: scripted('Also this', todos, bash('echo 2 > two.txt')) }]
    await dsh.call('session.prompt', { sessionId: steered, mode: 'steer', content })
    await dsh.send(steered, 'Queued', bash('echo 3 > three.txt'))
    files.write({ 'flags/steer': '' })
    await expect.poll(() => existsSync(join(dsh.workspace, 'three.txt'))).toBe(true)
    await dsh.waitForIdle(steered)
    expect(pathsOf(await previewUndo(dsh, steered, 'Start'))).toEqual(['one.txt', 'three.txt', 'two.txt'])
    const preview = await previewUndo(dsh, steered, 'Also this')
    expect(pathsOf(preview)).toEqual(['three.txt', 'two.txt'])
    cut = (await callHost(dsh, 'rollback.apply', defaults(preview))).open
    const events = await dsh.events(cut)
    expect(events.filter(({ type }) => type.startsWith('todo/'))).toEqual([])
    expect(pathsOf(await previewUndo(dsh, cut, 'Start')), 'the branch inherits the checkpoint').toEqual(['one.txt'])
  })

  expect(dsh.output).not.toContain('message-forge:')
  await page.close()
  await expectHealthy(dsh, {
    [ours]: [
      'user: First line',
      'call: bash',
      ANY_RESULT,
      'assistant: Done.',
      'user: What now?',
      'assistant: You said: What now?',
    ],
    [cut]: ['user: Start', 'call: bash', ANY_RESULT],
  })
  const check = spawnSync(process.execPath, [BUILT_CLI, 'check', dsh.logPath(ours), dsh.logPath(cut)], {
    encoding: 'utf8',
  })
  expect(check.status, check.stdout + check.stderr).toBe(0)
})

test('with no checkpoint, a failing chat step or a kill, chat and files never part ways', async ({
  stoppedDsh: dsh,
  page,
}) => {
  const files = filesOf(dsh)
  const configure = (row: object) =>
    writeFileSync(join(dsh.home, 'profiles/web/cordis.patch.yml'), JSON.stringify([{ id: 'message-forge', ...row }]))
  configure({ disabled: true })
  await dsh.start()
  const sessionId = await namedSession(dsh, 'Old')
  await dsh.prompt(sessionId, 'Before the plugin', bash('echo 0 > zero.txt'))
  await dsh.stop()
  configure({ config: { checkpoints: { maxFileBytes: 100, maxFiles: 20, quotaBytes: 'lots', typo: 1 } } })
  await dsh.start()

  await test.step('bad options are named, and the others hold', async () => {
    expect(dsh.output).toMatch(/checkpoints\.quotaBytes.*lots[^]*checkpoints\.typo/)
    files.write({ 'big.txt': 'x'.repeat(101) })
    await dsh.prompt(sessionId, 'Covered', bash('echo 1 > one.txt; echo y >> big.txt'))
    const { plan } = await previewUndo(dsh, sessionId, 'Covered')
    expect(pathsOf({ plan })).toEqual(['one.txt'])
    expect(plan.notCovered.items).toEqual([{ path: 'big.txt', reason: 'too-large', changed: true }])
  })

  await test.step('a prompt older than the plugin offers chat only', async () => {
    await page.goto(dsh.pageUrl)
    await buttonOf(page.getByRole('dialog'), 'Continue').click()
    await openSession(page, 'Old')
    await buttonOf(page, 'Undo').first().click()
    const dialog = dialogOf(page)
    await expect(dialog.getByRole('alert')).toContainText('Message Forge was not running')
    await expect(buttonOf(dialog, 'Chat only')).toHaveAttribute('aria-pressed', 'true')
    await expect(buttonOf(dialog, 'Chat and files')).toBeDisabled()
    await page.keyboard.press('Escape')
    await expect(page.locator('.forge-dialog')).toHaveCount(0)
    await page.close()
  })

  await test.step('a failed checkpoint fails no turn', async () => {
    const other = await dsh.createSession()
    files.run('mkdir many; touch many/{1..30}')
    expect(await dsh.prompt(other, 'Too many', bash('rm -r many'))).toEqual({ kind: 'completed' })
    expect((await previewUndo(dsh, other, 'Too many')).noFiles).toMatchObject({
      code: 'too-large',
      en: expect.stringContaining('many'),
    })
  })

  await test.step('if the chat step fails, the files go back', async () => {
    const untouched = files.tree()
    const model = { provider: 'nobody', model: 'nothing' }
    const preview = await callHost(dsh, 'rollback.preview', { kind: 'resend', sessionId, turn: 2, model })
    expect(defaults(preview).files).toEqual([{ path: 'one.txt' }])
    expect(await askHost(dsh, 'rollback.apply', defaults(preview))).toMatchObject({ ok: false })
    expect(files.tree()).toEqual(untouched)
    expect(await childrenOf(dsh, sessionId)).toEqual([])
    expect((await callHost(dsh, 'history.list', { limit: 9 })).items).toEqual([])
  })

  await test.step('bad requests change nothing', async () => {
    const preview = await previewUndo(dsh, sessionId, 'Covered')
    const codeOf = async (name: string, request: object) => (await askHost(dsh, name, request)).refusal.code
    expect(await codeOf('rollback.apply', { ...defaults(preview), files: [{ path: 'zero.txt' }] })).toBe('bad-request')
    expect(await codeOf('rollback.apply', { ...defaults(preview), previewId: 'gone' })).toBe('stale')
    expect(await codeOf('rollback.preview', { kind: 'undo', sessionId, messageId: 'none' })).toBe('no-prompt')
    await dsh.prompt(sessionId, 'One more')
    expect(await codeOf('rollback.apply', defaults(preview))).toBe('stale')
    expect(files.read('one.txt')).toBe('1\n')
  })

  await test.step('a start settles the restore that a dead process left', async () => {
    const messageIds = (await dsh.events(sessionId))
      .filter(({ type, data }) => type === 'user/message' && data.content[0].text.startsWith('Covered'))
      .map(({ data }) => data.id)
    async function dieAfterTheFiles(branchId: string) {
      await dsh.stop('SIGKILL')
      const store = openCheckpointStore({ folder: join(dsh.home, 'message-forge/checkpoints') })
      const { plan } = await store.planUndo({ workspace: dsh.workspace, sessionId, messageIds })
      await store.apply({
        planId: plan.id,
        sessionId,
        details: { version: 1, kind: 'undo', proof: { sessionId: branchId } },
      })
      await store.close()
      expect(files.tree()['one.txt']).toBeUndefined()
      await dsh.start()
    }
    await dieAfterTheFiles('session-never-made')
    await expect.poll(() => files.tree()['one.txt']).toBe('644 1\n')

    const { open } = await callHost(dsh, 'rollback.apply', {
      ...defaults(await previewUndo(dsh, sessionId, 'Covered')),
      files: [],
    })
    await dieAfterTheFiles(open)
    await expect
      .poll(async () => (await callHost(dsh, 'history.list', { limit: 1 })).items[0])
      .toMatchObject({ state: 'done', files: { total: 1 } })
    expect(files.tree()['one.txt']).toBeUndefined()
  })
})
