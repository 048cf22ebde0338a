// Usage: node e2e/app/screenshot.ts    Takes the README's picture: the built plugin in real DSH, with a scripted model.
import { join } from 'node:path'
import { chromium } from '@playwright/test'
import { Chat, namedSession } from '../dsh-tab/chat.ts'
import { Editing } from '../edits/editing.ts'
import { filesOf, tool } from '../rollback/rollback.ts'
import { launchOptions } from '../support/rig/browser.ts'
import { Dsh } from '../support/rig/dsh.ts'
import { startModelServer } from '../support/rig/model-server.ts'
import { ROOT } from '../support/rig/paths.ts'

const TITLE = 'Fix the refund total'
const SUM = '  return items.reduce((sum, item) => sum + item.price, 0)\n'
const FIXED_SUM = `  const returned = items.filter((item) => item.returned)
  // Cents add up exactly.
  const cents = returned.map((item) => item.price * 100)
  return cents.map(Math.round).reduce(add, 0) / 100
`
const FILES = {
  'refund.mjs': `const add = (a, b) => a + b\n\nexport function refundOf(items) {\n${SUM}}\n`,
  'refund.test.mjs': `import { equal } from 'node:assert'
import { refundOf } from './refund.mjs'

const items = [{ price: 0.1, returned: true }, { price: 0.2, returned: true }, { price: 5 }]
equal(refundOf(items), 0.3)
`,
}
const run = (command: string, description: string) => tool('bash', { command, description })
const TURNS = {
  'Refunds come out too high. Why?': [
    { reasoning: 'The test should show it.', ...run('node refund.test.mjs', 'Run the test') },
    tool('read', { file_path: 'refund.test.mjs' }),
    tool('read', { file_path: 'refund.mjs' }),
    { text: 'It adds up every item, also those that were not returned.' },
  ],
  'Fix it, and keep the sum exact': [
    {
      reasoning: 'Floats drift, so I will add whole cents.',
      ...tool('edit', { file_path: 'refund.mjs', old_string: SUM, new_string: FIXED_SUM }),
    },
    run('node refund.test.mjs && echo passed', 'Run the test'),
    { text: 'Only returned items count now, and the test passes.' },
  ],
  'Note it in the changelog': [
    run('ls', 'Look for a changelog'),
    tool('write', { file_path: 'CHANGELOG.md', content: '- Refunds count only returned items.\n' }),
    { text: 'There was no changelog, so I started one.' },
  ],
}

const model = await startModelServer()
const dsh = new Dsh(model)
const browser = await chromium.launch(launchOptions)
try {
  await dsh.installPlugin()
  await dsh.start()
  filesOf(dsh).write(FILES)
  const sessionId = await namedSession(dsh, TITLE)
  for (const [prompt, steps] of Object.entries(TURNS)) {
    model.queue.push(...steps)
    await dsh.prompt(sessionId, prompt)
  }
  const viewport = { width: 1520, height: 820 }
  const chat = new Chat(await browser.newPage({ viewport, deviceScaleFactor: 1.5, locale: 'en-US' }))
  await chat.enter(dsh)
  await chat.open(TITLE)
  await chat.openTab()
  await new Editing(chat.iframe).cards.filter({ hasText: /edit refund/ }).click()
  await chat.iframe.locator('ins .keyword').first().waitFor()
  await chat.page.mouse.move(700, 5)
  await chat.page.screenshot({ path: join(ROOT, 'docs/screenshot.png'), animations: 'disabled' })
} finally {
  await browser.close()
  await dsh[Symbol.asyncDispose]()
  await model.close()
}
