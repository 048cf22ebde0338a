import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { Chat, namedSession } from '../dsh-tab/chat.ts'
import type { Dsh } from '../support/rig/dsh.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { Editing } from './editing.ts'

test.use({ withPlugin: true, actionTimeout: 30_000, viewport: { width: 1500, height: 1100 } })

/** One browser on the session's tab. */
class Browser extends Editing {
  constructor(page: Page) {
    super(page.frameLocator('.forge-tab iframe'))
    this.page = page
    this.drafts = this.app.getByRole('list', { name: 'Drafts' }).getByRole('listitem')
  }

  async enter(dsh: Dsh) {
    const chat = new Chat(this.page)
    await this.page.addLocatorHandler(
      this.page.getByRole('dialog').getByRole('button', { name: 'Continue' }),
      (button) => button.click(),
    )
    await this.page.goto(dsh.pageUrl)
    await chat.open('Kept')
    await chat.openTab()
    await this.cards.first().waitFor()
  }

  /** Its work stays in the browser, as it did before DSH kept any. */
  cutOff = () =>
    this.page.route('**/message-forge-rpc/**', (route) =>
      route.request().postData()?.includes('work.sync') ? route.abort() : route.fallback(),
    )
  reconnect = () => this.page.unrouteAll({ behavior: 'wait' })

  openDraft = (text: string) => this.drafts.getByRole('button', { name: text }).click()
  expectDrafts = (...texts: string[]) =>
    expect
      .poll(async () => (await this.drafts.allInnerTexts()).map((text) => text.trim()).sort(), { timeout: 30_000 })
      .toEqual(texts.sort())
}

test('drafts and staged edits follow the user, and two browsers lose and revive nothing', async ({
  dsh,
  page,
  browser,
}) => {
  test.slow()
  const sessionId = await namedSession(dsh, 'Kept')
  await dsh.prompt(sessionId, 'First.')
  await dsh.prompt(sessionId, 'Second.')
  const stored = (file: string) => {
    const path = join(dsh.home, 'message-forge/work', file)
    return existsSync(path) ? readFileSync(path, 'utf8') : ''
  }
  const staged = () => stored(`staged/${sessionId}.json`)
  await using otherContext = await browser.newContext({ viewport: { width: 1500, height: 1100 }, locale: 'en-US' })
  const [one, two] = [new Browser(page), new Browser(await otherContext.newPage())]

  await test.step('existing work is carried over', async () => {
    await one.cutOff()
    await one.enter(dsh)
    await one.edit('User: First.', { Text: 'First, edited.' })
    await one.toScreen('Drafts')
    for (const Reply of ['Doomed', 'Contested', 'Untouched']) await one.writeDraft({ Reply })
    await one.expectDrafts('Doomed', 'Contested', 'Untouched')
    await page.getByRole('tab', { name: 'Chat' }).click()
    await page.evaluate(async () => {
      const { result } = await new Promise(
        (done) => (indexedDB.open('message-forge').onsuccess = ({ target }) => done(target)),
      )
      const store = result.transaction('records', 'readwrite').objectStore('records')
      await new Promise((done) => (store.delete(IDBKeyRange.bound(['exchanged'], ['exchanged', []])).onsuccess = done))
    })
    expect(stored('drafts.json') + staged()).toBe('')
    await one.reconnect()
    await new Chat(page).openTab()
    await expect.poll(staged).toContain('First, edited.')

    await two.enter(dsh)
    await expect(two.card(/First, edited/)).toBeVisible()
    await two.toScreen('Drafts')
    await expect(two.drafts).toHaveText([/Doomed/, /Contested/, /Untouched/])
  })

  await test.step('both work without hearing of each other', async () => {
    await one.cutOff()
    await two.openDraft('Doomed')
    await two.button('Delete').click()
    await two.openDraft('Contested')
    await two.field('Reply').fill('Contested by two')
    await two.toScreen('Cards')
    await two.button('Apply').click()
    await expect(two.tray).toBeHidden()
    await two.edit('User: Second.', { Text: 'Second, by two.' })
    await expect.poll(staged).toContain('Second, by two.')
    await expect.poll(() => stored('drafts.json')).toContain('Contested by two')

    await one.edit('User: Second.', { Text: 'Second, by one.' })
    await one.toScreen('Drafts')
    await one.openDraft('Contested')
    await one.field('Reply').fill('Contested by one')
    await one.button('Move up').click()
    await one.writeDraft({ Reply: 'Added' })
    await one.reconnect()
    await expect(one.app.getByText('Another browser changed the same text')).toBeVisible({ timeout: 30_000 })
    await two.toScreen('Drafts')
  })

  const drafts = ['Contested by one', 'Contested by two', 'Untouched', 'Added', 'Second, by two.\nincomplete']
  for (const each of [one, two]) await each.expectDrafts(...drafts)
  expect(stored('drafts.json') + staged()).not.toMatch(/Doomed|First, edited/)

  await test.step('on another port', async () => {
    await otherContext.close()
    await dsh.restartOnAnotherPort()
    await one.enter(dsh)
    await expect(one.card(/Second, by one/)).toBeVisible()
    await one.toScreen('Drafts')
    await one.expectDrafts(...drafts)
  })

  await page.close()
  await expectHealthy(dsh, {
    [sessionId]: [
      'user: First, edited.',
      'assistant: You said: First.',
      'user: Second.',
      'assistant: You said: Second.',
    ],
  })
})
