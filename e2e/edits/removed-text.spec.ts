import { callHost, Chat } from '../dsh-tab/chat.ts'
import { exportOf, importBytes } from '../dsh-tab/importing.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { bash, filesOf, tool } from '../rollback/rollback.ts'
import { editOf, Editing } from './editing.ts'

test.use({ withPlugin: true, actionTimeout: 30_000, viewport: { width: 1500, height: 1000 } })
test.setTimeout(300_000)

test('removed text is in no event of a branch, and DSH does not get to upload it', async ({ dsh, model, page }) => {
  const apply = async (sessionId: string, edits: object[]) =>
    (await callHost(dsh, 'edits.apply', { sessionId, edits, scrubs: [], asBranch: false })).value.sessionId
  /** All that leaves DSH for one more turn of the session. */
  async function sentNext(sessionId: string) {
    const from = model.requests.length
    await dsh.prompt(sessionId, 'Next.')
    const sent = JSON.stringify(model.requests.slice(from))
    expect(sent).toContain('dsh_session_log')
    return sent
  }
  async function sessionWith(prompt: string, ...steps: object[]) {
    const sessionId = await dsh.createSession()
    model.queue.push(...steps, { text: 'Noted.' })
    await dsh.prompt(sessionId, prompt)
    return sessionId
  }
  const next = ['user: Next.', 'assistant: You said: Next.']
  const healthy = {}

  await test.step('the records that tools keep of their calls', async () => {
    filesOf(dsh).write({ 'swordfish.txt': '' })
    const present = tool('present', { files: [{ path: 'swordfish.txt', description: 'The swordfish plan' }] })
    const sessionId = await sessionWith('Work.', bash('true swordfish'), present, bash('true herring'))
    const events = await dsh.events(sessionId)
    const holders = events.filter((event) => JSON.stringify(event).includes('swordfish')).map(({ type }) => type)
    expect(holders).toEqual(expect.arrayContaining(['job/registered', 'job/settled', 'deliverables/presented']))
    const calls = events
      .filter(({ type }) => type === 'tool/result')
      .slice(0, 2)
      .map((result) => editOf([result], 'tool/result', 'tool', 'ok'))
    const excluded = calls.map((edit) => ({ ...edit, excluded: true }))
    const reworded = calls.map((edit) => ({ ...edit, patch: { ...edit.patch, arguments: '{}' } }))
    for (const edits of [reworded, excluded]) {
      const branch = await apply(sessionId, edits)
      expect(await sentNext(branch)).not.toContain('swordfish')
      const kept = await dsh.events(branch)
      expect(JSON.stringify(kept)).not.toContain('swordfish')
      expect(JSON.stringify(kept.filter(({ type }) => type === 'job/settled'))).toContain('herring')
      if (edits === excluded)
        healthy[branch] = ['user: Work.', 'call: bash', expect.stringMatching(/^tool: /), 'assistant: Noted.', ...next]
    }
  })

  await test.step('the notice that a background job has ended', async () => {
    const job = bash('until [ -e go ]; do sleep 0.05; done; true swordfish', { run_in_background: true })
    const sessionId = await sessionWith('Work.', job)
    model.queue.push({ text: 'It has ended.' })
    filesOf(dsh).write({ go: '' })
    await expect.poll(async () => JSON.stringify(await dsh.events(sessionId))).toContain('It has ended.')
    await dsh.waitForIdle(sessionId)
    const edit = editOf(await dsh.events(sessionId), 'tool/result', 'tool', 'ok')
    const sent = await sentNext(await apply(sessionId, [{ ...edit, excluded: true }]))
    expect(sent).toContain('(bash: [removed]) finished')
    expect(sent).not.toContain('swordfish')
  })

  const source = await sessionWith('The word is swordfish.')
  const titles = async () => (await dsh.events(source)).filter(({ type }) => type === 'session/title')
  await expect
    .poll(async () => (await titles()).at(-1)?.data)
    .toMatchObject({ title: expect.stringContaining('swordfish'), source: { kind: 'provider' } })
  const log = (await exportOf(dsh, source)).files['session.v4.jsonl']
  const withoutWord = async (id: string) =>
    apply(id, [editOf(await dsh.events(id), 'user/message', 'user', 'No word.')])

  await test.step('what DSH has uploaded changes in place, and no later branch holds it', async () => {
    await dsh.prompt(source, 'Next.')
    expect(await withoutWord(source)).toBe(source)
    expect(await sentNext(source)).not.toContain('swordfish')
    const { turn } = (await dsh.events(source)).findLast(({ type }) => type === 'turn/start').data
    const { sessionId: retried } = await callHost(dsh, 'turn.retry', { sessionId: source, turn })
    await dsh.waitForIdle(retried)
    expect(JSON.stringify(await dsh.events(retried))).not.toContain('swordfish')
    healthy[retried] = ['user: No word.', 'assistant: Noted.', ...next, ...next]
  })

  await test.step('what it has yet to upload makes a branch, and the tray says why', async () => {
    const imported = await importBytes(dsh, log)
    await dsh.call('session.rename', { sessionId: imported, title: 'Imported' })
    const chat = new Chat(page)
    const editing = new Editing(chat.iframe)
    await chat.enter(dsh)
    await chat.open('Imported')
    await chat.openTab()
    await editing.edit('User: The word', { Text: 'No word.' })
    await expect(editing.tray).toContainText('as a branch, because DSH would otherwise upload the old text')
    await chat.shoot('edits-upload')
    await page.close()
    const branch = await withoutWord(imported)
    expect(branch).not.toBe(imported)
    expect(await sentNext(branch)).not.toContain('swordfish')
    healthy[branch] = ['user: No word.', 'assistant: Noted.', ...next]
  })

  await test.step('with the upload switched off, it changes in place', async () => {
    await dsh.stop()
    dsh.configure({ id: 'session-log-deepseek', config: { enabled: false } })
    await dsh.start()
    const imported = await importBytes(dsh, log)
    expect(await withoutWord(imported)).toBe(imported)
    await dsh.prompt(imported, 'Next.')
    expect(JSON.stringify(model.lastChat())).not.toContain('swordfish')
  })

  await expectHealthy(dsh, healthy)
})
