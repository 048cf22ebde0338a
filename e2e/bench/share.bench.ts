// Sharing a large log, by the command and in the workbench.
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { makeLargeLog } from '../corpus/large-log.ts'
import { scratchFolder } from '../rig/scratch.ts'
import { peakRssMiB } from './in-browser.ts'
import { interleave, printTable, SEED, time } from './measure.ts'
import { commandRows, inWorkbench, timeCommand } from './timed-run.ts'

using scratch = scratchFolder('share')
const path = join(scratch.path, 'session.jsonl.zstd')

function share(format: string) {
  const out = join(scratch.path, `shared.${format}`)
  rmSync(out, { force: true })
  return timeCommand(['share', path, '--out', out])
}

const inBrowser = () =>
  inWorkbench(async (page, progressSteps) => {
    await page.locator('input[type=file]').setInputFiles(path)
    await page.locator('article[aria-posinset]').first().waitFor()
    const download = page.getByRole('button', { name: 'Download', exact: true })
    const review = await time(() =>
      page
        .getByRole('link', { name: 'Share' })
        .click()
        .then(() => download.waitFor()),
    )
    const file = await time(() => Promise.all([page.waitForEvent('download'), download.click()]))
    return { review, file, steps: await progressSteps(), mib: await peakRssMiB(page) }
  })

// Smallest first, because a command's peak memory starts from that of the process that spawns it.
for (const [mb, profile] of [
  [1, 'streaming'],
  [25, 'tools'],
  [100, 'streaming'],
  [100, 'tools'],
  [400, 'tools'],
] as const) {
  writeFileSync(path, makeLargeLog({ mb, profile, seed: SEED }).bytes)
  const { html, md, zip, browser } = await interleave(
    { html: () => share('html'), md: () => share('md'), zip: () => share('zip'), browser: inBrowser },
    mb > 100 ? 1 : 3,
  )
  printTable(`Share ${mb} MiB, ${profile} (seed ${SEED})`, [
    ...commandRows('Command, page', html),
    ...commandRows('Command, Markdown', md),
    ...commandRows('Command, zip', zip),
    { name: 'Workbench, review screen', ours: browser.map(({ review }) => review) },
    { name: 'Workbench, page', ours: browser.map(({ file }) => file) },
    { name: 'Workbench, peak memory', ours: browser.map(({ mib }) => mib), unit: 'MiB' },
    { name: 'Workbench, progress shown', ours: browser.map(({ steps }) => steps), unit: 'times' },
  ])
}
