import type { Page } from '@playwright/test'
import { askHost, callHost, Chat, lastConversation, namedSession, newSessionFrom } from '../dsh-tab/chat.ts'
import { exportOf, importBytes } from '../dsh-tab/importing.ts'
import { Editing } from '../edits/editing.ts'
import { bash, buttonOf, dialogOf, filesOf, tool } from '../rollback/rollback.ts'
import type { Dsh } from '../support/rig/dsh.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy, expectNextRequest } from '../support/rig/health.ts'
import { SUMMARY } from '../support/rig/model-server.ts'

test.use({ withPlugin: true, actionTimeout: 30_000, viewport: { width: 1280, height: 720 } })
test.setTimeout(400_000)

const lines = (word: string, count = 1500) => Array.from({ length: count }, (_, at) => `${word} ${at}\n`).join('')
const tabOf = (page: Page) => page.frameLocator('.forge-tab iframe')

/** The steps go through the model's queue, so that the prompts stay short. */
async function turn(dsh: Dsh, sessionId: string, prompt: string, ...steps: object[]) {
  dsh.model.queue.push(...steps.map((step) => ({ ...step, chunk: 20_000 })), { text: `${prompt} Done.`, chunk: 99 })
  expect(await dsh.prompt(sessionId, prompt)).toEqual({ kind: 'completed' })
  return [...lastConversation(dsh), `assistant: ${prompt} Done.`]
}

/** What DSH's own meter says, in thousands of tokens. */
async function meterOf(page: Page) {
  await page.getByRole('button', { name: /% of context/i }).click()
  const figures = await page.locator('[class*=_figures]').textContent()
  await page.keyboard.press('Escape')
  return Number(/([\d.]+)K/i.exec(figures)[1])
}

const callsIn = (dsh: Dsh) => dsh.model.lastChat().messages.flatMap((message) => message.tool_calls ?? [])

/** Its name says as much as there is room for, and the saving. */
const freeButtonOf = (tab) => tab.getByRole('button', { name: /^Free up/ })

test('Free up context shortens old output in place, the meter drops, and History takes it back', async ({
  dsh,
  page,
}) => {
  const chat = new Chat(page)
  filesOf(dsh).write({
    'a.txt': lines('alpha'),
    'b.txt': lines('beta'),
    'c.txt': lines('gamma'),
    'gone.txt': lines('once'),
  })
  const sessionId = await namedSession(dsh, 'Heavy')
  const change = tool('edit', { file_path: 'a.txt', old_string: 'alpha 7\n', new_string: 'seven\n' })
  await turn(
    dsh,
    sessionId,
    'Look.',
    tool('read', { file_path: 'a.txt' }),
    change,
    tool('read', { file_path: 'b.txt' }),
  )
  const write = tool('write', { file_path: 'new.txt', content: lines('written') })
  const commands = ['seq 1 3000', 'seq 1 3000', 'seq 5000 7000; exit 3', 'cat gone.txt; rm gone.txt']
  await turn(dsh, sessionId, 'Run.', ...commands.map((command) => bash(command)), write)
  const full = await turn(dsh, sessionId, 'Latest.', tool('read', { file_path: 'c.txt' }))
  const results = full.flatMap((line, at) => (line.startsWith('tool: ') ? at : []))
  const [readA, , readB, seq, seqAgain, failed, once, , readC] = results
  const changed = (conversation: unknown[], changes: Record<number, RegExp>) =>
    conversation.map((line, at) => (changes[at] ? expect.stringMatching(changes[at]) : line))
  const short = {
    [readA]: /^tool: \[This output of \d+ characters was removed later to free context\. Read the file again[^\n]*\]$/,
    [seq]: /^tool: \[This output .* same as that of another bash call\. .*\]$/,
    [seqAgain]: /^tool: 1\n2\n[\d\n]{1,600}\[… \d+ characters .* run it again.*\]\n[\d\n]{1,400}3000\n$/,
    [failed]: /^tool: 5000\n[^]{1,900}7000\n\[exit code: 3\]$/,
  }
  const free = buttonOf(page, 'Free up context')
  await chat.enter(dsh)
  await chat.open('Heavy')
  const meterBefore = await meterOf(page)
  let conversation: unknown[]

  await test.step('beside the meter, with one read unticked', async () => {
    const amount = /~[\d.]+k/.exec(await free.textContent())[0]
    await chat.shoot('context-meter')
    await free.click()
    const dialog = dialogOf(page)
    await expect(dialog.getByRole('status')).toContainText(`${amount} tokens fewer in every request`)
    await expect(dialog.getByRole('status')).toContainText('re-read once without cache')
    await expect(dialog.getByText('Applies in this session.')).toBeVisible()
    for (const name of ['Long arguments', 'Output that may be the only copy'])
      await expect(dialog.getByRole('checkbox', { name })).not.toBeChecked()
    await expect(dialog.getByRole('slider', { name: 'Context by turn' })).toHaveAttribute('aria-valuemax', '3')
    await dialog.getByRole('checkbox', { name: /read.*b\.txt/ }).uncheck()
    await chat.shoot('context-dialog')
    const saved = Number(/~([\d.]+)k/.exec(await dialog.getByRole('status').textContent())[1])
    await buttonOf(dialog, 'Apply').click()
    await expect(page.getByText(`Freed ~${saved}k tokens`)).toBeVisible()
    await expect(page.locator('.forge-dialog')).toHaveCount(0)
    await expect.poll(async () => Math.abs(meterBefore - saved - (await meterOf(page)))).toBeLessThan(1)
    await expect(free).not.toContainText(amount)
    await chat.shoot('context-freed')
    expect(await dsh.sessions()).toContainEqual(expect.objectContaining({ sessionId }))
    conversation = await expectNextRequest(dsh, sessionId, changed(full, short))
    expect(JSON.stringify(callsIn(dsh))).toContain('written 750')
  })

  await test.step('a running turn is asked nothing', async () => {
    await dsh.send(sessionId, 'Wait.', { text: 'Sure.', hang: true })
    await dsh.waitForHangingReply(sessionId, 'Sure.')
    await expect(chat.flow).toContainText('Sure.')
    const asked = []
    page.on('request', (request) => request.postData()?.includes('freeableTokens') && asked.push(request))
    await free.click()
    await expect(dialogOf(page).getByRole('alert')).toContainText('The session is running')
    await expect(buttonOf(dialogOf(page), 'Apply')).toBeDisabled()
    await buttonOf(dialogOf(page), 'Cancel').click()
    expect(asked).toEqual([])
    await dsh.call('session.cancel', { sessionId })
    await expect.poll(() => asked.length).toBeGreaterThan(0)
    conversation.push('user: Wait.', 'assistant: Sure.')
  })

  await test.step('History takes it back', async () => {
    await chat.openTab()
    await tabOf(page).getByRole('link', { name: 'History' }).click()
    const entry = tabOf(page).getByRole('listitem').filter({ hasText: 'Freed up context' })
    await buttonOf(entry, 'Undo').click()
    await dialogOf(page).locator('footer .primary').click()
    await expect(entry).toContainText(/undone/i)
    conversation = await expectNextRequest(dsh, sessionId, [...full, ...conversation.slice(full.length)])
  })

  const allShort = { ...short, [readB]: /1: beta 0[^]{1,1300}1500: beta 1499/, [readC]: /gamma 0[^]{1,1300}gamma 1499/ }
  let branchId: string
  await test.step('in the tab, with the arguments too, it is a branch', async () => {
    await tabOf(page).getByRole('link', { name: 'Cards' }).click()
    await expect(freeButtonOf(tabOf(page))).toContainText(/~[\d.]+k/)
    await expect(tabOf(page).getByRole('slider')).toHaveAttribute('aria-valuemax', '6')
    const amountOn = async (button) => /~.*k/.exec(await button.textContent())[0]
    const inTab = freeButtonOf(tabOf(page))
    await expect.poll(async () => (await amountOn(free)) === (await amountOn(inTab))).toBe(true)
    await chat.shoot('context-cards')
    await freeButtonOf(tabOf(page)).click()
    await expect(tabOf(page).getByRole('checkbox', { name: /read.*c\.txt/ })).toBeChecked()
    await tabOf(page).getByRole('checkbox', { name: 'Long arguments' }).check()
    await expect(tabOf(page).getByText('Applies as a branch, because arguments change')).toBeVisible()
    await chat.shoot('context-tab')
    const before = await meterOf(page)
    const saved = Number(
      /~([\d.]+)k/.exec(
        await tabOf(page).getByRole('region', { name: 'Free up context' }).getByRole('status').textContent(),
      )[1],
    )
    branchId = await newSessionFrom(dsh, () => buttonOf(tabOf(page), 'Apply').click())
    await expect(page.getByText(`Freed ~${saved}k tokens`)).toBeVisible()
    await expect.poll(() => meterOf(page)).toBeLessThan(before - saved + 1)
    conversation = await expectNextRequest(dsh, branchId, changed(conversation, allShort))
    expect(JSON.stringify(callsIn(dsh))).toMatch(/written 0[^]{1,900}made with the full text[^]{1,500}written 1499/)
    expect(conversation[once]).toBe(full[once])
  })

  const healthy = { [branchId]: conversation }
  await test.step('a log that DSH has yet to upload is freed in place all the same, and a later Undo keeps the count', async () => {
    const imported = await importBytes(dsh, (await exportOf(dsh, sessionId)).files['session.v4.jsonl'])
    await dsh.call('session.rename', { sessionId: imported, title: 'Imported' })
    await chat.open('Imported')
    await page.getByRole('tab', { name: 'Chat' }).click()
    await free.click()
    await buttonOf(dialogOf(page), 'Apply').click()
    await expect(page.getByText(/^Freed ~/)).toBeVisible()
    await expect(free).toHaveCount(0)
    healthy[imported] = changed(conversation.slice(0, -2), allShort)

    const promptTokensOf = async (id: string) =>
      (await dsh.events(id)).findLast(({ data }) => data.usage && data.turn === 3).data.usage.inputTokens
    const { turn: later } = (await dsh.events(imported)).find(
      ({ type, data }) => type === 'step/start' && data.turn > 3,
    ).data
    const { sessionId: retried } = await callHost(dsh, 'turn.retry', { sessionId: imported, turn: later })
    await dsh.waitForIdle(retried)
    expect(await promptTokensOf(retried)).toBeLessThan((await promptTokensOf(imported)) - 15_000)
  })

  await page.close()
  await expectHealthy(dsh, healthy)
})

test('freeing and its undoing count as no turns, and leave no banner', async ({ dsh, page }) => {
  const [chat, tab] = [new Chat(page), tabOf(page)]
  const editing = new Editing(tab)
  const sessionId = await namedSession(dsh, 'Counted')
  await turn(dsh, sessionId, 'One.', bash('seq 1 4000'))
  await turn(dsh, sessionId, 'Two.')
  await chat.enter(dsh)
  await chat.open('Counted')
  await chat.openTab()
  await freeButtonOf(tab).click()
  await buttonOf(tab, 'Apply').click()
  await expect(tab.getByText(/^\s*Freed ~/)).toBeVisible()

  await tab.getByRole('link', { name: 'History' }).click()
  const entry = tab.getByRole('listitem').filter({ hasText: 'Freed up context' })
  await buttonOf(entry, 'Undo').click()
  await dialogOf(page).locator('footer .primary').click()
  await expect(entry).toContainText(/undone/i)
  await turn(dsh, sessionId, 'Three.')
  await tab.getByRole('link', { name: 'Cards' }).click()
  await expect(editing.cards.filter({ hasText: /^User.*Three\./ })).toContainText('Turn 3')
  await expect(tab.getByText(/Freed ~/)).toHaveCount(0)
})

test('a compaction is undone for chosen cards and wholly, and later turns stay', async ({ dsh, page }) => {
  const chat = new Chat(page)
  const sessionId = await namedSession(dsh, 'Compacted')
  await turn(dsh, sessionId, 'One.', bash('seq 1 4000'))
  await turn(dsh, sessionId, 'Two.', bash('echo wanted'), bash('echo other'))
  const full = await turn(dsh, sessionId, 'Three.')
  expect(await dsh.command(sessionId, '/compact')).toMatchObject({ kind: 'success' })
  const compacted = await turn(dsh, sessionId, 'Four.')
  const keptFrom = compacted.indexOf('assistant: Three. Done.')
  const [summary, later] = [compacted.slice(0, keptFrom), compacted.slice(keptFrom + 1)]
  expect(summary.join()).toContain(SUMMARY)

  const editing = new Editing(tabOf(page))
  const dialog = tabOf(page).getByRole('dialog', { name: 'Undo compaction' })
  await chat.enter(dsh)
  await chat.open('Compacted')
  await chat.openTab()
  const meterBefore = await meterOf(page)

  const chart = tabOf(page).getByRole('slider', { name: 'Context by turn' })
  await chart.press('ArrowLeft')
  await expect(chart).toHaveAttribute('aria-valuetext', /^Turn 4: .* after a compaction$/)
  await chart.press('ArrowLeft')
  await expect(chart).toHaveAttribute('aria-valuetext', /^Turn 3: ~[\d.]+k tokens$/)
  await chat.shoot('context-chart')

  await editing.button('Undo compaction').click()
  await expect(dialog.getByRole('status')).toContainText('The summary goes.')
  await dialog.getByRole('checkbox', { name: 'All cards' }).uncheck()
  await expect(buttonOf(dialog, 'Apply')).toBeDisabled()
  await dialog.getByRole('button', { name: /^Turn 2/ }).click()
  await dialog.getByRole('checkbox', { name: /wanted/ }).check()
  await expect(dialog.getByRole('status')).toContainText('The summary stays for the rest.')
  await chat.shoot('context-restore')
  const partId = await newSessionFrom(dsh, () => buttonOf(dialog, 'Apply').click())
  await expect(page.getByText('The compacted messages are back')).toBeVisible()
  const note = expect.stringContaining('user: [Some messages at this point were compacted.')
  const part = await expectNextRequest(dsh, partId, [note, 'call: bash', 'tool: wanted\n', ...compacted])

  await chat.openTab()
  await editing
    .card(/^Compaction/)
    .first()
    .click()
  await editing.button('Undo compaction').click()
  await expect(dialog.getByRole('status')).toContainText('The summary goes.')
  const wholeId = await newSessionFrom(dsh, () => buttonOf(dialog, 'Apply').click())
  // Opening the branch would close the meter's popover.
  await expect(page.getByRole('tab', { name: 'Chat' })).toHaveAttribute('aria-selected', 'true')
  await expect.poll(() => meterOf(page)).toBeGreaterThan(meterBefore + 4)
  expect((await dsh.events(wholeId)).filter(({ type }) => /^(compaction|command)\//.test(type))).toEqual([])

  const gone = await askHost(dsh, 'edits.restore', { sessionId: wholeId, summaryIds: ['none'], messageIds: [] })
  expect(gone.value.refusal.code).toBe('not-compacted')
  await page.close()
  const healthy = { [partId]: part, [wholeId]: [...full, ...later, ...part.slice(-2)] }
  await expectHealthy(dsh, healthy)
})

test('a compaction that DSH ran by itself, in the middle of a turn, is undone too', async ({ dsh, model }) => {
  const sessionId = await dsh.createSession()
  await turn(dsh, sessionId, 'One.', bash('seq 1 1500'), bash('echo wanted'))
  const full = await turn(dsh, sessionId, 'Two.', bash('seq 2000 3000'))
  model.strictness.contextCharacters = JSON.stringify(model.lastChat().messages).length + 4000
  // This output overflows the context, so DSH compacts and asks again.
  const compacted = await turn(dsh, sessionId, 'Three.', bash('seq 4000 5200'))
  delete model.strictness.contextCharacters
  expect(compacted.join()).toContain(SUMMARY)

  const events = await dsh.events(sessionId)
  const summary = events.find(({ type, data }) => type === 'user/message' && data.source.compactionId)
  const wanted = events.find(({ type, data }) => type === 'tool/result' && data.message.content[0].text === 'wanted\n')
  async function restore(summaryIds: string[], messageIds: string[]) {
    const { value } = await callHost(dsh, 'edits.restore', { sessionId, summaryIds, messageIds })
    return value.sessionId
  }
  const partId = await restore([], [wanted.data.message.id])
  const wholeId = await restore([summary.data.id], [])
  await expectHealthy(dsh, {
    [partId]: [expect.stringContaining('were compacted'), 'call: bash', 'tool: wanted\n', ...compacted],
    [wholeId]: [...full, 'user: Three.', ...compacted.slice(-3)],
  })
})
