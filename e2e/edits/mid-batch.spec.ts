import { archived, Chat } from '../dsh-tab/chat.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { withTestPlugin } from '../support/rig/plugin.ts'
import { Editing } from './editing.ts'

test.use({ withPlugin: true, actionTimeout: 30_000, viewport: { width: 1500, height: 1100 } })

test('when DSH fails among the drafts, the page opens the branch that has them all', async ({
  stoppedDsh: dsh,
  page,
}) => {
  dsh.configure(withTestPlugin(new URL('../support/rig/mishap-plugin.js', import.meta.url)))
  await dsh.start()
  const sessionId = await dsh.createSession({ sessionId: 'error' })
  await dsh.call('session.rename', { sessionId, title: 'Unlucky' })
  await dsh.prompt(sessionId, 'Hi.')
  const [chat, editing] = [new Chat(page), new Editing(page.frameLocator('.forge-tab iframe'))]
  await chat.enter(dsh)
  await chat.open('Unlucky')
  await chat.openTab()
  await editing.edit('User: Hi.', { Text: 'Hello.' })
  await editing.toScreen('Drafts')
  const prompts = ['Apples', 'Pears', 'Plums']
  for (const prompt of prompts) {
    await editing.writeDraft({ 'Prompt (optional)': prompt, Reply: `${prompt}!` })
    await editing.app.getByRole('checkbox', { name: `Select ${prompt}` }).check()
  }
  await editing.button('Inject 3 drafts').click()

  await expect(chat.flow).toContainText(/Apples!.*Pears!.*Plums!/)
  await expect(chat.flow).not.toContainText('Scripted mishap')
  await expect(chat.listed('Unlucky')).toHaveCount(1)
  expect(await archived(dsh)).toEqual([sessionId])
  await chat.openTab()
  await expect(editing.card('User: Hello.'), 'the staged edit has come along').toContainText('edited')

  const branch = (await dsh.sessions()).find(({ parentSessionId }) => parentSessionId === sessionId)
  const drafted = prompts.flatMap((prompt) => [`user: ${prompt}`, `assistant: ${prompt}!`])
  await page.close()
  await expectHealthy(dsh, { [branch.sessionId]: ['user: Hi.', 'assistant: You said: Hi.', ...drafted] })
})
