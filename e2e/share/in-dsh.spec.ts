import { expect, test } from '../support/rig/fixtures.ts'
import { readFileSync } from 'node:fs'
import { KEY, readable, tracesOf } from './planted.ts'

test.use({ withPlugin: true })

test('the tab shares its session with a subagent, and imports the file read-only', async ({ dsh, dshPage: page }) => {
  const id = await dsh.createSession()
  await dsh.command(id, '/permission danger-full-access')
  await dsh.prompt(
    id,
    `Deploy with ${KEY}`,
    { tools: [['subagent', { description: 'Check', prompt: `Check ${KEY}`, run_in_background: false }]] },
    { text: 'Deployed.' },
  )
  await dsh.call('session.rename', { sessionId: id, title: 'To share' })
  await page.getByText('To share').first().click()
  await page.getByRole('tab', { name: 'Message Forge' }).click()
  const tab = page.frameLocator('.forge-tab iframe')
  await tab.getByRole('link', { name: 'Share' }).click()
  await expect(tab.getByRole('region', { name: 'Preview' })).toContainText('Deploy with [masked-key-1]')
  await tab.getByRole('button', { name: 'Zip' }).click()
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    tab.getByRole('button', { name: 'Download' }).click(),
  ])
  const [name, buffer] = [download.suggestedFilename(), readFileSync(await download.path())]
  expect(readable(name, buffer)).toContain('subagents/')
  expect(tracesOf(KEY, readable(name, buffer))).toEqual([])

  await tab.getByRole('link', { name: 'All sessions' }).click()
  await tab.getByRole('link', { name: 'Library' }).click()
  await tab.locator('input[type=file]').setInputFiles({ name, buffer, mimeType: 'application/zip' })
  await tab.getByRole('link', { name: /^Integrity report/ }).click()
  await tab.getByRole('button', { name: /^Open as/ }).click()
  const importedId = async () =>
    (await dsh.sessions()).find(({ sessionId }) => sessionId.startsWith('session-repaired-'))?.sessionId
  await expect.poll(importedId).toBeDefined()
  expect(await dsh.prompt(await importedId(), 'Go on')).toEqual({ kind: 'completed' })
  expect((await dsh.events(await importedId())).findLast(({ type }) => type === 'sandbox/mode').data.mode).toBe(
    'read-only',
  )
})
