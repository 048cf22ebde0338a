// What release 0.1.0 wrote must open whole in every later one. Never write the files of release-0.1.0/ again.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { Editing } from '../edits/editing.ts'
import { readEvents } from '../support/judge/judge.ts'
import { scratchFolder } from '../support/rig/scratch.ts'
import { forge } from '../share/planted.ts'
import { expect, test, type Workbench } from './workbench.ts'

const released = (name: string) => join(import.meta.dirname, 'release-0.1.0', name)
const releasedJson = (name: string) => JSON.parse(readFileSync(released(name), 'utf8'))
const exported = async (workbench: Workbench, button: string) =>
  JSON.parse(String((await workbench.download(button)).bytes))

test.use({ viewport: { width: 1280, height: 1000 } })

/** Each line is a key and its record, with what JSON cannot hold as `{ $type, value }`. The app is not running yet. */
async function restoreDatabase(page: Page, appUrl: string) {
  await page.route(`${appUrl}blank`, (route) =>
    route.fulfill({ contentType: 'text/html', body: `<link rel="icon" href="icon.svg">` }),
  )
  await page.goto(`${appUrl}blank`)
  const lines = readFileSync(released('indexeddb.jsonl'), 'utf8').trim().split('\n')
  await page.evaluate(async (lines) => {
    function revive(_, field) {
      if (field?.$type === 'Blob') return new Blob([Uint8Array.fromBase64(field.value)])
      return field?.$type ? new globalThis[field.$type](field.value) : field
    }
    indexedDB.deleteDatabase('message-forge')
    const request = indexedDB.open('message-forge', 1)
    request.onupgradeneeded = () => {
      const store = request.result.createObjectStore('records')
      for (const [key, record] of lines.map((line) => JSON.parse(line, revive))) store.put(record, key)
    }
    await new Promise((resolve) => (request.onsuccess = resolve))
    request.result.close()
  }, lines)
  await page.goto(appUrl)
}

async function expectImage(page: Page) {
  await new Editing(page).open(/^User: Plan a bakery/, 'Rendered')
  await expect(page.getByRole('img', { name: 'shop.png' })).toHaveJSProperty('naturalWidth', 1)
}

test('the library opens with its logs, names and attachments', async ({ workbench, page, appUrl }) => {
  await restoreDatabase(page, appUrl)
  await expect(workbench.logs).toHaveText([/My bakery.*3 turns.*No problems/, /Helper.*Subagent/, /Torn.*Damaged/])
  await page.getByRole('link', { name: 'Helper' }).click()
  await expect(workbench.cards.last()).toContainText('Nine.')

  await workbench.toLibrary()
  await page.getByRole('link', { name: 'Torn' }).click()
  await workbench.toReport()
  await expect(page.getByRole('heading', { name: '40 bytes are zeros' })).toBeVisible()
  const { bytes } = await workbench.download('Download repaired log')
  expect(JSON.stringify(readEvents(bytes).events)).toContain('Still here.')

  await workbench.toLibrary()
  await page.getByRole('link', { name: 'My bakery' }).click()
  await workbench.button('Discard all').click()
  await expectImage(page)
  await workbench.search.fill('role:user 名字')
  await expect(workbench.cards).toHaveText([/给它起个名字/])
})

test('staged edits and drafts are still there, export as they did, and apply', async ({ workbench, page, appUrl }) => {
  const editing = new Editing(page)
  await restoreDatabase(page, appUrl)
  await page.getByRole('link', { name: 'My bakery' }).click()
  await expect(editing.tray).toContainText('6 changes')
  for (const card of [/^Tool/, /^Assistant: Bread/]) await editing.card(card).getByRole('button').click()
  expect(await exported(workbench, 'Export JSON')).toEqual(releasedJson('cards.json'))
  await editing.button('Clear').click()

  await editing.button('Review').click()
  await expect(editing.review).toContainText('"Crumb" also becomes "Levain"')
  const inAnyOrder = ({ edits, ...file }) => ({ ...file, edits: new Set(edits) })
  expect(inAnyOrder(await exported(workbench, 'Export JSON'))).toEqual(inAnyOrder(releasedJson('edits.json')))
  await editing.review.getByRole('button', { name: 'Apply' }).click()
  await expect(page.getByText('This is a new log')).toBeVisible()

  await editing.toScreen('Drafts')
  expect(await exported(workbench, 'Export')).toEqual(releasedJson('drafts.json'))
  await editing.button('Inject').click()
  await expect(workbench.cards).toHaveText([
    /System and tools/,
    ...[/Plan a bakery in Lyon/, /Read the prices/, /read prices\.txt → bread 3error/, /costs three/],
    ...[/给它起个名字/, /Call it Levain/, /Is Levain taken/],
    ...[/How many files/, /List them/, /ls → a b/, /Two\./],
  ])
  await editing.card('Assistant: Bread costs three').click()
  await expect(workbench.inspector).toContainText('other-model')
  await editing.open(/^User: Plan a bakery/, 'Raw')
  await expect(workbench.inspector.getByRole('textbox')).toContainText('Lyon')
  await expect(workbench.inspector.getByRole('textbox')).not.toContainText('attachmentId')
})

test('a shared page and exported drafts import', async ({ workbench, page }) => {
  const editing = new Editing(page)
  await workbench.open(released('shared.html'))
  await expect(page.getByText('No problems found')).toBeVisible()
  await expect(workbench.cards).toHaveText([
    /System and tools/,
    ...[/Plan a bakery in Paris/, /Read the prices/, /cat prices\.txt → bread 2/, /Bread costs two/],
    ...[/给它起个名字/, /Call it Crumb/, /DB_PASSWORD=\[masked-password-1\]/, /It is free/],
  ])
  await expectImage(page)

  await editing.toScreen('Drafts')
  await editing.button('Import').waitFor()
  await workbench.drop(released('drafts.json'))
  expect(await exported(workbench, 'Export')).toEqual(releasedJson('drafts.json'))
})

test('the command line reads the shared page', async () => {
  using scratch = scratchFolder('released')
  const out = join(scratch.path, 'again.md')
  await forge('share', released('shared.html'), '--out', out)
  expect(readFileSync(out, 'utf8')).toMatch(/Paris.*Read the prices.*bread 2.*给它起个名字.*It is free/s)
})
