import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Page } from '@playwright/test'
import { pathOf } from '../../workers/engine/format/location.ts'
import { conversation } from '../app/conversation.ts'
import { askHost, callHost, Chat, namedSession, pinned, said } from '../dsh-tab/chat.ts'
import { bash, buttonOf, defaults, filesOf, previewUndo } from '../rollback/rollback.ts'
import { bytesOf, fileName } from '../support/corpus/storage.ts'
import type { Dsh } from '../support/rig/dsh.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { storedLog } from '../support/rig/stored-log.ts'
import { filesHolding } from './byte-search.ts'
import { allReminders, backUp, delegate, ownTemporaryFolder, remind } from './sessions.ts'

test.use({ withPlugin: true, actionTimeout: 30_000, viewport: { width: 1280, height: 860 } })
test.setTimeout(360_000)

const KEY = 'sk-4f9c2e7a1b8d43f6a05c9e21d7b3a864'
const BLANK = `${'[removed'.padEnd(KEY.length - 1, '.')}]`

const kindsIn = ({ places }) => [...new Set(places.map(({ kind, relation }) => relation ?? kind))].sort()
const refusalOf = async (dsh: Dsh, value: unknown) => (await askHost(dsh, 'secret.erase', { value })).refusal

async function attach(dsh: Dsh, sessionId: string, text: string) {
  const request = { name: 'notes.txt', data: btoa(text) }
  const { receiptId } = await dsh.call('fileUploads/upload', { args: { agentId: sessionId, request } })
  const content = [
    { type: 'file', receiptId },
    { type: 'text', text: 'See the notes' },
  ]
  await dsh.call('session.prompt', { sessionId, mode: 'queue', content })
  await expect.poll(async () => (await dsh.events(sessionId)).some(({ type }) => type === 'turn/end')).toBe(true)
  await dsh.waitForIdle(sessionId)
}

test('a secret goes from all of DSH, stays gone, and costs nothing else', async ({ stoppedDsh: dsh }) => {
  const [files, temporary] = [filesOf(dsh), ownTemporaryFolder(dsh)]
  files.write({ '.env': `API_KEY=${KEY}\n`, 'a.txt': 'zero\n' })
  const ids: Record<string, string> = {}
  for (const name of ['Old', 'Upgraded']) {
    const log = conversation(name, [[`Old ${KEY}`, { text: `You said: Old ${KEY}` }]])
    log.header.cwd = dsh.workspace
    const path = join(dsh.sessionsFolder, ...pathOf(log.header))
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, bytesOf(log))
    ids[name] = log.header.id
  }
  await dsh.start()
  for (const name of ['Main', 'Other', 'Worker', 'Attached', 'Trashed']) ids[name] = await namedSession(dsh, name)

  await test.step('it spreads', async () => {
    await dsh.prompt(ids.Upgraded, 'Now in two files')
    await dsh.prompt(ids.Main, `Use ${KEY}`)
    ids.Retry = (await callHost(dsh, 'turn.retry', { sessionId: ids.Main, turn: 1 })).sessionId
    await dsh.waitForIdle(ids.Retry)
    await dsh.call('workspace.pinSession', { sessionId: ids.Retry })
    await dsh.prompt(ids.Other, `Basic ${btoa(`me:${KEY}`)} or ${KEY}`)
    backUp(dsh, ids.Other)
    await dsh.prompt(ids.Worker, 'Dump', bash('cat .env; seq 1 60000; base64 .env'))
    ids.Helper = await delegate(dsh, ids.Worker, bash('cat .env'), { text: `It is ${KEY}`, chunk: 3 })
    await dsh.prompt(ids.Worker, 'Remind', remind('Rotate', `Rotate ${KEY}`))
    await dsh.prompt(ids.Worker, 'Change', bash('echo one > a.txt; echo MORE=1 >> .env; cp .env made.env'))
    await attach(dsh, ids.Attached, `The key is ${KEY}.`)
    await dsh.prompt(ids.Trashed, `Old ${KEY}`)
    await dsh.prompt(ids.Trashed, `Save ${KEY}`, bash(`echo ${KEY} > rescued.txt`))
    await callHost(dsh, 'rollback.apply', defaults(await previewUndo(dsh, ids.Trashed, 'Save'), false))
    await callHost(dsh, 'trash.delete', { sessionIds: [ids.Trashed] })
    const draft = { name: 'one', clock: { test: 1 }, value: { version: 1, id: 'one', order: 0, turn: { prompt: KEY } } }
    await callHost(dsh, 'work.sync', { scope: 'drafts', held: [draft] })
    for (const folder of [join(dsh.home, 'logs'), join(temporary, 'not-of-dsh')]) {
      mkdirSync(folder, { recursive: true })
      writeFileSync(join(folder, 'debug.log'), `sent ${KEY}\n`)
    }
    writeFileSync(join(dsh.home, 'my-credentials.yaml'), `key: ${KEY}\n`)
  })

  await test.step('what would do harm is refused, and nothing changes', async () => {
    const before = filesHolding(dsh.home, KEY)
    const codes = []
    for (const value of ['Use', 'assistant', ids.Main, dsh.workspace, 7]) codes.push((await refusalOf(dsh, value)).code)
    expect(codes).toEqual(['too-common', 'too-common', 'part-of-records', 'part-of-records', 'bad-request'])
    await dsh.send(ids.Attached, 'Go on', { text: 'Thinking', hang: true })
    await dsh.waitForHangingReply(ids.Attached, 'Thinking')
    expect((await refusalOf(dsh, KEY)).en).toContain('at work: Attached')
    await dsh.call('session.cancel', { sessionId: ids.Attached })
    await dsh.waitForIdle(ids.Attached)
    expect(filesHolding(dsh.home, KEY)).toEqual(expect.arrayContaining(before.filter((path) => !/-wal$/.test(path))))
  })

  const request = { value: KEY, sessionId: ids.Retry }
  const found = await callHost(dsh, 'secret.find', request)
  expect(kindsIn(found)).toEqual(
    'attachment attempt cache checkpoints file history record session settings spill subagent this trash work workspace'.split(
      ' ',
    ),
  )
  expect(found.places.map(({ files }) => files?.toSorted())).toContainEqual([fileName(0), fileName(4)])
  const { branchId, remaining } = await callHost(dsh, 'secret.erase', request)
  expect(JSON.stringify([found, remaining])).not.toContain(KEY.slice(3, 15))
  const kept = [join(dsh.home, 'my-credentials.yaml'), join(dsh.workspace, '.env'), join(dsh.workspace, 'made.env')]
  expect([remaining.places.map(({ name }) => name).sort(), remaining.unsearched]).toEqual([kept, []])
  const expectGone = () =>
    expect([filesHolding(dsh.home, KEY), filesHolding(temporary, KEY)]).toEqual([
      ['my-credentials.yaml'],
      ['not-of-dsh/debug.log'],
    ])
  expectGone()

  await test.step('all else is as it was', async () => {
    const sent = dsh.model.requests.length
    expect([await pinned(dsh), await allReminders(dsh)]).toEqual([[branchId], [`Rotate ${BLANK} active ${ids.Worker}`]])
    const [{ attachment }] = await callHost(dsh, 'logs.attachments', { sessionId: ids.Attached })
    const { data } = await callHost(dsh, 'turn.attachment', { sessionId: ids.Attached, ...attachment })
    expect(atob(data)).toBe(`The key is ${BLANK}.`)
    const preview = await previewUndo(dsh, ids.Worker, 'Change')
    expect(preview.plan.files.map(({ path }) => path)).toEqual(['a.txt'])
    await callHost(dsh, 'rollback.apply', { ...defaults(preview, false), files: [{ path: 'a.txt' }] })
    const env = `API_KEY=${KEY}\nMORE=1\n`
    expect(['a.txt', '.env', 'made.env'].map(files.read)).toEqual(['zero\n', env, env])
    await callHost(dsh, 'trash.restore', { entryIds: [(await callHost(dsh, 'trash.list'))[0].entryId] })
    for (const name of ['Worker', 'Attached', 'Trashed', 'Old', 'Upgraded'])
      expect(await dsh.prompt(ids[name], 'Next', bash('echo LAST=1 >> .env')), name).toEqual({ kind: 'completed' })
    expect(JSON.stringify(dsh.model.requests.slice(sent))).not.toContain(KEY.slice(3, 15))
  })

  await dsh.restart()
  await dsh.prompt(ids.Worker, 'Again', bash('echo again > a.txt'))
  expectGone()
  const [, basic] = /^Basic (\S+)/.exec(
    (await dsh.events(ids.Other)).find(({ type }) => type === 'user/message').data.content[0].text,
  )
  expect(basic).toMatch(/^bWU6\[removed\.+\]\w?=*$/)
  await expectHealthy(dsh, { [branchId]: said(`Use ${BLANK}`), [ids.Other]: said(`Basic ${basic} or ${BLANK}`) })
  expectGone()
  expect(dsh.output).not.toContain(KEY)
})

/** Every text that the page's origin has stored, with logs as they are. */
const storedInBrowser = (page: Page) =>
  page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)))
    const records = [{ ...localStorage }, { ...sessionStorage }]
    for (const { name } of await indexedDB.databases()) {
      const database = await result(indexedDB.open(name))
      for (const store of database.objectStoreNames)
        records.push(...(await result(database.transaction(store).objectStore(store).getAll())))
    }
    const bytes = records.map(async (record) =>
      record instanceof Blob
        ? record.bytes()
        : new TextEncoder().encode(JSON.stringify(record, (_, value) => (value instanceof Map ? [...value] : value))),
    )
    return (await Promise.all(bytes)).map((each) => [...each])
  })

test('a card flags a secret, and one dialog erases it, also from the browser', async ({ dsh, page }) => {
  const chat = new Chat(page)
  const dialog = page.frameLocator('.forge-dialog[data-screen=erase] iframe')
  const urls = []
  page.on('request', (request) => urls.push(request.url()))
  filesOf(dsh).write({ '.env': `API_KEY=${KEY}\n` })
  const [leaky, other] = [await namedSession(dsh, 'Leaky'), await dsh.createSession()]
  await dsh.prompt(leaky, 'Hello')
  await dsh.prompt(leaky, `My key is ${KEY}`)
  await dsh.prompt(other, `Login tr0ub4dor77 and ${KEY}`)
  const copy = bytesOf(storedLog(dsh, leaky))
  const browserCopies = async () => {
    const folder = test.info().outputPath(String(Date.now()))
    mkdirSync(folder, { recursive: true })
    for (const [at, bytes] of (await storedInBrowser(page)).entries())
      writeFileSync(join(folder, `${at}`), Buffer.from(bytes))
    return filesHolding(folder, KEY).map((name) => readFileSync(join(folder, name), 'latin1').slice(0, 200))
  }
  await chat.enter(dsh)

  await test.step('the browser gets copies', async () => {
    await page.locator('.forge-sidebar').click()
    const workbench = page.frameLocator('.forge-workbench iframe')
    await workbench.getByRole('searchbox').fill('My key')
    await expect(workbench.getByText(KEY).first()).toBeVisible()
    await expect(workbench.locator('mark').first()).toBeVisible()
    await workbench.getByRole('link', { name: 'Library' }).click()
    await workbench
      .locator('input[type=file]')
      .first()
      .setInputFiles({ name: fileName(4), mimeType: '', buffer: copy })
    await expect(workbench.getByRole('article').first()).toBeVisible()
    await expect.poll(async () => (await browserCopies()).length).toBeGreaterThan(2)
    await page.mouse.click(2, 2)
  })

  await chat.open('Leaky')
  await chat.composer.fill(`Unsent ${KEY}`)
  await chat.openTab()
  const cards = chat.iframe.getByRole('article')
  await expect(cards.filter({ has: chat.iframe.getByText('Secret', { exact: true }) })).toHaveText([
    /My key/,
    /You said: My key/,
  ])
  await cards.filter({ hasText: 'My key' }).first().click()
  await expect(buttonOf(chat.iframe, 'Remove for good')).toBeVisible()
  await chat.shoot('secret-flag')
  await buttonOf(chat.iframe, 'Remove for good').click()
  await expect(dialog.getByRole('list', { name: /^To erase/ })).toContainText(
    /This session\s*Leaky.*Checkpoints.*Library/s,
  )
  await expect(dialog.getByText(/cannot be recalled\. Revoke this key/)).toBeVisible()
  await chat.shoot('secret-found')
  await buttonOf(dialog, 'Erase for good').click()
  await expect(dialog.getByText(/^\s*Erased\..*clean branch/)).toBeVisible({ timeout: 60_000 })
  await expect(dialog.getByRole('listitem')).toHaveText([/Workspace file.*\.env/s])
  await chat.shoot('secret-erased')
  await Promise.all([page.waitForEvent('load'), buttonOf(dialog, 'Close').click()])
  await page.getByRole('tab', { name: 'Chat' }).click()
  await expect(chat.flow).toContainText(`You said: My key is ${BLANK}`)
  await expect(chat.composer).toHaveText(`Unsent ${BLANK}`)
  expect(await page.content()).not.toContain(KEY)
  expect([await browserCopies(), filesHolding(dsh.home, KEY)]).toEqual([[], []])

  await test.step('a value that the user names', async () => {
    await chat.openTab()
    await buttonOf(chat.iframe, 'Remove a secret for good').click()
    await dialog.getByRole('textbox').fill('Hello')
    await dialog.getByRole('textbox').press('Enter')
    await expect(dialog.getByRole('alert')).toContainText('too short or too common')
    await chat.shoot('secret-named')
    await dialog.getByRole('textbox').fill('PASSWORD="tr0ub4dor77"')
    await buttonOf(dialog, 'Find every copy').click()
    await buttonOf(dialog, 'Find it as pasted').click()
    await expect(dialog.getByText('The search found nothing to erase.')).toBeVisible()
    await buttonOf(dialog, 'Try another value').click()
    await chat.shoot('secret-within')
    await buttonOf(dialog.getByRole('list', { name: 'Secrets in what you pasted' }), 'Find its copies').click()
    await buttonOf(dialog, 'Erase for good').click()
    await expect(dialog.getByText(/^\s*Erased\./)).toBeVisible({ timeout: 60_000 })
    await Promise.all([page.waitForEvent('load'), buttonOf(dialog, 'Close').click()])
  })
  expect(urls.join()).not.toContain(KEY)
  const { current } = await callHost(dsh, 'conversations.of', { sessionId: leaky })
  expect(current).not.toBe(leaky)
  await page.close()
  await expectHealthy(dsh, {
    [current]: [...said('Hello'), ...said(`My key is ${BLANK}`)],
    [other]: said(`Login [removed..] and ${BLANK}`),
  })
})
