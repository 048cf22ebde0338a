// A branch carries the conversation on: its pin and reminders follow, and what the dropped turns set going stops.
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { bytesOf } from '../support/corpus/storage.ts'
import type { Dsh } from '../support/rig/dsh.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { scripted } from '../support/rig/model-script.ts'
import { storedLog } from '../support/rig/stored-log.ts'
import { bash, defaults, dialogOf, filesOf, previewUndo, tool } from '../rollback/rollback.ts'
import {
  archived,
  askHost,
  callHost,
  Chat,
  lastConversation,
  namedSession,
  newSessionFrom,
  pinned,
  reminders,
} from './chat.ts'

test.use({ withPlugin: true, actionTimeout: 30_000, viewport: { width: 1280, height: 860 } })
test.setTimeout(360_000)

const remind = (title: string) => tool('schedule_create', { title, prompt: `Now: ${title}`, every_seconds: 3600 })
const onGo = (command: string) => `until [ -e go ]; do sleep 0.05; done; ${command}`
const delegate = (description: string, ...steps) =>
  tool('subagent', { description, prompt: scripted('Help', ...steps) })

const turnsOf = async (dsh: Dsh, id: string) =>
  (await dsh.events(id)).filter(({ type }) => type === 'turn/start').length
const running = async (dsh: Dsh) => (await dsh.sessions()).filter((session) => session.running).length

test('what the dropped turns left running is listed and stopped, and reminders come back', async ({ dsh, page }) => {
  const [chat, files] = [new Chat(page), filesOf(dsh)]
  const original = await namedSession(dsh, 'Chores')
  await dsh.prompt(original, 'One')
  const job = onGo('touch by-job')
  const steps = [
    bash('touch made'),
    remind('Tidy up'),
    bash(job, { run_in_background: true }),
    delegate('Sweep', bash(onGo('touch by-subagent'))),
  ]
  await dsh.prompt(original, 'Start', ...steps)
  await expect.poll(() => running(dsh)).toBe(1)
  await chat.enter(dsh)
  await chat.open('Chores')
  const dialog = dialogOf(page)
  const confirm = async (name: string) => {
    await dialog.getByRole('button', { name, exact: true }).click()
    await expect(page.locator('.forge-dialog')).toHaveCount(0)
  }

  await test.step('Undo', async () => {
    await chat.button('Undo').last().click()
    const listed = dialog.getByRole('list', { name: 'Will be stopped' }).getByRole('listitem')
    await expect(listed).toHaveText([/Tidy up\s*Reminder/, /by-job\s*Background job/, /Sweep\s*Subagent/])
    await chat.shoot('stopping')
    await confirm('Roll back')
    expect([await reminders(dsh), await running(dsh)]).toEqual([[], 0])
    files.write({ go: '' })
    await dsh.prompt(await dsh.createSession(), 'Give them time', bash('sleep 0.5; rm go'))
    expect(['made', 'by-job', 'by-subagent'].filter((name) => existsSync(join(dsh.workspace, name)))).toEqual([])
    expect(await turnsOf(dsh, original), 'their endings wake nobody').toBe(2)
  })

  await test.step('undoing the rollback', async () => {
    await chat.button('Undo rollback').click()
    await confirm('Bring back')
    expect(await reminders(dsh)).toEqual([`Tidy up ${original}`])
  })

  const other = await namedSession(dsh, 'Plants')
  await dsh.prompt(other, 'Remind me', remind('Water'))
  await chat.open('Plants')
  const retried = await test.step('Retry leaves one reminder, and Keep this attempt the other', async () => {
    const id = await newSessionFrom(dsh, () => chat.button('Retry').click())
    await expect(page.getByRole('status').filter({ hasText: 'Stopped what' })).toContainText('reminder “Water”')
    await chat.shoot('stopped')
    expect(await reminders(dsh)).toEqual([`Tidy up ${original}`, `Water ${id}`])
    await chat.button('Previous attempt').click()
    await expect(chat.pager).toContainText('1/2')
    await expect.poll(() => archived(dsh)).toContain(id)
    const remindersIn = async (sessionId: string) =>
      (await dsh.call('schedule.catalog')).filter((each) => each.status === 'active' && each.sessionId === sessionId)
    const [looked] = await remindersIn(other)
    expect(JSON.stringify(await dsh.events(id)), 'a look stops nothing and starts nothing').toContain(looked.id)
    await chat.button('Keep this attempt').click()
    await expect(chat.button('Keep this attempt')).toHaveCount(0)
    expect(await reminders(dsh)).toEqual([`Tidy up ${original}`, `Water ${other}`])
    expect(JSON.stringify(await dsh.events(other))).toContain((await remindersIn(other))[0].id)
    return id
  })

  await page.close()
  await dsh.call('workspace.unarchiveSession', { sessionId: retried })
  await expectHealthy(dsh, { [retried]: [...lastConversation(dsh), 'assistant: Done.'] })
})

test('a branch made after paging back has the reminders of its own turns alone', async ({ dsh }) => {
  const original = await namedSession(dsh, 'Plants')
  await dsh.prompt(original, 'Remind me', remind('Water'))
  await dsh.prompt(original, 'Thanks')
  const activeIds = async () =>
    (await dsh.call('schedule.catalog')).filter(({ status }) => status === 'active').map(({ id }) => id)
  const madeFirst = await activeIds()
  async function retryOriginal(turn: number) {
    await callHost(dsh, 'attempts.visit', { sessionId: original })
    return newSessionFrom(dsh, () => callHost(dsh, 'turn.retry', { sessionId: original, turn }))
  }

  const second = await retryOriginal(1)
  const madeSecond = await activeIds()
  const third = await retryOriginal(1)
  expect(await reminders(dsh)).toEqual([`Water ${third}`])

  await callHost(dsh, 'attempts.visit', { sessionId: original })
  const { chat } = await previewUndo(dsh, original, 'Remind me')
  expect(chat.stopping).toMatchObject([{ kind: 'reminder', label: 'Water' }])

  const later = await retryOriginal(2)
  expect([await reminders(dsh), await activeIds()]).toEqual([[`Water ${later}`], madeFirst])
  await callHost(dsh, 'attempts.keep', { sessionId: second, turn: 1 })
  expect([await reminders(dsh), await activeIds()]).toEqual([[`Water ${second}`], madeSecond])
})

test('the pin and earlier reminders follow a branch, and what cannot is said', async ({ dsh, page }) => {
  const [chat, files] = [new Chat(page), filesOf(dsh)]
  const original = await namedSession(dsh, 'Shop')
  await dsh.prompt(original, 'Open', remind('Count the till'), delegate('Restock', { text: 'Stocked.' }))
  await expect.poll(async () => JSON.stringify(await dsh.events(original))).toContain('subagent-settled')
  await dsh.waitForIdle(original)
  await dsh.prompt(original, 'Serve', bash(onGo('true'), { run_in_background: true, description: 'Serve' }))
  await dsh.prompt(original, 'Two')
  await dsh.call('workspace.pinSession', { sessionId: original })
  const before = await dsh.call('schedule.catalog')
  const turn = await turnsOf(dsh, original)

  const retry = (sessionId: string) => newSessionFrom(dsh, () => callHost(dsh, 'turn.retry', { sessionId, turn }))
  const first = await retry(original)
  const second = await retry(first)
  expect(await dsh.call('schedule.catalog'), 'with its id and its time').toEqual([{ ...before[0], sessionId: second }])
  expect(await pinned(dsh)).toEqual([second])
  const told = JSON.stringify(dsh.model.lastChat().messages)
  expect(told.match(/belongs to the earlier one/g), 'the model is told once').toHaveLength(1)
  expect(told).toMatch(/job: \\"until[^]*subagent: \\"Restock/)
  const conversation = [...lastConversation(dsh), 'assistant: You said: Two']

  await chat.enter(dsh)
  await chat.open('Shop')
  await expect(chat.pager).toContainText('3/3')
  await expect(page.getByRole('note')).toContainText(/Stayed with the earlier session: job “until.*subagent “Restock”/)
  await chat.shoot('left-behind')

  const { refusal } = await askHost(dsh, 'attempts.keep', { sessionId: second, turn })
  expect(refusal.en, 'a job that both attempts share is not killed').toMatch(/stays in the sidebar.*until/)
  expect(await archived(dsh)).toEqual([first])
  files.write({ go: '' })
  await expect.poll(() => turnsOf(dsh, original)).toBe(turn + 1)
  await dsh.waitForIdle(original)
  await callHost(dsh, 'attempts.keep', { sessionId: second, turn })
  expect(await archived(dsh)).toEqual([original, first].sort())

  await page.close()
  await expectHealthy(dsh, { [second]: conversation })
})

test('the pin and reminders follow a repair, and go back when it is undone', async ({ dsh }) => {
  const original = await namedSession(dsh, 'Broken')
  await dsh.prompt(original, 'Open', remind('Water'), delegate('Restock', { text: 'Stocked.' }))
  await expect.poll(async () => JSON.stringify(await dsh.events(original))).toContain('subagent-settled')
  await dsh.waitForIdle(original)
  await dsh.call('workspace.pinSession', { sessionId: original })
  await dsh.stop()
  const log = storedLog(dsh, original)
  const lost = log.events.findIndex(({ type }) => type === 'step/end')
  writeFileSync(dsh.logPath(original), bytesOf({ ...log, events: log.events.toSpliced(lost, 1) }))
  await dsh.start()
  const expectHolder = async (id: string) =>
    expect([await pinned(dsh), await reminders(dsh)]).toEqual([[id], [`Water ${id}`]])
  async function undoLatest() {
    const [{ id: entryId }] = (await callHost(dsh, 'history.list', { limit: 1 })).items
    await callHost(
      dsh,
      'rollback.apply',
      defaults(await callHost(dsh, 'rollback.preview', { kind: 'revert', entryId })),
    )
  }

  const [{ place }] = await callHost(dsh, 'logs.list', { sessionId: original })
  const { sessionId: repaired } = await callHost(dsh, 'logs.import', { from: { place }, workspaceId: dsh.workspaceId })
  await expectHolder(repaired)
  await undoLatest()
  await expectHolder(original)
  expect(await archived(dsh)).toEqual([repaired])
  expect(await callHost(dsh, 'attempts.list', { sessionId: original })).toEqual([])
  await undoLatest()
  await expectHolder(repaired)

  await dsh.prompt(repaired, 'Two')
  expect(JSON.stringify(dsh.model.lastChat().messages)).toMatch(/belongs to the earlier one[^]*Restock/)
  await expectHealthy(dsh, { [repaired]: [...lastConversation(dsh), 'assistant: You said: Two'] })
})

test('an excluded call stops what it started, and a reminder that an undone turn deleted is named', async ({
  dsh,
  page,
}) => {
  const chat = new Chat(page)
  const sessionId = await namedSession(dsh, 'Errands')
  dsh.model.queue.push(
    remind('Buy "rye"'),
    remind('Call the clinic'),
    bash(onGo('true clinic'), { run_in_background: true }),
  )
  await dsh.prompt(sessionId, 'Start')
  await chat.enter(dsh)
  await chat.open('Errands')
  await chat.openTab()
  for (const text of ['Call the clinic', 'until [']) {
    await chat.iframe.getByRole('article').filter({ hasText: text }).first().click()
    await chat.iframe.getByRole('button', { name: 'Exclude', exact: true }).click()
  }
  const branch = await newSessionFrom(dsh, () =>
    chat.iframe.getByRole('button', { name: 'Apply', exact: true }).click(),
  )
  await expect(page.getByRole('status').filter({ hasText: 'Stopped what' })).toContainText(/Call the clinic.*job/)
  expect(await reminders(dsh)).toEqual([`Buy "rye" ${branch}`])

  const { id } = (await dsh.call('schedule.catalog')).find(({ status }) => status === 'active')
  dsh.model.queue.push(tool('schedule_delete', { id }))
  await chat.composer.fill('Forget it')
  await chat.composer.press('Enter')
  await expect(chat.button('Retry')).toHaveCount(2)
  const retried = await newSessionFrom(dsh, () => chat.button('Retry').last().click())
  await expect(page.getByRole('note')).toContainText('not restored: reminder “Buy "rye"”')
  const sent = JSON.stringify(dsh.model.lastChat())
  expect(sent).toContain('which stay deleted')
  expect(sent).not.toContain('clinic')
  const { source } = (await dsh.events(retried)).findLast(({ data }) => data.source?.rpcId && data.content).data
  expect(source, 'DSH reads the time zone only beside an rpcId').toMatchObject({ clientTimeZone: expect.any(String) })
  expect(JSON.stringify(await dsh.events(branch))).not.toContain(source.rpcId)
})
