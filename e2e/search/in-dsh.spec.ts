import { spawnSync } from 'node:child_process'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathOf } from '../../workers/engine/format/location.ts'
import { callHost, Chat, namedSession } from '../dsh-tab/chat.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { BUILT_CLI, PRODUCT_NODE } from '../support/rig/paths.ts'
import { blog, checkout, damaged } from './sessions.ts'

test.use({ withPlugin: true, actionTimeout: 30_000 })

test('All sessions and the command search every session, and follow the folder', async ({ dsh, page }) => {
  test.slow()
  function put({ header, bytes }) {
    const path = join(dsh.sessionsFolder, ...pathOf(header))
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, bytes)
    return dirname(path)
  }
  const live = await namedSession(dsh, 'Live')
  await dsh.prompt(live, 'Hello.')
  const first = await namedSession(dsh, 'Retried')
  await dsh.prompt(first, 'Name a marmoset.', { text: 'Kiki.' })
  await dsh.prompt(first, 'A second marmoset, at first.', { text: 'Lulu.' })
  const content = [{ type: 'text', text: 'Another marmoset, on second thoughts.' }]
  const { sessionId: second } = await callHost(dsh, 'turn.edit', { sessionId: first, turn: 2, content })
  await dsh.waitForIdle(second)
  const chat = new Chat(page)
  await chat.enter(dsh)
  await chat.open('Live')
  await chat.openTab()
  const [, , blogFolder] = [checkout, damaged, blog].map(put)
  put({ header: { ...checkout.header, version: 0 }, bytes: checkout.older })

  const { iframe } = chat
  const box = iframe.getByRole('searchbox', { name: 'Search all sessions' })
  const results = iframe.getByRole('region', { name: 'Search results' })
  const titles = results.locator('.name')
  const toSessions = () => iframe.getByRole('link', { name: 'All sessions' }).click()
  const indexedText = () =>
    page.evaluate(async () => {
      const answer = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)))
      const database = await answer(indexedDB.open('message-forge'))
      const logs = IDBKeyRange.bound(['log'], ['log', []])
      return JSON.stringify(await answer(database.transaction('records').objectStore('records').getAll(logs)))
    })

  await test.step('formats and damage', async () => {
    await toSessions()
    await box.fill('webhook')
    await expect(titles).toHaveCount(2)
    await expect(results.getByRole('link', { name: /Why does the payment/ })).toHaveCount(1)
    await chat.shoot('search')
    await box.fill('albatross')
    await expect(titles).toHaveText(['Torn notes'])
    await iframe.getByRole('button', { name: 'Archived', exact: true }).click()
    await expect(titles).toHaveText([])
    await iframe.getByRole('button', { name: 'All', exact: true }).click()
  })

  await test.step('attempts are one conversation', async () => {
    await box.fill('marmoset role:user')
    await expect(titles).toHaveText(['Retried'])
    const hits = [/Name a marmoset/, /on second thoughts/, /at first.*Other attempt/]
    await expect(results.locator('.hit')).toHaveText(hits)
    await chat.shoot('search-attempts')

    const env = { ...process.env, DSH_HOME: dsh.home }
    const { stdout } = spawnSync(PRODUCT_NODE, [BUILT_CLI, 'search', 'marmoset role:user', '--json'], { env })
    const ids = [second, second, first].map((sessionId) => ({ sessionId }))
    expect(JSON.parse(String(stdout))).toMatchObject([{ title: 'Retried', sessionId: second, hits: ids }])

    await results.getByRole('link', { name: hits[2] }).click()
    await expect(iframe.locator('article[aria-current=true]')).toContainText('A second marmoset, at first.')
  })

  await test.step('a log that grows, and one that goes', async () => {
    await toSessions()
    await box.fill('量子纠缠')
    await expect(results).toContainText('Nothing was found.')
    await dsh.prompt(live, '请解释量子纠缠。')
    await expect(titles).toHaveText(['Live'], { timeout: 30_000 })

    await page.getByRole('tab', { name: 'Chat' }).click()
    expect(await indexedText()).toContain('zero downtime')
    rmSync(blogFolder, { recursive: true })
    await chat.openTab()
    await toSessions()
    await expect.poll(indexedText).not.toContain('zero downtime')
    await box.fill('webhook')
    await expect(titles).toHaveText(['Slow checkout'])
  })
})
