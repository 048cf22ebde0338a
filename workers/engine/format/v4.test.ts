// The rules of format v4, and what releases after 0.2.1 add to it.
import { beforeAll, expect, onTestFinished, test } from 'vitest'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { bytesOf, fileName } from '../../../e2e/support/corpus/storage.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'
import { current } from '../../../e2e/support/judge/dsh-packages.ts'
import { faultsOf, judgeBytes } from '../../../e2e/support/judge/judge.ts'
import { branchReasons } from '../api/edits.ts'
import { IMAGE } from '../edits/edits.fixture.ts'
import { startEngine, useEventTypes } from '../index.ts'
import { mapAttachments } from '../rewrite/attachments.ts'
import { rewriteEvents } from '../rewrite/rewrite-events.ts'
import { V4 } from './v4.ts'

beforeAll(() => startEngine())

const APPEND = { surfaceOp: 'append' }
const FORK = ['session/end-seed', { inherited: true }]
const session = (version = 4) => atVersion(newSession(makeRng('v4')).turn(), version)
const faults = async ({ header, events }) =>
  faultsOf(await judgeBytes(bytesOf({ header, events, version: header.version }), fileName(header.version)))

function add(log, ...planned) {
  for (const [type, data, surface] of planned)
    log.events.push({ type, seq: log.events.length, time: log.events.at(-1).time, data, ...surface })
  return log
}
const inStep = (log, ...planned) => {
  const at = { turn: 2, step: 1 }
  const inner = planned.map(([type, data, surface]) => [type, { ...at, ...data }, surface])
  const end = ['turn/end', { turn: 2, reason: { kind: 'completed' } }]
  return add(log, ['turn/start', { turn: 2 }], ['step/start', at], ...inner, ['step/end', at], end)
}
function asFork(log) {
  Object.assign(log.header, { isSeeded: true, parentSession: 'parent', createdAt: log.events.at(-1).time + 1 })
  return log
}

/** Rewrites the log, and expects a result that the judge takes. */
async function rewrite({ header, events }, ...transforms) {
  const out = rewriteEvents(header, events, { makeTransforms: () => transforms })
  expect(await faults(out)).toEqual([])
  return {
    ...out,
    codes: out.findings.map(({ code }) => code),
    last: (type) => out.events.findLast((event) => event.type === type),
  }
}
const without = (type) => ({ segment: (entries) => entries.filter((entry) => entry.type !== type) })

function withForkCloser(content = [{ type: 'text', text: 'The session was forked before this call.' }]) {
  const log = session()
  const call = { type: 'tool-call', id: 'c', name: 'read', arguments: '{}' }
  const reply = { id: 'r', role: 'assistant', source: { kind: 'model', provider: 'p', model: 'm' }, content: [call] }
  const id = `forked-tool-result-c-${log.events.length + 3}`
  const message = { id, role: 'tool', source: { kind: 'tool', callId: 'c' }, toolCallId: 'c', isError: true, content }
  const error = { name: 'ToolNotStartedError', code: 'TOOL_NOT_STARTED' }
  return inStep(
    log,
    ['assistant/message', { message: reply, stream: [] }, APPEND],
    ['tool/result', { message, error }, APPEND],
  )
}

test("a fork's closer ends in its own seq after renumbering", async () => {
  const { codes, last } = await rewrite(withForkCloser(), without('sandbox/mode'))
  expect(codes).toEqual([])
  expect(last('tool/result').data.message.id).toBe(`forked-tool-result-c-${last('tool/result').seq}`)
})

test("a fork's closer holds exactly one text", async () => {
  const { last } = await rewrite(withForkCloser([]))
  expect(last('tool/result').data.message.content).toEqual([{ type: 'text', text: '' }])
})

test("a fork's closer is not edited in place, where it could cite only itself", () => {
  const edit = { kind: 'tool', messageId: 'forked-tool-result-c-9', patch: { texts: ['Other.'] } }
  expect(branchReasons({ edits: [edit], scrubs: [] })).toEqual(['call'])
})

test.for([3, 4])('a v%i offload follows its message, and goes with its images', async (version) => {
  const log = session(version)
  const prompt = log.events.find(({ type }) => type === 'user/message')
  prompt.data.content.push({ type: 'image', attachment: IMAGE }, { type: 'image', attachment: IMAGE })
  const offload = (...imageIndexes) => ['image/offload', { targets: [{ seq: prompt.seq, imageIndexes }] }]
  add(log, offload(1))
  const moved = await rewrite(log, without('sandbox/mode'))
  expect(moved.codes).toEqual([])
  expect(moved.last('image/offload').data).toEqual({ targets: [{ seq: prompt.seq - 1, imageIndexes: [1] }] })
  expect(
    (
      await rewrite(
        log,
        mapAttachments(() => undefined, 'is gone'),
      )
    ).last('image/offload'),
  ).toBeUndefined()

  const repeated = await rewrite(add(log, offload(0, 1, 2)))
  expect(repeated.codes).toEqual(['wrong-references'])
  expect(repeated.last('image/offload').data.targets[0].imageIndexes).toEqual([0])
})

test('a tool addition cites a header that defines the tool', async () => {
  const headerSeq = session().events.findIndex(({ type }) => type === 'request/header')
  function adding(toolName, cited) {
    const message = {
      id: 'd',
      role: 'developer',
      source: { kind: 'tool-registry' },
      content: [{ type: 'tool-addition', toolName }],
    }
    return rewrite(inStep(session(), ['developer/message', { message, ...cited }, APPEND]))
  }
  expect((await adding('read', { headerSeq })).codes).toEqual([])
  for (const cited of [{}, { headerSeq: 0 }])
    expect((await adding('read', cited)).last('developer/message').data.headerSeq).toBe(headerSeq)
  expect((await adding('other', { headerSeq })).last('developer/message').data.message.content).toEqual([])
})

test('a subagent is catalogued once after the last fork', async () => {
  const entry = ['subagent/catalog', { version: 0, childId: 'child', childCreatedAt: 1, mode: 'one-shot' }]
  expect((await rewrite(asFork(add(session(), FORK, entry, FORK, entry)))).codes).toEqual([])
  expect((await rewrite(add(session(), entry, entry))).codes).toEqual(['invalid-event'])
})

test("a fork of a fork keeps its parent's delivery markers", async () => {
  const marker = [
    'session-log-deepseek/delivery-accepted',
    { sessionId: 'parent', throughSeq: 3, sessionFormatVersion: 3 },
  ]
  expect((await rewrite(asFork(add(session(3), FORK, marker, FORK)))).codes).toEqual([])
})

test.for([3, 4])("a v%i fork inherits its parent's queue, and may cancel what is in it", async (version) => {
  const prompt = { id: 'queued', role: 'user', source: { kind: 'user' }, content: [{ type: 'text', text: 'Later.' }] }
  const splice = (fields) => ['agent/inbox/spliced', { target: 'next-turn', start: 0, inserted: [], ...fields }]
  const log = add(
    session(version),
    splice({ inserted: [prompt] }),
    FORK,
    splice({ removedCount: 1, outcome: 'canceled' }),
  )
  expect(await rewrite(asFork(log))).toMatchObject({ codes: [], events: log.events })
})

test('a reply in a mended step keeps its stream only if the two agree', async () => {
  // DSH compares the two when it upgrades a log.
  const log = session(3)
  const reply = log.events.findLast(({ type }) => type === 'assistant/message')
  const mend = () => rewrite(log, without('step/end'))
  expect((await mend()).last('assistant/message').data.stream).not.toEqual([])

  reply.data.usage = { inputTokens: 1, outputTokens: 1 }
  expect(await faults(log)).toEqual([expect.stringContaining('usage disagrees')])
  expect((await mend()).last('assistant/message').data.stream).toEqual([])
  expect((await rewrite(log)).codes).toEqual(['stray-stream'])
})

const DSH_TYPES = [...current('dsh-session').KNOWN_SESSION_EVENT_TYPES]
const codesOf = ({ header, events }) => rewriteEvents(header, events).findings.map(({ code }) => code)

test('we know every event type that the current DSH knows', () =>
  expect(Object.keys(V4.payloads)).toEqual(expect.arrayContaining(DSH_TYPES)))

test.for(['team/mode', 'workspace-root/change', 'action-cards/decision'])(
  "a later DSH's %s is no damage, and is written as it was",
  (type) => {
    const { header, events } = add(session(), [type, { note: 'as it was' }])
    expect(rewriteEvents(header, events)).toMatchObject({ findings: [], events })
    expect(rewriteEvents(header, events).events.at(-1)).not.toHaveProperty('ignorable')
  },
)

test("the running DSH's event types take the place of ours, in its own format only", async () => {
  onTestFinished(() => useEventTypes(null))
  const withEvent = (type, version = 4) => add(session(version), [type, {}])
  expect(codesOf(withEvent('bookmark/set'))).toEqual(['unknown-event'])
  useEventTypes({ formatVersion: 4, types: [...DSH_TYPES, 'bookmark/set'] })
  expect(codesOf(withEvent('bookmark/set'))).toEqual([])
  expect(codesOf(withEvent('bookmark/set', 3))).toEqual(['unknown-event'])
  // This DSH would refuse the event, so what we write for it must be marked.
  expect((await rewrite(withEvent('team/mode'))).codes).toEqual(['unknown-event'])
})

test('a fork that names no parent is no damage, and is written so that 0.2.1 loads it too', async () => {
  const data = { sessionId: 'parent', throughSeq: 3, sessionFormatVersion: 4 }
  const marker = ['session-log-deepseek/delivery-accepted', data]
  const log = asFork(add(session(), marker, FORK))
  delete log.header.parentSession
  expect(await rewrite(log)).toMatchObject({ codes: [], events: log.events, header: { parentSession: 'parent' } })
  expect((await rewrite(add(session(), marker))).codes).toEqual(['invalid-event'])
})

test("a system message's sections must lie within its content, also after a rewrite", async () => {
  function withSections(...indexes) {
    const log = session()
    const { message } = log.events.findLast(({ type }) => type === 'system/message').data
    message.source.sections = [
      ...indexes.map((contentIndex, order) => ({ name: `part-${order}`, state: 'active', order, contentIndex })),
      { name: 'retired', state: 'removed' },
    ]
    return log
  }
  const sourceIn = ({ last }) => last('system/message').data.message.source
  const sound = withSections(0)
  expect(await rewrite(sound)).toMatchObject({ codes: [], events: sound.events })

  const past = await rewrite(withSections(0, 1))
  expect([past.codes, sourceIn(past)]).toEqual([['invalid-field'], { kind: 'system-prompt' }])

  const emptying = {
    segment(entries) {
      for (const entry of entries.filter(({ kind }) => kind === 'system/message')) {
        entry.data.message.content = []
        entry.state = 'changed'
      }
      return entries
    },
  }
  expect(sourceIn(await rewrite(sound, emptying))).toEqual({ kind: 'system-prompt' })
})

test('a translation follows its request, and goes with it', async () => {
  const log = session()
  const record = (name, data) => [`plugin:translator/${name}`, data, { ignorable: true }]
  add(log, record('request', { text: 'Hallo' }), record('result', { requestSeq: log.events.length, text: 'Hello' }))
  const { last } = await rewrite(log, without('sandbox/mode'))
  expect(last('plugin:translator/result').data.requestSeq).toBe(last('plugin:translator/request').seq)
  expect((await rewrite(log, without('plugin:translator/request'))).last('plugin:translator/result')).toBeUndefined()
})

test.for([
  [{ version: 2, mode: 'external', label: 'Other agent' }, []],
  [{ version: 1, mode: 'unknown' }, []],
  [{ version: 0, mode: 'continuable' }, ['invalid-event']],
  [{ version: 0, mode: 'external' }, ['invalid-event']],
])('the catalog entry %j has the findings %j', async ([fields, codes]) => {
  const log = add(session(), ['subagent/catalog', { childId: 'child', childCreatedAt: 1, ...fields }])
  expect(await faults(log)).toHaveLength(codes.length)
  expect((await rewrite(log)).codes).toEqual(codes)
})
