// The tab beside DSH's own Trajectory, on a session of ordinary work.
import { AxeBuilder } from '@axe-core/playwright'
import { Editing } from '../edits/editing.ts'
import { filesOf, tool } from '../rollback/rollback.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { Chat, namedSession } from './chat.ts'

test.use({ withPlugin: true, viewport: { width: 1280, height: 720 } })

const MATH = '"""Small sums."""\n\n\ndef add(a, b):\n    return a + b\n\n\ndef half(a):\n    return a / 2\n'
const run = (command: string, description: string) => tool('bash', { command, description })
const todos = (status: string) =>
  tool('todo_write', {
    todos: [
      { content: 'Add mul', status },
      { content: 'Test it', status },
    ],
  })
const TURNS = {
  'What is in pkg/__init__.py?': [
    { reasoning: 'I should look before I answer.', ...run('ls -l pkg', 'List the package') },
    tool('read', { file_path: 'pkg/__init__.py' }),
    { text: 'It has **two** functions: `add` and `half`.' },
  ],
  'Add mul, so that 2*3*4 is one call': [
    { text: 'I will add it after `add`.', ...todos('pending') },
    tool('edit', {
      file_path: 'pkg/__init__.py',
      old_string: 'def add(a, b):\n    return a + b\n',
      new_string: 'def add(a, b):\n    return a + b\n\n\ndef mul(*factors):\n    return math.prod(factors)\n',
    }),
    tool('write', { file_path: 'test_mul.py', content: 'from pkg import mul\n\nassert mul(2, 3, 4) == 24\n' }),
    { reasoning: 'The test shows whether math is imported.', ...run('grep -n math pkg/*.py', 'Look for the import') },
    todos('completed'),
    { text: '`mul` is there, with a test.' },
  ],
  'Is anything left to do?': [run('wc -l pkg/*.py', 'Count the lines'), { text: 'Only the import of `math`.' }],
}

test("the tab has DSH's density, font and colours, and shows calls as what they are", async ({ dsh, page }) => {
  const chat = new Chat(page)
  const { iframe } = chat
  const editing = new Editing(iframe)
  const inspector = iframe.getByRole('complementary')
  filesOf(dsh).write({ 'pkg/__init__.py': MATH })
  const sessionId = await namedSession(dsh, 'Multiply')
  for (const [prompt, steps] of Object.entries(TURNS)) {
    dsh.model.queue.push(...steps)
    await dsh.prompt(sessionId, prompt)
  }
  await chat.enter(dsh)
  await chat.open('Multiply')
  await page.getByRole('tab', { name: 'Trajectory' }).click()
  await expect(page.getByText('Only the import of').last()).toBeVisible()
  await chat.shoot('trajectory')
  await chat.openTab()
  await expect(iframe.getByText('No problems found')).toBeVisible()
  await expect(editing.cards.last()).toContainText('Only the import of')
  await expect(iframe.getByRole('banner').getByRole('button', { name: /^Free up/ })).toBeVisible()
  await chat.shoot('cards')

  await test.step('one toolbar, no title, and about twenty rows', async () => {
    expect((await iframe.getByRole('banner').boundingBox()).height).toBeLessThan(40)
    expect((await iframe.getByRole('searchbox').boundingBox()).width).toBeGreaterThan(140)
    await expect(iframe.getByText('Multiply')).toHaveCount(0)
    const [feed, row] = [await iframe.getByRole('feed').boundingBox(), await editing.cards.last().boundingBox()]
    expect(feed.height / row.height).toBeGreaterThanOrEqual(19)
  })

  await test.step('calls are summed up, and drawn as a terminal, as code and as a diff', async () => {
    await expect(editing.card('Tool: Add mul, Test it →')).toHaveCount(2)
    await editing.card('Tool: Look for the import · grep -n math').click()
    await expect(inspector.locator('.terminal pre')).toHaveText(['grep -n math pkg/*.py', /math\.prod/])
    await chat.shoot('terminal')
    await editing.cards.filter({ hasText: /read pkg/ }).click()
    await expect(inspector.locator('[data-number="4"]')).toHaveText('def add(a, b):')
    await expect(inspector.locator('.keyword').first()).toHaveText('def')
    await chat.shoot('read')
    await editing.cards.filter({ hasText: /edit pkg/ }).click()
    await expect(inspector.getByRole('insertion')).toHaveText(['', '', 'def mul(*factors):', /math\.prod/])
    await expect(inspector.getByRole('deletion')).toHaveCount(0)
    await chat.shoot('diff')
    await editing.card('Tool definitions: ').click()
    await expect(inspector.locator('summary code').getByText('bash', { exact: true })).toBeVisible()
    await chat.shoot('tools')
  })

  await test.step("DSH's bookkeeping is folded away, also from a search", async () => {
    await editing.button('Full log').click()
    await expect(editing.card('Turn 3')).toBeVisible()
    await expect(editing.card(/^(Event|Step|Queue|Turn end):/)).toHaveCount(0)
    await chat.shoot('full-log')
    await iframe.getByRole('searchbox').fill('"What is in"')
    await expect(editing.cards).toHaveText([/^User.*What is in pkg.*Turn 1/])
    await iframe.getByLabel(/^Show \d+ bookkeeping/).check()
    await expect(editing.card('Queue: What is in')).toBeVisible()
    await iframe.getByRole('searchbox').fill('')
    await editing.button('What the model sees').click()
  })

  await test.step("the colours and the font follow DSH's", async () => {
    const lookOf = (body) =>
      body.evaluate((element) => {
        const { fontFamily, backgroundColor, color } = getComputedStyle(element)
        return { fontFamily, backgroundColor, color }
      })
    await page.emulateMedia({ colorScheme: 'dark' })
    await expect(iframe.locator('html')).toHaveAttribute('data-theme', 'dark')
    await editing.cards.filter({ hasText: /write test_mul/ }).click()
    await editing.card('Assistant: `mul` is there').click({ modifiers: ['Shift'] })
    await editing.button('Exclude').click()
    await expect(editing.tray).toBeVisible()
    await editing.cards.filter({ hasText: /edit pkg/ }).click()
    await chat.shoot('dark')
    const { violations } = await new AxeBuilder({ page })
      .include(['.forge-iframe', 'body'])
      .withRules('color-contrast')
      .analyze()
    expect(violations.flatMap(({ nodes }) => nodes.map(({ html }) => html))).toEqual([])
    await page.evaluate(() => {
      document.body.style.setProperty('--dsh-font-family-text', 'serif')
      document.body.style.setProperty('--dsw-alias-bg-base', '#102030')
    })
    await expect.poll(() => lookOf(iframe.locator('body'))).toEqual(await lookOf(page.locator('body')))
    await expect(iframe.locator('body')).toHaveCSS('font-family', /^serif/)
  })
})
