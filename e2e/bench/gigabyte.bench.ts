// Whether time grows with the log and no faster, and memory far slower. DSH itself is not asked to load 1 GiB.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { makeLargeLog } from '../corpus/large-log.ts'
import { scratchFolder } from '../rig/scratch.ts'
import { serveApp } from '../rig/static-server.ts'
import { inNewBrowser, peakRssMiB, pick, timeInPage } from './in-browser.ts'
import { interleave, printTable, SEED } from './measure.ts'

const SIZES = [128, 1024]
const host = await serveApp()
using folder = scratchFolder('gigabyte')

function diagnosisOf(mb: number) {
  const path = join(folder.path, `${mb}.jsonl.zstd`)
  writeFileSync(path, makeLargeLog({ mb, seed: SEED }).bytes)
  return () =>
    inNewBrowser(host.url, async (page) => {
      const [ms] = await timeInPage(page, 'change', ['.banner.tone-good'], () => pick(page, path))
      await page.locator('article[aria-posinset]').first().waitFor()
      return { msPerMiB: ms / mb, memory: await peakRssMiB(page) }
    })
}

const samples = await interleave(Object.fromEntries(SIZES.map((mb) => [mb, diagnosisOf(mb)])), 2)
printTable(
  `Diagnosis of streaming-heavy logs, seed ${SEED}`,
  SIZES.flatMap((mb) => [
    { name: `${mb} MiB: time for each MiB`, ours: samples[mb].map(({ msPerMiB }) => msPerMiB) },
    {
      name: `${mb} MiB: peak memory`,
      ours: samples[mb].map(({ memory }) => memory),
      unit: 'MiB',
      target: { under: 600 },
    },
  ]),
)
await host.close()
