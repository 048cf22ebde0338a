import AxeBuilder from '@axe-core/playwright'
import { conversation } from '../app/conversation.ts'
import { expect, fileOf, test as base } from '../app/workbench.ts'
import { atVersion } from '../support/corpus/log.ts'
import { bytesOf, fileName, jsonl, rowsOf, zip } from '../support/corpus/storage.ts'
import { faultsOf, judgeBytes, readEvents } from '../support/judge/judge.ts'
import { Editing } from './editing.ts'

const SECRET = 'sk-live-4f9a1c'
const IMAGE = {
  attachmentId: `sha256:${'ab'.repeat(32)}`,
  mediaType: 'image/png',
  bytes: 9,
  width: 1,
  height: 1,
  name: 'shot.png',
}
const BUILD_LOG = Array.from({ length: 4000 }, (_, at) => `compiled module ${at}`).join('\n')
const TURNS = [
  [
    `Deploy with ${SECRET} please.`,
    { thinks: 'Build it first.', says: 'Building.', calls: [['bash', { command: `KEY=${SECRET} make` }, BUILD_LOG]] },
    { says: 'It is on staging.' },
  ],
  [
    [
      { type: 'text', text: 'Why this page?' },
      { type: 'image', attachment: IMAGE },
    ],
    { thinks: 'Read the route.', calls: [['read', { path: 'route.ts' }, 'no such file\r\nat all', true]] },
    { says: 'The route is missing.' },
  ],
  ['Thanks.', { says: 'Welcome.' }],
]
const logAt = (version: number) =>
  fileOf(fileName(version), bytesOf(atVersion(conversation(`Deploy with ${SECRET}`, TURNS), version)))

const test = base.extend<{ editing: Editing }>({ editing: ({ workbench }, use) => use(new Editing(workbench.page)) })
test.use({ viewport: { width: 1280, height: 1000 } })

async function downloaded(workbench, version = 0) {
  const { name, bytes } = await workbench.download('Download')
  const verdict = await judgeBytes(bytes, name, { texts: true })
  expect(name).toBe(fileName(version))
  expect(faultsOf(verdict)).toEqual([])
  const context = verdict.context.filter(({ role }) => role !== 'system').map(({ role, text }) => `${role}: ${text}`)
  return { context, json: JSON.stringify(readEvents(bytes).events) }
}

const expectAccessible = async (page) => expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([])

for (const version of [0, 2, 3, 4]) {
  test(`every kind of edit gives a new v${version} log that DSH takes`, async ({ workbench, editing, page }) => {
    await workbench.open(logAt(version))
    await editing.replaceAll(SECRET, '[key]')
    await expect(page.getByText('Staged in 2 cards.')).toBeVisible()
    await editing.open(/^Tool: .*make/)
    await editing.button('Trim').click()
    await editing.edit('Reasoning: Build it', { Reasoning: 'Just build.' })
    await editing.edit('Assistant: It is on', { Text: 'It is in production.', Provider: 'acme', Model: 'acme-1' })
    await page.getByLabel('Input').fill('4242')
    await editing.edit(/^Tool: .*route/, { 'Tool name': 'cat', Arguments: '{"path":"routes.ts"}' })
    await page.getByLabel('The result is an error').uncheck()
    await editing.open('User: Why this')
    await page.getByLabel('Drop shot.png').check()
    await editing.card('User: Thanks').click()
    await editing.card('Assistant: Welcome').click({ modifiers: ['Shift'] })
    await page.keyboard.press('x')
    await expect(editing.tray).toContainText(/8 changes · ~\d+k tokens fewer · ~\d+ tokens re-read once without cache/)
    await editing.button('Apply').click()

    const { context, json } = await downloaded(workbench, version)
    expect(context).toEqual([
      'user: Deploy with [key] please.',
      'assistant: Building.',
      expect.stringMatching(/^tool: compiled module 0\n[^…]+… \d+ characters trimmed …[^…]+module 3999$/),
      'assistant: It is in production.',
      'user: Why this page?',
      'assistant: ',
      'tool: no such file\r\nat all',
      'assistant: The route is missing.',
    ])
    for (const kept of ['Just build.', '"acme-1"', '"inputTokens":4242', '"cat"', 'routes.ts'])
      expect(json).toContain(kept)
    for (const gone of [SECRET, 'Build it', 'shot.png', '"isError":true', 'Thanks', 'module 2000'])
      expect(json).not.toContain(gone)
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Deploy with [key] (edited)')
    await editing.button('Back to the original').click()
    await expect(editing.card(`User: Deploy with ${SECRET}`)).toBeVisible()
  })
}

test('staged work survives a reload, shows in another tab, and can be reviewed, undone and reset', async ({
  workbench,
  editing,
  page,
  context,
}) => {
  await workbench.open(logAt(0))
  await editing.card('Assistant: It is on').click()
  await page.keyboard.press('e')
  await expect(editing.field('Text')).toBeFocused()
  await page.keyboard.press('End')
  await page.keyboard.type(' Next, xtude.')
  await expectAccessible(page)
  await editing.exclude(/^Tool: .*route/)
  await expect(editing.card('Reasoning: Read the route')).toContainText('excluded')
  await page.keyboard.press('u')
  await page.keyboard.press('u')
  await expect(editing.tray).toContainText('Nothing is staged')
  await editing.button('Redo').click()
  await editing.button('Redo').click()

  const other = await context.newPage()
  await other.goto(page.url())
  await expect(new Editing(other).tray).toContainText('2 changes')
  await page.reload()
  await expect(editing.card('Assistant: It is on staging. Next, xtude.')).toContainText('edited')
  await editing.button('Review').click()
  await expect(editing.review.locator('ins')).toHaveText(' Next, xtude.')
  await expectAccessible(page)
  const { edits } = JSON.parse((await workbench.download('Export JSON')).bytes)
  expect(edits.map(({ kind }) => kind).sort()).toEqual(['assistant', 'tool'])
  await editing.review.getByRole('button', { name: 'Reset' }).first().click()
  await expect(new Editing(other).tray).toContainText('1 change')
})

test('a batch with a fault cannot be applied, and says why', async ({ workbench, editing }) => {
  await workbench.open(logAt(0))
  const faults = [
    [() => editing.edit(/^Tool: .*route/, { Arguments: '{"path":' }), 'not a JSON object'],
    [() => editing.edit('User: Thanks', { Text: ' ' }), 'cannot be empty'],
    [() => editing.exclude('Reasoning: Build it'), 'must keep its reasoning'],
  ]
  for (const [cause, reason] of faults) {
    await cause()
    await expect(editing.tray.getByRole('alert')).toContainText(reason)
    await expect(editing.button('Apply')).toBeDisabled()
    await editing.button('Discard all').click()
  }
  await editing.replaceAll('nowhere to be found', '')
  await expect(workbench.page.getByText('The log does not have this text.')).toBeVisible()
})

test('Save and apply takes one card, and the rest stays staged in the new log', async ({
  workbench,
  editing,
  page,
}) => {
  await workbench.open(logAt(0))
  await editing.exclude('Assistant: Welcome')
  await editing.open(/^Tool: .*route/)
  await editing.field('Result').press('ControlOrMeta+End')
  await page.keyboard.type('!')
  await editing.button('Save and apply').click()
  const { context } = await downloaded(workbench)
  expect(context).toEqual(expect.arrayContaining(['tool: no such file\r\nat all!', 'assistant: Welcome.']))
  await expect(editing.card('Assistant: Welcome')).toContainText('excluded')
})

test('drafts are written, arranged, exported, imported and injected', async ({ workbench, editing, page }) => {
  const names = page.getByRole('list', { name: 'Drafts' }).getByRole('button')
  await workbench.open(logAt(3))
  await editing.open('Assistant: Welcome', 'Rendered')
  await editing.button('Make a draft from this card').click()
  await expect(editing.field('Reply')).toHaveText('Welcome.')
  await editing.writeDraft({
    'Prompt (optional)': 'List.',
    'Tool name': 'ls',
    Arguments: '{',
    Result: 'a b',
    Reply: 'Two.',
  })
  await expect(editing.button('Inject')).toBeDisabled()
  await editing.field('Arguments').fill('{}')
  await expectAccessible(page)
  await editing.button('Move up').click()
  await editing.button('Duplicate').click()
  await expect(names).toHaveCount(3)
  await editing.button('Delete').click()
  await editing.button('Restore').click()
  await expect(names).toHaveCount(3)
  await editing.button('Delete').click()
  const exported = await workbench.download('Export')
  await page.reload()
  await expect(names).toHaveText([/^List/, /^Welcome/])

  for (const bytes of [exported.bytes, '[1]']) {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), editing.button('Import').click()])
    await chooser.setFiles(fileOf('drafts.json', bytes))
  }
  await expect(page.getByRole('alert')).toContainText('not a file of Message Forge drafts')
  await editing.button('Dismiss').click()
  await expect(names).toHaveCount(4)
  for (const at of [2, 3])
    await page
      .getByRole('checkbox', { name: /^Select/ })
      .nth(at)
      .check()
  await editing.button('Inject 2 drafts').click()
  const { context } = await downloaded(workbench, 3)
  expect(context.slice(-5)).toEqual([
    'user: List.',
    'assistant: ',
    'tool: a b',
    'assistant: Two.',
    'assistant: Welcome.',
  ])
})

test('the report says that staged edits are not in its download, and an edited log says where it goes', async ({
  workbench,
  editing,
  page,
}) => {
  await workbench.open(logAt(0))
  await editing.exclude('User: Thanks')
  await workbench.toReport()
  await expect(page.getByText('1 staged change is not in this log yet.')).toBeVisible()
  await page.getByRole('link', { name: 'Apply first' }).click()
  await editing.button('Apply').click()
  const { header } = readEvents((await workbench.download('Download')).bytes)
  await editing.button('Where to put it').click()
  expect(await workbench.placement()).toEqual(['sessions', '--home-user-shop--', header.id, fileName(0)])
  await expectAccessible(page)
})

test("someone else's export is still imported read-only after an edit", async ({ workbench, editing, page }) => {
  const log = conversation('Foreign', [TURNS[2]])
  const { seq, time } = log.events.at(-1)
  log.events.push({ type: 'sandbox/mode', seq: seq + 1, time, data: { mode: 'danger-full-access' } })
  await workbench.open(fileOf('export.zip', zip({ 'session.jsonl': jsonl(rowsOf(log)) })))
  await editing.edit('User: Thanks', { Text: 'Cheers.' })
  await editing.button('Apply').click()
  await editing.button('Download').click()
  const { events } = readEvents((await workbench.download('Download log')).bytes)
  expect(JSON.stringify(events)).toContain('Cheers.')
  expect(events.findLast(({ type }) => type === 'sandbox/mode').data.mode).toBe('read-only')
  await expect(page.getByText('it starts read-only')).toBeVisible()
})

test('Escape leaves the editor with the edit staged, and a new draft is ready for typing', async ({
  workbench,
  editing,
  page,
}) => {
  await workbench.open(logAt(0))
  await editing.edit('User: Thanks', { Text: 'Cheers.' })
  await page.keyboard.press('Escape')
  await expect(editing.card('User: Cheers.')).toBeFocused()
  await editing.toScreen('Drafts')
  await editing.button('New draft').click()
  await expect(editing.field('Prompt (optional)')).toBeFocused()
})

test('a patch shows by its files, and as a diff', async ({ workbench, editing, page }) => {
  const input = '*** Begin Patch\n*** Update File: src/port.ts\n@@\n-const port = 1\n+const port = 2\n*** End Patch'
  const turns = [['Change the port.', { calls: [['edit', { input }, 'Updated.']] }, { says: 'Done.' }]]
  await workbench.open(fileOf(fileName(0), bytesOf(atVersion(conversation('Port', turns), 0))))
  await editing.card(/^Tool: .*src\/port\.ts/).click()
  await expect(page.getByRole('deletion')).toHaveText('const port = 1')
  await expect(page.getByRole('insertion')).toHaveText('const port = 2')
  await expectAccessible(page)
})
