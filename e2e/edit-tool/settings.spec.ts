import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../support/rig/fixtures.ts'
import { show } from './chat.ts'
import { configure, EDIT_ROW, openSession } from './driver.ts'

test.use({ withPlugin: true })

test('the Plugins page has our settings, which take effect at once and keep what the file has', async ({
  stoppedDsh: dsh,
  browser,
  page,
}, testInfo) => {
  configure(dsh, { id: EDIT_ROW, config: { lspServers: { '.js': false } } })
  await dsh.start()
  const session = await openSession(dsh)
  async function openSettings(on = page) {
    await show(on, dsh)
    await on.getByRole('button', { name: /^(Plugins|插件)$/ }).click()
    await on.getByRole('listitem').filter({ hasText: 'Message Forge' }).getByRole('button').first().click()
  }
  async function save(name: string, says: string) {
    await page.getByRole('form', { name }).getByRole('button', { name: 'Save' }).click()
    await expect(page.getByRole('form', { name }).getByRole('status')).toContainText(says, { timeout: 40_000 })
  }
  await openSettings()
  await page.getByLabel('Form of edits').selectOption('patch')
  await page.getByRole('switch', { name: 'Format changes' }).check()
  await dsh.send(session.id, 'Wait', { text: 'Busy', hang: true })
  await expect.poll(() => dsh.model.hanging.has('Busy')).toBe(true)
  await save('Edit tool', 'A turn is running')
  await dsh.call('session.cancel', { sessionId: session.id })
  await dsh.waitForIdle(session.id)
  await save('Edit tool', 'Saved')
  expect((await session.editSchema()).parameters.required).toEqual(['file_path', 'edits'])

  await page.getByLabel('Largest file (MiB)').fill('64')
  await save('Checkpoints for Undo', 'Saved')
  await page.screenshot({ path: testInfo.outputPath('settings.png') })
  const patch = readFileSync(join(dsh.home, 'profiles/web/cordis.patch.yml'), 'utf8')
  for (const kept of [/\.js"?: ?false/, /formatOnWrite"?: ?true/, /maxFileBytes"?: ?67108864/])
    expect(patch).toMatch(kept)
  expect(patch).not.toContain('quotaBytes')

  const chinese = await browser.newPage({
    locale: 'zh-CN',
    colorScheme: 'dark',
    viewport: { width: 1280, height: 1100 },
  })
  await openSettings(chinese)
  await expect(chinese.getByLabel('单个文件上限（MiB）')).toHaveValue('64')
  await expect(chinese.getByRole('switch', { name: '格式化改动' })).toBeChecked()
  await chinese.setViewportSize({ width: 520, height: 1100 })
  await chinese.screenshot({ path: testInfo.outputPath('settings-zh.png') })
  await chinese.close()
})
