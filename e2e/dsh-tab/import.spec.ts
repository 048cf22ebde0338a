import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { repairLog, startEngine } from '../../workers/engine/index.ts'
import { share } from '../../workers/engine/share/share.fixture.ts'
import { makeRng } from '../support/corpus/random.ts'
import { jsonl } from '../support/corpus/storage.ts'
import { newSession } from '../support/corpus/writer.ts'
import { changedDsh } from '../support/rig/changed-dsh.ts'
import { Dsh } from '../support/rig/dsh.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { conversationOf } from '../support/rig/model-request.ts'
import { ROOT } from '../support/rig/paths.ts'
import { storedLog } from '../support/rig/stored-log.ts'
import { bash, tool } from '../rollback/rollback.ts'
import { addModels, callHost, Chat, IMAGE, lastConversation, namedSession } from './chat.ts'
import { exportOf, filesOf, importBytes, nextSetup } from './importing.ts'
import { expectSubagentAnswers } from './subagent.ts'

const LOGO = { ...IMAGE, name: 'logo.png', data: readFileSync(join(ROOT, 'public/icon-192.png'), 'base64') }
const NOTES = 'The notes of the meeting.\n'

test.use({ withPlugin: true, actionTimeout: 30_000, viewport: { width: 1440, height: 900 } })
test.setTimeout(300_000)

const kindsOf = (files: object) =>
  Object.keys(files)
    .map((name) => name.split('/')[0])
    .sort()
const turnsEnded = async (dsh: Dsh, id: string) =>
  (await dsh.events(id)).filter(({ type }) => type === 'turn/end').length
/** What the model is sent of the session, once it has gone on for a turn. */
async function conversationAfterTurn(dsh: Dsh, id: string) {
  await dsh.prompt(id, 'Again.')
  const { body } = dsh.model.requests.findLast(({ kind }) => kind === 'chat')
  return [...conversationOf(body.messages), 'assistant: You said: Again.']
}

test("another DSH's export brings its images, its file and its subagent, and so does a share", async ({
  stoppedDsh: dsh,
  model,
  page,
}) => {
  const chat = new Chat(page)
  const { iframe } = chat
  const WHOLE = ['files', 'media', 'media', 'session.v4.jsonl', 'subagents']

  const sent = await test.step('the sender exports', async () => {
    await using sender = new Dsh(model)
    await sender.installPlugin()
    addModels(sender)
    await sender.start()
    const sessionId = await namedSession(sender, 'Pictures')
    const { receiptId } = await sender.call('fileUploads/upload', {
      args: { agentId: sessionId, request: { name: 'notes.txt', data: btoa(NOTES) } },
    })
    const content = [LOGO, IMAGE, { type: 'file', receiptId }, { type: 'text', text: 'Compare these.' }]
    await sender.call('session.prompt', { sessionId, mode: 'queue', content })
    await expect.poll(() => turnsEnded(sender, sessionId)).toBe(1)
    await sender.prompt(sessionId, 'Delegate.', tool('subagent', { description: 'Counter', prompt: 'Count sheep.' }))
    await expect.poll(async () => JSON.stringify(await sender.events(sessionId))).toContain('You said: Count sheep.')
    await sender.waitForIdle(sessionId)
    return await exportOf(sender, sessionId)
  })
  expect(kindsOf(sent.files)).toEqual(WHOLE)

  addModels(dsh)
  await dsh.start()
  await chat.enter(dsh)
  await chat.button('Import or repair').click()
  await iframe.getByRole('link', { name: 'Library' }).click()
  await iframe
    .locator('input[type=file]')
    .setInputFiles({ name: 'export.zip', mimeType: 'application/zip', buffer: sent.buffer })
  await iframe.getByRole('link', { name: 'Continue in DSH' }).click()
  await iframe.getByRole('button', { name: 'Open as a new session' }).click()
  await expect(chat.flow.getByRole('img', { name: 'logo.png' })).toHaveJSProperty('naturalWidth', 192)
  const { sessionId: id } = (await dsh.sessions()).find(({ sessionId }) => sessionId.startsWith('session-repaired-'))
  await chat.shoot('imported')

  await test.step('the model gets the images and a path that exists, and reaches the subagent', async () => {
    await dsh.prompt(id, 'Again.')
    const request = JSON.stringify(model.lastChat().messages)
    for (const { data } of [LOGO, IMAGE]) expect(request).toContain(data)
    expect(readFileSync(/\/[^"\s]+\/notes\.txt/.exec(request)[0], 'utf8')).toBe(NOTES)

    const [, childId] = /started subagent ([\w-]+)/.exec(request)
    await expectSubagentAnswers(dsh, id, childId)
  })

  await test.step('DSH exports it again, and the tab shares all of it', async () => {
    expect(kindsOf((await exportOf(dsh, id)).files)).toEqual(WHOLE)
    await chat.openTab()
    await iframe.getByRole('link', { name: 'Share' }).click()
    await iframe.getByRole('button', { name: 'Zip' }).click()
    await iframe.getByRole('checkbox', { name: /^Images/ }).check()
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      iframe.getByRole('button', { name: 'Download' }).click(),
    ])
    const shared = filesOf(readFileSync(await download.path()))
    expect(kindsOf(shared)).toEqual(WHOLE)
    expect(Object.values(shared).map(String)).toContain(NOTES)
  })

  await page.close()
  await expectHealthy(dsh, { [id]: await conversationAfterTurn(dsh, id) })
})

test('an imported log runs like a new session, in the workspace that it was given', async ({ stoppedDsh: dsh }) => {
  // A later DSH has an event that moves the whole workspace.
  using later = changedDsh(
    ['dsh-session/lib/index.js', '"working-directory/change",', '"working-directory/change", "workspace-root/change",'],
    [
      'dsh-working-directory/lib/index.js',
      'apply: (state, event) => event.type === "working-directory/change"',
      'apply: (state, event) => ["working-directory/change", "workspace-root/change"].includes(event.type)',
    ],
  )
  dsh.release = later
  const [api, other] = [join(dsh.workspace, 'api'), join(dirname(dsh.workspace), 'other')]
  for (const folder of [api, other]) mkdirSync(folder)
  await dsh.start()
  await startEngine()
  const { workspaceId } = (await dsh.call('workspace.create', { path: other })).workspace
  async function folderOf(id: string) {
    await dsh.command(id, '/permission danger-full-access')
    await dsh.prompt(id, 'Where?', bash('pwd'))
    return lastConversation(dsh).at(-1).replace('tool: ', '').trim()
  }

  const source = await dsh.createSession()
  await dsh.prompt(source, 'Move.', tool('working_directory', { cd: 'api' }))
  const { files } = await exportOf(dsh, source)
  const moved = files['session.v4.jsonl']
  const [{ place }] = await callHost(dsh, 'logs.list', { sessionId: source })
  const repair = async (into: string) =>
    (await callHost(dsh, 'logs.import', { from: { place }, workspaceId: into })).sessionId

  await test.step('it stays in its folder only in its own workspace', async () => {
    expect(await folderOf(await repair(dsh.workspaceId))).toBe(api)
    expect(await folderOf(await repair(workspaceId))).toBe(other)
    expect(await folderOf(await importBytes(dsh, moved, workspaceId))).toBe(other)
    const rerooted = Buffer.from(String(moved).replace('working-directory/change', 'workspace-root/change'))
    expect(await folderOf(await importBytes(dsh, rerooted))).toBe(dsh.workspace)

    const { value } = await repairLog(new Blob([rerooted]), { cwd: other, imported: false })
    const path = join(dsh.sessionsFolder, ...value.path)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, await value.file.bytes())
    expect(await folderOf(value.header.id)).toBe(other)
  })

  const goal = await test.step('a goal stays behind, and a new one can be set', async () => {
    const id = await dsh.createSession()
    await dsh.prompt(id, 'Aim.', tool('create_goal', { objective: 'Tidy up', max_goal_rounds: 1 }))
    await expect.poll(() => turnsEnded(dsh, id)).toBeGreaterThan(1)
    await dsh.waitForIdle(id)
    const imported = await importBytes(dsh, (await exportOf(dsh, id)).files['session.v4.jsonl'])
    await dsh.prompt(imported, 'Which?', tool('get_goal', {}))
    expect(lastConversation(dsh).at(-1)).toMatch(/"goal": ?null/)
    return imported
  })

  const { header, events } = storedLog(dsh, source)
  const unprompted = await share(storedLog(dsh, source), { format: 'zip', systemPrompt: false })
  const old = newSession(makeRng('old')).turn({ calls: [1], retries: 1 })
  for (const { type, data } of old.events) if (type === 'request/header') data.header.config.model = 'retired'
  const [prompt] = events.filter(({ type }) => type === 'user/message')
  const at = { turn: 1, step: 1 }
  const bare = [
    { type: 'turn/start', data: { turn: 1 } },
    { type: 'step/start', data: at },
    prompt,
    { type: 'step/end', data: at },
    { type: 'turn/end', data: { turn: 1, reason: { kind: 'completed' } } },
  ].map((event, seq) => ({ ...event, seq, time: header.createdAt }))
  const logs = {
    'a share with no system prompt': filesOf(Buffer.from(await unprompted.file.bytes()))['session.v4.jsonl'],
    'a log with no system message': Buffer.from(jsonl([header, ...bare])),
    'a log of 0.1.0 with a retired model': Buffer.from(jsonl([old.header, ...old.events])),
  }
  const ids = []
  for (const bytes of Object.values(logs)) ids.push(await importBytes(dsh, bytes))
  await dsh.restart()
  const fresh = await dsh.createSession()
  await dsh.command(fresh, '/permission read-only')
  const ordinary = await nextSetup(dsh, fresh)
  expect(ordinary.system).toEqual([[0, expect.stringMatching(/\w/)]])
  for (const [at, name] of Object.keys(logs).entries()) expect(await nextSetup(dsh, ids[at]), name).toEqual(ordinary)

  const healthy = {}
  for (const id of [...ids, goal]) healthy[id] = await conversationAfterTurn(dsh, id)
  await expectHealthy(dsh, healthy)
})
