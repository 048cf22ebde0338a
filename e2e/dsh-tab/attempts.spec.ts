// Moving between attempts, editing prompts and /rewind, as the user sees them in the chat.
import { contentOf, fingerprintOf } from '../../workers/engine/edits/content.ts'
import { bash, buttonOf, defaults, dialogOf, filesOf, previewUndo } from '../rollback/rollback.ts'
import type { Dsh } from '../support/rig/dsh.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { callHost, Chat, lastConversation, namedSession, newSessionFrom, said } from './chat.ts'

test.use({ withPlugin: true, actionTimeout: 20_000, viewport: { width: 1280, height: 860 } })
test.setTimeout(360_000)

const longReply = (name: string) => ({
  text: Array.from({ length: 25 }, (_, at) => `${name}, paragraph ${at + 1}.`).join('\n\n'),
  chunk: 10_000,
})

/** Enough short turns for DSH to load only the later ones. */
async function addTurns(dsh: Dsh, sessionId: string, count: number) {
  const drafts = Array.from({ length: count }, (_, at) => ({
    prompt: `Filler ${at}`,
    reasoning: '',
    calls: [],
    reply: 'Ok.',
  }))
  expect(await callHost(dsh, 'edits.inject', { sessionId, drafts })).toMatchObject({ ok: true })
}

test('the pager keeps its place and the focus (C2), and Apply as a branch the scroll position, with a word (C4)', async ({
  dsh,
  page,
}) => {
  const chat = new Chat(page)
  const original = await namedSession(dsh, 'Essay')
  for (const name of ['One', 'Two', 'Three', 'Four']) {
    dsh.model.queue.push(longReply(name))
    await dsh.prompt(original, name)
  }
  await addTurns(dsh, original, 40)
  dsh.model.queue.push(longReply('Other'))
  const content = [{ type: 'text', text: 'Two, otherwise' }]
  const edited = await newSessionFrom(dsh, () => callHost(dsh, 'turn.edit', { sessionId: original, turn: 2, content }))
  await chat.enter(dsh)
  await chat.open('Essay')
  await page.reload()
  const topOf = async (locator) => Math.round((await locator.boundingBox()).y)
  const expectAt = (locator, top: number) =>
    expect.poll(async () => Math.abs((await topOf(locator)) - top)).toBeLessThan(3)

  await test.step('to a turn that DSH would not have loaded, and back by keyboard', async () => {
    await expect(chat.pager).toBeInViewport()
    const top = await topOf(chat.pager)
    await chat.pageTo('Previous', '1/2')
    await expect(chat.button('Previous attempt')).toBeFocused()
    await expectAt(chat.pager, top)
    await expect(page.getByText('Two, paragraph 25.')).toBeInViewport()
    await chat.shoot('paged')
    await chat.button('Next attempt').press('Enter')
    await expect(chat.pager).toContainText('2/2')
    await expect(chat.button('Next attempt')).toBeFocused()
    await expect(page.getByText('Other, paragraph 25.')).toBeInViewport()
  })

  const applied = await test.step('Apply as a branch', async () => {
    const reading = page.getByText('One, paragraph 12.', { exact: true })
    await page.mouse.move(700, 400)
    await page.mouse.wheel(0, (await topOf(reading)) - 300)
    await expectAt(reading, 300)
    await chat.openTab()
    await chat.iframe.getByRole('article').filter({ hasText: 'Other, paragraph' }).click()
    await chat.iframe.getByRole('button', { name: 'Exclude', exact: true }).click()
    const id = await newSessionFrom(dsh, () => buttonOf(chat.iframe, 'Apply').click())
    await expect(page.getByRole('status').filter({ hasText: 'Applied the edits in a new attempt' })).toBeVisible()
    await expect.poll(() => chat.rows()).toEqual([id])
    await expect(reading).toBeInViewport()
    return id
  })

  await test.step('an attempt that was left on the tab comes back in the chat, also at narrow width', async () => {
    await page.setViewportSize({ width: 400, height: 760 })
    await chat.pageTo('Previous', '2/3')
    await expect(page.getByText('Other, paragraph 25.')).toBeInViewport()
    for (const button of await chat.pager.getByRole('button').all()) await expect(button).toBeInViewport({ ratio: 1 })
    await chat.shoot('narrow')
  })

  await page.close()
  const opening = ['user: One', `assistant: ${longReply('One').text}`, 'user: Two, otherwise']
  await expectHealthy(dsh, { [applied]: opening, [edited]: [...opening, `assistant: ${longReply('Other').text}`] })
})

test('an edit is not discarded unasked (C3), counts turns as the chat does (C7), and Undo says that DSH is down (C6)', async ({
  dsh,
  page,
}) => {
  const chat = new Chat(page)
  const sessionId = await namedSession(dsh, 'Menu')
  await dsh.prompt(sessionId, 'One')
  await dsh.prompt(sessionId, 'Two')
  await dsh.prompt(sessionId, 'Three', bash('echo soup > menu.txt; echo Written'))
  await callHost(dsh, 'rollback.apply', defaults(await previewUndo(dsh, sessionId, 'Three'), false))
  // An edit of a tool's result needs a turn of its own, which the chat hides.
  const {
    id: messageId,
    source,
    content,
  } = (await dsh.events(sessionId)).find(({ type }) => type === 'tool/result').data.message
  const edit = {
    kind: 'tool',
    messageId,
    callId: source.callId,
    base: fingerprintOf(contentOf(content)),
    patch: { texts: ['Noted'] },
  }
  await callHost(dsh, 'edits.apply', { sessionId, edits: [edit], scrubs: [], asBranch: false })
  await dsh.prompt(sessionId, 'Four')
  expect((await callHost(dsh, 'turns.describe', { sessionId })).lastTurn).toBe(5)
  await chat.enter(dsh)
  await chat.open('Menu')
  const banner = page.getByRole('status').filter({ hasText: 'Editing the prompt' })
  const editTurn = (number: number) =>
    chat
      .button('Edit prompt')
      .nth(number - 1)
      .click()

  await editTurn(1)
  await expect(chat.composer).toHaveDraft('One')
  await editTurn(2)
  await expect(chat.composer, 'nothing was changed, so nothing is asked').toHaveDraft('Two')
  await chat.composer.fill('Two, at length')
  await editTurn(4)
  await expect(banner).toContainText('turn 2 Discard your changes, and edit turn 4 instead?')
  await page.setViewportSize({ width: 400, height: 760 })
  await chat.shoot('narrow-asking')
  await page.setViewportSize({ width: 1280, height: 860 })
  await chat.button('Keep editing').click()
  await expect(chat.composer).toHaveDraft('Two, at length')
  await editTurn(4)
  await chat.button('Discard').click()
  await expect(chat.composer).toHaveDraft('Four')
  await expect(banner).toContainText('Editing the prompt of turn 4')
  await chat.composer.fill('Four, briefly')
  const edited = await newSessionFrom(dsh, () => chat.composer.press('Enter'))
  const conversation = [...lastConversation(dsh), 'assistant: You said: Four, briefly']
  await chat.button('Compare attempts').click()
  await expect(dialogOf(page).getByRole('heading', { level: 1 })).toHaveText('Compare the attempts at turn 4')
  await expect(dialogOf(page).getByRole('region')).toHaveText([/You said: Four/, /You said: Four, briefly/])
  await buttonOf(dialogOf(page), 'Close').click()

  await dsh.stop()
  await chat.button('Undo').last().click()
  await expect(page.locator('.forge-dialog')).toContainText('DSH is not answering')
  await expect(page.locator('.forge-dialog')).not.toContainText('message-forge')
  await chat.shoot('down')
  await page.close()
  await dsh.start()
  await expectHealthy(dsh, { [edited]: conversation })
})

test('/rewind goes back by keyboard alone, to a prompt that is compacted and not loaded', async ({ dsh, page }) => {
  const [chat, files] = [new Chat(page), filesOf(dsh)]
  const sessionId = await namedSession(dsh, 'Shop')
  await dsh.prompt(sessionId, 'Hello')
  dsh.model.queue.push(bash('echo 2 > prices.txt; echo 5 > stock.txt'), longReply('Priced'))
  await dsh.prompt(sessionId, `Price the bread.\n${'Take your time. '.repeat(40)}Mind the rye.`)
  await addTurns(dsh, sessionId, 40)
  expect(await dsh.command(sessionId, '/compact')).toMatchObject({ kind: 'success' })
  await dsh.prompt(sessionId, 'Close up')
  await chat.enter(dsh)
  await chat.open('Shop')
  await expect(chat.flow).toContainText('You said: Close up')
  await expect(chat.flow).not.toContainText('Price the bread')
  const { keyboard } = page
  const options = page.getByRole('listbox', { name: /rewind/ }).getByRole('option')
  async function rewind() {
    await expect(chat.composer).toBeFocused()
    await keyboard.type('/rewind')
    await expect(page.getByRole('option', { name: /rewind/ })).toBeVisible()
    await keyboard.press('Enter')
    await expect(options).toHaveCount(43)
  }

  await rewind()
  await expect(options.first()).toHaveText(/^Close up\s*Turn 43$/)
  await keyboard.press('ArrowUp')
  await chat.shoot('rewind')
  await keyboard.type('stock.txt')
  await expect(options).toHaveText([/^Price the bread.*Turn 2 · 2 files: prices.txt, stock.txt$/])
  await keyboard.press('Enter')
  await expect(dialogOf(page).getByRole('heading', { level: 1 })).toBeFocused()
  await keyboard.press('Escape')
  await expect(chat.composer).toHaveDraft('')

  await rewind()
  await keyboard.type('the rye')
  await expect(options).toHaveCount(1)
  await keyboard.press('Enter')
  const confirm = buttonOf(dialogOf(page), 'Roll back')
  await expect(confirm).toBeEnabled()
  await expect(async () => {
    await keyboard.press('Tab')
    await expect(confirm).toBeFocused({ timeout: 100 })
  }).toPass({ intervals: [0], timeout: 60_000 })
  const rewound = await newSessionFrom(dsh, () => keyboard.press('Enter'))
  await expect(chat.composer).toHaveDraft(/^Price the bread[^]*the rye.$/)
  await expect(chat.composer).toBeFocused()
  expect(files.tree()).toEqual({})

  await page.close()
  await expectHealthy(dsh, { [rewound]: said('Hello') })
})

test('a branch has no snapshot of a session whose mention was edited out', async ({ dsh }) => {
  const links = []
  for (const [title, text] of Object.entries({ Oven: 'It takes 220 degrees', Bank: 'The code is <4711>' })) {
    const id = await namedSession(dsh, title)
    await dsh.prompt(id, text)
    links.push(`@[${title}](dsh-session:${Buffer.from(JSON.stringify(id)).toString('base64url')})`)
  }
  const original = await namedSession(dsh, 'Baking')
  dsh.model.queue.push({ text: 'Noted.' })
  await dsh.prompt(original, `Follow ${links.join(' and ')}`)
  await dsh.prompt(original, 'Go on')
  async function reword(sessionId: string, text: string, asBranch: boolean) {
    const { id: messageId, content } = (await dsh.events(sessionId)).find(({ type }) => type === 'user/message').data
    const edit = { kind: 'user', messageId, base: fingerprintOf(contentOf(content)), patch: { texts: [text] } }
    return (await callHost(dsh, 'edits.apply', { sessionId, edits: [edit], scrubs: [], asBranch })).value.sessionId
  }
  const factsIn = async (id: string) => new Set(JSON.stringify(await dsh.events(id)).match(/220 degrees|4711>/g))
  expect(await factsIn(original)).toEqual(new Set(['220 degrees', '4711>']))

  const withOne = await reword(original, 'Follow @Oven', true)
  expect(await factsIn(withOne)).toEqual(new Set(['220 degrees']))
  const inPlace = await reword(original, 'Follow nobody', false)
  const withNone = await newSessionFrom(dsh, () => callHost(dsh, 'turn.retry', { sessionId: inPlace, turn: 2 }))
  expect(await factsIn(withNone)).toEqual(new Set())

  const rest = ['assistant: Noted.', ...said('Go on')]
  await dsh.prompt(withOne, 'More')
  expect(lastConversation(dsh).join()).toMatch(/Follow @Oven[^]*220 degrees/)
  await expectHealthy(dsh, {
    [withOne]: [...lastConversation(dsh), 'assistant: You said: More'],
    [withNone]: ['user: Follow nobody', ...rest],
  })
})
