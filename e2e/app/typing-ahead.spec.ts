// Keys and clicks that come before the code, the worker's answer or the stored edits that they need have arrived.
import type { Page } from '@playwright/test'
import { makeLargeLog } from '../support/corpus/large-log.ts'
import { Editing } from '../edits/editing.ts'
import { expect, fileOf, healthyLog, logOf, test } from './workbench.ts'

// The service worker would serve the chunks past `page.route`.
test.use({ serviceWorkers: 'block' })

// Each of these holds something back, and gives the function that lets it go.
async function holdChunk(page: Page, name: string) {
  const { promise, resolve } = Promise.withResolvers()
  await page.route(`**/${name}-*.js`, (route) => promise.then(() => route.continue()))
  return resolve
}

async function holdWorker(page: Page, onlyCall?: string) {
  await page.evaluate((onlyCall) => {
    const { postMessage } = Worker.prototype
    const held = []
    Worker.prototype.postMessage = function (...message) {
      const send = () => postMessage.apply(this, message)
      if (onlyCall && message[0].path?.[0] !== onlyCall) send()
      else held.push(send)
    }
    window.releaseWorker = () => {
      Worker.prototype.postMessage = postMessage
      for (const send of held) send()
    }
  }, onlyCall)
  return () => page.evaluate(() => window.releaseWorker())
}

async function holdDatabase(page: Page) {
  await page.evaluate(async () => {
    const opening = indexedDB.open('message-forge')
    await new Promise((resolve) => (opening.onsuccess = resolve))
    const store = opening.result.transaction('records', 'readwrite').objectStore('records')
    const keepBusy = () => window.isReleased || (store.count().onsuccess = keepBusy)
    keepBusy()
  })
  return () => page.evaluate(() => (window.isReleased = true))
}

async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key)
}

const longLog = () =>
  logOf(
    'Long',
    Array.from({ length: 200 }, (_, at) => [`Prompt ${at + 1}.`, { says: 'Yes.' }]),
  )

for (const width of [1280, 400]) {
  test(`Enter reaches an inspector that is still loading, at ${width} px`, async ({ workbench, page }) => {
    await page.setViewportSize({ width, height: 800 })
    const release = await holdChunk(page, 'CardInspector')
    await workbench.open(healthyLog())
    await press(page, 'k', 'Enter')
    release()
    await expect(page.getByRole('tabpanel', { name: 'Rendered' })).toBeFocused()
  })
}

test('Escape takes back an Enter that is still waiting', async ({ workbench, page }) => {
  const release = await holdChunk(page, 'CardInspector')
  await workbench.open(healthyLog())
  await press(page, 'k', 'Enter', 'Escape')
  release()
  await expect(workbench.inspector).toContainText('Fixed: totals')
  await expect(workbench.selected).toBeFocused()
})

test('Enter opens the selected card, also one that has not arrived', async ({ workbench, page }) => {
  await workbench.open(longLog())
  await press(page, 'k')
  await expect(workbench.inspector).toContainText('Yes.')
  const release = await holdWorker(page)
  await press(page, 'Home', 'j', 'Enter')
  await release()
  await expect(workbench.inspector).toContainText('Prompt 1.')
  await expect(page.getByRole('tabpanel', { name: 'Rendered' })).toBeFocused()
})

test('a card that is clicked during the diagnosis opens after it', async ({ workbench, page }) => {
  const release = await holdWorker(page, 'diagnose')
  await workbench.pick(fileOf('session.jsonl.zstd', makeLargeLog({ mb: 6 }).bytes))
  await workbench.cards.last().click()
  const [marker] = /MKA\w+/.exec(await workbench.cards.last().textContent())
  await release()
  await expect(workbench.inspector.getByRole('tabpanel')).toContainText(marker)
})

test('a card that arrives late leaves the focus in the search field', async ({ workbench, page }) => {
  await workbench.open(longLog())
  const release = await holdWorker(page)
  await press(page, 'Home', 'j', '/')
  await release()
  await expect(workbench.selected).toContainText('Prompt 1.')
  await expect(workbench.search).toBeFocused()
})

test('Enter in the search field reaches results that come later', async ({ workbench, page }) => {
  await workbench.open(healthyLog())
  await workbench.search.fill('nowhere')
  await expect(page.getByText('No card matches.')).toBeVisible()
  const release = await holdWorker(page)
  await workbench.search.fill('refund')
  await press(page, 'Enter')
  await release()
  await expect(page.getByRole('feed')).toBeFocused()
})

test('what is typed for an editor that is still loading is not taken for shortcuts', async ({ workbench, page }) => {
  const editing = new Editing(page)
  const release = await holdChunk(page, 'EditTab')
  await workbench.open(healthyLog())
  await press(page, 'k', 'e', 'x', 'k')
  release()
  await expect(editing.field('Text')).toBeFocused()
  await expect(editing.field('Text')).toContainText('Fixed: totals')
  await expect(editing.tray).toBeHidden()
})

test('the keys work on after asking to edit a card that has no editor', async ({ workbench, page }) => {
  await workbench.open(healthyLog())
  await press(page, 'k', 'x', 'e')
  await expect(page.getByRole('tabpanel', { name: 'Edit' })).toBeFocused()
  await press(page, 'k')
  await expect(workbench.selected).toContainText('Draft a line')
})

test('an exclusion waits for the stored edits', async ({ workbench, page }) => {
  await expect(page.getByRole('button', { name: /sample/ })).toBeVisible()
  const release = await holdDatabase(page)
  await workbench.open(healthyLog())
  await press(page, 'k', 'x', 'k')
  await release()
  await expect(page.locator('article.excluded')).toHaveText([/Fixed: totals/])
})

test('staging, undo and Apply keep the order of their keys', async ({ workbench, page }) => {
  await workbench.open(longLog())
  const release = await holdWorker(page)
  await press(page, 'Home', 'j', 'x', 'u', 'End', 'x', 'ControlOrMeta+Enter')
  await release()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Long (edited)')
  await expect(workbench.cards.last()).toContainText('Prompt 200.')
  await press(page, 'Home', 'j')
  await expect(workbench.selected).toContainText('Prompt 1.')
})

test('a key that comes before the results of a search acts on them', async ({ workbench, page }) => {
  await workbench.open(longLog())
  await workbench.search.fill('"Prompt 7."')
  await expect(workbench.cards).toHaveCount(1)
  const release = await holdWorker(page)
  await workbench.search.fill('"Prompt 150."')
  await press(page, 'Enter', 'j', 'x')
  await release()
  await expect(workbench.inspector).toContainText('Prompt 150.')
  await expect(page.locator('article.excluded')).toHaveText([/Prompt 150/])
})
