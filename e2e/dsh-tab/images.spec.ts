import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Dsh } from '../rig/dsh.ts'
import { expect, test } from '../rig/fixtures.ts'
import { expectHealthy } from '../rig/health.ts'
import { ROOT } from '../rig/paths.ts'
import { addModels, Chat, IMAGE, namedSession, newSessionFrom } from './chat.ts'

const LOGO = { ...IMAGE, name: 'logo.png', data: readFileSync(join(ROOT, 'public/icon-192.png'), 'base64') }

test.use({ withPlugin: true, actionTimeout: 30_000, viewport: { width: 1440, height: 900 } })
test.setTimeout(240_000)

test("the images of another DSH's export zip reach the chat and the model", async ({
  stoppedDsh: dsh,
  model,
  page,
}) => {
  const chat = new Chat(page)
  const { frame } = chat

  const buffer = await test.step('the sender exports with DSH’s own button', async () => {
    await using sender = new Dsh(model)
    await sender.installPlugin()
    addModels(sender)
    await sender.start()
    const sessionId = await namedSession(sender, 'Pictures')
    const content = [LOGO, IMAGE, { type: 'text', text: 'Compare these.' }]
    await sender.call('session.prompt', { sessionId, mode: 'queue', content })
    await chat.enter(sender)
    await chat.open('Pictures')
    await expect(chat.flow).toContainText('You said: Compare these.')
    await sender.waitForIdle(sessionId)
    const [download] = await Promise.all([page.waitForEvent('download'), chat.button('Session log').click()])
    return readFileSync(await download.path())
  })

  addModels(dsh)
  await dsh.start()
  await chat.enter(dsh)
  await chat.button('Import or repair').click()
  await frame.getByRole('link', { name: 'Library' }).click()
  await frame.locator('input[type=file]').setInputFiles({ name: 'export.zip', mimeType: 'application/zip', buffer })
  await frame.getByRole('link', { name: 'Continue in DSH' }).click()
  const id = await newSessionFrom(dsh, () => frame.getByRole('button', { name: 'Open as a new session' }).click())
  await expect(chat.flow.getByRole('img', { name: 'logo.png' })).toHaveJSProperty('naturalWidth', 192)

  await dsh.prompt(id, 'Again.')
  for (const { data } of [LOGO, IMAGE]) expect(JSON.stringify(model.lastChat().messages)).toContain(data)
  await page.close()
  await expectHealthy(dsh, {
    [id]: [
      ...['user: Compare these.', 'user: [image]', 'user: [image]', 'assistant: You said: Compare these.'],
      ...['user: Again.', 'assistant: You said: Again.'],
    ],
  })
})
