// One contract for both Client adapters, in DSH's own page.
import { addModels, Chat, IMAGE, lastConversation, namedSession, newSessionFrom } from '../dsh-tab/chat.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { judged } from './subjects.ts'

test.use({ permissions: ['clipboard-read', 'clipboard-write'] })

test("DSH's page keeps the contract", { tag: '@oldest' }, async ({ stoppedDsh: dsh, page }) => {
  test.slow()
  await dsh.installPlugin()
  addModels(dsh)
  await dsh.start()
  const chat = new Chat(page)
  await chat.enter(dsh)
  const sessionId = await namedSession(dsh, 'Contract')
  await dsh.call('session.prompt', { sessionId, mode: 'queue', content: [IMAGE, { type: 'text', text: 'Look.' }] })
  await chat.open('Contract')

  const retried = await newSessionFrom(dsh, () => chat.button('Retry').click())
  await expect(chat.pager, 'the branch is opened').toContainText(/2\s*\/\s*2/)

  await chat.composer.fill('Typed ahead.')
  await chat.button('Edit prompt').click()
  await expect(chat.composer).toHaveDraft('Look.')
  await expect(chat.composer).toBeFocused()
  await chat.composer.fill('Look again.')
  const edited = await newSessionFrom(dsh, () => chat.composer.press('Enter'))
  expect(lastConversation(dsh)).toEqual([expect.stringContaining('Look again.'), 'user: [image]'])
  await expect(chat.pager).toContainText(/3\s*\/\s*3/)
  await expect(chat.composer, 'what was typed comes along').toHaveDraft('Typed ahead.')

  await chat.openTab()
  await expect(chat.iframe.getByRole('article').filter({ hasText: 'You said' })).toHaveCount(1)
  await dsh.prompt(edited, 'More.')
  await expect(chat.iframe.getByRole('article').filter({ hasText: 'You said: More.' }), 'the tab follows').toBeVisible()

  await chat.iframe.getByRole('link', { name: 'All sessions' }).click()
  await chat.iframe.getByRole('link', { name: 'Status' }).click()
  await chat.iframe.getByRole('button', { name: 'Copy for a bug report' }).click()
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/^Message Forge \d.*\nDSH .*format v\d[^]*\nretry: on\n/)
  await chat.shoot(`status-${dsh.release.version}`)
  await judged(dsh, [retried, edited])
})
