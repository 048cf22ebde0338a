// Our buttons and notes are part of DSH's chat.
import { contentOf, fingerprintOf } from '../../workers/engine/edits/content.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { scripted } from '../support/rig/model-script.ts'
import { bash, defaults, previewUndo, tool } from '../rollback/rollback.ts'
import { callHost, Chat, namedSession } from './chat.ts'

test.use({ withPlugin: true, actionTimeout: 30_000, viewport: { width: 1280, height: 860 } })
test.setTimeout(360_000)

test('Undo is by its prompt, Retry in the row of DSH, and edits leave notes but no turn', async ({ dsh, page }) => {
  const chat = new Chat(page)
  const sessionId = await namedSession(dsh, 'Menu')
  dsh.model.queue.push(bash('echo soup > menu.txt; echo Written'), { text: 'Soup it is.' })
  await dsh.prompt(sessionId, 'Plan lunch')
  await dsh.prompt(sessionId, 'And dinner')
  await chat.enter(dsh)
  await chat.open('Menu')
  await expect(chat.button('Retry')).toHaveCount(2)
  const middleOf = async (locator) => {
    const { y, height } = await locator.boundingBox()
    return Math.round(y + height / 2)
  }
  const copies = chat.button('Copy')
  expect(await middleOf(chat.button('Undo').last())).toBe(await middleOf(copies.nth(-2)))
  for (const name of ['Retry', 'Edit prompt'])
    expect(await middleOf(chat.button(name).last()), name).toBe(await middleOf(copies.last()))
  await chat.shoot('plain')

  await callHost(dsh, 'rollback.apply', defaults(await previewUndo(dsh, sessionId, 'Plan lunch'), false))
  await expect(chat.flow).toContainText('Restored 1 file')
  // Nothing has been uploaded that an edit could take out, so both are made in place.
  for (const [type, kind, text] of [
    ['user/message', 'user', 'Plan brunch'],
    ['tool/result', 'tool', 'Noted'],
  ]) {
    const { data } = (await dsh.events(sessionId)).find((event) => event.type === type)
    const { id: messageId, source, content } = data.message ?? data
    const edit = {
      kind,
      messageId,
      callId: source.callId,
      base: fingerprintOf(contentOf(content)),
      patch: { texts: [text] },
    }
    const outcome = await callHost(dsh, 'edits.apply', { sessionId, edits: [edit], scrubs: [], asBranch: false })
    expect(outcome.value.sessionId).toBe(sessionId)
  }
  await dsh.prompt(sessionId, 'Thanks')
  await expect(chat.button('Retry')).toHaveCount(3)
  await expect(chat.flow.getByText('Completed in').filter({ visible: true })).toHaveCount(3)
  await expect(page.locator('.forge-edited').first()).toBeVisible()
  const marks = page.getByRole('navigation', { name: /turn/i }).getByRole('button')
  await expect(marks).toHaveCount(3)
  await marks.first().hover({ force: true })
  await expect(page.getByRole('tooltip')).toContainText('Plan brunch')
  await chat.shoot('notes')

  await page.close()
  await expectHealthy(dsh, {
    [sessionId]: [
      ...['user: Plan brunch', 'call: bash', 'tool: Noted', 'assistant: Soup it is.'],
      ...['user: And dinner', 'assistant: You said: And dinner', 'user: Thanks', 'assistant: You said: Thanks'],
    ],
  })
})

test("a subagent's chat in the sidebar has none of our buttons, and takes none away", async ({ dsh, page }) => {
  const chat = new Chat(page)
  const sessionId = await namedSession(dsh, 'Team')
  await dsh.prompt(
    sessionId,
    'Delegate',
    tool('subagent', { description: 'Helper', prompt: scripted('Help', { text: 'Helped.' }) }),
  )
  await expect.poll(async () => JSON.stringify(await dsh.events(sessionId))).toContain('subagent-settled')
  await dsh.waitForIdle(sessionId)
  await chat.enter(dsh)
  await chat.open('Team')
  await page.getByRole('button', { name: /1 subagent/ }).click()
  await page.getByRole('treeitem', { name: /Helper/ }).hover()
  const described = page.waitForResponse((response) => {
    const body = response.request().postData() ?? ''
    return body.includes('turns.describe') && !body.includes(sessionId)
  })
  await chat.button('Open Helper in sidebar').click()
  await described
  await expect(page.getByText('Helped.', { exact: true }).last()).toBeVisible()
  await chat.shoot('subagent')
  for (const name of ['Retry', 'Edit prompt']) await expect(chat.button(name)).toHaveCount(1)
  await expect(chat.button('Undo'), "for the prompt, and for the turn of the subagent's report").toHaveCount(2)
})
