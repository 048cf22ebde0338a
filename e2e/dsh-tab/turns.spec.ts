import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { contentOf, fingerprintOf } from '../../workers/engine/edits/content.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { scripted } from '../support/rig/model-script.ts'
import { SUMMARY } from '../support/rig/model-server.ts'
import {
  addModels,
  archived,
  askHost,
  callHost,
  Chat,
  IMAGE,
  lastConversation,
  namedSession,
  newSessionFrom,
  PROVIDER,
  said,
} from './chat.ts'

test.use({ withPlugin: true, actionTimeout: 20_000, viewport: { width: 1280, height: 860 } })
test.setTimeout(360_000)

test('Retry, the pager, Edit prompt and Continue', async ({ stoppedDsh: dsh, page }) => {
  addModels(dsh)
  await dsh.start()
  const chat = new Chat(page)
  const original = await namedSession(dsh, 'Plans')
  await dsh.prompt(original, 'One')
  dsh.model.queue.push({ status: 400 })
  await dsh.call('session.prompt', {
    sessionId: original,
    mode: 'queue',
    content: [IMAGE, { type: 'text', text: 'Two' }],
  })
  await chat.enter(dsh)
  await chat.open('Plans')
  const asked = [...said('One'), 'user: Two', 'user: [image]']

  const second =
    await test.step('a double click retries a failed turn once, with its image and the new settings', async () => {
      await expect(chat.button('Retry')).toHaveCount(2)
      await expect(chat.button('Continue')).toHaveCount(1)
      await chat.shoot('failed')
      await dsh.command(original, '/permission read-only')
      await dsh.call('session.selectModel', { sessionId: original, provider: PROVIDER, model: 'second' })
      await chat.composer.fill('half a thought')
      dsh.model.queue.push({ text: 'A red dot.' })
      const id = await newSessionFrom(dsh, () => chat.button('Retry').last().dblclick())
      expect(lastConversation(dsh)).toEqual(asked)
      expect(dsh.model.lastChat().model).toBe('second')
      await expect(chat.pager).toContainText('2/2')
      await expect(page.getByRole('button', { name: 'Access mode, current: Read Only' })).toBeVisible()
      await expect(chat.composer).toHaveDraft('half a thought')
      await expect(chat.button('Continue')).toHaveCount(0)
      await expect(chat.button('Branch into a new conversation').last()).toBeEnabled()
      return id
    })

  await test.step('the failed attempt is archived, and the pager still reaches it', async () => {
    await expect.poll(() => archived(dsh)).toEqual([original])
    await chat.button('Previous attempt').click()
    await expect(chat.flow).toContainText('Scripted error 400')
    await expect(chat.pager).toContainText('1/2')
    await chat.button('Next attempt').click()
    await expect(chat.flow).toContainText('A red dot.')
    await expect(chat.listed('Plans')).toHaveCount(1)
  })

  const third =
    await test.step('another model is refused with the reason, or used without becoming the default', async () => {
      const retryWith = async (name: string) => {
        await chat.button('Use another model').last().click()
        await chat.shoot('models')
        await page.getByRole('menuitem', { name }).click()
      }
      await retryWith('blind')
      await expect(page.getByRole('alert')).toContainText('blind does not take images')
      dsh.model.queue.push({ reasoning: 'It is one pixel.', text: 'A **tiny** red square.' })
      const id = await newSessionFrom(dsh, () => retryWith('deepseek-v4-flash'))
      expect(dsh.model.lastChat().model).toBe('deepseek-v4-flash')
      expect((await dsh.call('session.models', { sessionId: await dsh.createSession() })).current.model).toBe('second')
      await expect(chat.pager).toContainText('3/3')
      await expect(chat.listed('Plans')).toHaveCount(1)
      await chat.shoot('pager')
      return id
    })

  await test.step('two attempts are compared, and one is kept', async () => {
    await chat.button('Compare attempts').click()
    const [left, right] = ['Left attempt', 'Right attempt'].map((name) => chat.iframe.getByRole('region', { name }))
    await expect(left).toContainText('A red dot.')
    await expect(right).toContainText('A tiny red square.')
    await chat.iframe.getByLabel('Mark differences').check()
    await expect(left.locator('mark')).toHaveText(['dot'])
    await chat.shoot('compare')
    await left.getByRole('button', { name: 'Keep this attempt' }).click()
    await expect(chat.pager).toContainText('2/3')
    await expect.poll(() => archived(dsh)).toEqual([original, third].sort())
    await expect(chat.button('Keep this attempt')).toHaveCount(0)
  })

  await test.step('giving up an edit, even after a reload, leaves no session and brings the draft back', async () => {
    const before = (await dsh.sessions()).length
    await chat.button('Edit prompt').first().click()
    await expect(chat.composer).toHaveDraft('One')
    await page.reload()
    await chat.button('Cancel').click()
    await expect(chat.composer).toHaveDraft('half a thought')
    expect(await dsh.sessions()).toHaveLength(before)
  })

  const edited = await test.step('an edited prompt keeps its image', async () => {
    await chat.button('Edit prompt').last().click()
    await expect(chat.composer).toHaveDraft('Two')
    await expect(chat.composer).toBeFocused()
    await chat.shoot('editing')
    await chat.composer.fill('Two, briefly')
    dsh.model.queue.push({ text: 'It is a', finish: 'length' })
    const id = await newSessionFrom(dsh, () => chat.composer.press('Enter'))
    expect(lastConversation(dsh)).toEqual([...said('One'), 'user: Two, briefly', 'user: [image]'])
    await expect(chat.pager).toContainText('4/4')
    await expect(chat.composer).toHaveDraft('half a thought')
    await expect(chat.listed('Plans')).toHaveCount(1)
    return id
  })

  await test.step('Continue follows a token limit and a stop, in the same session', async () => {
    dsh.model.queue.push({ text: 'very', hang: true }, { text: 'small dot.' })
    await chat.button('Continue').dblclick()
    await expect(chat.flow).toContainText('very')
    await expect(chat.button('Continue')).toHaveCount(0)
    await dsh.call('session.cancel', { sessionId: edited })
    await expect(chat.button('Retry')).toHaveCount(3)
    await chat.button('Continue').click()
    await expect(chat.flow).toContainText('small dot.')
    await expect(chat.button('Retry')).toHaveCount(4)
    await expect(chat.button('Continue')).toHaveCount(0)
  })

  const go = 'user: Continue from where you left off'
  await page.close()
  await callHost(dsh, 'attempts.visit', { sessionId: second })
  await expectHealthy(dsh, {
    [second]: [...asked, 'assistant: A red dot.'],
    [edited]: [
      ...said('One'),
      'user: Two, briefly',
      'user: [image]',
      'assistant: It is a',
      go,
      'assistant: very',
      go,
      'assistant: small dot.',
    ],
  })
})

test('Retry on a first, a queued, a compacted and an unloaded turn, not on a goal’s; and a prompt made longer in place', async ({
  dsh,
  page,
}) => {
  const chat = new Chat(page)
  const queued = await namedSession(dsh, 'Queue')
  await dsh.send(queued, 'Slow', { text: 'Slowly done.', chunk: 1, delay: 150 })
  for (const text of ['Second', 'Third']) await dsh.send(queued, text)
  await expect.poll(() => dsh.model.lastChat() && lastConversation(dsh).at(-1)).toBe('user: Third')
  await dsh.waitForIdle(queued)

  const compacted = await namedSession(dsh, 'Compacted')
  await dsh.prompt(compacted, 'Long', { text: 'word '.repeat(600), chunk: 3000 })
  await dsh.prompt(compacted, 'Short')
  expect(await dsh.command(compacted, '/compact')).toMatchObject({ kind: 'success' })
  await dsh.prompt(compacted, 'After')
  const afterCompaction = lastConversation(dsh)
  expect(afterCompaction.join()).toContain(SUMMARY)

  const goal = await namedSession(dsh, 'Goal')
  await dsh.prompt(goal, 'Hello')
  dsh.model.queue.push({ status: 400 })
  await dsh.command(goal, '/goal Tidy up')
  await expect.poll(async () => (await dsh.events(goal)).filter(({ type }) => type === 'turn/end').length).toBe(2)

  // DSH stops showing a session whose compaction takes off more tokens than it has counted.
  const grown = await namedSession(dsh, 'Grown')
  await dsh.prompt(grown, 'Brief')
  const { id: messageId, content } = (await dsh.events(grown)).find(({ type }) => type === 'user/message').data
  const lengthy = 'At length. '.repeat(3000).trim()
  const edit = { kind: 'user', messageId, base: fingerprintOf(contentOf(content)), patch: { texts: [lengthy] } }
  await callHost(dsh, 'edits.apply', { sessionId: grown, edits: [edit], scrubs: [], asBranch: false })

  const minimal = await namedSession(dsh, 'Minimal')
  await dsh.call('agentPreset.select', { sessionId: minimal, agentPreset: 'minimal' })
  await dsh.prompt(minimal, 'Few tools')
  const { tools: fewTools } = dsh.model.lastChat()

  await dsh.restart()
  const retry = async (sessionId: string, turn: number) => {
    const request = () => callHost(dsh, 'turn.retry', { sessionId, turn })
    return newSessionFrom(dsh, () => Promise.all([request(), request()]))
  }
  const fromQueue = await retry(queued, 2)
  expect(dsh.model.lastChat().tools).not.toEqual(fewTools)
  await retry(minimal, 1)
  expect(dsh.model.lastChat().tools).toEqual(fewTools)
  const fromCompacted = await retry(compacted, 3)
  expect(lastConversation(dsh)).toEqual(afterCompaction)
  expect((await askHost(dsh, 'turn.retry', { sessionId: goal, turn: 2 })).refusal.code).toBe('not-human')
  expect((await askHost(dsh, 'turn.retry', { sessionId: goal, turn: 9 })).refusal.code).toBe('no-turn')

  await chat.enter(dsh)
  await chat.open('Goal')
  await expect(chat.flow).toContainText('Scripted error 400')
  await expect(chat.button('Retry')).toHaveCount(1)
  await expect(chat.button('Edit prompt')).toHaveCount(1)
  const first = await newSessionFrom(dsh, () => chat.button('Retry').click())
  await expect(chat.pager).toContainText('2/2')
  await expect(chat.listed('Goal')).toHaveCount(1)

  await page.close()
  await expectHealthy(dsh, {
    [first]: said('Hello'),
    [grown]: [`user: ${lengthy}`, 'assistant: You said: Brief'],
    [fromQueue]: ['user: Slow', 'assistant: Slowly done.', ...said('Second')],
    [fromCompacted]: [...afterCompaction, 'assistant: You said: After'],
  })
})

test('turns of a schedule or a subagent get no Retry, and a row that throws leaves the chat working', async ({
  dsh,
  page,
}) => {
  const chat = new Chat(page)
  const sessionId = await namedSession(dsh, 'Unprompted')
  const turnsEnded = async () => (await dsh.events(sessionId)).filter(({ type }) => type === 'turn/end').length
  const calling = (name: string, args: object) => ({ tools: [[name, args]], chunk: 1000 })

  await dsh.send(
    sessionId,
    'Remind me',
    calling('schedule_create', { title: 'Stretch', prompt: 'Stretch', after_seconds: 1 }),
  )
  await expect.poll(turnsEnded).toBe(2)
  // The subagent reports only after the turn that started it, and so wakes the session for another.
  const waiting = calling('bash', { command: 'until [ -e go ]; do sleep 0.05; done', description: 'Wait' })
  await dsh.prompt(
    sessionId,
    'Delegate',
    calling('subagent', { description: 'Help', prompt: scripted('Help', waiting) }),
  )
  writeFileSync(join(dsh.workspace, 'go'), '')
  await expect.poll(turnsEnded).toBe(4)

  const child = (await dsh.sessions()).find(({ parentSessionId }) => parentSessionId === sessionId).sessionId
  const refusal = async (id: string, turn: number) =>
    (await askHost(dsh, 'turn.retry', { sessionId: id, turn })).refusal.code
  expect([await refusal(sessionId, 2), await refusal(sessionId, 4)]).toEqual(['not-human', 'not-human'])
  expect(await refusal(child, 1)).toBe('subagent')
  expect((await callHost(dsh, 'turns.describe', { sessionId: child })).prompted).toEqual([])
  await chat.enter(dsh)
  await chat.open('Unprompted')
  await expect(chat.button('Retry')).toHaveCount(2)
  await expect(chat.button('Edit prompt')).toHaveCount(2)

  // With this answer from the Host, each of our rows throws as it is drawn.
  await page.route('**/message-forge-rpc/**', async (route) => {
    if (!route.request().postData().includes('turns.describe')) return route.continue()
    const result = { ok: true, value: { ok: true, value: { canBranch: true } } }
    await route.fulfill({ json: { type: 'server-response', rpcId: route.request().postDataJSON().rpcId, result } })
  })
  const thrown = page.waitForEvent('console', (message) => message.text().includes("reading 'includes'"))
  await dsh.prompt(sessionId, 'Break them')
  await thrown
  await expect(chat.button('Retry')).toHaveCount(0)
  await chat.composer.fill('Still there?')
  await chat.composer.press('Enter')
  await expect(chat.flow).toContainText('You said: Still there?')
  await expect(chat.button('Undo').last()).toBeAttached()
})
