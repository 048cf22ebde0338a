import { join } from 'node:path'
import { AxeBuilder } from '@axe-core/playwright'
import type { Page } from '@playwright/test'
import { Editing } from '../edits/editing.ts'
import { newCodingSession } from '../support/corpus/coding-session.ts'
import { makeRng } from '../support/corpus/random.ts'
import { bytesOf, fileName } from '../support/corpus/storage.ts'
import { newSession } from '../support/corpus/writer.ts'
import { expect, test } from '../support/rig/fixtures.ts'

test.use({ actionTimeout: 30_000, viewport: { width: 1280, height: 720 } })

async function openLog(page: Page, url: string, { header, events }) {
  await page.goto(url)
  const buffer = bytesOf({ header, events, version: header.version })
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: fileName(header.version), mimeType: 'application/zstd', buffer })
  await page.locator('article[aria-posinset]').first().waitFor()
  return new Editing(page)
}

async function look(page: Page, name: string) {
  if (process.env.FORGE_SHOTS) await page.screenshot({ path: join(process.env.FORGE_SHOTS, `${name}.png`) })
  expect((await new AxeBuilder({ page }).options({ preload: false }).analyze()).violations).toEqual([])
}

function codingSession(turns: number) {
  const writer = newCodingSession(makeRng('context'))
  while (writer.turnNumber < turns) writer.work()
  return writer
}

test('in the library, the proposal is staged or becomes a new log, with the arguments too', async ({
  page,
  appUrl,
}) => {
  const editing = await openLog(page, appUrl, codingSession(14))
  const free = page.getByRole('button', { name: /^Free up context/ })
  await expect(free).toContainText(/~[\d.]+k/)
  const [amount] = /~[\d.]+k/.exec(await free.textContent())
  await free.click()
  await expect(page.getByRole('checkbox', { name: 'Long arguments' })).toBeChecked()
  await page.getByRole('button', { name: /^Outdated reads/ }).click()
  await editing.button('Show what the model would see').first().click()
  await expect(page.locator('pre')).toContainText('removed later to free context')
  await look(page, 'context-library')

  await editing.button('Stage only').click()
  await expect(editing.tray).toContainText(`${amount} tokens fewer`)
  await editing.button('Discard all').click()
  await expect(free).toContainText(amount)
  await free.click()
  await editing.button('Apply').click()
  await expect(page.getByText('This is a new log')).toBeVisible()
  await free.click()
  await expect(page.getByText('There is nothing to free')).toBeVisible()
})

test('Trim shortens long arguments, and says so when nothing is long', async ({ page, appUrl }) => {
  const editing = await openLog(page, appUrl, codingSession(14))
  await page.getByRole('searchbox').fill('tool:write tokens:>900')
  await expect(editing.cards.first()).toContainText('write')
  await expect(editing.cards.last()).toContainText('write')
  await editing.cards.first().click()
  await editing.button('Trim').click()
  await expect(editing.tray).toContainText(/1 change · ~[\d.k]+ tokens fewer/)
  await editing.cards.first().press('t')
  await expect(page.getByText('Nothing to trim')).toBeVisible()
})

test('a compacted card comes back in a new log', async ({ page, appUrl }) => {
  const writer = newSession(makeRng('compacted'))
    .turn({ calls: [2] })
    .turn()
    .turn()
    .compact()
    .turn()
  const editing = await openLog(page, appUrl, writer)
  const [marker] = /MKU\w{8}/.exec(
    JSON.stringify(writer.events.filter(({ type }) => type === 'user/message').slice(-4)),
  )
  await page.getByRole('searchbox').fill(`${marker} role:user is:compacted`)
  await editing.card(`User: ${marker}`).click()
  await editing.button('Bring back').click()
  await expect(page.getByRole('dialog').getByRole('checkbox', { name: marker })).toBeChecked()
  await look(page, 'context-bring-back')
  await page.getByRole('dialog').getByRole('button', { name: 'Apply' }).click()
  await expect(page.getByText('This is a new log')).toBeVisible()
  await page.getByRole('searchbox').fill(`${marker} role:user is:live`)
  await expect(editing.cards).toHaveCount(1)
})

test('it fits a narrow window, in Chinese and in the dark', async ({ page, appUrl }) => {
  await page.setViewportSize({ width: 420, height: 800 })
  await openLog(page, `${appUrl}?lang=zh&theme=dark`, codingSession(6))
  await page.getByRole('button', { name: /^释放上下文 ?\S*\d/ }).click()
  await expect(page.getByRole('checkbox', { name: '较长的输出' })).toBeChecked()
  await look(page, 'context-narrow')
  expect(await page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0)
})
