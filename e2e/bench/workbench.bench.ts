// The built app in Chromium, timed from choosing the file, beside DSH's own load of the same log.
import assert from 'node:assert'
import { gzipSync } from 'node:zlib'
import { chromium, type Locator, type Page } from '@playwright/test'
import { launchOptions } from '../support/rig/browser.ts'
import { serveApp } from '../support/rig/static-server.ts'
import { timeDshLoad } from './dsh-load.ts'
import { inNewBrowser, peakRssMiB, pick, timeInPage } from './in-browser.ts'
import { hasTargets, largeLog, LOGS, PLACES } from './large-logs.ts'
import { interleave, printTable, type Row } from './measure.ts'

/** As ratios to DSH's load. */
const TARGETS = { v4: { cards: 15, diagnosis: 2 }, 'v4-one-frame': { cards: 8, diagnosis: 2 }, v0: { diagnosis: 1 } }
const SCROLLED_CARDS = 10_000
const VERIFIED_CARD = 'article[aria-posinset]'

const host = await serveApp()

/** Browsers report only tasks over 50 ms, so 0 means that there was none. */
const longestTaskWhileScrolling = (feed: Locator) =>
  feed.evaluate(async (element, cards) => {
    let longest = 0
    new PerformanceObserver((tasks) => {
      longest = Math.max(longest, ...tasks.getEntries().map(({ duration }) => duration))
    }).observe({ type: 'longtask' })
    const distance = Math.min(cards * element.querySelector('article').offsetHeight, element.scrollHeight)
    for (let top = 0; top < distance; top += 2 * element.clientHeight) {
      element.scrollTop = top
      await new Promise(requestAnimationFrame)
    }
    return longest
  }, SCROLLED_CARDS)

/** Scrolling takes long and hardly varies, so only the first round does it. */
async function read(page: Page, path: string, scrolls: boolean) {
  const [cards, diagnosis] = await timeInPage(page, 'change', ['article', '.tab.tone-good'], () => pick(page, path))
  await page.locator(VERIFIED_CARD).first().waitFor()
  const memory = await peakRssMiB(page)
  const [search] = await timeInPage(page, 'input', ['.strip > [role=status]'], () =>
    page.getByRole('searchbox').fill('no-such-word'),
  )
  await page.getByRole('link', { name: 'Back to the library' }).click()
  await page.reload({ waitUntil: 'networkidle' })
  const [reopen] = await timeInPage(page, 'click', [VERIFIED_CARD], () =>
    page.getByRole('listitem').getByRole('link').click(),
  )
  const figures = { cards, diagnosis, memory, search, reopen }
  if (!scrolls) return figures
  await page.getByRole('button', { name: 'Full log' }).click()
  await page.getByRole('checkbox', { name: /bookkeeping records$/ }).waitFor()
  return { ...figures, longestTask: await longestTaskWhileScrolling(page.getByRole('feed')) }
}

async function repair(page: Page, path: string) {
  await pick(page, path)
  await page.getByRole('link', { name: 'Review and repair' }).click()
  const downloaded = page.waitForEvent('download')
  const [written] = await timeInPage(page, 'click', ['ol code'], () =>
    page.getByRole('button', { name: /^Download/ }).click(),
  )
  assert.equal(await (await downloaded).failure(), null)
  return written
}

async function firstScreenKilobytes() {
  await using browser = await chromium.launch(launchOptions)
  const page = await browser.newPage({ serviceWorkers: 'block' })
  const bodies = []
  // The engine's worker starts in the background, and the screen does not wait for it.
  page.on('response', (response) => /worker-.*\.js$|\.wasm$/.test(response.url()) || bodies.push(response.body()))
  await page.goto(host.url, { waitUntil: 'networkidle' })
  return (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0) / 1000
}

printTable('Download size', [
  {
    name: 'First screen and viewer, gzipped',
    ours: [await firstScreenKilobytes()],
    unit: 'kB',
    target: { under: 150 },
  },
])

for (const kind of LOGS) {
  const { path: healthy, damagedCopy, title } = largeLog(kind)
  // The one large frame reaches nearly to the end, and it is the frame after it that is damaged.
  const places = kind.shape === 'v4-one-frame' ? PLACES.slice(0, 1) : PLACES
  const repairs = places.map(({ name, share }) => {
    const damaged = damagedCopy(kind.shape === 'v4-one-frame' ? 0.5 : share)
    return [name, () => inNewBrowser(host.url, (page) => repair(page, damaged))]
  })
  const ratios = kind.mb > 1 ? TARGETS[kind.shape] : {}
  let reads = 0
  const samples = await interleave(
    {
      dsh: () => timeDshLoad(healthy),
      read: () => inNewBrowser(host.url, (page) => read(page, healthy, reads++ === 0)),
      ...Object.fromEntries(repairs),
    },
    2,
  )
  const of = (contender: string, figure: string) => samples[contender].map((sample) => sample[figure])
  const load = of('dsh', 'wallMs')
  const times = (ratio?: number) => ratio && { ratio }
  const rows: Row[] = [
    { name: 'First cards', ours: of('read', 'cards'), peer: load, target: times(ratios.cards) },
    { name: 'Full diagnosis', ours: of('read', 'diagnosis'), peer: load, target: times(ratios.diagnosis) },
    {
      name: 'Peak memory',
      ours: of('read', 'memory'),
      peer: of('dsh', 'peakRssMiB'),
      unit: 'MiB',
    },
    ...places.map(({ name, ratio }) => ({
      name: `Repair from the click, ${name}`,
      ours: samples[name],
      peer: load,
      target: hasTargets(kind) && { ratio },
    })),
    { name: 'Reopen', ours: of('read', 'reopen'), target: { under: 200 } },
    { name: 'Search', ours: of('read', 'search'), target: { under: 1000 } },
    { name: 'Longest task over 50 ms, scrolling', ours: of('read', 'longestTask').slice(0, 1), target: { under: 50 } },
  ]
  printTable(title, rows)
}
await host.close()
