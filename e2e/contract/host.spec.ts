// One contract for both Host adapters.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { contentOf, fingerprintOf } from '../../workers/engine/edits/content.ts'
import { atVersion } from '../support/corpus/log.ts'
import { makeRng } from '../support/corpus/random.ts'
import { bytesOf } from '../support/corpus/storage.ts'
import { newSession } from '../support/corpus/writer.ts'
import { addModels, callHost, IMAGE, lastConversation, PROVIDER } from '../dsh-tab/chat.ts'
import type { Dsh } from '../support/rig/dsh.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectNextRequest } from '../support/rig/health.ts'
import { OLDEST_DSH } from '../support/rig/paths.ts'
import { defaults, previewUndo } from '../rollback/rollback.ts'
import { judged, refusalOf, write } from './subjects.ts'

const said = (prompt: string) => [`user: ${prompt}`, `assistant: You said: ${prompt}`]
const DRAFT = {
  prompt: 'Count.',
  reasoning: '',
  calls: [{ name: 'bash', arguments: '{}', result: 'a b', isError: false }],
  reply: 'Two.',
}
const DRAFTED = ['user: Count.', 'call: bash', 'tool: a b', 'assistant: Two.']

async function branch(dsh: Dsh, name: string, request: object) {
  const { sessionId } = await callHost(dsh, name, request)
  await dsh.waitForIdle(sessionId)
  return sessionId
}

async function change(dsh: Dsh, sessionId: string, type: string, kind: string, text: string) {
  const { data } = (await dsh.events(sessionId)).find((event) => event.type === type)
  const { id: messageId, source, content } = data.message ?? data
  const base = fingerprintOf(contentOf(content[0].content ?? content))
  const edits = [{ kind, messageId, callId: source.callId, base, patch: { texts: [text] } }]
  const outcome = await callHost(dsh, 'edits.apply', { sessionId, edits, scrubs: [], asBranch: false })
  expect(outcome.refusal).toBeUndefined()
  return outcome.value
}

/** Each gives the sessions that it wrote. */
const CONTRACT: Record<string, (dsh: Dsh) => Promise<string[]>> = {
  async 'Retry and Edit prompt cut exactly, and keep images and the model'(dsh) {
    const sessionId = await dsh.createSession()
    await dsh.prompt(sessionId, 'One.')
    await dsh.call('session.prompt', { sessionId, mode: 'queue', content: [IMAGE, { type: 'text', text: 'Two.' }] })
    await expect
      .poll(async () => (await dsh.events(sessionId)).filter(({ type }) => type === 'turn/end').length)
      .toBe(2)
    const model = (name: string) => ({ provider: PROVIDER, model: name })

    const retried = await branch(dsh, 'turn.retry', { sessionId, turn: 2, model: model('second') })
    expect(lastConversation(dsh)).toEqual([...said('One.'), expect.stringContaining('Two.'), 'user: [image]'])
    expect(dsh.model.lastChat().model).toBe('second')
    expect(await refusalOf(dsh, 'turn.retry', { sessionId, turn: 2, model: model('blind') })).toBe('no-images')

    const edited = await branch(dsh, 'turn.edit', {
      sessionId: retried,
      turn: 1,
      content: [{ type: 'text', text: 'Uno.' }],
    })
    expect(lastConversation(dsh)).toEqual(['user: Uno.'])
    expect(dsh.model.lastChat().model).toBe('second')
    await dsh.prompt(edited, 'Dos.')
    expect(dsh.model.lastChat().model, 'also for a prompt that goes through DSH').toBe('second')
    return [sessionId, retried, edited]
  },

  async 'a prompt that is queued in a seed runs once'(dsh) {
    const sessionId = await dsh.createSession()
    await dsh.send(sessionId, 'Slow.', { text: 'Slowly done.', chunk: 1, delay: 60 })
    await dsh.send(sessionId, 'Queued.')
    await expect.poll(() => dsh.model.requests.length && lastConversation(dsh).at(-1)).toBe('user: Queued.')
    await dsh.waitForIdle(sessionId)
    const retried = await branch(dsh, 'turn.retry', { sessionId, turn: 2 })
    const again = await branch(dsh, 'turn.retry', { sessionId: retried, turn: 2 })
    await expectNextRequest(dsh, again, ['user: Slow.', 'assistant: Slowly done.', ...said('Queued.')])
    return [retried, again]
  },

  async 'prompts and results change in place, and a reply in a branch'(dsh) {
    const sessionId = await dsh.createSession()
    await dsh.prompt(sessionId, 'Write.', write('edited.txt', 'a'), { text: 'Written.' })
    expect((await change(dsh, sessionId, 'user/message', 'user', 'Please write.')).sessionId).toBe(sessionId)
    expect((await change(dsh, sessionId, 'tool/result', 'tool', 'Fine.')).sessionId).toBe(sessionId)
    const { sessionId: branchId } = await change(dsh, sessionId, 'assistant/message', 'assistant', 'On it.')
    await expectNextRequest(dsh, sessionId, [
      'user: Please write.',
      'call: write',
      'tool: Fine.',
      'assistant: Written.',
    ])
    await expectNextRequest(dsh, branchId, [
      'user: Please write.',
      'assistant: On it.',
      'call: write',
      'tool: Fine.',
      'assistant: Written.',
    ])
    return [sessionId, branchId]
  },

  async 'a draft becomes a turn, also in a blank session'(dsh) {
    const sessionId = await dsh.createSession()
    expect(await callHost(dsh, 'edits.inject', { sessionId, drafts: [DRAFT, DRAFT] })).toMatchObject({ ok: true })
    await expectNextRequest(dsh, sessionId, [...DRAFTED, ...DRAFTED])
    return [sessionId]
  },

  async 'Undo takes back a turn with its files, and the command brings both back'(dsh) {
    const sessionId = await dsh.createSession()
    await dsh.prompt(sessionId, 'First.')
    await dsh.prompt(sessionId, 'Make it.', write('made.txt', 'made'), { text: 'Made.' })
    const { open } = await callHost(dsh, 'rollback.apply', defaults(await previewUndo(dsh, sessionId, 'Make it.')))
    expect(existsSync(join(dsh.workspace, 'made.txt'))).toBe(false)
    expect(await dsh.command(open, '/rollback-undo')).toMatchObject({ kind: 'success' })
    expect(existsSync(join(dsh.workspace, 'made.txt'))).toBe(true)
    return [sessionId, open]
  },

  async 'attempts go into the archive and come back'(dsh) {
    const sessionId = await dsh.createSession()
    await dsh.prompt(sessionId, 'Try.')
    const retried = await branch(dsh, 'turn.retry', { sessionId, turn: 1 })
    const archived = async () =>
      (await callHost(dsh, 'attempts.list', { sessionId }))[0].attempts.map((each) => each.archived)
    await callHost(dsh, 'attempts.keep', { sessionId: retried, turn: 1 })
    expect(await archived()).toEqual([true, false])
    await callHost(dsh, 'attempts.visit', { sessionId })
    expect(await archived()).toEqual([false, false])
    return [retried]
  },

  async 'a damaged v0 log is continued in the format of this DSH'(dsh) {
    const log = atVersion(
      newSession(makeRng('contract'))
        .turn({ calls: [1] })
        .turn(),
      0,
    )
    log.events.splice(
      log.events.findIndex(({ type }) => type === 'step/end'),
      1,
    )
    await callHost(dsh, 'logs.upload', { upload: 'log', offset: 0, data: bytesOf(log).toString('base64') })
    const { sessionId } = await callHost(dsh, 'logs.import', { from: { upload: 'log' }, workspaceId: dsh.workspaceId })
    await dsh.prompt(sessionId, 'Go on.')
    expect(lastConversation(dsh).filter((line) => /^user: (MKU|Go on)|^tool:/.test(line))).toHaveLength(4)
    return [sessionId]
  },

  async 'after a restart a session is read, woken and edited, and its file is served'(dsh) {
    const sessionId = await dsh.createSession()
    await dsh.prompt(sessionId, 'Before.')
    await dsh.restart()
    expect((await callHost(dsh, 'turns.describe', { sessionId })).prompted).toEqual([1])
    await change(dsh, sessionId, 'user/message', 'user', 'Earlier.')
    await expectNextRequest(dsh, sessionId, ['user: Earlier.', 'assistant: You said: Before.'])
    const [file] = await callHost(dsh, 'logs.list', { sessionId })
    expect(file.sessionId).toBe(sessionId)
    expect((await callHost(dsh, 'logs.read', { place: file.place, offset: 0 })).bytes).toBe(file.bytes)
    expect(await refusalOf(dsh, 'turns.describe', { sessionId: 'missing' })).toBe('cannot-load')
    return [sessionId]
  },
}

async function expectContract(dsh: Dsh) {
  const written = []
  for (const [name, run] of Object.entries(CONTRACT)) written.push(...(await test.step(name, () => run(dsh))))
  const status = await callHost(dsh, 'status.get')
  expect(await judged(dsh, written)).toBe(status.formatVersion)
  return { ...status, off: status.features.filter(({ off }) => off).map(({ name }) => name) }
}

test('DSH keeps the contract', { tag: '@oldest' }, async ({ stoppedDsh: dsh }) => {
  test.slow()
  await dsh.installPlugin()
  addModels(dsh)
  await dsh.start()
  const { version } = dsh.release
  const off = version === OLDEST_DSH.version ? ['handOver'] : []
  expect(await expectContract(dsh)).toMatchObject({ dshVersion: version, off })
})
