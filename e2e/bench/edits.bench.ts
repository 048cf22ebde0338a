// Staging, search and Apply in Chromium, each from the user's input to the frame that shows its result.
import type { Page } from '@playwright/test'
import { Editing } from '../edits/editing.ts'
import { serveApp } from '../support/rig/static-server.ts'
import { timeDshLoad } from './dsh-load.ts'
import { inNewBrowser, pick } from './in-browser.ts'
import { hasTargets, largeLog, LOGS, PLACES } from './large-logs.ts'
import { interleave, printTable } from './measure.ts'

/** Milliseconds from the `trigger` event until the frame in which an element of `selector` holds `text`. */
async function timeUntil(page: Page, trigger: string, [selector, text = '']: string[], act: () => Promise<unknown>) {
  await page.evaluate(
    ([trigger, selector, text]) => {
      const { promise, resolve } = Promise.withResolvers()
      const poll = (start) => {
        const isShown = [...document.querySelectorAll(selector)].some(({ textContent }) => textContent.includes(text))
        if (isShown) setTimeout(() => resolve(performance.now() - start))
        else requestAnimationFrame(() => poll(start))
      }
      const begin = ({ timeStamp }) => requestAnimationFrame(() => poll(timeStamp))
      addEventListener(trigger, begin, { capture: true, once: true })
      window.timing = promise
    },
    [trigger, selector, text],
  )
  await act()
  return page.evaluate(() => window.timing)
}

async function edit(page: Page, path: string) {
  const editing = new Editing(page)
  const click = (name: string) => () => editing.button(name).click()
  const results = page.locator('article[aria-posinset]').filter({ hasText: /MKT\w{8}/ })
  await pick(page, path)
  await page.locator('article[aria-posinset]').first().waitFor()

  const search = await timeUntil(page, 'input', ['.strip > [role=status]'], () =>
    page.getByRole('searchbox').fill('no-such-word'),
  )
  await page.getByRole('searchbox').fill('')
  await editing.button('What the model sees').click()
  await editing.button('Largest first').click()
  await results.nth(0).click()
  await editing.button('Exclude').waitFor()
  const exclude = await timeUntil(page, 'keydown', ['article.excluded'], () => page.keyboard.press('x'))
  await results.nth(1).click()
  await page.getByRole('tab', { name: 'Edit' }).click()
  await editing.field('Result').click()
  const typed = await timeUntil(page, 'keydown', ['article.edited'], () => page.keyboard.press('z'))

  // As with a secret, the text is on few cards, and every copy in the log has to be looked at.
  const marker = /MKT\w{8}/.exec(await results.nth(2).textContent())[0]
  await editing.button('Find and replace').click()
  await editing.field('Find').fill(marker)
  const replace = await timeUntil(page, 'click', ['.tray', '3 changes'], click('Replace all'))
  const applyReplace = await timeUntil(page, 'click', ['.note', 'Applied'], click('Apply'))
  return { search, exclude, typed, replace, applyReplace }
}

/** Excludes a tool's result at this share of the conversation. */
async function applyExclusion(page: Page, path: string, share: number) {
  const editing = new Editing(page)
  await pick(page, path)
  await page.locator('article[aria-posinset]').first().waitFor()
  const size = await page.locator('article[aria-posinset]').first().getAttribute('aria-setsize')
  await page.getByRole('feed').evaluate((feed, share) => (feed.scrollTop = share * feed.scrollHeight), share)
  const place = Math.round(share * size) + 3
  const near = Array.from({ length: 12 }, (_, at) => `article.tool[aria-posinset="${place + at}"]`)
  await page.locator(near.join()).first().click()
  await editing.button('Exclude').click()
  await page.locator('article.excluded').waitFor()
  return timeUntil(page, 'click', ['.note', 'Applied'], () => editing.button('Apply').click())
}

const host = await serveApp()
for (const kind of LOGS) {
  const { path, title } = largeLog(kind)
  const ours = () => inNewBrowser(host.url, (page) => edit(page, path))
  const applying = PLACES.map(({ name, share }) => [
    name,
    () => inNewBrowser(host.url, (page) => applyExclusion(page, path, share)),
  ])
  const samples = await interleave({ dsh: () => timeDshLoad(path), ours, ...Object.fromEntries(applying) }, 1)
  const of = (figure: string) => samples.ours.map((sample) => sample[figure])
  const peer = samples.dsh.map(({ wallMs }) => wallMs)
  printTable(title, [
    { name: 'Stage the first exclusion', ours: of('exclude'), target: { under: 50 } },
    { name: 'Stage a key typed in a large result', ours: of('typed'), target: { under: 50 } },
    { name: 'Search', ours: of('search'), target: { under: 1000 } },
    { name: 'Stage a find and replace', ours: of('replace') },
    ...PLACES.map(({ name, ratio }) => ({
      name: `Apply an exclusion ${name}`,
      ours: samples[name],
      peer,
      target: hasTargets(kind) && { ratio },
    })),
    { name: 'Apply with a find and replace', ours: of('applyReplace'), peer },
  ])
}
await host.close()
