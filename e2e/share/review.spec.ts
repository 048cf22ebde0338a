import { writeFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import AxeBuilder from '@axe-core/playwright'
import { conversation } from '../app/conversation.ts'
import { expect, fileOf, logOf, test } from '../app/workbench.ts'
import { makeLargeLog } from '../support/corpus/large-log.ts'
import { bytesOf } from '../support/corpus/storage.ts'
import { faultsOf, judgeBytes } from '../support/judge/judge.ts'
import { KEY, PASSWORD, readable, tracesOf } from './planted.ts'

const planted = () =>
  logOf('Deploy the shop', [
    [
      `Deploy for Acme with ${KEY}`,
      {
        thinks: 'A private thought',
        calls: [['read', { file_path: '/home/user/shop/.env' }, `DB_PASSWORD=${PASSWORD}`]],
      },
      { says: 'Deployed.' },
    ],
    ['A second prompt', { says: 'A second reply' }],
  ])

async function toShare(workbench, file) {
  await workbench.open(file)
  await workbench.page.getByRole('link', { name: 'Share' }).click()
  return workbench.page.getByRole('region', { name: 'Preview' })
}

test('the review shows each hit, and the file follows every choice', async ({ workbench, page }) => {
  const preview = await toShare(workbench, planted())
  const hits = page.getByRole('region', { name: 'Masked values' }).getByRole('listitem')
  await expect(hits).toHaveCount(3)
  await expect(hits.filter({ hasText: KEY })).toContainText(`Turn 1Deploy for Acme with ${KEY}`)
  await expect(preview).toContainText('Deploy for Acme with [masked-key-1]')
  expect((await new AxeBuilder({ page }).analyze()).violations.map(({ id, nodes }) => [id, nodes[0].html])).toEqual([])

  await page.getByRole('group', { name: 'Workspace paths' }).getByRole('button', { name: 'Unmask' }).click()
  await expect(page.getByText('1 value that you unmasked stays readable.')).toBeVisible()
  await page.getByLabel('Another word to mask').fill('acme')
  await workbench.button('Mask it').click()
  await page.getByLabel('Reasoning').uncheck()
  await page.getByLabel('Turn 2').uncheck()
  await expect(preview).not.toContainText('A second reply')
  await expect(preview).toContainText('Deploy for [masked-term-1]')

  for (const format of ['Web page', 'Markdown', 'Zip']) {
    await workbench.button(format).click()
    const { name, bytes } = await workbench.download('Download')
    const text = readable(name, bytes)
    expect([...tracesOf(KEY, text), ...tracesOf(PASSWORD, text)]).toEqual([])
    expect(text).not.toMatch(/Acme|private thought|A second/)
    expect(text).toMatch(/\[home\](<\/mark>)?\/shop\/\.env/)
    await expect(page.getByText('masked as the preview shows')).toBeVisible()
  }
})

test('doubtful hits stand apart, a selection is masked, and every choice outlasts a reload', async ({
  workbench,
  page,
}) => {
  const ids = ['Zk8qLw3Vn7Rt2Yx9Bc4M', 'q7w2kx9d4mzt81vbn3ys']
  const output = `1: login({ password: 'wrong' })\n2: // ${ids.join(' ')}\n3: owner Bluebird`
  const preview = await toShare(
    workbench,
    logOf('Choices', [
      [
        `Deploy for Acme with ${KEY}`,
        { calls: [['read', { file_path: 'a.ts' }, output]] },
        { says: 'Nothing is wrong.' },
      ],
      ['A second prompt', { thinks: 'A private thought', says: 'A second reply' }],
    ]),
  )
  const doubtful = page.getByRole('region', { name: 'Masked in doubt' })
  await expect(doubtful.getByRole('listitem')).toHaveCount(3)
  await expect(doubtful).not.toContainText(KEY)
  await expect(preview).toContainText('Nothing is wrong.')
  await doubtful
    .getByRole('group', { name: 'Random-looking values' })
    .getByRole('button', { name: 'Unmask all' })
    .click()
  await expect(preview).toContainText(ids.join(' '))

  await page.getByLabel('Unfold all').check()
  const shown = preview.locator('pre.lines')
  const { x, y } = await shown.evaluate(({ lastChild: text }) => {
    const range = new Range()
    range.setStart(text, text.length - 4)
    range.setEnd(text, text.length - 3)
    text.parentElement.scrollIntoView({ block: 'center' })
    return range.getBoundingClientRect().toJSON()
  })
  await page.mouse.dblclick(x + 2, y + 6)
  await workbench.button('Mask the selection').click()
  await expect(shown).toContainText('owner [masked-term-1]')
  await expect(shown).toBeVisible()
  await page.getByLabel('Turn 2').uncheck()
  await page.getByLabel('System prompt').uncheck()
  await page.getByLabel('Another word to mask').fill('acme')
  await expect(preview).not.toContainText('You are a coding agent')

  await page.reload()
  await expect(page.getByLabel('Another word to mask')).toHaveValue('acme')
  const { name, bytes } = await workbench.download('Download')
  expect(readable(name, bytes)).not.toMatch(/Acme|Bluebird|A second|You are a coding agent|'wrong'/)
  expect(readable(name, bytes)).toContain(ids.join(' '))
})

test('the preview pages through all of a long session', async ({ workbench }) => {
  const long = (turn: number) => `${'A line of output\n'.repeat(20_000)}The end of output ${turn}`
  const turns = [1, 2].map((turn) => [`Prompt ${turn}`, { calls: [['bash', { command: 'ls' }, long(turn)]] }])
  const preview = await toShare(workbench, logOf('Long', turns))
  await expect(preview).toContainText('The end of output 1')
  await workbench.button('Next page').click()
  await expect(preview).toContainText('The end of output 2')
})

test('a card that is excluded, and not applied yet, is left out', async ({ workbench, page }) => {
  await workbench.open(planted())
  await workbench.cards.filter({ hasText: 'A second reply' }).click()
  await workbench.inspector.getByRole('button', { name: 'Exclude' }).click()
  await page.getByRole('link', { name: 'Share' }).click()
  const { name, bytes } = await workbench.download('Download')
  expect(readable(name, bytes)).toContain('A second prompt')
  expect(readable(name, bytes)).not.toContain('A second reply')
})

test('a page that is too large to stay in memory comes out whole, and leaves no record', async ({
  workbench,
  page,
}) => {
  test.slow()
  const { bytes: log, counts } = makeLargeLog({ mb: 14, profile: 'tools' })
  await toShare(workbench, fileOf('session.jsonl.zstd', log))
  const { name, bytes } = await workbench.download('Download')
  const text = readable(name, bytes)
  expect(text.match(/<section id="turn-/g)).toHaveLength(counts.turns)
  expect(text.match(/"type":"turn\/end"/g)).toHaveLength(counts.turns)
  const records = await page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)))
    const database = await result(indexedDB.open('message-forge-scratch'))
    return result(database.transaction('parts').objectStore('parts').count())
  })
  expect(records).toBe(0)
})

test('the Web Share API gets the finished file', async ({ workbench, page }) => {
  await page.evaluate(() =>
    Object.assign(navigator, {
      canShare: () => true,
      share: async ({ files: [file] }) => (window.sent = [file.type, await file.text()]),
    }),
  )
  await toShare(workbench, planted())
  await workbench.button('Share…').click()
  await expect
    .poll(() => page.evaluate(() => window.sent))
    .toEqual(['text/html', expect.stringContaining('[masked-key-1]')])
})

test('a shared page opens again, and asks where the session goes on', async ({ workbench, page }) => {
  await toShare(workbench, planted())
  const shared = await workbench.download('Download')
  await workbench.toLibrary()
  await workbench.open(fileOf(shared.name, shared.bytes))
  await workbench.toReport()
  await workbench.button('Download log').click()
  await expect(page.getByRole('alert')).toContainText('This session was shared')
  await page.getByLabel('Working directory').fill('/srv/app')
  const { name, bytes } = await workbench.download('Download log')
  expect((await workbench.placement())[1]).toBe('--srv-app--')
  expect(faultsOf(await judgeBytes(bytes, name))).toEqual([])
})

test('markup in every field stays text, and the page reads without scripts and in print', async ({
  workbench,
  browser,
}, testInfo) => {
  const markup = (field: string) =>
    `</title></pre></script><img src=//a.test/${field} onerror=alert(1)>"'<!-- [a](//a.test) ![b](//a.test)`
  const log = conversation(markup('title'), [
    [
      markup('prompt'),
      {
        thinks: markup('reasoning'),
        calls: [[markup('tool'), { [markup('key')]: markup('value') }, markup('output'), true]],
      },
      { says: `${markup('reply')}\n\`\`\`"><img>\ncode\n\`\`\`` },
    ],
  ])
  log.events.findLast(({ type }) => type === 'assistant/message').data.message.source.model = markup('model')
  log.events.find(({ type }) => type === 'request/header').data.header.system = markup('system')
  log.events.at(-1).data.reason = { kind: 'error', error: { code: 'X', message: markup('error') } }
  const preview = await toShare(workbench, fileOf('session.jsonl.zstd', bytesOf(log)))
  await expect(preview).toContainText(markup('prompt'))
  const path = testInfo.outputPath('shared.html')
  writeFileSync(path, (await workbench.download('Download')).bytes)

  await using context = await browser.newContext({ javaScriptEnabled: false, offline: true })
  const page = await context.newPage()
  await page.goto(pathToFileURL(path).href)
  await expect(page).toHaveTitle(markup('title'))
  await expect(page.locator('img, a[href^="/"], script:not([type])')).toHaveCount(0)
  await page.emulateMedia({ media: 'print' })
  const printed = await page.locator('body').innerText()
  for (const field of [
    'title',
    'prompt',
    'reasoning',
    'tool',
    'key',
    'value',
    'output',
    'reply',
    'model',
    'system',
    'error',
  ])
    expect(printed).toContain(markup(field))
})
