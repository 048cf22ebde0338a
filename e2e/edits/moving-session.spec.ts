// Staged work while its session goes on, or is replaced by a branch.
import { Chat, namedSession, newSessionFrom } from '../dsh-tab/chat.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { Editing } from './editing.ts'

test.use({ withPlugin: true })

test('Review lists later turns, a refusal ends with its cause, and edits follow a revert', async ({ dsh, page }) => {
  test.slow()
  const chat = new Chat(page)
  const editing = new Editing(chat.iframe)
  const sessionId = await namedSession(dsh, 'Moving')
  await dsh.prompt(sessionId, 'A pear')
  await chat.enter(dsh)
  await chat.open('Moving')
  await chat.openTab()

  await editing.replaceAll('pear', 'pear tree')
  await expect(editing.tray).toContainText('2 changes')
  await dsh.prompt(sessionId, 'Another pear')
  await expect(editing.tray).toContainText('4 changes')
  await page.getByRole('tab', { name: 'Chat' }).click()
  await dsh.prompt(sessionId, 'A last pear')
  await chat.openTab()
  await editing.button('Review').click()
  await expect(editing.review.locator('ins')).toHaveText(Array(6).fill(' tree'))
  await editing.review.getByRole('button', { name: 'Close' }).click()

  await editing.toScreen('Drafts')
  await editing.writeDraft({ Reply: 'Injected.' })
  await dsh.send(sessionId, 'Wait', { text: 'Sure.', hang: true })
  await dsh.waitForHangingReply(sessionId, 'Sure.')
  await editing.button('Inject').click()
  await expect(chat.iframe.getByRole('alert')).toContainText('The session is running')
  await dsh.call('session.cancel', { sessionId })
  await expect(chat.iframe.getByRole('alert')).toBeHidden()

  await editing.button('Inject').click()
  await expect(editing.card('Assistant: Injected.')).toBeVisible()
  await newSessionFrom(dsh, () => editing.button('Revert').click())
  await expect(editing.button('Revert')).toBeHidden()
  // The button goes before DSH has moved to the branch, which opens on its chat.
  await expect(page.getByRole('tab', { name: 'Chat', selected: true })).toBeVisible({ timeout: 60_000 })
  await chat.openTab()
  await expect(editing.tray).toContainText('6 changes')
  const applied = await newSessionFrom(dsh, () => editing.button('Apply').click())

  await page.close()
  const said = (prompt: string) => [`user: ${prompt} pear tree`, `assistant: You said: ${prompt} pear tree`]
  await expectHealthy(dsh, {
    [applied]: [...['A', 'Another', 'A last'].flatMap(said), 'user: Wait', 'assistant: Sure.'],
  })
})
