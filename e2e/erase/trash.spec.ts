import { existsSync, readdirSync, readFileSync, renameSync, statSync, truncateSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { archived, askHost, callHost, Chat, namedSession, pinned, said } from '../dsh-tab/chat.ts'
import { bash, buttonOf, defaults, filesOf, previewUndo } from '../rollback/rollback.ts'
import { bootDsh } from '../support/rig/boot-dsh.ts'
import type { Dsh } from '../support/rig/dsh.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { withTestPlugin } from '../support/rig/plugin.ts'
import { allReminders, backUp, delegate, listed, remind } from './sessions.ts'

test.use({ withPlugin: true, actionTimeout: 30_000, viewport: { width: 1280, height: 860 } })
test.setTimeout(300_000)

const trashOf = (dsh: Dsh) => join(dsh.home, 'message-forge/trash')
const trashed = async (dsh: Dsh) => (await callHost(dsh, 'trash.list')).map(({ title }) => title).sort()
const remove = (dsh: Dsh, ...sessionIds: string[]) => callHost(dsh, 'trash.delete', { sessionIds })
const refusalsFor = async (dsh: Dsh, ...ids: string[]) =>
  (await remove(dsh, ...ids)).refused.map(({ refusal }) => refusal.code)

test('the sidebar deletes the open session, the list deletes in bulk, and History restores', async ({ dsh, page }) => {
  const chat = new Chat(page)
  const dialog = page.frameLocator('.forge-dialog[data-screen=delete] iframe')
  const workbench = page.frameLocator('.forge-workbench iframe')
  const ids = {}
  for (const title of ['Alpha', 'Beta', 'Gamma', 'Retried']) {
    ids[title] = await namedSession(dsh, title)
    await dsh.prompt(ids[title], title)
  }
  const { sessionId: retry } = await callHost(dsh, 'turn.retry', { sessionId: ids.Retried, turn: 1 })
  await dsh.waitForIdle(retry)
  await test.step('a conversation that loses its latest attempt goes on in the one before', async () => {
    await expect.poll(() => archived(dsh)).toEqual([ids.Retried])
    const { entryIds } = await remove(dsh, retry)
    expect(await archived(dsh)).toEqual([])
    await callHost(dsh, 'trash.restore', { entryIds })
    await expect.poll(() => archived(dsh)).toEqual([ids.Retried])
  })
  await test.step('an old attempt that comes back alone has a row, until the shown one is back', async () => {
    const { entryIds } = await remove(dsh, retry, ids.Retried)
    const old = (await callHost(dsh, 'trash.list')).filter(({ isOldAttempt }) => isOldAttempt)
    expect(old).toMatchObject([{ sessionId: ids.Retried }])
    await callHost(dsh, 'trash.restore', { entryIds: [entryIds[1]] })
    expect(await archived(dsh)).toEqual([])
    await callHost(dsh, 'trash.restore', { entryIds: [entryIds[0]] })
    await expect.poll(() => archived(dsh)).toEqual([ids.Retried])
  })
  await dsh.call('workspace.pinSession', { sessionId: ids.Alpha })
  await chat.enter(dsh)
  await chat.open('Alpha')

  async function askToDelete(title: string) {
    await chat.listed(title).first().hover()
    await chat.button(`Session actions for ${title}`).click()
    await chat.shoot('delete-menu')
    await page.getByRole('menuitem', { name: 'Delete session' }).click()
  }
  async function confirm() {
    await buttonOf(dialog, 'Delete').click()
    await expect(page.locator('.forge-dialog[data-screen=delete]')).toHaveCount(0)
  }

  await test.step('from the sidebar', async () => {
    await askToDelete('Retried')
    await expect(dialog.getByRole('checkbox', { checked: true }), 'with its earlier attempt').toHaveCount(2)
    await chat.shoot('delete-dialog')
    await buttonOf(dialog, 'Cancel').click()
    await askToDelete('Alpha')
    await expect(dialog.getByRole('listitem')).toHaveText([/Alpha.*\d KiB/s])
    await confirm()
    await expect(page.getByText('Alpha')).toHaveCount(0)
    expect([await trashed(dsh), await pinned(dsh)]).toEqual([['Alpha'], []])
  })

  await test.step('in bulk', async () => {
    await page.locator('.forge-sidebar').click()
    await buttonOf(workbench, 'Delete old attempts').click()
    await expect(dialog.getByRole('listitem')).toHaveText([/Retried/])
    await confirm()
    await workbench.getByRole('checkbox', { name: 'Select Beta' }).check()
    await workbench.getByRole('checkbox', { name: 'Select Gamma' }).click({ modifiers: ['Shift'] })
    await expect(workbench.getByText(/^2 selected · [\d.]+ KiB$/)).toBeVisible()
    await chat.shoot('delete-selection')
    await buttonOf(workbench, 'Delete selected').click()
    await confirm()
    await expect(workbench.getByRole('checkbox', { name: /Select (Beta|Gamma)/ })).toHaveCount(0)
    expect(await trashed(dsh)).toEqual(['Alpha', 'Beta', 'Gamma', 'Retried'])
    expect((await listed(dsh)).filter((id) => Object.values(ids).includes(id))).toEqual([])
  })

  await test.step('History', async () => {
    await workbench.getByRole('link', { name: 'History' }).click()
    const row = (title: string) =>
      workbench.getByRole('list', { name: 'Trash' }).getByRole('listitem').filter({ hasText: title })
    await expect(row('Alpha')).toContainText('30 days left')
    await expect(row('Retried')).toContainText('Another attempt')
    await chat.shoot('trash')
    await buttonOf(row('Alpha'), 'Restore').click()
    await expect(row('Alpha')).toHaveCount(0)
    await buttonOf(row('Beta'), 'Delete for good').click()
    await buttonOf(workbench.getByRole('dialog'), 'Delete for good').click()
    await expect(row('Beta')).toHaveCount(0)
    expect([readdirSync(trashOf(dsh)).length, await pinned(dsh)]).toEqual([2, [ids.Alpha]])
    await page.mouse.click(2, 2)
    await chat.open('Alpha')
    await chat.composer.fill('Back')
    await chat.composer.press('Enter')
    await expect(chat.flow).toContainText('You said: Back')
  })

  await test.step('a conversation that was deleted whole is one row of the trash, and comes back whole', async () => {
    const { sessionId: latest } = await callHost(dsh, 'turn.retry', { sessionId: retry, turn: 1 })
    await dsh.waitForIdle(latest)
    await expect.poll(() => archived(dsh)).toContain(retry)
    await remove(dsh, latest, retry)
    await page.locator('.forge-sidebar').click()
    await workbench.getByRole('link', { name: 'History' }).click()
    const rows = workbench.getByRole('list', { name: 'Trash' }).getByRole('listitem').filter({ hasText: 'Retried' })
    await expect(rows).toHaveText([/With 1 other attempt ?·/, /Another attempt/])
    await buttonOf(rows.first(), 'Restore').click()
    await expect(rows).toHaveText([/Another attempt/])
    await expect.poll(async () => (await archived(dsh)).filter((id) => [latest, retry].includes(id))).toEqual([retry])
  })
  await page.close()
  await expectHealthy(dsh, { [ids.Alpha]: [...said('Alpha'), ...said('Back')], [retry]: said('Retried') })
})

test('DSH stays sound around a deleted session, and after a kill half way', async ({ stoppedDsh: dsh }) => {
  dsh.configure(withTestPlugin(new URL('../support/rig/kill-plugin.js', import.meta.url)))
  await dsh.start()
  const files = filesOf(dsh)
  const parent = await namedSession(dsh, 'Parent')
  await dsh.prompt(parent, 'One')
  await dsh.prompt(parent, 'Write', bash('echo made > made.txt'))
  const { sessionId: fork } = await dsh.call('session.fork', { sessionId: parent })
  const child = await delegate(dsh, parent, { text: 'Helped.' })
  await dsh.prompt(parent, 'Remind', remind('Tidy'))
  const backup = backUp(dsh, parent)
  const childLog = readFileSync(dsh.logPath(child))

  await test.step('never a running session, a job, or a subagent alone', async () => {
    const [running, working] = [await dsh.createSession(), await dsh.createSession()]
    await dsh.send(running, 'Go on', { text: 'Thinking', hang: true })
    await dsh.waitForHangingReply(running, 'Thinking')
    await dsh.prompt(working, 'Serve', bash('sleep 600', { run_in_background: true }))
    expect(await refusalsFor(dsh, running, working, child, '../none')).toEqual([
      'busy',
      'busy',
      'subagent',
      'session-gone',
    ])
    expect([await archived(dsh), await trashed(dsh)]).toEqual([[], []])
    await dsh.call('session.cancel', { sessionId: running })
    await dsh.waitForIdle(running)
  })

  const [{ bytes, subagents }] = await callHost(dsh, 'trash.preview', { sessionIds: [child, parent] })
  const sizes = [dsh.logPath(parent), backup, dsh.logPath(child)].map((path) => statSync(path).size)
  expect([bytes, subagents]).toEqual([sizes[0] + sizes[1] + sizes[2], 1])
  const { entryIds } = await remove(dsh, child, parent)
  await dsh.restart()

  const undone = await test.step('its fork goes on, with its checkpoints', async () => {
    expect((await listed(dsh)).filter((id) => [parent, child, fork].includes(id))).toEqual([fork])
    expect([await allReminders(dsh), existsSync(dirname(backup))]).toEqual([[`Tidy inactive ${parent}`], false])
    const { open } = await callHost(dsh, 'rollback.apply', defaults(await previewUndo(dsh, fork, 'Write')))
    expect(files.exists('made.txt')).toBe(false)
    return open
  })

  await test.step('all of it comes back', async () => {
    await callHost(dsh, 'trash.restore', { entryIds })
    expect([await allReminders(dsh), existsSync(backup)]).toEqual([[`Tidy active ${parent}`], true])
    expect(readFileSync(dsh.logPath(child))).toEqual(childLog)
    expect(await archived(dsh), 'it is a row again').not.toContain(parent)
    expect((await dsh.sessions()).find(({ sessionId }) => sessionId === parent).projections.values.title).toBe('Parent')
    expect((await askHost(dsh, 'trash.restore', { entryIds })).refusal.code).toBe('not-in-trash')
  })

  await test.step('one that another DSH has open stays as it was', async () => {
    const { release, home, workspace } = dsh
    const other = await bootDsh({ release, home, workspace, modelUrl: dsh.model.url })
    try {
      await other.call('session.rename', { sessionId: parent, title: 'Parent' })
      expect(await refusalsFor(dsh, parent)).toEqual(['held-elsewhere'])
    } finally {
      await other.stop()
    }
    expect([await allReminders(dsh), await trashed(dsh)]).toEqual([[`Tidy active ${parent}`], []])
    expect(await dsh.prompt(parent, 'Still here')).toEqual({ kind: 'completed' })
  })

  await test.step('a damaged one goes too, and after 30 days for good', async () => {
    await dsh.stop()
    truncateSync(dsh.logPath(fork), 20)
    await dsh.start()
    const {
      entryIds: [old],
      refused,
    } = await remove(dsh, parent, fork)
    expect(refused).toEqual([])
    const longAgo = String(Date.now() - 31 * 24 * 3600 * 1000)
    renameSync(join(trashOf(dsh), old), join(trashOf(dsh), old.replace(/^\d+/, longAgo)))
    expect(await callHost(dsh, 'trash.list')).toMatchObject([{ sessionId: fork }])
    expect([await allReminders(dsh), readdirSync(trashOf(dsh)).length]).toEqual([[], 1])
  })

  await test.step('a kill between a session and its subagent', async () => {
    await dsh.createSession({ sessionId: 'doomed' })
    const helper = await delegate(dsh, 'doomed', { text: 'Helped.' })
    await dsh.call('workspace.pinSession', { sessionId: 'doomed' })
    await expect(remove(dsh, 'doomed')).rejects.toThrow()
    expect(() => dsh.logPath('doomed')).toThrow()
    await dsh.restart()
    await expect.poll(() => readdirSync(trashOf(dsh)).length).toBe(1)
    expect([await listed(dsh), await pinned(dsh)]).toEqual([expect.arrayContaining(['doomed', helper]), ['doomed']])
    expect(await dsh.prompt('doomed', 'Alive')).toEqual({ kind: 'completed' })
  })
  await expectHealthy(dsh, { [undone]: said('One') })
})
