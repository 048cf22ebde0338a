// A prompt is all that the user sent, and comes back whole.
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { dialogOf } from '../rollback/rollback.ts'
import { addModels, callHost, Chat, IMAGE, lastConversation, namedSession, newSessionFrom } from './chat.ts'

test.use({ withPlugin: true, actionTimeout: 30_000, viewport: { width: 1280, height: 860 } })
test.setTimeout(360_000)

const said = (text: string) => [`user: ${text}`, `assistant: You said: ${text}`]
const textFile = (name: string) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(`The text of ${name}`) })
const PIXEL = { name: 'pixel.png', mimeType: 'image/png', buffer: Buffer.from(IMAGE.data, 'base64') }

async function undoLast(chat: Chat) {
  await chat.button('Undo').last().click()
  await dialogOf(chat.page).getByRole('button', { name: 'Roll back', exact: true }).click()
}

test('mentions, images and files survive Retry, Undo and Edit prompt', async ({ stoppedDsh: dsh, page }) => {
  addModels(dsh)
  await dsh.start()
  const chat = new Chat(page)
  await dsh.prompt(await namedSession(dsh, 'Recipes [old]'), 'The oven takes 220 degrees')
  const original = await namedSession(dsh, 'Baking')
  await dsh.prompt(original, 'One')
  await chat.enter(dsh)
  await chat.open('Baking')
  const remove = (what: string) => chat.button(`Remove ${what}`)
  async function attach(...files) {
    await page.locator('[data-composer-card] [type=file]').setInputFiles(files)
    for (const { name } of files)
      await expect(page.getByRole('button', { name: new RegExp(`^Remove .*${name}`) })).toBeAttached()
  }
  /** DSH refuses to send while a file uploads. */
  async function send() {
    await expect(chat.button('Send message')).toBeEnabled()
    dsh.model.queue.push({ text: 'Noted.' })
    await chat.composer.press('Enter')
  }
  async function lastPrompt(sessionId: string) {
    const events = await dsh.events(sessionId)
    const { content } = events.findLast(({ type, data }) => type === 'user/message' && data.source.kind === 'user').data
    return content.map((block) => block.text ?? block.attachment.name)
  }

  await chat.composer.pressSequentially('Follow @Reci')
  await page.getByRole('option', { name: /Recipes/ }).click()
  await attach(textFile('notes.txt'), PIXEL)
  await send()
  await expect(chat.button('Retry')).toHaveCount(2)
  const asked = lastConversation(dsh)
  expect(asked.join()).toMatch(/notes\.txt[^]*Follow @Recipes \[old\][^]*220 degrees/)

  await test.step('Retry sends the same request', async () => {
    dsh.model.queue.push({ text: 'Noted again.' })
    await newSessionFrom(dsh, () => chat.button('Retry').last().click())
    expect(lastConversation(dsh)).toEqual(asked)
    await expect(chat.flow).toContainText('Noted again.')
  })

  await test.step('so does sending what Undo gave back, even after a look at another session', async () => {
    const id = await newSessionFrom(dsh, () => undoLast(chat))
    await expect(remove('file notes.txt')).toBeAttached()
    await expect(chat.composer).toHaveDraft(/^Follow .?Recipes \[old\]$/)
    await chat.shoot('undone-prompt')
    await chat.open('Recipes [old]')
    await chat.open('Baking')
    await expect(remove('image pixel.png')).toBeAttached()
    await send()
    await expect(chat.button('Retry')).toHaveCount(2)
    expect(await lastPrompt(id)).toEqual(['notes.txt', 'pixel.png', 'Follow @Recipes [old]'])
    expect(lastConversation(dsh)).toEqual(asked)
  })

  const edited = await test.step('an edit shows its attachments, keeps them, and takes a new file', async () => {
    await chat.button('Edit prompt').last().click()
    await remove('file notes.txt').click({ force: true })
    await chat.open('Recipes [old]')
    await chat.open('Baking')
    await expect(remove('image pixel.png')).toBeAttached()
    await page.reload()
    await expect(remove('image pixel.png')).toBeAttached()
    await expect(remove('file notes.txt')).toHaveCount(0)
    await attach(textFile('prices.txt'))
    await chat.shoot('editing-attachments')
    const id = await newSessionFrom(dsh, send)
    expect(await lastPrompt(id)).toEqual(['pixel.png', 'prices.txt', 'Follow @Recipes [old]'])
    expect(lastConversation(dsh).join()).toMatch(/prices\.txt[^]*220 degrees/)
    expect(lastConversation(dsh).join()).not.toContain('notes.txt')
    return id
  })

  await page.close()
  await expectHealthy(dsh, { [edited]: [...lastConversation(dsh), 'assistant: Noted.'] })
})

test('Continue goes ahead of the queue, an undone steer ends quietly, and a retried /plan ends', async ({
  dsh,
  page,
}) => {
  const chat = new Chat(page)
  const [stopped, steered, planned] = [
    await namedSession(dsh, 'Stopped'),
    await namedSession(dsh, 'Steered'),
    await namedSession(dsh, 'Planned'),
  ]
  await dsh.send(stopped, 'Count', { text: 'One, two', hang: true })
  await dsh.waitForHangingReply(stopped, 'One, two')
  await dsh.send(stopped, 'Queued')
  await dsh.call('session.cancel', { sessionId: stopped })
  await dsh.waitForIdle(stopped)

  await chat.enter(dsh)
  await chat.open('Stopped')
  dsh.model.queue.push({ text: 'three.' })
  await chat.button('Continue').click()
  await expect(chat.flow).toContainText('You said: Queued')
  const counted = [
    'user: Count',
    'assistant: One, two',
    'user: Continue from where you left off',
    'assistant: three.',
    ...said('Queued'),
  ]

  const slow = 'Slowly, slowly, slowly done.'
  await dsh.send(steered, 'Work', { text: slow, chunk: 1, delay: 100 })
  await expect.poll(() => lastConversation(dsh)).toEqual(['user: Work'])
  await dsh.call('session.prompt', { sessionId: steered, mode: 'steer', content: [{ type: 'text', text: 'Left' }] })
  await chat.open('Steered')
  await expect(chat.flow).toContainText('You said: Left')
  await dsh.waitForIdle(steered)
  await chat.shoot('steered')
  const unsteered = await newSessionFrom(dsh, () => undoLast(chat))
  await expect(chat.composer).toHaveDraft('Left')
  await expect(chat.flow).toContainText(slow)
  await expect(chat.flow).not.toContainText('exited')
  await chat.shoot('unsteered')

  await dsh.command(planned, '/plan Bake')
  await chat.open('Planned')
  const replanned = await newSessionFrom(dsh, () => chat.button('Retry').click())
  await expect(chat.pager).toContainText('2/2')
  await expect(chat.flow).toContainText('Plan mode on')
  await expect(chat.flow).not.toContainText('Running…')
  expect((await callHost(dsh, 'turns.describe', { sessionId: replanned })).prompted).toEqual([1])

  await page.close()
  await expectHealthy(dsh, {
    [stopped]: counted,
    [unsteered]: ['user: Work', `assistant: ${slow}`],
    [replanned]: said('Bake'),
  })
})
