import { basename, dirname } from 'node:path'
import { contentOf, fingerprintOf } from '../../workers/engine/edits/content.ts'
import { callHost, namedSession, said } from '../dsh-tab/chat.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { scripted } from '../support/rig/model-script.ts'
import {
  bash,
  buttonOf,
  childrenOf,
  composerOf,
  defaults,
  dialogOf,
  filesOf,
  openSession,
  projectIn,
} from './rollback.ts'

test.use({ withPlugin: true, actionTimeout: 30_000 })
test.describe.configure({ timeout: 300_000 })

test('Retry, Edit prompt and the pager bring their files, and one history undoes edits and repairs', async ({
  dsh,
  dshPage: page,
}) => {
  const files = filesOf(dsh)
  const dialog = dialogOf(page)
  files.write({ 'log.txt': 'start\n' })
  const sessionId = await namedSession(dsh, 'Tries')
  await dsh.prompt(sessionId, 'Hello')
  await dsh.prompt(sessionId, 'Append', bash('echo run >> log.txt; echo a > a.txt'))
  files.write({ 'mine.txt': 'mine\n' })
  const first = files.tree()
  const showsAttempt = (place: string) => expect(page.getByText(place, { exact: true })).toBeVisible()
  await openSession(page, 'Tries')

  await test.step('Retry starts from the files as they were', async () => {
    await buttonOf(page, 'Retry').nth(1).click()
    await buttonOf(dialog, 'Cancel').click()
    expect(await childrenOf(dsh, sessionId)).toEqual([])
    await buttonOf(page, 'Retry').nth(1).click()
    await buttonOf(dialog, 'Roll back and retry').click()
    await showsAttempt('2/2')
    expect(files.tree()).toEqual(first)
    await expect(buttonOf(page, 'Compare files')).toBeVisible()
    await expect(buttonOf(page, 'Use its files')).toBeHidden()
  })
  const [retryId] = await childrenOf(dsh, sessionId)

  await test.step('Edit prompt touches no file until it is sent', async () => {
    const edited = scripted('Other way', bash('echo other >> log.txt; echo b > b.txt'))
    await buttonOf(page, 'Edit prompt').nth(1).click()
    await expect(composerOf(page)).toHaveDraft(/^Append/)
    await composerOf(page).fill(edited)
    await composerOf(page).press('Enter')
    await buttonOf(dialog, 'Cancel').click()
    await expect(composerOf(page)).toHaveDraft(edited)
    expect(files.tree()).toEqual(first)
    await composerOf(page).press('Enter')
    await buttonOf(dialog, 'Roll back and send').click()
    await showsAttempt('3/3')
    expect(files.tree()).toEqual({ 'log.txt': '644 start\nother\n', 'b.txt': '644 b\n', 'mine.txt': '644 mine\n' })
  })
  const third = files.tree()
  const [editedId] = await childrenOf(dsh, retryId)

  await test.step('two attempts are compared', async () => {
    await buttonOf(page, 'Compare files').click()
    await expect(dialog.getByRole('listitem')).toHaveText([
      /a\.txt.*Only in the other/,
      /log\.txt.*Differs/,
      /b\.txt.*Only in this one/,
    ])
    const log = dialog.getByRole('listitem').nth(1)
    await expect(log.getByRole('deletion')).toHaveText('run')
    await expect(log.getByRole('insertion')).toHaveText('other')
    await buttonOf(dialog, 'Close').click()
  })

  async function pageTo(way: RegExp, ...places: string[]) {
    for (const place of places) {
      await page.getByRole('button', { name: way }).click()
      await showsAttempt(place)
    }
  }
  async function useItsFiles() {
    await buttonOf(page, 'Use its files').click()
    await buttonOf(dialog, 'Use these files').click()
    await expect(page.locator('.forge-dialog')).toHaveCount(0)
    await expect(buttonOf(page, 'Use its files')).toBeHidden()
  }
  await test.step('the pager knows whose files are on disk, whichever attempts it has passed', async () => {
    await pageTo(/^Previous/, '2/3', '1/3')
    expect(files.tree()).toEqual(third)
    await useItsFiles()
    expect(files.tree()).toEqual(first)
    await pageTo(/^Next/, '2/3', '3/3')
    await useItsFiles()
    expect(files.tree()).toEqual(third)
  })

  await test.step('a retry that keeps the files builds on them', async () => {
    await buttonOf(page, 'Retry').nth(1).click()
    await buttonOf(dialog, 'Keep the files').click()
    await showsAttempt('4/4')
    expect(files.read('log.txt')).toBe('start\nother\nother\n')
    await pageTo(/^Previous/, '3/4')
    await useItsFiles()
    expect(files.tree()).toEqual(third)
  })

  await test.step('the history undoes an edit and a repair', async () => {
    const hello = (await dsh.events(editedId)).find(({ type }) => type === 'user/message').data
    const edits = [
      {
        kind: 'user',
        messageId: hello.id,
        base: fingerprintOf(contentOf(hello.content)),
        patch: { texts: ['Goodbye'] },
      },
    ]
    expect(
      await callHost(dsh, 'edits.apply', { sessionId: editedId, edits, scrubs: [], asBranch: false }),
    ).toMatchObject({
      ok: true,
    })
    const log = dsh.logPath(sessionId)
    const place = [dirname(dirname(log)), dirname(log), log].map((path) => basename(path))
    await callHost(dsh, 'logs.import', { from: { place }, workspaceId: dsh.workspaceId, title: 'Mended' })
    const mended = page.getByRole('treeitem').getByText('Mended', { exact: true })
    await expect(mended).toBeVisible()

    await page.getByRole('tab', { name: 'Message Forge' }).click()
    const app = page.frameLocator('.forge-tab iframe')
    await app.getByRole('link', { name: 'History' }).click()
    for (const [name, confirm] of Object.entries({ 'Repaired a session': 'Undo', 'Applied edits': 'Bring back' })) {
      const entry = app.getByRole('listitem').filter({ hasText: name })
      await buttonOf(entry, 'Undo').click()
      await buttonOf(dialog, confirm).click()
      await expect(entry).toContainText('Undone')
    }
    await expect(mended).toBeHidden()
    await expect(app.getByRole('listitem').filter({ hasText: 'Brought back' })).toHaveCount(2)
  })

  expect(dsh.output).not.toContain('message-forge:')
  await page.close()
  const conversation = (prompt: string) => [
    ...['user: Hello', 'assistant: You said: Hello', `user: ${prompt}`],
    ...['call: bash', expect.stringMatching(/^tool: /), 'assistant: Done.'],
  ]
  await expectHealthy(dsh, { [retryId]: conversation('Append'), [editedId]: conversation('Other way') })
})

test('an attempt whose work was all reverted can be switched back to', async ({ dsh, dshPage: page }) => {
  const [files, dialog] = [filesOf(dsh), dialogOf(page)]
  files.write({ 'log.txt': 'start\n' })
  const sessionId = await namedSession(dsh, 'Emptied')
  await dsh.prompt(sessionId, 'Hello')
  const before = files.tree()
  await dsh.prompt(sessionId, 'Append', bash('echo run >> log.txt'))
  const first = files.tree()
  await openSession(page, 'Emptied')
  await buttonOf(page, 'Retry').nth(1).click()
  await buttonOf(dialog, 'Roll back and retry').click()
  await expect(page.getByText('2/2', { exact: true })).toBeVisible()
  await buttonOf(page, 'Revert turn').click()
  await buttonOf(dialog, 'Revert').click()
  await expect(page.getByText('Reverted changes to 1 file')).toBeVisible()

  for (const [pager, place, tree] of [
    [/^Previous/, '1/2', first],
    [/^Next/, '2/2', before],
  ]) {
    await page.getByRole('button', { name: pager }).click()
    await expect(page.getByText(place, { exact: true })).toBeVisible()
    await buttonOf(page, 'Use its files').click()
    await buttonOf(dialog, 'Use these files').click()
    await expect(page.locator('.forge-dialog')).toHaveCount(0)
    expect(files.tree()).toEqual(tree)
  }
})

test('undoing a rollback after a further Retry previews and takes out the attempt that is in view', async ({ dsh }) => {
  const project = await projectIn(dsh, 'Onward')
  await project.prompt('One')
  await project.prompt('Two', bash('echo two > two.txt'))
  const { open: undoneId } = await project.undo('Two')
  const [{ id: entryId }] = (await callHost(dsh, 'history.list', { limit: 1 })).items
  await dsh.prompt(undoneId, 'Three')
  const { sessionId: retryId } = await callHost(dsh, 'turn.retry', { sessionId: undoneId, turn: 2 })
  await dsh.waitForIdle(retryId)
  await dsh.prompt(retryId, 'Four', bash('echo four > four.txt'))

  const preview = await callHost(dsh, 'rollback.preview', { kind: 'revert', entryId })
  const leaving = preview.chat.leaving.items.map(({ role, text }) => `${role}: ${text.split(' @@')[0]}`)
  expect(leaving).toEqual([...said('Three'), 'user: Four', 'assistant: Done.'])
  expect(await callHost(dsh, 'rollback.apply', defaults(preview))).toMatchObject({ open: project.sessionId })
  expect(Object.keys(project.tree())).toEqual(['two.txt'])

  const [{ id: latest }] = (await callHost(dsh, 'history.list', { limit: 1 })).items
  const again = await callHost(dsh, 'rollback.preview', { kind: 'revert', entryId: latest })
  expect(await callHost(dsh, 'rollback.apply', defaults(again))).toMatchObject({ open: retryId })
  expect(Object.keys(project.tree())).toEqual(['four.txt'])
  const four = ['user: Four', 'call: bash', 'tool: (no output)', 'assistant: Done.']
  await expectHealthy(dsh, { [retryId]: [...said('One'), ...said('Three'), ...four] })
})
