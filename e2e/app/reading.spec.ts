// What a card shows, and what the keys and buttons around it do.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Editing } from '../edits/editing.ts'
import { atVersion } from '../support/corpus/log.ts'
import { bytesOf, fileName } from '../support/corpus/storage.ts'
import { scratchFolder } from '../support/rig/scratch.ts'
import { conversation } from './conversation.ts'
import { expect, fileOf, healthyLog, logOf, test } from './workbench.ts'

/** The marked texts of the inspector that are in view. */
const marksInView = (page) =>
  page.evaluate(() =>
    [...(CSS.highlights.get('found') ?? [])].flatMap(({ startContainer, startOffset, endContainer, endOffset }) => {
      const range = new Range()
      range.setStart(startContainer, startOffset)
      range.setEnd(endContainer, endOffset)
      const { top, bottom } = range.getBoundingClientRect()
      return startContainer.parentElement?.closest('aside') && top > 0 && bottom < innerHeight ? String(range) : []
    }),
  )

test('a prompt reads as it was typed, and a search finds it once', async ({ workbench, page }) => {
  const typed = '# See pkg/__init__.py, 2*3*4 and src/**/*.ts\n\n1) a\\_b ~~c~~ &amp;'
  await workbench.open(
    logOf(typed, [
      ['Hello', { says: 'Hi.' }],
      [typed, { says: 'Seen.' }],
    ]),
  )
  await workbench.search.fill('__init__')
  await expect(workbench.cards).toHaveText([/^User.*Turn 2/])
  await workbench.cards.click()
  await expect.poll(() => page.getByRole('tabpanel').locator('p').innerText()).toBe(typed)
  await workbench.search.fill('role:queue __init__')
  await expect(workbench.cards).toHaveText([/^Queue/])
  // Only a record has this text, so it is not folded away.
  await workbench.search.fill('contextWindow')
  await expect(workbench.cards).toHaveText([/request\/context/])
})

test('a long text scrolls by keyboard, and its match is marked wherever it lies', async ({ workbench, page }) => {
  const filler = (lines: number) => 'const filler = "nothing here"\n'.repeat(lines)
  const calls = [['read', { file_path: 'big.ts' }, `${filler(1500)}return needle(1)\n${filler(100)}`]]
  const [prompt, says] = [1000, 9000].map((lines) => `${filler(lines)}return needle\n${filler(100)}`)
  await workbench.open(logOf('Long', [[prompt, { calls }, { says }]]))
  await workbench.search.fill('"return needle"')
  await expect(workbench.cards).toHaveCount(3)
  for (const kind of ['User', 'Tool', 'Assistant']) {
    await new Editing(page).card(`${kind}:`).click()
    await expect(workbench.inspector.getByRole('heading', { level: 2 })).toContainText(kind)
    await expect.poll(() => marksInView(page), kind).toEqual(['return needle'])
  }
  await workbench.search.fill('')
  for (const tab of ['Rendered', 'Raw']) {
    await new Editing(page).open('User:', tab)
    const panel = page.getByRole('tabpanel', { name: tab })
    await expect(panel).toContainText('nothing here')
    await new Editing(page).card('User:').press('Enter')
    await expect(panel).toBeFocused()
    await page.keyboard.press('PageDown')
    await expect.poll(() => panel.evaluate(({ scrollTop }) => scrollTop), tab).toBeGreaterThan(200)
  }
})

test('an address opens any card, with its words marked', async ({ workbench, page }) => {
  await workbench.open(logOf('Hay', [['Find the needle', { says: 'No.' }]]))
  const address = page.url()
  await workbench.button('Full log').click()
  await page.getByLabel(/^Show \d+ bookkeeping/).check()
  const indexOf = async (name: string) => (await new Editing(page).card(name).getAttribute('aria-posinset')) - 1
  const [step, prompt] = [await indexOf('Step:'), await indexOf('User:')]
  await workbench.toLibrary()

  await page.goto(`${address}&card=${prompt}&find=needle`)
  await expect(workbench.selected).toContainText('Find the needle')
  await expect(workbench.button('What the model sees')).toHaveAttribute('aria-pressed', 'true')
  await expect.poll(() => marksInView(page)).toEqual(['needle'])
  await page.goto(`${address}&card=${step}`)
  await expect(workbench.selected).toContainText('Step')
})

test('every action on a selection has a button', async ({ workbench, page }) => {
  const editing = new Editing(page)
  const calls = ['a', 'b'].map((command) => ['bash', { command }, `${command} line\n`.repeat(2000)])
  await workbench.open(logOf('Two', [['Go', { calls }, { says: 'Done.' }]]))
  const tools = editing.card('Tool:')
  for (const [action, states] of [
    ['Trim', ['edited', 'edited']],
    ['Exclude', ['excluded', 'excluded']],
    ['Include', ['edited', 'edited']],
    ['Reset', ['live', 'live']],
  ]) {
    for (const card of await tools.all()) await card.getByRole('button', { name: 'Select' }).click()
    await editing.button(action).click()
    await expect(tools).toContainText(states)
  }
})

test('Ctrl+Enter in a search field applies nothing, and a paste among the cards stays there', async ({
  workbench,
  page,
}) => {
  const editing = new Editing(page)
  await workbench.open(healthyLog())
  const address = page.url()
  await editing.exclude('User: Thanks')
  await editing.button('Find and replace').click()
  for (const field of [editing.field('Find'), workbench.search]) await field.press('ControlOrMeta+Enter')
  await page.getByRole('feed').evaluate((feed) => {
    const clipboardData = new DataTransfer()
    clipboardData.setData('text/plain', '{"type":"session"}')
    feed.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }))
  })
  // This waits its turn behind any Apply.
  await editing.button('Undo the last change').click()
  await expect(editing.tray).toContainText('Nothing is staged')
  expect(page.url()).toBe(address)
  await workbench.toLibrary()
  await expect(workbench.logs).toHaveCount(1)
})

test('a double click acts once, and a refusal does not cover Inject', async ({ workbench, page }) => {
  const editing = new Editing(page)
  const drafts = page.getByRole('list', { name: 'Drafts' }).getByRole('button')
  await workbench.button('Try a damaged sample').dblclick()
  await workbench.waitForCards()
  await editing.toScreen('Drafts')
  for (const Reply of ['One', 'Two', 'Three']) await editing.writeDraft({ Reply })
  await editing.button('Delete').dblclick()
  await expect(drafts).toHaveText([/One/, /Two/])
  await editing.button('Delete').click()
  for (const count of [2, 3]) {
    await editing.button('Restore').click()
    await expect(drafts).toHaveCount(count)
  }

  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), editing.button('Import').click()])
  await chooser.setFiles(fileOf('drafts.json', '{"format":'))
  await expect(page.getByRole('alert')).toContainText('It is not valid JSON.')
  await editing.button('Inject').click({ trial: true })
  await workbench.toLibrary()
  await expect(workbench.logs).toHaveCount(1)
})

test("a session's folder opens as its newest log, and any other folder is explained", async ({ workbench, page }) => {
  const folder = scratchFolder('dropped')
  const session = join(folder.path, 'session-1')
  mkdirSync(session)
  for (const version of [0, 4]) {
    const log = conversation('Dropped', [[`Format ${version}`, { says: 'Yes.' }]])
    writeFileSync(join(session, fileName(version)), bytesOf(atVersion(log, version)))
  }
  await expect(workbench.button('Try a damaged sample')).toBeVisible()
  await workbench.drop(folder.path)
  await expect(page.getByRole('alert')).toContainText('This folder has no session log.')
  await workbench.drop(session)
  await expect(workbench.cards.filter({ hasText: 'Format 4' })).toBeVisible()
  folder.remove()
})
