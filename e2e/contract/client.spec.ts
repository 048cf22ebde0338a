// One contract for every Client adapter, in a browser: the real DSH's page, and fakes of the newer ones.
import type { Page } from '@playwright/test'
import { addModels, Chat, IMAGE, lastConversation, namedSession, newSessionFrom } from '../dsh-tab/chat.ts'
import type { Dsh } from '../rig/dsh.ts'
import { expect } from '../rig/fixtures.ts'
import { FAKES, judged, test } from './subjects.ts'

test.use({ permissions: ['clipboard-read', 'clipboard-write'] })

interface Shell {
  open(sessionId: string, title: string): Promise<unknown>
  send(): Promise<unknown>
}

async function fakeShell(page: Page, dsh: Dsh): Promise<Shell> {
  await page.goto(dsh.pageUrl)
  const click = (name: string) => page.getByRole('button', { name, exact: true }).click()
  return { open: click, send: () => click('Send') }
}

async function expectContract(page: Page, dsh: Dsh, shell: Shell) {
  const chat = new Chat(page)
  const sessionId = await namedSession(dsh, 'Contract')
  await dsh.call('session.prompt', { sessionId, mode: 'queue', content: [IMAGE, { type: 'text', text: 'Look.' }] })
  await shell.open(sessionId, 'Contract')

  const retried = await newSessionFrom(dsh, () => chat.button('Retry').click())
  await expect(chat.pager, 'the branch is opened').toContainText(/2\s*\/\s*2/)

  await chat.composer.fill('Typed ahead.')
  await chat.button('Edit prompt').click()
  await expect(chat.composer).toHaveDraft('Look.')
  await expect(chat.composer).toBeFocused()
  await chat.composer.fill('Look again.')
  const edited = await newSessionFrom(dsh, shell.send)
  expect(lastConversation(dsh)).toEqual([expect.stringContaining('Look again.'), 'user: [image]'])
  await expect(chat.pager).toContainText(/3\s*\/\s*3/)
  await expect(chat.composer, 'what was typed comes along').toHaveDraft('Typed ahead.')

  await chat.openTab()
  await expect(chat.frame.getByRole('article').filter({ hasText: 'You said' })).toHaveCount(1)
  await dsh.prompt(edited, 'More.')
  await expect(chat.frame.getByRole('article').filter({ hasText: 'You said: More.' }), 'the tab follows').toBeVisible()

  await chat.frame.getByRole('link', { name: 'All sessions' }).click()
  await chat.frame.getByRole('link', { name: 'Status' }).click()
  await chat.frame.getByRole('button', { name: 'Copy for a bug report' }).click()
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/^Message Forge \d.*\nDSH .*format v\d[^]*\nretry: on\n/)
  await chat.shoot(`status-${test.info().titlePath[1]}`)
  await judged(dsh, [retried, edited])
}

test('the real page keeps the contract', async ({ stoppedDsh: dsh, page }) => {
  test.slow()
  await dsh.installPlugin()
  addModels(dsh)
  await dsh.start()
  const chat = new Chat(page)
  await chat.enter(dsh)
  await expectContract(page, dsh, { open: (_, title) => chat.open(title), send: () => chat.composer.press('Enter') })
})

for (const release of FAKES) {
  test.describe(release.name, () => {
    test.use({ release })
    test('keeps the contract', async ({ fakeDsh: dsh, page }) => expectContract(page, dsh, await fakeShell(page, dsh)))
  })
}

test('an edited prompt takes no new file, and leaves no echo behind', async ({ fakeDsh: dsh, page }) => {
  const [chat, shell, sessionId] = [new Chat(page), await fakeShell(page, dsh), await dsh.createSession()]
  await dsh.prompt(sessionId, 'Read.')
  await shell.open(sessionId, '')
  await chat.button('Edit prompt').click()
  await expect(chat.composer).toHaveDraft('Read.')
  await page.locator('[type=file]').setInputFiles({ name: 'a.txt', mimeType: 'text/plain', buffer: Buffer.from('a') })
  await shell.send()
  await expect(page.getByText('takes no new ones')).toBeVisible()
  await expect(chat.button('Remove a.txt')).toBeVisible()
  await expect(page.getByText('Sending Read.')).toHaveCount(0)

  await chat.button('Cancel').click()
  await chat.composer.fill('Next.')
  await shell.send()
  await expect(page.getByText('You said: Next.')).toBeVisible()
  expect(await dsh.sessions()).toHaveLength(1)
})

test.describe(FAKES[2].name, () => {
  test.use({ release: FAKES[2] })

  test('an edited prompt takes a new image, which DSH would upload', async ({ fakeDsh: dsh, page }) => {
    const [chat, shell, sessionId] = [new Chat(page), await fakeShell(page, dsh), await dsh.createSession()]
    await dsh.prompt(sessionId, 'Look.')
    await shell.open(sessionId, '')
    await chat.button('Edit prompt').click()
    await expect(chat.button('Cancel')).toBeVisible()
    await expect(chat.composer).toBeFocused()
    const image = { name: 'a.png', mimeType: 'image/png', buffer: Buffer.from(IMAGE.data, 'base64') }
    await page.locator('[type=file]').setInputFiles(image)
    await newSessionFrom(dsh, shell.send)
    expect(lastConversation(dsh)).toEqual([expect.stringContaining('Look.'), 'user: [image]'])
  })

  test("DSH's row draws the diffs of a patch", async ({ fakeDsh: dsh, page }) => {
    await fakeShell(page, dsh)
    const diffs = ['a', 'b'].map((path) => ({ path, oldText: null, newText: 'new' }))
    await page.evaluate((block) => window.drawEdit(block), { call: { argsRaw: '{"patch":"…"}' }, meta: { diffs } })
    await expect(page.locator('aside')).toHaveText('a: +new b: +new')
  })
})

test('a shell that does not load the app says how to open it', async ({ fakeDsh: dsh, page }) => {
  await page.route('**/api/message-forge/**', (route) => route.fulfill({ status: 404, body: 'not found' }))
  const chat = new Chat(page)
  await (await fakeShell(page, dsh)).open(await dsh.createSession(), '')
  await chat.openTab()
  await expect(page.getByText(/^node ".*dist.cli.message-forge.js" open$/)).toBeVisible()
  await chat.shoot('no-app')
})
