// Timing and memory as the page sees them.
import { readFileSync } from 'node:fs'
import { chromium, type Page } from '@playwright/test'
import { launchOptions } from '../support/rig/browser.ts'
import { scratchFolder } from '../support/rig/scratch.ts'

/** A new profile on disk each time: a private window would keep IndexedDB in memory. */
export async function inNewBrowser<Result>(url: string, job: (page: Page) => Promise<Result>) {
  using profile = scratchFolder('profile')
  await using context = await chromium.launchPersistentContext(profile.path, { ...launchOptions, locale: 'en-US' })
  const [page] = context.pages()
  await page.goto(url)
  await page.waitForFunction(() => navigator.serviceWorker.controller?.state === 'activated')
  return await job(page)
}

/** Milliseconds on the page's clock, from the `trigger` event to the paint after each selector first matches. */
export async function timeInPage(page: Page, trigger: string, selectors: string[], act: () => Promise<unknown>) {
  await page.evaluate(
    ([trigger, selectors]) => {
      let start
      addEventListener(trigger, ({ timeStamp }) => (start = timeStamp), { capture: true, once: true })
      const painted = (selector) =>
        new Promise((resolve) => {
          const observer = new MutationObserver(() => {
            if (!document.querySelector(selector)) return
            observer.disconnect()
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)))
          })
          observer.observe(document.body, { subtree: true, childList: true, attributes: true })
        })
      const late = new Promise((_, reject) => setTimeout(reject, 90_000, new Error(`No match for ${selectors}`)))
      window.timings = Promise.race([Promise.all(selectors.map(painted)), late])
    },
    [trigger, selectors],
  )
  await act()
  return page.evaluate(() => window.timings)
}

export const pick = (page: Page, path: string) => page.locator('input[type=file]').setInputFiles(path)

/** The renderer's process holds the page and all its workers. Only Linux records its peak. */
export async function peakRssMiB(page: Page) {
  if (process.platform !== 'linux') return NaN
  const devtools = await page.context().browser().newBrowserCDPSession()
  const { processInfo } = await devtools.send('SystemInfo.getProcessInfo')
  const peakOf = ({ id }) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))[1] / 1024
  return Math.max(...processInfo.filter(({ type }) => type === 'renderer').map(peakOf))
}
