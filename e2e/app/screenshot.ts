// Usage: node e2e/app/screenshot.ts    Takes the README's picture of the built app.
import { join } from 'node:path'
import { chromium } from '@playwright/test'
import { Editing } from '../edits/editing.ts'
import { launchOptions } from '../rig/browser.ts'
import { ROOT } from '../rig/paths.ts'
import { serveApp } from '../rig/static-server.ts'

const host = await serveApp()
await using browser = await chromium.launch(launchOptions)
const page = await browser.newPage({ viewport: { width: 1360, height: 808 }, deviceScaleFactor: 1.5, locale: 'en-US' })
const editing = new Editing(page)
await page.goto(host.url)
await editing.button('Try a damaged sample').click()
await page.locator('article[aria-posinset]').first().waitFor()
await editing.exclude(/^Tool: .*27 passed/)
await editing.open('Assistant: Refunds had', 'Rendered')
await page.locator('article.excluded').waitFor()
await page.mouse.move(0, 0)
await page.screenshot({ path: join(ROOT, 'docs/screenshot.png') })
await host.close()
