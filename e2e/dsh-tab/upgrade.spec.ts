import { readdirSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { Editing } from '../edits/editing.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { CURRENT_DSH, OLDEST_DSH } from '../support/rig/paths.ts'
import { bash, defaults, filesOf, previewUndo } from '../rollback/rollback.ts'
import { callHost, Chat, namedSession } from './chat.ts'

test.use({ withPlugin: true, release: OLDEST_DSH, actionTimeout: 30_000, viewport: { width: 1500, height: 1000 } })
test.setTimeout(300_000)

const said = (text: string) => [`user: ${text}`, `assistant: You said: ${text}`]

test('after an update of DSH, each session is one row, and what was done before can be undone', async ({
  dsh,
  page,
}) => {
  const files = filesOf(dsh)
  const undo = async (sessionId: string, prompt: string) =>
    (await callHost(dsh, 'rollback.apply', defaults(await previewUndo(dsh, sessionId, prompt)))).open
  files.write({ 'a.txt': 'zero\n' })
  const [worked, edited, home] = [
    await namedSession(dsh, 'Worked'),
    await namedSession(dsh, 'Edited'),
    await namedSession(dsh, 'Home'),
  ]
  await dsh.prompt(home, 'Hello.')
  await dsh.prompt(edited, 'The old words.', { text: 'Noted.' })
  await dsh.prompt(edited, 'Second.')
  const { sessionId: retried } = await callHost(dsh, 'turn.retry', { sessionId: edited, turn: 2 })
  await dsh.waitForIdle(retried)
  await dsh.call('session.rename', { sessionId: retried, title: 'Retried' })
  await dsh.prompt(worked, 'Start.')
  await dsh.prompt(worked, 'One.', bash('echo one > a.txt'))
  await dsh.prompt(worked, 'Two.', bash('echo two > a.txt'))
  await undo(worked, 'Two.')
  expect(files.read('a.txt')).toBe('one\n')

  await dsh.stop()
  dsh.release = CURRENT_DSH
  await dsh.start()

  const undone = await test.step('attempts, history and checkpoints', async () => {
    const [{ turn, attempts }] = await callHost(dsh, 'attempts.list', { sessionId: retried })
    expect([turn, attempts.map(({ sessionId }) => sessionId)]).toEqual([2, [edited, retried]])
    const { items } = await callHost(dsh, 'history.list', { limit: 9 })
    const entryId = items.find(({ kind }) => kind === 'undo').id
    await callHost(
      dsh,
      'rollback.apply',
      defaults(await callHost(dsh, 'rollback.preview', { kind: 'revert', entryId })),
    )
    expect(files.read('a.txt')).toBe('two\n')
    await dsh.prompt(worked, 'Three.', bash('echo three > a.txt'))
    expect(readdirSync(dirname(dsh.logPath(worked))).filter((name) => name.includes('.jsonl'))).toHaveLength(2)
    const branch = await undo(worked, 'One.')
    expect(files.read('a.txt')).toBe('zero\n')
    return branch
  })

  const chat = new Chat(page)
  const editing = new Editing(chat.iframe)
  const rows = chat.iframe.getByRole('listitem')
  const tally = chat.iframe.getByText(/^\d+ sessions, 0 damaged/)
  await dsh.prompt(home, 'Again.')
  await chat.enter(dsh)
  await chat.open('Home')
  await chat.openTab()

  await test.step('a session that DSH upgrades while it is open shows its new state', async () => {
    await editing.toScreen('All sessions')
    await expect(tally).toBeVisible()
    await expect(rows.filter({ hasText: 'Home' })).toHaveCount(1)
    await chat.shoot('upgraded-sessions')
    await rows.getByRole('link', { name: 'Retried' }).click()
    await expect(editing.card('User: The old words.')).toBeVisible()
    expect(basename(dsh.logPath(retried))).toBe('session.jsonl.zstd')
    await dsh.prompt(retried, 'Third.')
    await editing.toScreen('Drafts')
    await editing.toScreen('Cards')
    await expect(editing.card('User: Third.')).toBeVisible()
    await editing.edit('User: The old words.', { Text: 'The new words.' })
    await editing.button('Apply').click()
    await expect(editing.tray).toBeHidden()
    await expect(editing.card('User: The new words.')).toBeVisible()
    await expect(chat.iframe.getByText('No problems found')).toBeVisible()
    await editing.toScreen('Share')
    const preview = chat.iframe.getByRole('region', { name: 'Preview' })
    await expect(preview).toContainText('The new words.')
    await expect(preview).not.toContainText('The old words.')
    await editing.toScreen('All sessions')
    await expect(tally).toBeVisible()
    await expect(rows.filter({ hasText: 'Retried' })).toHaveCount(1)
  })

  await page.close()
  await expectHealthy(dsh, {
    [undone]: said('Start.'),
    [retried]: ['user: The new words.', 'assistant: Noted.', ...said('Second.'), ...said('Third.')],
  })
})
