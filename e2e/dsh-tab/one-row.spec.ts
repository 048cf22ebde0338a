// One conversation, one row: whatever makes an attempt, and however the user leaves it.
import { renameSync } from 'node:fs'
import { dirname, join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { bash, buttonOf, defaults, dialogOf, filesOf, previewUndo, tool, waitFor } from '../rollback/rollback.ts'
import type { Dsh } from '../support/rig/dsh.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import {
  archived,
  callHost,
  Chat,
  lastConversation,
  namedSession,
  newSessionFrom,
  pinned,
  reminders,
  said,
} from './chat.ts'

test.use({ withPlugin: true, actionTimeout: 20_000, viewport: { width: 1280, height: 860 } })
test.setTimeout(360_000)

const retry = (dsh: Dsh, sessionId: string, turn: number) =>
  newSessionFrom(dsh, () => callHost(dsh, 'turn.retry', { sessionId, turn }))

test('one row keeps its title, pin and place through Undo, Retry and Edit prompt (C1)', async ({ dsh, page }) => {
  const chat = new Chat(page)
  const ids = {}
  for (const title of ['Last', 'Middle', 'First']) {
    ids[title] = await namedSession(dsh, title)
    await dsh.prompt(ids[title], 'One')
    if (title === 'Middle') await dsh.prompt(ids[title], 'Two')
    await dsh.call('workspace.pinSession', { sessionId: ids[title] })
  }
  await chat.enter(dsh)
  await chat.button('View options').click()
  await page.getByRole('menuitem', { name: 'Manual' }).click()
  await chat.open('Middle')
  async function expectRow(sessionId: string, title = 'Middle') {
    await expect.poll(() => chat.rows()).toEqual([ids.First, sessionId, ids.Last])
    await expect(page.getByRole('treeitem', { selected: true })).toContainText(title)
    expect(await pinned(dsh)).toContain(sessionId)
  }
  async function undoLast() {
    await chat.button('Undo').last().click()
    await buttonOf(dialogOf(page), 'Roll back').click()
  }

  const undone = await test.step('Undo, with a pager that leads back and forth', async () => {
    await chat.composer.fill('half a thought')
    const id = await newSessionFrom(dsh, undoLast)
    await expect(chat.composer).toHaveDraft(/^Two\s*half a thought$/)
    await expectRow(id)
    await chat.shoot('undone')
    await chat.pageTo('Previous', '1/2')
    await expect(chat.flow).toContainText('You said: Two')
    await expectRow(ids.Middle)
    await expect(chat.composer, 'the undone prompt stays with its attempt').toHaveDraft('half a thought')
    await chat.composer.fill('a whole thought')
    await chat.pageTo('Next', '2/2')
    await expect(chat.composer, 'what was typed comes along').toHaveDraft(/^Two\s*a whole thought$/)
    await chat.composer.fill('Two again')
    await chat.composer.press('Enter')
    await expect(chat.button('Retry')).toHaveCount(2)
    return id
  })

  const edited = await test.step('two Retries and Edit prompt', async () => {
    for (const place of ['3/3', '4/4']) {
      await expectRow(await newSessionFrom(dsh, () => chat.button('Retry').last().click()))
      await expect(chat.pager).toContainText(place)
    }
    await chat.button('Edit prompt').last().click()
    await expect(chat.composer).toHaveDraft('Two again')
    await chat.composer.fill('Two, briefly')
    const id = await newSessionFrom(dsh, () => chat.composer.press('Enter'))
    await expect(chat.pager).toContainText('5/5')
    await expectRow(id)
    return id
  })

  await test.step('the row follows the pager with its new name, also when left by the sidebar or a reload', async () => {
    await dsh.call('session.rename', { sessionId: edited, title: 'Renamed' })
    for (const place of ['4/5', '3/5', '2/5']) await chat.pageTo('Previous', place)
    await expect(chat.composer).toHaveDraft('')
    await chat.open('First')
    await expect.poll(() => chat.rows()).toEqual([ids.First, undone, ids.Last])
    await chat.open('Renamed')
    await page.reload()
    await expect(chat.pager).toContainText('2/5')
    await expectRow(undone, 'Renamed')
  })

  const emptied =
    await test.step('Undo of the first prompt leaves a row, which New Session does not take', async () => {
      const id = await newSessionFrom(dsh, async () => {
        await chat.button('Undo').first().click()
        await buttonOf(dialogOf(page), 'Roll back').click()
      })
      await expect(chat.composer).toHaveDraft('One')
      await expectRow(id, 'Renamed')
      await chat.shoot('emptied')
      await page
        .getByRole('button', { name: /^New session$/i })
        .first()
        .click()
      await expect(chat.composer).toHaveDraft('')
      await expect(chat.pager).toHaveCount(0)
      await chat.open('Renamed')
      await chat.composer.press('Enter')
      await expect(chat.flow.getByRole('group', { name: 'Attempts' })).toContainText('2/2')
      const again = await newSessionFrom(dsh, () => chat.button('Retry').click())
      await expect(chat.pager).toContainText('3/3')
      return again
    })

  await test.step('the tree reaches each attempt, and splits one off', async () => {
    await chat.openTab()
    await chat.iframe.getByRole('link', { name: 'Attempts' }).click()
    const nodes = chat.iframe.getByRole('list', { name: 'Attempts' }).getByRole('listitem')
    await expect(nodes).toHaveText([
      /1 · original.*One.*2 turns/,
      /2 · after an undo.*Two again.*From attempt 1, at turn 2/,
      /3 · retried/,
      /4 · retried/,
      /5 · prompt edited.*Two, briefly.*From attempt 4, at turn 2/,
      /6 · after an undo.*From attempt 2, at turn 1.*1 turn/,
      /7 · retried\s*Current/,
    ])
    await chat.shoot('tree')
    expect((await new AxeBuilder({ page }).include(['.forge-iframe', 'main']).analyze()).violations).toEqual([])
    await buttonOf(nodes.first(), 'Show in chat').click()
    await expect(chat.flow).toContainText('You said: Two')
    await expectRow(ids.Middle, 'Renamed')
    await chat.openTab()
    await chat.iframe.getByRole('link', { name: 'Attempts' }).click()
    await buttonOf(nodes.nth(4), 'Open as its own session').click()
    await expect(chat.flow).toContainText('You said: Two, briefly')
    await expect(chat.pager).toHaveCount(0)
    await expect.poll(() => chat.rows()).toEqual([ids.First, ids.Middle, ids.Last, edited])
    await expect(chat.listed('Renamed (5)')).toHaveCount(1)
  })

  expect(dsh.output).not.toContain('message-forge:')
  await page.close()
  await expectHealthy(dsh, { [emptied]: said('One'), [edited]: [...said('One'), ...said('Two, briefly')] })
})

test('the row holds with a second page, a closed page, a kill, a reminder, a job and a deleted attempt', async ({
  dsh,
  page,
  context,
}) => {
  const [chat, files] = [new Chat(page), filesOf(dsh)]
  files.write({ '.gitignore': 'flags\n', 'flags/none': '' })
  const original = await namedSession(dsh, 'Shop')
  await dsh.prompt(original, 'Open', tool('schedule_create', { title: 'Till', prompt: 'Count', every_seconds: 3600 }))
  dsh.model.queue.push(bash('true'), { status: 400 })
  await dsh.prompt(original, 'Fail')
  await dsh.call('workspace.pinSession', { sessionId: original })
  await chat.enter(dsh)
  await chat.open('Shop')
  async function expectRow(sessionId: string, ...chats: Chat[]) {
    for (const each of chats) await expect.poll(() => each.rows()).toEqual([sessionId])
    expect([await pinned(dsh), await reminders(dsh)]).toEqual([[sessionId], [`Till ${sessionId}`]])
  }

  const second =
    await test.step('another page follows a Retry of a turn that failed after a call, and the pager', async () => {
      const other = new Chat(await context.newPage())
      await other.page.goto(dsh.pageUrl)
      await expect(other.flow).toContainText('Scripted error 400')
      const id = await newSessionFrom(dsh, () => chat.button('Retry').last().click())
      for (const each of [chat, other]) await expect(each.pager).toContainText('2/2')
      await expectRow(id, chat, other)
      await other.pageTo('Previous', '1/2')
      await expect(chat.pager).toContainText('1/2')
      await expectRow(original, chat, other)
      await other.page.close()
      return id
    })

  const third = await test.step('no page is open', async () => {
    await page.goto('about:blank')
    const id = await retry(dsh, original, 2)
    await expect.poll(() => archived(dsh), { timeout: 60_000 }).toEqual([original, second].sort())
    await expectRow(id)
    return id
  })

  await test.step('DSH is killed between two attempts', async () => {
    await callHost(dsh, 'attempts.visit', { sessionId: second })
    await dsh.restart('SIGKILL')
    // The page last showed the original.
    await page.goto(dsh.pageUrl)
    await expect(chat.pager).toContainText('2/3')
    await expectRow(second, chat)
  })

  await test.step('a prompt to an archived attempt runs, and takes the row', async () => {
    const job = bash(waitFor('go'), { run_in_background: true })
    expect(await dsh.prompt(third, 'Serve', job)).toEqual({ kind: 'completed' })
    await expect(chat.flow).toContainText('Serve')
    await expectRow(third, chat)
  })

  await test.step('an attempt with a job keeps a row until that ends', async () => {
    await chat.pageTo('Previous', '2/3')
    await expect.poll(() => chat.rows()).toEqual([second, third])
    files.write({ 'flags/go': '' })
    await expect.poll(() => chat.rows(), { timeout: 60_000 }).toEqual([second])
  })

  await test.step('an attempt that leaves the sessions folder leaves the conversation, and comes back with it', async () => {
    const [folder, away] = [dirname(dsh.logPath(original)), join(dsh.home, 'away')]
    const conversation = { current: second, withdrawn: [], isArchived: false }
    renameSync(folder, away)
    expect(await callHost(dsh, 'conversations.list')).toEqual([{ ...conversation, attempts: [second, third] }])
    renameSync(away, folder)
    expect((await callHost(dsh, 'conversations.of', { sessionId: third })).attempts).toEqual([original, second, third])
  })

  await test.step('splitting off the attempt in view leaves the pin and the reminder with the conversation', async () => {
    await chat.button('Open as its own session').click()
    await expect(chat.pager).toHaveCount(0)
    await expect.poll(() => chat.rows()).toEqual([third, second])
    await expectRow(third)
  })

  expect(dsh.output).not.toContain('message-forge:')
  await page.close()
  await dsh.prompt(second, 'More')
  await expectHealthy(dsh, { [second]: [...lastConversation(dsh), 'assistant: You said: More'] })
})

test('one button brings all attempts back, and they stay', { tag: '@oldest' }, async ({ dsh, page }) => {
  const chat = new Chat(page)
  const original = await namedSession(dsh, 'Plans')
  await dsh.prompt(original, 'One')
  const retried = await retry(dsh, original, 1)
  const { open: emptied } = await callHost(dsh, 'rollback.apply', defaults(await previewUndo(dsh, retried, 'One')))
  await chat.enter(dsh)
  await expect(chat.listed('Plans')).toHaveCount(1)
  await chat.open('Plans')
  await chat.pageTo('Previous', '2/3')
  await expect.poll(() => archived(dsh)).toEqual([original, emptied].sort())

  await chat.button('Import or repair').click()
  await chat.iframe.getByRole('link', { name: 'Status' }).click()
  await buttonOf(chat.iframe, 'Bring back all attempts').click()
  await expect(chat.iframe.getByText('2 attempts are back in the sidebar.')).toBeVisible()
  await chat.shoot('brought-back')
  await page.close()
  await callHost(dsh, 'attempts.shown', { sessionId: original })
  expect(await archived(dsh)).toEqual([])
  await expectHealthy(dsh, { [emptied]: [] })
})
