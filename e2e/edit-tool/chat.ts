import type { Page } from '@playwright/test'
import type { Dsh } from '../support/rig/dsh.ts'
import { textOf } from '../support/rig/model-script.ts'

export const lastResultOf = (dsh: Dsh) => textOf(dsh.model.lastChat().messages.findLast(({ role }) => role === 'tool'))

export const reads = (...paths: string[]) => ({ tools: paths.map((path) => ['read', { file_path: path }]) })

/** Opens DSH's UI, and in it the session with this title. */
export async function show(page: Page, dsh: Dsh, title?: string) {
  const notice = page.getByRole('dialog').getByRole('button', { name: /^(Continue|继续)$/ })
  await page.addLocatorHandler(notice, (button) => button.click())
  await page.goto(dsh.pageUrl)
  if (title) await page.getByRole('treeitem', { name: title }).click()
}

/** DSH folds the steps of a finished turn, and within them each run of calls. */
export async function unfold(page: Page) {
  for (const fold of ['[data-turn-process]', '[data-process-activity]']) {
    const folded = page.locator(`button${fold}[aria-expanded=false]:visible`)
    while (await folded.count()) await folded.first().click()
  }
}
