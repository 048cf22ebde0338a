// Playwright's `test`, with the product's surroundings as fixtures. Each starts only if a test names it.
import { test as base, type Page } from '@playwright/test'
import { Dsh } from './dsh.ts'
import { type ModelServer, startModelServer } from './model-server.ts'
import { type Release, TESTED_DSH } from './paths.ts'
import { serveApp } from './static-server.ts'

export { expect } from './expect.ts'

interface Fixtures {
  /** A test with the tag `@oldest` runs a second time, with the oldest DSH here. */
  release: Release
  /** `test.use({ withPlugin: true })` installs the packed plugin into the test's DSH. */
  withPlugin: boolean
  /** The address of the built app on a static host, under a sub-path. */
  appUrl: string
  model: ModelServer
  /** A new DSH home that is not running yet, for tests that put files there first. */
  stoppedDsh: Dsh
  dsh: Dsh
  /** DSH's web UI, past the notice that a new home shows. */
  dshPage: Page
}

export const test = base.extend<Fixtures>({
  release: [TESTED_DSH, { option: true }],
  withPlugin: [false, { option: true }],

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  appUrl: async ({}, use) => {
    const host = await serveApp()
    await use(host.url)
    await host.close()
  },

  // eslint-disable-next-line no-empty-pattern -- As above.
  model: async ({}, use) => {
    const model = await startModelServer()
    await use(model)
    await model.close()
  },

  stoppedDsh: async ({ model, release, withPlugin }, use, testInfo) => {
    const dsh = new Dsh(model, release)
    try {
      if (withPlugin) await dsh.installPlugin()
      await use(dsh)
      if (testInfo.status !== testInfo.expectedStatus) await testInfo.attach('dsh-output', { body: dsh.output })
    } finally {
      await dsh[Symbol.asyncDispose]()
    }
  },

  dsh: async ({ stoppedDsh }, use) => {
    await stoppedDsh.start()
    await use(stoppedDsh)
  },

  dshPage: async ({ dsh, page }, use) => {
    await page.goto(dsh.pageUrl)
    await page
      .getByRole('dialog')
      .getByRole('button', { name: /^(Continue|继续)$/ })
      .click()
    await use(page)
  },
})
