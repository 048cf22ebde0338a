import { defineConfig } from '@playwright/test'
import { launchOptions } from './e2e/support/rig/browser.ts'
import { OLDEST_DSH } from './e2e/support/rig/paths.ts'

export default defineConfig({
  testDir: 'e2e',
  testMatch: '**/*.spec.ts',
  // Specs that read outside data run only when FORGE_SHARED names its folder.
  testIgnore: process.env.FORGE_SHARED ? [] : ['**/e2e/outside/**'],
  // One test keeps two cores busy with a browser, its workers and DSH.
  workers: '50%',
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  projects: [{ name: 'current' }, { name: 'oldest', grep: /@oldest/, use: { release: OLDEST_DSH } }],
  use: { launchOptions, locale: 'en-US', screenshot: 'only-on-failure' },
})
