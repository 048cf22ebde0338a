// Releases that cannot be run yet, or that we do not support: the current DSH with one thing changed.
import { addModels, askHost, callHost, Chat, IMAGE, lastConversation, namedSession, PROVIDER } from '../dsh-tab/chat.ts'
import { type Change, changedDsh } from '../support/rig/changed-dsh.ts'
import type { Dsh } from '../support/rig/dsh.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { tool } from '../rollback/rollback.ts'
import { judged, refusalOf } from './subjects.ts'

test.use({ withPlugin: true })

/** DSH's own packages still read `root`, so only we are refused. */
const withoutRootProperty = (alsoSets: string): Change => [
  'cordis/lib/index.js',
  'this.root = self;',
  `${alsoSets}
  Object.defineProperty(this, 'root', { get() {
    if (new Error().stack.split('\\n').find((line) => /file:/.test(line) && !line.includes('/cordis/'))?.includes('dsh-message-forge')) throw new Error('cannot get property "root" without inject');
    return self;
  } });`,
]
const STORED_BEFORE_SET_UP: Change = [
  'dsh-agent-loop/lib/index.js',
  '(await raceAbort(setup?.(',
  'await this.appendUnstoredSuffix(stored, session); await stored.handle.flush(); (await raceAbort(setup?.(',
]

const featuresOff = async (dsh: Dsh) =>
  (await callHost(dsh, 'status.get')).features.flatMap(({ name, off }) => (off ? [`${name}: ${off}`] : []))

test('the root context is found by its symbol, and a refused branch is never stored', async ({ stoppedDsh: dsh }) => {
  using release = changedDsh(withoutRootProperty("this[Symbol.for('cordis.root')] = self;"), STORED_BEFORE_SET_UP)
  dsh.release = release
  addModels(dsh)
  await dsh.start()
  expect(await featuresOff(dsh)).toEqual([])
  const sessionId = await dsh.createSession()
  await dsh.call('session.prompt', { sessionId, mode: 'queue', content: [IMAGE, { type: 'text', text: 'Look.' }] })
  await expect.poll(() => dsh.model.lastChat()).toBeDefined()
  await dsh.waitForIdle(sessionId)
  await dsh.prompt(sessionId, 'Two.')

  const model = { provider: PROVIDER, model: 'blind' }
  expect(await refusalOf(dsh, 'turn.retry', { sessionId, turn: 2, model })).toBe('no-images')
  expect(await callHost(dsh, 'logs.list')).toHaveLength(1)
  const { sessionId: retried } = await callHost(dsh, 'turn.retry', { sessionId, turn: 2 })
  await dsh.waitForIdle(retried)
  expect(lastConversation(dsh).at(-1)).toBe('user: Two.')
  await judged(dsh, [retried])
})

test('Status shows as off what cannot make a session', async ({ stoppedDsh: dsh }) => {
  using release = changedDsh(withoutRootProperty(''))
  dsh.release = release
  await dsh.start()
  expect(await featuresOff(dsh)).toEqual(
    ['retry', 'edits', 'rollback', 'handOver', 'import'].map((name) => `${name}: lacking`),
  )
  await dsh.stop()
})

test('where reminders cannot be moved, dropped ones still stop and the model hears of the rest', async ({
  stoppedDsh: dsh,
}) => {
  // A member that is not public is gone. Without it no reminder fires, which this test does not need.
  using release = changedDsh(['dsh-schedule/lib/index.js', 'this.runtime.requestDrive();', 'this.runtime = undefined;'])
  dsh.release = release
  await dsh.start()
  expect(await featuresOff(dsh)).toEqual(['handOver: lacking'])
  const sessionId = await dsh.createSession()
  for (const title of ['Kept', 'Dropped']) {
    dsh.model.queue.push(tool('schedule_create', { title, prompt: title, every_seconds: 3600 }))
    await dsh.prompt(sessionId, 'Remind me')
  }
  await dsh.waitForIdle((await callHost(dsh, 'turn.retry', { sessionId, turn: 2 })).sessionId)
  expect(await dsh.call('schedule.catalog')).toMatchObject([{ title: 'Kept', sessionId }])
  expect(JSON.stringify(dsh.model.lastChat().messages)).toContain('- reminder: \\"Kept')
  await dsh.stop()
})

test('a DSH of an unknown format is read and never written', async ({ stoppedDsh: dsh }) => {
  using release = changedDsh([
    'dsh-session/lib/index.js',
    'return Session.create(sessionId, seed, header,',
    `if (sessionId === 'message-forge-probe') return { header: { version: 5 } }; return Session.create(sessionId, seed, header,`,
  ])
  dsh.release = release
  await dsh.start()
  const sessionId = await dsh.createSession()
  await dsh.prompt(sessionId, 'Try.')
  expect(await featuresOff(dsh)).toEqual(
    ['retry', 'edits', 'rollback', 'handOver', 'import'].map((name) => `${name}: unknown-format`),
  )
  const before = await dsh.events(sessionId)
  const messageId = before.find(({ type }) => type === 'user/message').data.id
  const [{ place }] = await callHost(dsh, 'logs.list', { sessionId })
  const writes = {
    'turn.retry': { sessionId, turn: 1 },
    'turn.continue': { sessionId },
    'edits.inject': { sessionId, drafts: [{ prompt: 'Ask.', reasoning: '', calls: [], reply: 'Answer.' }] },
    'edits.apply': { sessionId, edits: [{ kind: 'user', messageId, excluded: true }], scrubs: [], asBranch: true },
    'rollback.preview': { kind: 'undo', sessionId, messageId },
    'logs.import': { from: { place }, workspaceId: dsh.workspaceId },
  }
  for (const [name, request] of Object.entries(writes))
    expect(await refusalOf(dsh, name, request), name).toBe('unknown-format')
  expect(await dsh.events(sessionId)).toEqual(before)
  expect(await dsh.sessions()).toHaveLength(1)
  await dsh.stop()
})

test('a DSH between 0.1.0 and 0.2 is told to update', async ({ stoppedDsh: dsh, page }) => {
  using release = changedDsh(['dsh-session/package.json', '"version": "0.2.1-rc.2"', '"version": "0.1.7-rc.2"'])
  dsh.release = release
  await dsh.start()
  const sessionId = await namedSession(dsh, 'Old')
  await dsh.prompt(sessionId, 'Hello')
  const advice = 'Message Forge does not work in DSH 0.1.7-rc.2. Update DSH to 0.2 or later.'
  expect(dsh.output).toContain(advice)
  expect((await askHost(dsh, 'turn.retry', { sessionId, turn: 1 })).refusal.en).toBe(advice)
  const chat = new Chat(page)
  await chat.enter(dsh)
  await chat.open('Old')
  await chat.openTab()
  await expect(chat.iframe.getByText(advice)).toBeVisible()
  await chat.shoot('outdated')
  await dsh.stop()
})

test('our calls and files need the login, a call must be one, and a page without the app says how to open it', async ({
  dsh,
  page,
}) => {
  const [call, app] = ['message-forge-rpc/call', 'message-forge/index.html'].map((path) => `${dsh.url}/api/${path}`)
  const statuses = async () => {
    const { request } = page
    const answers = [request.get(app), request.post(call, { form: {} }), request.post(call, { data: {} })]
    return (await Promise.all(answers)).map((answer) => answer.status())
  }
  expect(await statuses()).toEqual([401, 401, 401])
  await page.request.get(dsh.pageUrl)
  expect(await statuses()).toEqual([200, 415, 400])

  await page.route('**/api/message-forge/**', (route) => route.fulfill({ status: 404, body: 'not found' }))
  await dsh.prompt(await namedSession(dsh, 'Desktop'), 'Hello')
  const chat = new Chat(page)
  await chat.enter(dsh)
  await chat.open('Desktop')
  await chat.openTab()
  await expect(page.getByText(/^node ".*dist.cli.message-forge.js" open$/)).toBeVisible()
})
