// The built app in Chromium, timed from choosing the file, beside DSH's own load of the same log.
import assert from 'node:assert'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { chromium, type Locator, type Page } from '@playwright/test'
import { makeLargeLog, withDamagedFrame } from '../corpus/large-log.ts'
import { launchOptions } from '../rig/browser.ts'
import { scratchFolder } from '../rig/scratch.ts'
import { serveApp } from '../rig/static-server.ts'
import { timeDshLoad } from './dsh-load.ts'
import { inNewBrowser, peakRssMiB, pick, timeInPage } from './in-browser.ts'
import { interleave, printTable, type Row, SEED } from './measure.ts'

const LOGS = [
  {
    title: 'Streaming-heavy',
    mb: 100,
    profile: 'streaming',
    ratios: { cards: 20, diagnosis: 2.5, memory: 2.5, repair: 1 },
  },
  { title: 'Tool-heavy', mb: 100, profile: 'tools', ratios: { cards: 15, diagnosis: 2, memory: 2, repair: 1 } },
  { title: 'Small', mb: 1, profile: 'streaming', ratios: {} },
]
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

async function read(page: Page, path: string) {
  const [cards, diagnosis] = await timeInPage(page, 'change', ['article', '.banner.tone-good'], () => pick(page, path))
  await page.locator(VERIFIED_CARD).first().waitFor()
  const memory = await peakRssMiB(page)
  const [search] = await timeInPage(page, 'input', ['.strip[role=status]'], () =>
    page.getByRole('searchbox').fill('no-such-word'),
  )
  await page.getByRole('link', { name: 'Back to the library' }).click()
  await page.reload({ waitUntil: 'networkidle' })
  const [reopen] = await timeInPage(page, 'click', [VERIFIED_CARD], () =>
    page.getByRole('listitem').getByRole('link').click(),
  )
  await page.getByRole('button', { name: 'Full log' }).click()
  await page
    .getByRole('article', { name: /^Turn end/ })
    .last()
    .waitFor()
  return {
    cards,
    diagnosis,
    memory,
    search,
    reopen,
    longestTask: await longestTaskWhileScrolling(page.getByRole('feed')),
  }
}

async function repair(page: Page, path: string) {
  const [diagnosis] = await timeInPage(page, 'change', ['.banner.tone-bad'], () => pick(page, path))
  await page.getByRole('link', { name: 'Review and repair' }).click()
  const downloaded = page.waitForEvent('download')
  const [written] = await timeInPage(page, 'click', ['ol code'], () =>
    page.getByRole('button', { name: /^Download/ }).click(),
  )
  assert.equal(await (await downloaded).failure(), null)
  return { written, total: diagnosis + written }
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

for (const { title, mb, profile, ratios } of LOGS) {
  using folder = scratchFolder('workbench')
  const { bytes, counts } = makeLargeLog({ mb, profile, seed: SEED })
  const [healthy, damaged] = ['healthy', 'damaged'].map((name) => join(folder.path, `${name}.jsonl.zstd`))
  writeFileSync(healthy, bytes)
  writeFileSync(damaged, withDamagedFrame(bytes))

  const samples = await interleave(
    {
      dsh: () => timeDshLoad(healthy),
      read: () => inNewBrowser(host.url, (page) => read(page, healthy)),
      repair: () => inNewBrowser(host.url, (page) => repair(page, damaged)),
    },
    3,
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
      target: times(ratios.memory),
    },
    { name: 'Repair of one frame, from the click', ours: of('repair', 'written'), peer: load },
    { name: 'The same with its diagnosis', ours: of('repair', 'total'), peer: load, target: times(ratios.repair) },
    { name: 'Reopen', ours: of('read', 'reopen'), target: { under: 200 } },
    { name: 'Search', ours: of('read', 'search'), target: { under: 1000 } },
    { name: 'Longest task over 50 ms, scrolling', ours: of('read', 'longestTask'), target: { under: 50 } },
  ]
  printTable(`${title}: ${mb} MiB, ${counts.events} events in ${counts.frames} frames, seed ${SEED}`, rows)
}
await host.close()
