// Staging, search and Apply in Chromium, each from the user's input to the frame that shows its result.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { chromium, type Page } from '@playwright/test'
import { makeLargeLog } from '../corpus/large-log.ts'
import { Editing } from '../edits/editing.ts'
import { launchOptions } from '../rig/browser.ts'
import { scratchFolder } from '../rig/scratch.ts'
import { serveApp } from '../rig/static-server.ts'
import { timeDshLoad } from './dsh-load.ts'
import { interleave, printTable, SEED } from './measure.ts'

const LOGS = [
  { title: 'Streaming-heavy', mb: 100, profile: 'streaming' },
  { title: 'Tool-heavy', mb: 100, profile: 'tools' },
  { title: 'Small', mb: 1, profile: 'streaming' },
]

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

async function edit(url: string, path: string) {
  using profile = scratchFolder('profile')
  await using context = await chromium.launchPersistentContext(profile.path, { ...launchOptions, locale: 'en-US' })
  const [page] = context.pages()
  const editing = new Editing(page)
  const click = (name: string) => () => editing.button(name).click()
  await page.goto(url)
  await page.waitForFunction(() => navigator.serviceWorker.controller?.state === 'activated')
  await page.locator('input[type=file]').setInputFiles(path)
  await page.locator('article[aria-posinset]').first().waitFor()

  const search = await timeUntil(page, 'input', ['.strip[role=status]'], () =>
    page.getByRole('searchbox').fill('no-such-word'),
  )
  await page.getByRole('searchbox').fill('')
  await editing.button('What the model sees').click()
  await editing.button('Largest first').click()
  await page.locator('article[aria-posinset="1"]').click()
  await editing.button('Exclude').waitFor()
  const exclude = await timeUntil(page, 'keydown', ['article.excluded'], () => page.keyboard.press('x'))
  await page.locator('article[aria-posinset="2"]').click()
  await page.getByRole('tab', { name: 'Edit' }).click()
  await editing.field('Result').click()
  const typed = await timeUntil(page, 'keydown', ['article.edited'], () => page.keyboard.press('z'))

  // As with a secret, the text is on few cards, and every copy in the log has to be looked at.
  const marker = /MKT\w+/.exec(await page.locator('article[aria-posinset="3"]').textContent())[0]
  await editing.button('Find and replace').click()
  await editing.field('Find').fill(marker)
  const replace = await timeUntil(page, 'click', ['.tray', '3 changes'], click('Replace all'))
  const applyReplace = await timeUntil(page, 'click', ['.note', 'Applied'], click('Apply'))
  await page.getByRole('heading', { level: 1, name: /edited/ }).waitFor()

  await editing.button('Back to the original').click()
  await editing.card(/^Tool/).last().click()
  await editing.button('Exclude').click()
  const apply = await timeUntil(page, 'click', ['.note', 'Applied'], click('Apply'))
  return { search, exclude, typed, replace, apply, applyReplace }
}

const host = await serveApp()
for (const { title, mb, profile } of LOGS) {
  using folder = scratchFolder('edits')
  const path = join(folder.path, 'session.jsonl.zstd')
  const { bytes, counts } = makeLargeLog({ mb, profile, seed: SEED })
  writeFileSync(path, bytes)
  const samples = await interleave({ dsh: () => timeDshLoad(path), ours: () => edit(host.url, path) }, 3)
  const of = (figure: string) => samples.ours.map((sample) => sample[figure])
  const load = { peer: samples.dsh.map(({ wallMs }) => wallMs), target: mb > 1 ? { ratio: 1 } : undefined }
  printTable(`${title}: ${mb} MiB, ${counts.events} events, seed ${SEED}`, [
    { name: 'Stage the first exclusion', ours: of('exclude'), target: { under: 50 } },
    { name: 'Stage a key typed in a large result', ours: of('typed'), target: { under: 50 } },
    { name: 'Search', ours: of('search'), target: { under: 1000 } },
    { name: 'Stage a find and replace', ours: of('replace') },
    { name: 'Apply an exclusion, written and verified', ours: of('apply'), ...load },
    { name: 'Apply with a find and replace', ours: of('applyReplace'), ...load },
  ])
}
await host.close()
