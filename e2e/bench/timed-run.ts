// One run of the command line, or one job in the built app, with its time and its peak memory.
import { spawnSync } from 'node:child_process'
import { chromium, type Page } from '@playwright/test'
import { launchOptions } from '../support/rig/browser.ts'
import { BUILT_CLI } from '../support/rig/paths.ts'
import { scratchFolder } from '../support/rig/scratch.ts'
import { serveApp } from '../support/rig/static-server.ts'

const REPORT_USAGE = `data:text/javascript,import { isMainThread } from 'node:worker_threads'
  if (isMainThread) process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`.replace('\n', ';')

export function timeCommand(args: string[], expectedStatus = 0) {
  const start = performance.now()
  const { status, stderr } = spawnSync(process.execPath, ['--import', REPORT_USAGE, BUILT_CLI, ...args], {
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  const ms = performance.now() - start
  if (status !== expectedStatus) throw new Error(`message-forge ${args[0]} ended with ${status}: ${stderr}`)
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr)
  return { ms, cpuMs: (userCPUTime + systemCPUTime) / 1000, mib: maxRSS / 1024 }
}

export const commandRows = (name: string, runs: ReturnType<typeof timeCommand>[]) => [
  { name, ours: runs.map(({ ms }) => ms) },
  { name: `${name}, CPU`, ours: runs.map(({ cpuMs }) => cpuMs) },
  { name: `${name}, peak memory`, ours: runs.map(({ mib }) => mib), unit: 'MiB' },
]

/** `job` also gets a count of the times that a progress bar has moved. */
export async function inWorkbench<Result>(job: (page: Page, progressSteps: () => Promise<number>) => Promise<Result>) {
  const host = await serveApp()
  using profile = scratchFolder('profile')
  await using context = await chromium.launchPersistentContext(profile.path, { ...launchOptions, locale: 'en-US' })
  const [page] = context.pages()
  page.setDefaultTimeout(300_000)
  await page.goto(host.url)
  await page.evaluate(() => {
    window.progressSteps = 0
    const count = (changes) =>
      (window.progressSteps += changes.filter(({ target }) => target.tagName === 'PROGRESS').length)
    new MutationObserver(count).observe(document.body, { subtree: true, attributeFilter: ['value'] })
  })
  return await job(page, () => page.evaluate(() => window.progressSteps)).finally(() => host.close())
}
