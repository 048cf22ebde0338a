// Usage: node e2e/app/make-public.ts    Writes the sample logs and the PNG icons into public/.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { chromium } from '@playwright/test'
import { launchOptions } from '../support/rig/browser.ts'
import { ROOT } from '../support/rig/paths.ts'
import { damagedSample, warmUpLog } from './sample-log.ts'

const inPublic = (name: string) => join(ROOT, 'public', name)

writeFileSync(inPublic('sample.jsonl.zstd'), damagedSample())
writeFileSync(inPublic('warm-up.jsonl.zstd'), warmUpLog())

const svg = readFileSync(inPublic('icon.svg'), 'utf8')
// A maskable icon fills its square, because the system cuts its own shape out of it.
const ICONS = [
  ['icon-192.png', 192, svg],
  ['icon-512.png', 512, svg],
  ['icon-maskable.png', 512, svg.replace(/ rx="\d+"/, '')],
]
await using browser = await chromium.launch(launchOptions)
for (const [name, size, picture] of ICONS) {
  const page = await browser.newPage({ viewport: { width: size, height: size } })
  await page.setContent(`<style>body { margin: 0 } svg { display: block }</style>${picture}`)
  await page.screenshot({ path: inPublic(name), omitBackground: true })
}
