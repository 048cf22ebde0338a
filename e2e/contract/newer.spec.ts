// What only a newer DSH can bring about.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fingerprintOf } from '../../workers/engine/edits/content.ts'
import { callHost, lastConversation } from '../dsh-tab/chat.ts'
import { expect } from '../rig/fixtures.ts'
import { defaults, previewUndo } from '../rollback/rollback.ts'
import { message } from './fake/session.ts'
import { FAKES, judged, refusalOf, test, write } from './subjects.ts'

const DRAFTS = [{ prompt: 'Ask.', reasoning: '', calls: [], reply: 'Answer.' }]
const text = (value: string) => ({ type: 'text', text: value })
const featuresOff = async (dsh) =>
  (await callHost(dsh, 'status.get')).features.flatMap(({ name, off }) =>
    off && name !== 'editTool' ? [`${name}: ${off}`] : [],
  )

test('our calls and files need the login, and a call must be one', async ({ fakeDsh: dsh, page }) => {
  const [call, app] = ['message-forge-rpc/call', 'message-forge/index.html'].map((path) => `${dsh.url}/api/${path}`)
  const statuses = async () =>
    (
      await Promise.all([
        page.request.get(app),
        page.request.post(call, { form: {} }),
        page.request.post(call, { data: {} }),
      ])
    ).map((answer) => answer.status())
  expect(await statuses()).toEqual([401, 401, 401])
  await page.request.get(dsh.pageUrl)
  expect(await statuses()).toEqual([200, 415, 400])
})

test('a plugin that adds a note to every step cannot open one in a carrier turn', async ({ fakeDsh: dsh, inside }) => {
  const note = () => message('user', { kind: 'time-context' }, [text('It is noon.')])
  inside.ctx.on(
    'agent/pre-step',
    async (_, next) => ({ kind: 'enter', messages: [...(await next()).messages, note()] }),
    { prepend: true },
  )
  const sessionId = await dsh.createSession()
  await callHost(dsh, 'edits.inject', { sessionId, drafts: DRAFTS })
  expect(dsh.model.requests).toEqual([])
  await judged(dsh, [sessionId])
})

test('an edited prompt keeps its files, and offloaded images hinder no edit', async ({ fakeDsh: dsh, inside }) => {
  const sessionId = await dsh.createSession()
  const agent = inside.services.agents.get(sessionId)
  const [image] = await inside.services.attachments.saveImages([{ data: Buffer.from('png'), mediaType: 'image/png' }])
  const file = { type: 'file', attachment: { attachmentId: `sha256:${'cd'.repeat(32)}`, name: 'notes.txt', bytes: 3 } }
  agent.followup(message('user', { kind: 'user' }, [file, { type: 'image', attachment: image }, text('Read.')]))
  await agent.whenIdle()
  agent.session.append('image/offload', { targets: [{ seq: agent.session.surface.nodes[1], imageIndexes: [0] }] })
  expect(await callHost(dsh, 'edits.inject', { sessionId, drafts: DRAFTS })).toMatchObject({ ok: true })

  const { sessionId: edited } = await callHost(dsh, 'turn.edit', { sessionId, turn: 1, content: [text('Skim.')] })
  await dsh.waitForIdle(edited)
  expect(lastConversation(dsh)).toEqual(['user: [file notes.txt]', 'user: Skim.'])

  const [{ id: messageId }] = agent.session.deriveMessages().filter(({ role }) => role === 'user')
  const base = fingerprintOf({ texts: ['Read.'], attachments: [file.attachment, image] })
  const edits = [{ kind: 'user', messageId, base, patch: { dropped: [image.attachmentId] } }]
  expect(await callHost(dsh, 'edits.apply', { sessionId, edits, scrubs: [], asBranch: false })).toMatchObject({
    ok: true,
  })
  const { open } = await callHost(dsh, 'rollback.apply', defaults(await previewUndo(dsh, sessionId, 'Ask.')))
  await judged(dsh, [sessionId, edited, open])
})

test('of the files of a session, the newest format that this DSH reads is the session', async ({ fakeDsh: dsh }) => {
  const folder = join(dsh.sessionsFolder, '--project--/old')
  mkdirSync(folder, { recursive: true })
  for (const version of ['', '.v3', '.v5']) writeFileSync(join(folder, `session${version}.jsonl.zstd`), '')
  const files = await callHost(dsh, 'logs.list', { sessionId: 'old' })
  expect(files.filter(({ sessionId }) => sessionId).map(({ place }) => place[2])).toEqual(['session.v3.jsonl.zstd'])
})

for (const release of FAKES) {
  test.describe(release.name, () => {
    test.use({ release })
    test('a background job holds a rollback up', async ({ fakeDsh: dsh, inside }) => {
      const sessionId = await dsh.createSession()
      await dsh.prompt(sessionId, 'Make it.', write('made.txt', 'made'), { text: 'Made.' })
      inside.services.jobs.running.push({ label: 'npm run dev', status: 'running', owner: sessionId })
      expect((await previewUndo(dsh, sessionId, 'Make it.')).blockers).toEqual([{ kind: 'job', name: 'npm run dev' }])
    })
  })
}

test.describe('a DSH that lacks services', () => {
  test.use({ release: { ...FAKES[1], without: ['commands', 'sessionPersistence', 'sessionTitle', 'jobs'] } })
  test('loses only the features that need them', async ({ fakeDsh: dsh }) => {
    expect(await featuresOff(dsh)).toEqual(['logs: lacking', 'commands: lacking'])
    expect(await refusalOf(dsh, 'logs.list', {})).toBe('no-log-files')
    const sessionId = await dsh.createSession()
    await dsh.prompt(sessionId, 'Try.')
    await judged(dsh, [(await callHost(dsh, 'turn.retry', { sessionId, turn: 1 })).sessionId])
  })
})

test.describe('a DSH of an unknown format', () => {
  test.use({ release: { ...FAKES[1], formatVersion: 5 } })
  test('is read and never written', async ({ fakeDsh: dsh }) => {
    expect(await featuresOff(dsh)).toEqual(
      ['retry', 'edits', 'rollback', 'import'].map((name) => `${name}: unknown-format`),
    )
    const sessionId = await dsh.createSession()
    await dsh.prompt(sessionId, 'Try.')
    const before = await dsh.events(sessionId)
    const messageId = before.find(({ type }) => type === 'user/message').data.id
    const [{ place }] = await callHost(dsh, 'logs.list', { sessionId })
    const writes = {
      'turn.retry': { sessionId, turn: 1 },
      'edits.inject': { sessionId, drafts: DRAFTS },
      'edits.apply': { sessionId, edits: [{ kind: 'user', messageId, excluded: true }], scrubs: [], asBranch: true },
      'rollback.preview': { kind: 'undo', sessionId, messageId },
      'logs.import': { from: { place }, workspaceId: dsh.workspaceId },
    }
    for (const [name, request] of Object.entries(writes))
      expect(await refusalOf(dsh, name, request), name).toMatch(/^(unknown-format|unreadable)$/)
    expect(await dsh.events(sessionId)).toEqual(before)
    expect(await dsh.sessions()).toHaveLength(1)
  })
})
