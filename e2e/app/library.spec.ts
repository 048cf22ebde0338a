import { randomBytes } from 'node:crypto'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { chromium } from '@playwright/test'
import { makeLargeLog } from '../support/corpus/large-log.ts'
import { jsonl, rowsOf, zip } from '../support/corpus/storage.ts'
import { launchOptions } from '../support/rig/browser.ts'
import { scratchFolder } from '../support/rig/scratch.ts'
import { conversation } from './conversation.ts'
import { healthySample, SAMPLE_TITLE } from './sample-log.ts'
import { corpusLog, damagedLog, expect, fileOf, healthyLog, logOf, test, Workbench } from './workbench.ts'

const named = (title: string) => logOf(title, [['Hello', { says: 'Hi.' }]])

async function rename(workbench: Workbench, from: string, to: string) {
  await workbench.button(`Rename ${from}`).click()
  await workbench.page.getByRole('textbox', { name: 'Name' }).fill(to)
  await workbench.page.keyboard.press('Enter')
}

async function remove(workbench: Workbench, name: string) {
  await workbench.button(`Delete ${name}`).click()
  await workbench.button('Delete').click()
}

test('several files are listed with their health, and survive a reload', async ({ workbench, page }) => {
  await workbench.pick(named('First'), damagedLog(), corpusLog('healthy', 4), corpusLog('futureVersion', 4))
  await expect(workbench.logs).toHaveCount(4)
  await expect(page.getByText('Not checked yet')).toHaveCount(0)
  await page.reload()
  await expect(workbench.logs.filter({ hasText: 'First' })).toContainText(/B · format v0 · 1 turn .*No problems found/)
  await expect(workbench.logs.filter({ hasText: SAMPLE_TITLE })).toContainText('Damaged')
  await expect(workbench.logs.filter({ hasText: 'format v4' })).toContainText('No problems found')
  await expect(workbench.logs.filter({ hasText: 'Unknown version' })).toHaveCount(1)
  await expect(page.getByText(/of storage used/)).toBeVisible()
  await page.getByRole('link', { name: 'First' }).click()
  await expect(workbench.cards.last()).toContainText('Hi.')
})

test('a log is renamed, and deleted with all its records', async ({ workbench, page }) => {
  await workbench.open(named('Old name'))
  await expect.poll(() => workbench.storedKeys()).toHaveLength(3)
  await workbench.toLibrary()
  await rename(workbench, 'Old name', '新名字')
  await expect(workbench.logs).toContainText('新名字')
  await page.reload()
  await remove(workbench, '新名字')
  await expect(page.getByText('Get your DSH session back')).toBeVisible()
  expect(await workbench.storedKeys()).toEqual([])
})

for (const way of ['drop', 'paste a file', 'paste text']) {
  test(`a log can come by: ${way}`, async ({ workbench, page }) => {
    await page.evaluate(
      ([way, text]) => {
        const data = new DataTransfer()
        if (way === 'paste text') data.setData('text/plain', text)
        else data.items.add(new File([text], 'session.jsonl'))
        const options = { bubbles: true, dataTransfer: data, clipboardData: data }
        document.body.dispatchEvent(
          way === 'drop' ? new DragEvent('drop', options) : new ClipboardEvent('paste', options),
        )
      },
      [way, jsonl(rowsOf(healthySample()))],
    )
    await expect(page.getByText('No problems found')).toBeVisible()
    await expect(workbench.cards.last()).toContainText('could differ from the charged amount')
  })
}

test('a file that is no log says what it is, and leaves nothing behind', async ({ workbench, page }) => {
  await workbench.pick(fileOf('empty.jsonl', ''))
  await expect(page.getByRole('alert')).toContainText(/Cannot open empty\.jsonl.*The file is empty/)
  await workbench.button('Dismiss').click()
  await workbench.pick(corpusLog('aPhoto'), fileOf('rows.jsonl', '{"a":1}\n{"a":2}\n'), named('Good'))
  await expect(page.getByRole('alert')).toContainText([/file, not a DSH session log/, /holds JSON/])
  await expect(workbench.logs).toHaveText([/Good.*No problems found/])
  await expect.poll(() => workbench.storedKeys()).toHaveLength(3)
})

test('an export zip brings its subagents and shows its images', async ({ workbench, page, request, appUrl }) => {
  const picture = await (await request.get(`${appUrl}icon-192.png`)).body()
  const attachmentId = `sha256:${'ab'.repeat(32)}`
  const attachment = {
    attachmentId,
    mediaType: 'image/png',
    bytes: picture.length,
    width: 192,
    height: 192,
    name: 'logo.png',
  }
  const prompt = [
    { type: 'text', text: 'Look at this' },
    { type: 'image', attachment },
  ]
  const archive = zip({
    'session.jsonl': jsonl(rowsOf(conversation('Main', [[prompt, { says: 'A logo.' }]]))),
    'subagents/child/session.jsonl': jsonl(rowsOf(conversation('Child', [['Help', { says: 'Done.' }]]))),
    [`media/${attachmentId}.png`]: picture,
  })
  await workbench.open(fileOf('dsh-session.zip', archive))
  await workbench.cards.filter({ hasText: 'Look at this' }).click()
  await expect(page.getByRole('img', { name: 'logo.png' })).toHaveJSProperty('naturalWidth', 192)
  await workbench.toLibrary()
  await expect(workbench.logs).toHaveText([/Main/, /Child.*Subagent.*No problems found/])
  await remove(workbench, 'Main')
  await expect.poll(() => workbench.storedKeys()).toEqual([])
})

test('the sessions of a zipped folder are listed and deleted each by itself', async ({ workbench }) => {
  const logs = ['One', 'Two'].map((title) => [`sessions/shop/${title}/session.jsonl.zstd`, named(title).buffer])
  await workbench.open(fileOf('sessions.zip', zip(Object.fromEntries(logs))))
  await workbench.toLibrary()
  await expect(workbench.logs).toHaveText([/No problems found/, /No problems found/])
  await remove(workbench, 'One')
  await expect(workbench.logs).toHaveText([/sessions\/shop\/Two/])
})

test('on a full disk the library stays whole and the new log can still be used', async ({
  workbench,
  page,
  appUrl,
}) => {
  // Chromium remembers the free space after a write, so the quota comes before the first.
  await workbench.waitUntilCached()
  const devtools = await page.context().newCDPSession(page)
  const origin = new URL(appUrl).origin
  const { usage } = await devtools.send('Storage.getUsageAndQuota', { origin })
  await devtools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: usage + 500_000 })
  await page.reload()
  await workbench.open(named('Kept'))
  await expect.poll(() => workbench.storedKeys()).toHaveLength(3)
  await workbench.toLibrary()

  const output = randomBytes(1 << 20).toString('hex')
  await workbench.open(logOf('Too big', [['Dump it', { calls: [['bash', {}, output]] }, { says: 'Dumped.' }]]))
  await expect(page.getByRole('alert')).toContainText(/not saved in the library.*is full/)
  await workbench.button('Dismiss').click()
  await workbench.toReport()
  expect((await workbench.download('Download log')).bytes.length).toBeGreaterThan(1 << 20)
  await workbench.toLibrary()
  await expect(workbench.logs).toHaveText([/Too big.*Not saved/, /Kept/])
  await page.reload()
  await expect(workbench.logs).toHaveText([/Kept/])
  expect(await workbench.storedKeys()).toHaveLength(3)
})

test('a log outlives the file it was picked from', async ({ appUrl }) => {
  using folder = scratchFolder('picked')
  const path = join(folder.path, 'session.jsonl.zstd')
  writeFileSync(path, damagedLog().buffer)
  // A private window, as the other tests have, keeps only a reference to the file.
  await using context = await chromium.launchPersistentContext(join(folder.path, 'profile'), launchOptions)
  const workbench = new Workbench(context.pages()[0])
  await workbench.page.goto(appUrl)
  await workbench.open(path)
  await expect.poll(() => workbench.storedKeys()).toHaveLength(3)
  rmSync(path)
  await workbench.cards.filter({ hasText: 'Refunds had' }).click()
  await expect(workbench.inspector).toContainText('always add up')
  await workbench.toReport()
  expect((await workbench.download('Download repaired log')).name).toBe('session.jsonl.zstd')
})

test('two tabs stay in step', async ({ workbench, context, appUrl }) => {
  const other = new Workbench(await context.newPage())
  await other.page.goto(appUrl)
  await Promise.all([workbench.open(named('Left')), other.open(named('Right'))])
  await other.toLibrary()
  await expect(other.logs).toHaveCount(2)
  await rename(other, 'Left', 'Renamed')
  await expect(workbench.page.getByRole('heading', { level: 1 })).toHaveText('Renamed')
  await remove(other, 'Renamed')
  await expect(workbench.logs).toHaveText([/Right/])
})

test('Cancel ends the worker, and the log can be opened later', async ({ workbench, page }) => {
  // Holding back the request makes the work last for as long as the test needs.
  await page.addInitScript(() => {
    window.Worker = class extends Worker {
      postMessage(message, transfer) {
        if (message.path?.[0] !== 'diagnose' || window.resumed) super.postMessage(message, transfer)
        else window.held = this
      }
      terminate() {
        this.wasEnded = true
        super.terminate()
      }
    }
  })
  await page.reload()
  await workbench.pick(fileOf('session.jsonl.zstd', makeLargeLog({ mb: 6 }).bytes))
  await expect(workbench.cards.last()).toContainText('MKA')
  await expect(page.getByRole('progressbar', { name: 'Checking the whole log' })).toBeVisible()
  await workbench.button('Cancel').click()
  await expect(workbench.logs).toContainText('Not checked yet')
  expect(await page.evaluate(() => (window.resumed = window.held.wasEnded))).toBe(true)
  await workbench.logs.getByRole('link').click()
  await expect(page.getByText('No problems found')).toBeVisible()
})

test('a stale index is rebuilt, and the records of a later release are left alone', async ({ workbench, page }) => {
  await workbench.open(healthyLog())
  await expect.poll(() => workbench.storedKeys()).toHaveLength(3)
  await workbench.putRecord((await workbench.storedKeys()).at(-1), { version: -1 })
  await workbench.putRecord(['entry', 'later'], { version: 999 })
  await page.reload()
  await workbench.waitForCards()
  await expect(page.getByText(/saved by a newer Message Forge/)).toBeVisible()
  expect(await workbench.storedKeys()).toContainEqual(['entry', 'later'])
})
