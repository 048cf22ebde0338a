import { AxeBuilder } from '@axe-core/playwright'
import { expect, test } from './workbench.ts'

const DESKTOP = { width: 1280, height: 800 }
const PHONE = { width: 360, height: 740 }
const LOOKS = {
  'light, English, desktop': { colorScheme: 'light', locale: 'en-US', viewport: DESKTOP },
  'dark, Chinese, phone': { colorScheme: 'dark', locale: 'zh-CN', viewport: PHONE },
}

for (const [name, look] of Object.entries(LOOKS)) {
  test.describe(name, () => {
    test.use(look)

    test('every screen passes axe and fits the width', async ({ workbench, page }) => {
      const inLanguage = (en: string, zh: string) => ({ name: look.locale === 'zh-CN' ? zh : en })
      async function check() {
        const { violations } = await new AxeBuilder({ page }).options({ preload: false }).analyze()
        expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([])
        expect(await page.locator('main').evaluate((main) => main.scrollWidth)).toBe(look.viewport.width)
      }

      const sample = page.getByRole('button', inLanguage('Try a damaged sample', '试试损坏的示例'))
      await expect(sample).toBeVisible()
      await check()
      await sample.click()
      await workbench.waitForCards()
      await check()
      await workbench.cards.filter({ hasText: 'Refunds had' }).click()
      await expect(page.getByRole('tabpanel')).toContainText('always add up')
      await check()
      await page.getByRole('tab', inLanguage('Raw', '原始')).click()
      await expect(page.locator('.cm-content')).toBeVisible()
      await check()
      await page.getByRole('button', inLanguage('Close', '关闭')).click()
      await page.getByRole('link', inLanguage('Integrity report', '完整性报告')).click()
      await page.locator('summary').first().click()
      await workbench.download(inLanguage('Download repaired log', '下载修复后的日志').name)
      await page.mouse.move(0, 0)
      await check()
      await page.getByRole('link', inLanguage('Back to the library', '返回日志库')).click()
      await check()
    })
  })
}

test('the chosen language and theme are remembered', async ({ workbench, page }) => {
  await workbench.button('Theme: system').click()
  await workbench.button('中文').click()
  await page.reload()
  await expect(page.getByText('找回你的 DSH 会话')).toBeVisible()
  await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN')
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(21, 21, 23)')
})
