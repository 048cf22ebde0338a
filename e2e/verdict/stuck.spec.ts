// Stuck sessions in a running DSH, whose scripted model refuses what real providers refuse.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { bytesOf } from '../support/corpus/storage.ts'
import { callHost, Chat, lastConversation, namedSession, newSessionFrom } from '../dsh-tab/chat.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { storedLog } from '../support/rig/stored-log.ts'
import { ODD_CONTENT, WORDS } from './stuck-logs.ts'

test.use({ withPlugin: true })

const LIST = { reasoning: 'Look.', tools: [['bash', { command: 'echo jars', description: 'List' }]] }
const COMPLETED = { kind: 'completed' }
/** DSH's request builder leaves these out by itself, so the session goes on. */
const SPARED = /an empty prompt|reasoning in a prompt|a call in a/
/** DSH does not load the one, and the other is no fault. */
const NOT_STUCK = /a string|early form/

const lastEnd = async (dsh, id) => (await dsh.events(id)).findLast(({ type }) => type === 'turn/end').data

async function fix(dsh, sessionId: string) {
  const { turn } = await lastEnd(dsh, sessionId)
  const preview = await callHost(dsh, 'turn.previewFix', { sessionId, turn })
  const { sessionId: fixed } = await callHost(dsh, 'turn.fix', { sessionId, turn })
  await expect.poll(async () => (await lastEnd(dsh, fixed)).reason, { message: preview.cause }).toEqual(COMPLETED)
  await dsh.waitForIdle(fixed)
  return { ...preview, fixed }
}

test('each kind of content that a request cannot hold is fixed, and the prompt gets its answer', async ({ dsh }) => {
  test.slow()
  const ids = new Map<string, string>()
  for (const kind of Object.keys(ODD_CONTENT).filter((kind) => !NOT_STUCK.test(kind))) {
    ids.set(kind, await dsh.createSession())
    await dsh.prompt(ids.get(kind), 'Count the jars', LIST, { text: 'Counted.' })
  }
  await dsh.stop()
  for (const [kind, id] of ids) {
    const log = storedLog(dsh, id)
    ODD_CONTENT[kind](log)
    writeFileSync(dsh.logPath(id), bytesOf(log))
  }
  await dsh.start()

  let last
  for (const [kind, id] of ids) {
    await test.step(kind, async () => {
      const { kind: ending } = await dsh.prompt(id, 'Go on')
      expect(ending).toBe(SPARED.test(kind) ? 'completed' : 'error')
      if (ending === 'completed') return
      const { changes, fixed } = await fix(dsh, id)
      expect(changes).toHaveLength(1)
      const sent = lastConversation(dsh)
      expect(sent.at(-1)).toBe('user: Go on')
      expect(sent.join().includes(WORDS)).toBe(changes[0].before.text.includes(WORDS))
      last = { [fixed]: [...sent, 'assistant: You said: Go on'] }
    })
  }
  await expectHealthy(dsh, last)
})

test('the chat says why turns fail and fixes it, and the list shows what is stuck', async ({ dsh, model, page }) => {
  test.slow()
  const chat = new Chat(page)
  const [thinking, filtered, strict, busy, killed, long] = [
    ...(await Promise.all(
      ['Thinking', 'Filtered', 'Strict', 'Busy', 'Killed', 'Long'].map((title) => namedSession(dsh, title)),
    )),
  ]
  await dsh.prompt(thinking, 'How many jars?', { reasoning: WORDS })
  await dsh.prompt(thinking, 'Go on')
  writeFileSync(join(dsh.workspace, 'notes.txt'), 'forbidden words\n')
  writeFileSync(join(dsh.workspace, 'jars.txt'), 'jar jar jar jar jar jar jar jar jar jar\n'.repeat(150))
  const cat = (name: string) => ({ ...LIST, tools: [['bash', { command: `cat ${name}`, description: 'Read' }]] })
  model.strictness.forbids = /forbidden words/
  await dsh.prompt(filtered, 'Read my notes', cat('notes.txt'))
  await dsh.prompt(filtered, 'Go on')
  await dsh.prompt(strict, 'Count', { tools: LIST.tools }, { text: 'Counted.' })
  await dsh.prompt(busy, 'Hello', { status: 400 })
  await dsh.send(killed, 'Hello', { text: 'Half a', hang: true })
  await dsh.waitForHangingReply(killed, 'Half a')
  await callHost(dsh, 'logs.list', { sessionId: killed })
  await dsh.restart('SIGKILL')
  await chat.enter(dsh)

  await test.step('the list', async () => {
    await chat.button('Import or repair').click()
    const rows = chat.iframe.getByRole('list', { name: 'All sessions' }).getByRole('listitem')
    await expect(rows.filter({ hasText: 'Filtered' })).toContainText(/Content Exists Risk.*Stuck/)
    await chat.shoot('stuck-list')
    for (const [filter, titles] of Object.entries({
      Stuck: [/Filtered/, /Thinking/],
      Failed: [/Busy/],
      Killed: [/Killed/],
    })) {
      await chat.iframe.getByRole('button', { name: filter, exact: true }).click()
      await expect(rows).toHaveText(titles)
    }
    await chat.iframe.getByRole('button', { name: 'Close' }).click()
  })

  const answered = await test.step('Fix and retry', async () => {
    await chat.open('Busy')
    await expect(chat.button('Continue')).toBeVisible()
    await expect(chat.button('Fix and retry')).toHaveCount(0)
    await chat.open('Thinking')
    await expect(chat.flow.getByRole('note')).toContainText('A reply holds only reasoning')
    await chat.shoot('fix-offer')
    await chat.button('Fix and retry').click()
    await expect(page.getByRole('dialog')).toContainText(`Now<reasoning> ${WORDS}After${WORDS}`)
    await chat.shoot('fix-preview')
    const id = await newSessionFrom(dsh, () => chat.button('Apply').click())
    await expect(chat.flow).toContainText('You said: Go on')
    await expect(chat.button('Fix and retry')).toHaveCount(0)
    await expect(chat.listed('Thinking')).toHaveCount(1)
    return id
  })

  await test.step('an error that no rule knows', async () => {
    expect(await fix(dsh, filtered)).toMatchObject({ cause: 'keeps-failing', changes: [{ role: 'tool' }] })
  })

  await test.step('a model that wants reasoning before each call', async () => {
    model.strictness.needsReasoning = true
    await dsh.prompt(strict, 'Go on')
    expect(await fix(dsh, strict)).toMatchObject({ cause: 'reasoning-missing' })
  })

  await test.step('an overflow in the middle of a turn', async () => {
    await dsh.prompt(long, 'Hello')
    model.strictness.contextCharacters = JSON.stringify(model.lastChat().messages).length + 5500
    expect(await dsh.prompt(long, 'Read it', cat('jars.txt'))).toMatchObject({
      error: { code: 'CONTEXT_WINDOW_EXCEEDED' },
    })
    expect(await fix(dsh, long)).toMatchObject({ cause: 'overflow', continues: true, changes: [{ role: 'tool' }] })
    model.strictness.contextCharacters = Infinity
  })

  await page.close()
  await expectHealthy(dsh, {
    [answered]: ['user: How many jars?', `assistant: ${WORDS}`, 'user: Go on', 'assistant: You said: Go on'],
  })
})
