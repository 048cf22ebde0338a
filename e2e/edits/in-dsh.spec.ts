import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import {
  addModels,
  archived,
  askHost,
  callHost,
  Chat,
  IMAGE,
  namedSession,
  newSessionFrom,
  said,
} from '../dsh-tab/chat.ts'
import type { Dsh } from '../support/rig/dsh.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy, expectNextRequest } from '../support/rig/health.ts'
import { withTestPlugin } from '../support/rig/plugin.ts'
import { previewUndo } from '../rollback/rollback.ts'
import { editOf, Editing } from './editing.ts'

const SECRET = 'sk-live-4f9a1c'
const DRAFT = {
  prompt: 'Count.',
  reasoning: 'List first.',
  calls: [{ name: 'bash', arguments: '{"command":"ls"}', result: 'a b' }],
  reply: 'Two.',
}

test.use({ withPlugin: true, actionTimeout: 30_000, viewport: { width: 1500, height: 1100 } })

const bash = (command: string) => ({ tools: [['bash', { command, description: 'Run a command' }]], chunk: 1000 })

async function openTab(page: Page) {
  await page.getByRole('tab', { name: 'Message Forge' }).click()
  const editing = new Editing(page.frameLocator('.forge-tab iframe'))
  await editing.app.locator('article[aria-posinset]').first().waitFor()
  return editing
}

/** The model's script rides in the prompt, so the secret is put together by the shell. */
async function sessionWithSecret(dsh: Dsh, title: string) {
  const sessionId = await namedSession(dsh, title)
  const printing = { ...bash(`echo ${SECRET.slice(0, 5)}''${SECRET.slice(5)}`), reasoning: 'Print it.' }
  await dsh.prompt(sessionId, `My key is ${SECRET}.`, printing, { text: 'Noted.' })
  await dsh.prompt(sessionId, 'Second.')
  return sessionId
}

const conversationWith = (key: string) => [
  `user: My key is ${key}.`,
  'call: bash',
  `tool: ${key}\n`,
  'assistant: Noted.',
  'user: Second.',
  'assistant: You said: Second.',
]

test('prompts and results change in place, other edits make a branch, and drafts become turns', async ({
  stoppedDsh: dsh,
  page,
}) => {
  test.slow()
  const chat = new Chat(page)
  addModels(dsh)
  await dsh.start()
  await chat.enter(dsh)
  const healthy = {}

  await test.step('in place, with the offer of a branch', async () => {
    const sessionId = await sessionWithSecret(dsh, 'In place')
    await chat.open('In place')
    let editing = await openTab(page)
    await editing.replaceAll(SECRET, '[key]')
    await expect(editing.tray).toContainText('Applies in this session. The old text stays in its log file')

    await chat.shoot('edits-staged')
    await page.getByRole('tab', { name: 'Chat' }).click()
    editing = await openTab(page)
    await dsh.send(sessionId, 'Wait.', { text: 'Sure.', hang: true })
    await dsh.waitForHangingReply(sessionId, 'Sure.')
    await expect(editing.tray).toContainText('The session is running')
    await expect(editing.button('Apply')).toBeDisabled()
    await expect(editing.card('User: Wait.')).toBeVisible()
    await dsh.call('session.cancel', { sessionId })
    await editing.button('Apply').click()
    await expect(editing.app.getByText('it is still in the log file')).toBeVisible()
    await expect(editing.card('User: My key is [key]')).toContainText('live')
    await chat.shoot('edits-applied')

    const branchId = await newSessionFrom(dsh, () => editing.button('Make a branch without it').click())
    expect(JSON.stringify(await dsh.events(branchId))).not.toContain(SECRET)
    healthy[sessionId] = healthy[branchId] = [...conversationWith('[key]'), 'user: Wait.', 'assistant: Sure.']

    await page.getByRole('tab', { name: 'Chat' }).click()
    const marks = page.locator('.forge-edited')
    await expect(marks).toHaveCount(2)
    // The result's mark lies beside it, among the turn's folded steps.
    await page
      .getByText(/^Completed in/)
      .first()
      .click()
    await chat.button('Ran commands').click()
    await marks.last().getByText('Edited').click()
    await expect(marks.last()).toContainText('[key]')
    await chat.shoot('edits-marked')
  })

  await test.step('a trim and a dropped image, one card at a time, while the session grows', async () => {
    const sessionId = await namedSession(dsh, 'Trimmed')
    await dsh.prompt(sessionId, 'Count.', bash('seq 1 2000'), { text: 'Counted.' })
    await dsh.call('session.prompt', { sessionId, mode: 'queue', content: [IMAGE, { type: 'text', text: 'Look.' }] })
    await chat.open('Trimmed')
    const editing = await openTab(page)
    await editing.edit('User: Look', { Text: 'Regretted.' })
    await dsh.prompt(sessionId, 'More.')
    await expect(editing.card('Assistant: You said: More')).toBeVisible()
    await expect(editing.field('Text')).toBeFocused()
    await editing.button('Save and apply').click()
    await editing.button('Revert').click()
    await expect(editing.button('Revert')).toBeHidden()
    await page.getByRole('tab', { name: 'Chat' }).click()
    await expect(page.getByText('You said: More.')).toBeVisible()
    await expect(page.locator('.forge-edited')).toHaveCount(0)

    await openTab(page)
    await editing.open('User: Look')
    await editing.app.getByLabel('Drop pixel.png').check()
    await editing.open(/^Tool: /)
    await editing.button('Trim').click()
    await expect(editing.tray).toContainText('2 changes')
    await editing.button('Save and apply').click()
    await expect(editing.tray).toContainText('1 change')
    await editing.button('Apply').click()
    await expect(editing.tray).toBeHidden()
    const trimmed = expect.stringMatching(/^tool: 1\n[\d\n]+\[… \d+ characters trimmed …\][\d\n]+2000\n$/)
    const first = ['user: Count.', 'call: bash', trimmed, 'assistant: Counted.']
    const looked = ['user: Look.', expect.stringMatching(/^assistant: You said: /)]
    healthy[sessionId] = [...first, ...looked, 'user: More.', 'assistant: You said: More.']
  })

  await test.step('as a branch', async () => {
    const sessionId = await sessionWithSecret(dsh, 'Branched')
    await chat.open('Branched')
    const editing = await openTab(page)
    await editing.edit('Reasoning: Print it', { Reasoning: 'Rethought.' })
    await editing.edit(/^Tool: /, { 'Tool name': 'grep', Arguments: '{"pattern":"x"}', Result: 'no match' })
    await editing.app.getByLabel('The result is an error').check()
    await editing.edit('Assistant: Noted', { Text: 'Never paste keys.', Model: 'other-model' })
    await editing.app.getByLabel('Input').fill('4242')
    await editing.exclude('User: Second')
    await editing.exclude('Assistant: You said')
    await expect(editing.tray).toContainText('Applies as a branch, because a reply changes.')
    const branchId = await newSessionFrom(dsh, () => editing.button('Apply').click())
    await page.getByRole('tab', { name: 'Chat' }).click()
    await expect(page.getByText('Never paste keys.')).toBeVisible()
    await expect(page.getByText('2/2')).toBeVisible()
    await chat.shoot('edits-branch')

    const edited = [`user: My key is ${SECRET}.`, 'call: grep', 'tool: no match', 'assistant: Never paste keys.']
    healthy[branchId] = await expectNextRequest(dsh, branchId, edited)
    const { messages } = dsh.model.requests.findLast(({ kind }) => kind === 'chat').body
    expect(messages.find(({ tool_calls: calls }) => calls)).toMatchObject({
      reasoning_content: 'Rethought.',
      tool_calls: [{ function: { name: 'grep', arguments: '{"pattern":"x"}' } }],
    })
    const logged = JSON.stringify(await dsh.events(branchId))
    for (const kept of ['"isError":true', '"other-model"', '"inputTokens":4242']) expect(logged).toContain(kept)
    await expectNextRequest(dsh, sessionId, conversationWith(SECRET))
  })

  await test.step('injected', async () => {
    const sessionId = await namedSession(dsh, 'Injected')
    await dsh.prompt(sessionId, 'Hello.')
    await chat.open('Injected')
    const editing = await openTab(page)
    await editing.toScreen('Drafts')
    await editing.writeDraft({ 'Prompt (optional)': 'List.', 'Tool name': 'bash', Result: 'a b', Reply: 'Two files.' })
    await editing.writeDraft({ Reply: 'And a third.' })
    for (const at of [0, 1])
      await editing.app
        .getByRole('checkbox', { name: /^Select/ })
        .nth(at)
        .check()
    await editing.button('Inject 2 drafts').click()
    await expect(editing.card('Assistant: And a third')).toBeVisible()
    await page.getByRole('tab', { name: 'Chat' }).click()
    await expect(page.getByText('Two files.')).toBeVisible()
    // DSH sends neighbouring replies as one message.
    const injected = ['user: List.', 'call: bash', 'tool: a b', 'assistant: Two files.And a third.']
    healthy[sessionId] = ['user: Hello.', 'assistant: You said: Hello.', ...injected]
  })

  await page.close()
  await expectHealthy(dsh, healthy)
})

test('a batch is refused whole, outlives Retry, and can be reverted', async ({ dsh }) => {
  test.slow()
  const sessionId = await sessionWithSecret(dsh, 'Reverted')
  const events = await dsh.events(sessionId)
  const edits = [
    editOf(events, 'user/message', 'user', 'My key is gone.'),
    editOf(events, 'tool/result', 'tool', 'gone\n'),
  ]
  const apply = (batch, asBranch = false) =>
    callHost(dsh, 'edits.apply', { sessionId, edits: batch, scrubs: [], asBranch })

  for (const asBranch of [false, true]) {
    expect(await apply([edits[0], { ...edits[1], base: 'other' }], asBranch)).toMatchObject({
      refusal: { code: 'edit-changed' },
    })
    expect(await apply([edits[0], { ...edits[1], messageId: 'other' }], asBranch)).toMatchObject({
      refusal: { code: 'edit-gone' },
    })
  }
  expect(await dsh.events(sessionId)).toHaveLength(events.length)
  expect((await dsh.sessions()).filter(({ parentSessionId }) => parentSessionId)).toEqual([])

  const { entryId } = (await apply(edits)).value
  expect(await apply(edits)).toMatchObject({ refusal: { code: 'edit-changed' } })
  const { sessionId: retryId } = await callHost(dsh, 'turn.retry', { sessionId, turn: 2 })
  expect((await callHost(dsh, 'turn.prompt', { sessionId, turn: 1 })).content).toEqual([
    { type: 'text', text: 'My key is gone.' },
  ])

  await dsh.waitForIdle(retryId)
  await dsh.restart()
  await callHost(dsh, 'attempts.visit', { sessionId })
  await callHost(dsh, 'edits.revert', { entryId })
  expect(await askHost(dsh, 'edits.revert', { entryId })).toMatchObject({ ok: false })
  const branched = (await apply([{ ...edits[1], excluded: true }])).value
  expect(await callHost(dsh, 'edits.revert', { entryId: branched.entryId })).toMatchObject({ sessionId })

  const blankId = await dsh.createSession()
  const injected = (await callHost(dsh, 'edits.inject', { sessionId: blankId, drafts: [DRAFT] })).value
  await dsh.send(blankId, 'Go on.', { text: 'Going.', hang: true })
  await dsh.waitForHangingReply(blankId, 'Going.')
  expect(await askHost(dsh, 'edits.inject', { sessionId: blankId, drafts: [DRAFT] })).toMatchObject({
    refusal: { code: 'busy' },
  })
  await dsh.call('session.cancel', { sessionId: blankId })
  await dsh.waitForIdle(blankId)
  const without = await callHost(dsh, 'edits.revert', { entryId: injected.entryId })

  const later = ['user: Go on.', 'assistant: Going.']
  await expectHealthy(dsh, {
    [sessionId]: conversationWith(SECRET),
    [retryId]: conversationWith('gone'),
    [branched.sessionId]: conversationWith(SECRET).toSpliced(1, 2),
    [blankId]: ['user: Count.', 'call: bash', 'tool: a b', 'assistant: Two.', ...later],
    [without.sessionId]: later,
  })
})

test('an edit or a draft is taken back in the attempt that the conversation has gone on in', async ({ dsh }) => {
  test.slow()
  const sessionId = await sessionWithSecret(dsh, 'Gone on')
  const events = await dsh.events(sessionId)
  const injected = (await callHost(dsh, 'edits.inject', { sessionId, drafts: [DRAFT] })).value
  await dsh.prompt(sessionId, 'Third.')
  const edits = [
    editOf(events, 'user/message', 'user', 'My key is gone.'),
    editOf(events, 'tool/result', 'tool', 'gone\n'),
  ]
  const edited = (await callHost(dsh, 'edits.apply', { sessionId, edits, scrubs: [], asBranch: false })).value
  const { sessionId: retryId } = await callHost(dsh, 'turn.retry', { sessionId, turn: 4 })
  await dsh.waitForIdle(retryId)
  await dsh.prompt(retryId, 'Later.')

  expect(await callHost(dsh, 'edits.revert', { entryId: edited.entryId })).toMatchObject({ sessionId: retryId })
  const without = await callHost(dsh, 'edits.revert', { entryId: injected.entryId })
  await expectHealthy(dsh, { [without.sessionId]: [...conversationWith(SECRET), ...said('Third.'), ...said('Later.')] })
})

test('drafts go in all together, leave a waiting note in place, and do not stand in the way of Undo', async ({
  dsh,
}) => {
  const sessionId = await namedSession(dsh, 'Drafted')
  await dsh.prompt(sessionId, 'Hello.')
  await dsh.command(sessionId, '/permission danger-full-access')
  const drafts = Array(20).fill(DRAFT)
  const injecting = callHost(dsh, 'edits.inject', { sessionId, drafts })
  await expect.poll(async () => JSON.stringify(await dsh.events(sessionId)), { intervals: [0] }).toContain('Two.')
  await dsh.send(sessionId, 'Write.', bash('echo a > a.txt'), { text: 'Written.' })
  expect(await injecting).toMatchObject({ ok: true })
  await expect
    .poll(async () => (await dsh.events(sessionId)).filter(({ type }) => type === 'turn/end'))
    .toHaveLength(22)
  await dsh.waitForIdle(sessionId)

  const { plan, calls } = await previewUndo(dsh, sessionId, DRAFT.prompt)
  expect(plan.files).toMatchObject([{ path: 'a.txt', selected: true }])
  expect(calls.items).toMatchObject([{ text: 'echo a > a.txt' }])
  await expectNextRequest(dsh, sessionId, [
    ...['user: Hello.', 'assistant: You said: Hello.'],
    ...drafts.flatMap(() => ['user: Count.', 'call: bash', 'tool: a b', 'assistant: Two.']),
    expect.stringContaining('The approval policy changed'),
    ...['user: Write.', 'call: bash', expect.stringMatching(/^tool: /), 'assistant: Written.'],
  ])
})

test('prompts, an error or a crash in mid-batch never leave the user with half of the drafts', async ({
  stoppedDsh: dsh,
}) => {
  dsh.configure(withTestPlugin(new URL('../support/rig/mishap-plugin.js', import.meta.url)))
  await dsh.start()
  const drafts = ['A', 'B', 'C'].map((prompt) => ({ prompt, reasoning: '', calls: [], reply: `${prompt}!` }))
  const said = (prompt: string) => [`user: ${prompt}`, `assistant: You said: ${prompt}`]
  const whole = [...said('Hi.'), ...drafts.flatMap(({ prompt, reply }) => [`user: ${prompt}`, `assistant: ${reply}`])]
  async function injectWith(sessionId: string) {
    await dsh.createSession({ sessionId })
    await dsh.prompt(sessionId, 'Hi.')
    return (await callHost(dsh, 'edits.inject', { sessionId, drafts })).value
  }

  expect((await injectWith('prompts')).sessionId).toBe('prompts')
  await expect.poll(async () => JSON.stringify(await dsh.events('prompts'))).toContain('You said: Queued.')
  await expectNextRequest(dsh, 'prompts', [...whole, ...said('Steered.'), ...said('Queued.')])

  const afterError = await injectWith('error')
  expect(await archived(dsh)).toEqual(['error'])
  const reverted = await callHost(dsh, 'edits.revert', { entryId: afterError.entryId })
  await expectNextRequest(dsh, reverted.sessionId, said('Hi.'))
  await expectNextRequest(dsh, afterError.sessionId, whole)

  await expect(injectWith('crash')).rejects.toThrow('fetch failed')
  await dsh.restart()
  await expect.poll(() => archived(dsh)).toEqual(['crash', 'error'])
  const afterCrash = (await dsh.sessions()).filter(({ parentSessionId }) => parentSessionId === 'crash')
  expect(afterCrash).toHaveLength(1)
  await expect.poll(() => readdirSync(join(dsh.home, 'message-forge/injections'))).toEqual([])

  await expectHealthy(dsh, { [afterCrash[0].sessionId]: whole })
})
