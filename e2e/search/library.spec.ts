import { AxeBuilder } from '@axe-core/playwright'
import { expect, fileOf, test } from '../app/workbench.ts'
import { blog, checkout, damaged } from './sessions.ts'

test('the library is searched whole, and a hit opens its card', async ({ workbench, page }) => {
  const files = [checkout.bytes, checkout.older, blog.bytes, damaged.bytes]
  await workbench.pick(...files.map((bytes, at) => fileOf(`${at}.jsonl.zstd`, bytes)))
  await expect(workbench.logs).toHaveCount(4)
  const box = page.getByRole('searchbox', { name: 'Search all logs' })
  const results = page.getByRole('region', { name: 'Search results' })
  const indexed = async () => (await workbench.storedKeys()).filter((key) => key.at(-1) === 'head').length
  async function expectTitles(text: string, ...titles: string[]) {
    await box.fill(text)
    await expect(results).toHaveAttribute('aria-busy', 'false')
    expect((await results.locator('.name').allInnerTexts()).sort(), text).toEqual(titles)
  }

  expect(await indexed()).toBe(0)
  await expectTitles('ebhoo', 'Blog deploy', 'Slow checkout')
  await expect(results.getByRole('link', { name: /Why does the payment/ })).toHaveCount(1)
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([])
  await results.getByLabel('Project').selectOption({ label: 'my blog' })
  await expect(box).toHaveValue('ebhoo project:"/home/user/my blog"')
  await expect(results.locator('.name')).toHaveText(['Blog deploy'])
  await results.getByLabel('Date').selectOption({ label: 'Last 7 days' })
  await expect(results).toContainText('Nothing was found.')

  await expectTitles('albatross', 'Torn notes')
  await expectTitles('池', 'Slow checkout')
  await expectTitles('acquirelock tool:bash', 'Slow checkout')
  await expectTitles('"coding agent" role:request', 'Blog deploy', 'Slow checkout')
  await expectTitles('x after:2026-13-01')
  await expect(results).toContainText('“2026-13-01” is no date')
  await expectTitles('onerror', 'Slow checkout')
  await expect(results.locator('img')).toHaveCount(0)

  await expectTitles('数据库连接', 'Slow checkout')
  await expect(results.locator('mark')).toHaveText('数据库连接')
  await results.getByRole('link', { name: /请修复/ }).press('Enter')
  await expect(workbench.selected).toContainText('请修复数据库连接池的泄漏')
  await page.goBack()
  await expect(box).toHaveValue('数据库连接')

  await box.fill('')
  await workbench.logs
    .filter({ hasText: 'Blog deploy' })
    .getByRole('button', { name: /^Delete/ })
    .click()
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
  await expect.poll(indexed).toBe(3)
  await page.reload()
  await expectTitles('webhook', 'Slow checkout')
})
