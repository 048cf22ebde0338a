import { conversation } from './conversation.ts'
import { jsonl, rowsOf } from '../support/corpus/storage.ts'
import { corpusLog, expect, fileOf, healthyLog, logOf, test } from './workbench.ts'

test('a healthy log opens on its newest cards, which can be read rendered and raw', async ({ workbench, page }) => {
  await workbench.open(healthyLog())
  await expect(page.getByText('No problems found')).toBeVisible()
  await expect(workbench.cards.last()).toBeInViewport()
  await expect(page.getByText(/Next request: ~\d/)).toBeVisible()
  await workbench.cards.filter({ hasText: 'Refunds had the same fault' }).click()
  await expect(workbench.inspector.locator('strong')).toHaveText('always add up')
  await page.getByRole('tab', { name: 'Raw' }).click()
  await expect(page.getByRole('textbox', { name: 'Raw JSON' })).toContainText('"type": "assistant/message"')
  await page.getByRole('navigation', { name: 'Turns' }).getByRole('button').first().click()
  await expect(workbench.selected).toContainText('Some orders with a coupon')
  await expect(workbench.selected).toBeInViewport()
})

test('compacted messages are only in the full log', async ({ workbench }) => {
  await workbench.open(corpusLog('healthyCompacted'))
  await workbench.search.fill('is:compacted')
  await expect(workbench.button('Full log')).toHaveAttribute('aria-pressed', 'true')
  await expect(workbench.cards.first()).toContainText('compacted')
  await workbench.button('What the model sees').click()
  await expect(workbench.page.getByText('No card matches.')).toBeVisible()
})

test('search reads whole bodies, takes filters and sorts by size', async ({ workbench, page }) => {
  await workbench.open(healthyLog())
  await workbench.search.fill('"absorbs the ODD cent"')
  await expect(workbench.cards).toHaveText([/Refunds had the same fault/])
  await expect(page.getByText('1 match', { exact: true })).toBeVisible()
  await workbench.search.fill('')
  await workbench.button('Filters').click()
  await page.getByRole('menuitem', { name: /is:error/ }).click()
  await expect(workbench.search).toBeFocused()
  await expect(workbench.cards).toHaveText([/bash.*error/])
  await workbench.search.fill('role:assistant')
  await workbench.button('Largest first').click()
  await expect(workbench.cards.first()).toContainText('Refunds had the same fault')
})

test('what a search found is marked and brought into view, and clearing it returns to the conversation', async ({
  workbench,
  page,
}) => {
  const says = `${'Nothing here.\n\n'.repeat(80)}At last, a (NEEDLE).`
  await workbench.open(logOf('Hay', [['Find the (needle)', { says }]]))
  const marked = () =>
    page.evaluate(() =>
      [...CSS.highlights.get('found')].map((range) =>
        range.startContainer.data.slice(range.startOffset, range.endOffset),
      ),
    )
  await workbench.search.fill('role:user (needle)')
  await expect.poll(marked).toEqual(['(needle)'])
  await workbench.search.fill('role:assistant (needle)')
  await workbench.cards.filter({ hasText: 'Nothing here' }).click()
  await expect(workbench.inspector.getByText('At last')).toBeInViewport()
  await expect.poll(marked).toEqual(['(NEEDLE)'])

  await workbench.button('Find and replace').click()
  await expect(page.getByRole('textbox', { name: 'Find', exact: true })).toHaveValue('(needle)')
  await workbench.search.fill('')
  await expect(workbench.button('What the model sees')).toHaveAttribute('aria-pressed', 'true')
  await expect.poll(marked).toEqual([])
})

test('the keyboard alone drives the viewer', async ({ workbench, page }) => {
  await workbench.open(healthyLog())
  const press = (key: string) => page.keyboard.press(key)
  await press('k')
  await expect(workbench.selected).toContainText('Fixed: totals')
  await press('k')
  await expect(workbench.selected).toContainText('Draft a line')
  await expect(workbench.selected).toBeFocused()
  await press('[')
  await expect(workbench.selected).toContainText('Do refunds have')
  await press('Enter')
  await expect(page.getByRole('tabpanel', { name: 'Rendered' })).toBeFocused()
  await press('Escape')
  await expect(workbench.selected).toBeFocused()
  await press('Home')
  await expect(workbench.selected).toHaveAttribute('aria-posinset', '1')
  await expect(workbench.selected).toBeInViewport()
  await press('?')
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toBeVisible()
  await press('Escape')
  await expect(page.getByRole('dialog')).toBeHidden()
  await press('/')
  await page.keyboard.type('jk[?')
  await expect(workbench.search).toHaveValue('jk[?')
})

test('markup in a log stays text and loads nothing', async ({ workbench, page, appUrl }) => {
  // The addresses are outside the app's sub-path on the test's own host, so the fixture reports any request.
  const bait = new URL('/bait', appUrl).href
  const markup = `<img src="${bait}" onerror="window.ran=1"><script>window.ran=1</script>`
  const hostile = `${markup} {count} @:x\n\n![a](${bait}) [b](javascript:window.ran=1) <${bait}>\n\n|c|\n|:-:|\n|d|`
  const step = { thinks: hostile, says: hostile, calls: [[markup, { [markup]: hostile }, hostile]] }
  const log = conversation(markup, [[hostile, step, { says: hostile }]])
  await workbench.open(fileOf('session.jsonl', jsonl(rowsOf(log))))
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(markup)
  const hostileCards = workbench.cards.filter({ hasText: '<img' })
  await expect(hostileCards).toHaveCount(5)
  for (const card of await hostileCards.all()) {
    await card.click()
    await expect(workbench.inspector.locator('> [aria-busy=false]')).toBeVisible()
    await expect(workbench.inspector).toContainText(`![a](${bait}) [b](javascript:window.ran=1)`)
    await expect(page.locator('main').locator('img, script, a')).toHaveCount(0)
  }
  await page.getByRole('tab', { name: 'Raw' }).click()
  await expect(page.getByRole('textbox', { name: 'Raw JSON' })).toContainText('<script>')
  await workbench.toLibrary()
  await expect(workbench.button(`Delete ${markup}`)).toBeVisible()
  expect(await page.evaluate(() => window.ran)).toBeUndefined()
})

test("the page's policy stops script that gets into it", async ({ page, appUrl }) => {
  await page.goto(appUrl)
  const ran = await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = 1' }))
    return window.ran
  })
  expect(ran).toBeUndefined()
})

test('a huge body is drawn in part, and downloads whole', async ({ workbench }) => {
  const output = 'one line of a very long build log\n'.repeat(200_000)
  await workbench.open(
    logOf('Huge', [['Build', { calls: [['bash', { command: 'make' }, output]] }, { says: 'Built.' }]]),
  )
  await workbench.cards.filter({ hasText: 'bash' }).click()
  await expect(workbench.inspector).toContainText('very long build log')
  expect((await workbench.inspector.textContent()).length).toBeLessThan(output.length / 10)
  expect((await workbench.download(/^Download all/)).bytes.toString() === output).toBe(true)
})

test('a long list keeps few cards in the page, and shows any of them', async ({ workbench, page }) => {
  const turns = Array.from({ length: 2000 }, (_, at) => [`Prompt ${at + 1}.`, { says: 'Yes.' }])
  await workbench.open(logOf('Long', turns))
  await expect(workbench.cards.filter({ hasText: 'Prompt 2000.' })).toBeInViewport()
  await page.getByRole('feed').evaluate((feed) => (feed.scrollTop = feed.scrollHeight / 2))
  await expect(workbench.cards.filter({ hasText: 'Prompt 1002.' })).toBeInViewport()
  expect(await workbench.cards.count()).toBeLessThan(60)
})
