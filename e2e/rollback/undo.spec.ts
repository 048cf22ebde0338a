import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { addModels, callHost, namedSession } from '../dsh-tab/chat.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { ROOT } from '../support/rig/paths.ts'
import { bash, buttonOf, childrenOf, composerOf, dialogOf, edit, filesOf, lines, openSession } from './rollback.ts'

test.use({ withPlugin: true, actionTimeout: 30_000 })
test.describe.configure({ timeout: 300_000 })
test.beforeEach(({ stoppedDsh }) => addModels(stoppedDsh))

const UPHEAVAL = [
  'rm run.sh && rmdir empty && mkdir -p made/deep && echo new > made/deep/新.txt && mv old.txt moved.txt',
  'printf x >> gbk.bin && chmod 644 private.txt && ln -sfn moved.txt link && echo lib2 > vendor/lib/lib.c',
  'echo .env > .gitignore && echo x > constructor',
].join(' && ')

test("Undo takes back the shell's and the tools' work, keeps the user's, and can be undone", async ({
  dsh,
  dshPage: page,
}) => {
  const files = filesOf(dsh)
  files.write({
    '.gitignore': '.env\nbuild/\n',
    '.env': 'KEY=old\n',
    'build/out.js': 'built\n',
    'shared.txt': lines(),
    'clash.txt': lines(),
    'bom.txt': '\ufeffone\r\ntwo\r\n',
    'gbk.bin': Buffer.from([0xc4, 0xe3, 0, 0xff]),
    'old.txt': 'old\n',
    'run.sh': '#!/bin/sh\n',
    'private.txt': 'mine\n',
    'vendor/lib/lib.c': 'lib\n',
  })
  files.run(
    'chmod 755 run.sh; chmod 600 private.txt; mkdir empty; ln -s old.txt link; git init -q .; git init -q vendor/lib',
  )
  const sessionId = await namedSession(dsh, 'Shop')
  const image = {
    type: 'image',
    mediaType: 'image/png',
    name: 'icon.png',
    data: readFileSync(join(ROOT, 'public/icon-192.png'), 'base64'),
  }
  await dsh.call('session.prompt', { sessionId, mode: 'queue', content: [image, { type: 'text', text: 'Hello' }] })
  await expect.poll(async () => (await dsh.events(sessionId)).some(({ type }) => type === 'turn/end')).toBe(true)
  const before = files.tree()
  await dsh.prompt(
    sessionId,
    'Change everything',
    bash(UPHEAVAL),
    ...edit('shared.txt', 'line 2\n', 'agent\n'),
    ...edit('clash.txt', 'line 2\n', 'agent\n'),
    ...edit('bom.txt', 'two', 'three'),
    ...edit('.env', 'old', 'new'),
    { text: 'Changed.' },
  )
  expect(files.read('.env')).toBe('KEY=new\n')
  files.write({ 'shared.txt': lines({ 2: 'agent', 10: 'mine' }), 'notes.md': 'my notes\n' })
  await dsh.prompt(sessionId, 'And more', bash('echo more > more.txt'))
  files.write({ 'clash.txt': lines({ 2: 'mine', 10: 'mine too' }) })

  const dialog = dialogOf(page)
  await test.step('the preview', async () => {
    await openSession(page, 'Shop')
    await expect(buttonOf(page, 'Undo')).toHaveCount(3)
    await buttonOf(page, 'Undo').nth(1).dblclick()
    await expect(buttonOf(dialog, 'Chat and files')).toHaveAttribute('aria-pressed', 'true')
    await expect(dialog.getByRole('list', { name: 'Messages that will go' }).getByRole('listitem')).toHaveText([
      /Change everything/,
      /Changed\./,
      /And more/,
      /Done\./,
    ])
    await expect(dialog.getByRole('list', { name: 'Commands that ran' }).getByRole('listitem')).toHaveText([
      UPHEAVAL,
      'echo more > more.txt',
    ])
    await expect(dialog.getByRole('list', { name: 'Changes that stay' })).toContainText('notes.md')
    await expect(dialog.getByRole('list', { name: 'Not covered' })).toContainText(/build.*ignored/)
    const names = await dialog.getByRole('checkbox').evaluateAll((boxes) => boxes.map((box) => box.ariaLabel))
    expect(names.slice(0, 4)).toEqual(['constructor', 'made/deep/新.txt', 'more.txt', '.env'])
    expect(names).toContain('moved.txt → old.txt')
    await expect(dialog.getByRole('checkbox', { name: 'clash.txt' })).not.toBeChecked()
    await expect(dialog.getByRole('status')).toContainText('1 file stays unless you choose')
    expect((await new AxeBuilder({ page }).include(['.forge-dialog iframe', 'main']).analyze()).violations).toEqual([])
    await expect(dialog.getByRole('listitem').filter({ hasText: 'KEY=old' })).toContainText('KEY=new')
  })

  await test.step('a file saved after the preview stops the rollback', async () => {
    await dialog.getByRole('checkbox', { name: 'more.txt' }).uncheck()
    await dialog.getByRole('checkbox').last().scrollIntoViewIfNeeded()
    files.write({ 'shared.txt': lines({ 2: 'agent', 10: 'mine', 12: 'late' }) })
    const untouched = files.tree()
    await buttonOf(dialog, 'Roll back').click()
    await expect(dialog.getByRole('alert')).toContainText('nothing was written')
    await expect(dialog.getByRole('alert')).toBeInViewport()
    expect(files.tree()).toEqual(untouched)
    expect(await childrenOf(dsh, sessionId)).toEqual([])
  })

  const after = files.tree()
  const restored = {
    ...before,
    'shared.txt': `644 ${lines({ 10: 'mine', 12: 'late' })}`,
    'clash.txt': `644 ${lines({ 10: 'mine too' })}`,
    'notes.md': after['notes.md'],
    'more.txt': after['more.txt'],
  }
  await test.step('Roll back', async () => {
    await dialog.getByRole('radio', { name: /keep my other changes/ }).check()
    await buttonOf(dialog, 'Roll back').click()
    await expect(composerOf(page)).toHaveDraft(/^Change everything/)
    await expect(buttonOf(page, 'Undo')).toHaveCount(1)
    await expect(page.getByText(/Rolled back the chat and \d+ files/)).toBeVisible()
    await expect(page.getByRole('treeitem', { selected: true })).toContainText('Shop')
    expect(files.tree()).toEqual(restored)
  })
  const [branchId] = await childrenOf(dsh, sessionId)

  await test.step('the button brings both back', async () => {
    await buttonOf(page, 'Undo rollback').click()
    await expect(dialog.getByRole('list', { name: 'Messages that will come back' })).toContainText('And more')
    await buttonOf(dialog, 'Bring back').click()
    await expect(buttonOf(page, 'Undo')).toHaveCount(3)
    expect(files.tree()).toEqual(after)
    expect(await callHost(dsh, 'attempts.list', { sessionId })).toEqual([])
    await expect(page.getByRole('treeitem').getByText('Shop', { exact: true })).toHaveCount(1)
  })

  await test.step('the history undoes that in turn', async () => {
    await page.getByRole('tab', { name: 'Message Forge' }).click()
    const app = page.frameLocator('.forge-tab iframe')
    await app.getByRole('link', { name: 'History' }).click()
    await expect(app.getByRole('list', { name: 'History' }).getByRole('listitem')).toHaveText([
      /^Brought back/,
      /^Rolled back.*Undone/,
    ])
    await expect(app.getByText('3 checkpoints · 2 rescue copies')).toBeVisible()
    await buttonOf(app, 'Undo').click()
    await buttonOf(dialog, 'Bring back').click()
    await expect(buttonOf(page, 'Undo rollback')).toBeVisible()
    expect(files.tree()).toEqual(restored)
  })

  await test.step('/rollback-undo, after a crash', async () => {
    await dsh.restart('SIGKILL')
    await page.reload()
    await expect(buttonOf(page, 'Undo rollback')).toBeVisible()
    await composerOf(page).fill('/rollback-undo')
    await expect(page.getByRole('option', { name: /rollback-undo/ })).toBeVisible()
    await composerOf(page).press('Enter')
    await expect(page.getByRole('status').filter({ hasText: /^Brought back the chat and \d+ files/ })).toBeVisible()
    await expect(page.getByRole('treeitem').getByText('Shop', { exact: true })).toHaveCount(1)
    await expect(buttonOf(page, 'Undo')).toHaveCount(3)
    expect(files.tree()).toEqual(after)
  })

  await test.step('the first prompt, chat only', async () => {
    await buttonOf(page, 'Undo').first().click()
    await buttonOf(dialog, 'Chat only').click()
    await buttonOf(dialog, 'Roll back').click()
    await expect(composerOf(page)).toHaveDraft('Hello')
    await expect(page.locator('[data-composer-card]').getByRole('img', { name: 'icon.png' })).toBeVisible()
    await expect(page.getByText('No file was changed.')).toBeVisible()
    expect(files.tree()).toEqual(after)
  })
  const blankId = (await childrenOf(dsh, sessionId)).find((id) => id !== branchId)

  expect(dsh.output).not.toContain('message-forge:')
  await page.close()
  // The branch of the undone rollback is archived, and DSH runs no turn in such a session.
  await callHost(dsh, 'attempts.visit', { sessionId: branchId })
  await expectHealthy(dsh, {
    [branchId]: ['user: Hello', 'user: [image]', 'assistant: You said: Hello'],
    [blankId]: [],
  })
})
