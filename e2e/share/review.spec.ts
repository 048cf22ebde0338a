import { writeFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import AxeBuilder from '@axe-core/playwright'
import { conversation } from '../app/conversation.ts'
import { expect, fileOf, logOf, test } from '../app/workbench.ts'
import { makeLargeLog } from '../corpus/large-log.ts'
import { bytesOf } from '../corpus/storage.ts'
import { faultsOf, judgeBytes } from '../judge/judge.ts'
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
  const hits = page.getByRole('list', { name: 'Masked values' }).getByRole('listitem')
  await expect(hits).toHaveCount(3)
  await expect(hits.filter({ hasText: KEY })).toContainText(`Turn 1Deploy for Acme with ${KEY}`)
  await expect(preview).toContainText('Deploy for Acme with [masked-key-1]')
  expect((await new AxeBuilder({ page }).analyze()).violations.map(({ id, nodes }) => [id, nodes[0].html])).toEqual([])

  await hits.filter({ hasText: 'Workspace path' }).getByRole('button', { name: 'Unmask' }).click()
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
    await expect(page.getByText('scanned again')).toBeVisible()
  }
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
