// Whether time grows with the log and no faster, and memory far slower. DSH itself is not asked to load 1 GiB.
import { serveApp } from '../support/rig/static-server.ts'
import { inNewBrowser, peakRssMiB, pick, timeInPage } from './in-browser.ts'
import { LARGE_MB, largeLog } from './large-logs.ts'
import { interleave, printTable, SEED } from './measure.ts'

const host = await serveApp()

function diagnose(path: string, mb: number) {
  return inNewBrowser(host.url, async (page) => {
    page.setDefaultTimeout(300_000)
    const [ms] = await timeInPage(page, 'change', ['.tab.tone-good'], () => pick(page, path))
    await page.locator('article[aria-posinset]').first().waitFor()
    return { msPerMiB: ms / mb, memory: await peakRssMiB(page) }
  })
}

const rows = []
for (const shape of ['v4', 'v4-one-frame'] as const) {
  for (const mb of [LARGE_MB, LARGE_MB * 10.24]) {
    const { path, label } = largeLog({ mb, profile: 'tools', shape })
    const { ours } = await interleave({ ours: () => diagnose(path, mb) }, 1)
    rows.push(
      { name: `${label}: time for each MiB`, ours: ours.map(({ msPerMiB }) => msPerMiB) },
      { name: `${label}: peak memory`, ours: ours.map(({ memory }) => memory), unit: 'MiB', target: { under: 600 } },
    )
  }
}
printTable(`Diagnosis, seed ${SEED}`, rows)
await host.close()
