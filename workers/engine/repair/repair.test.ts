// What the damage corpus does not cover: options, hints, and shapes that only early builds wrote.
import { gzipSync } from 'node:zlib'
import { Gunzip } from 'fflate'
import { beforeAll, expect, test, vi } from 'vitest'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { bytesOf, framesOf, jsonl, zframe } from '../../../e2e/support/corpus/storage.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'
import { faultsOf, judgeBytes, readEvents } from '../../../e2e/support/judge/judge.ts'
import { withSoundPrices } from '../branch/prices.ts'
import { repairLog, startEngine } from '../index.ts'

beforeAll(() => startEngine())

const session = () => newSession(makeRng('repair')).turn({ calls: [1] })
const first = (log, type) => log.events.find((event) => event.type === type)

async function repair(content, options = {}) {
  const { value } = await repairLog(new Blob([content]), options)
  const bytes = Buffer.from(await value.file.arrayBuffer())
  const verdict = await judgeBytes(bytes, value.path[2], { texts: true })
  expect(faultsOf(verdict)).toEqual([])
  return { ...value, ...readEvents(bytes), context: verdict.context, codes: value.findings.map(({ code }) => code) }
}

test('the output is a new session unless the id is to be kept', async () => {
  const log = atVersion(session(), 3)
  expect((await repair(bytesOf(log))).header.id).toMatch(/^session-repaired-/)
  const kept = await repair(bytesOf(log), { keepId: true, cwd: '/srv/app', agentPreset: 'minimal' })
  expect(kept.header).toEqual({ ...log.header, cwd: '/srv/app', agentPreset: 'minimal' })
  expect(kept.path).toEqual(['--srv-app--', log.header.id, 'session.v3.jsonl.zstd'])
  expect(await repairLog(new Blob([bytesOf(log)]), { cwd: 'app' })).toMatchObject({ refusal: { code: 'relative-cwd' } })
})

test("a new id reaches the log's own delivery markers", async () => {
  const writer = session()
  writer.add(
    'session-log-deepseek/delivery-accepted',
    { sessionId: writer.header.id, throughSeq: 9 },
    { ignorable: true },
  )
  const { header, events, codes } = await repair(bytesOf(atVersion(writer, 0)))
  expect(codes).toEqual([])
  expect(events.at(-1).data).toEqual({ sessionId: header.id, throughSeq: 9 })
})

test.for([0, 2, 3, 4])('a lost v%i header is rebuilt from the rows and the hints', async (version) => {
  const log = atVersion(session(), version)
  const hints = { sessionFolder: 'session-a~0020b', cwd: '/srv/app' }
  const { header } = await repair(zframe(framesOf(log).slice(1).flat()), { keepId: true, hints })
  expect(header).toMatchObject({ version, id: 'session-a b', cwd: '/srv/app', createdAt: log.events[0].time })
})

test.for([
  ['a version that is no number', '"version":3', '"version":"3"'],
  ['a value that is not JSON', '"delegationDepth":0', '"delegationDepth":NaN'],
])('a header with %s keeps its other fields', async ([, right, wrong]) => {
  const log = atVersion(session(), 3)
  const { header, events } = await repair(jsonl([log.header, ...log.events]).replace(right, wrong), { keepId: true })
  expect({ header, events }).toEqual({ header: log.header, events: log.events })
})

test('a compaction claims no more tokens than the messages that are left under it', async () => {
  const log = atVersion(
    session()
      .turn({ calls: [2] })
      .turn()
      .compact(),
    0,
  )
  const worth = first(log, 'compaction/summary').data.shadowedTokenCount++
  const claimOf = ({ events }) => first({ events }, 'compaction/summary').data.shadowedTokenCount
  expect(claimOf(await repair(bytesOf(log)))).toBe(worth + 1)
  const kept = log.events.filter(({ data }) => data.turn !== 1)
  const lowered = claimOf(await repair(jsonl([log.header, ...kept])))
  expect(lowered).toBeGreaterThan(100)
  expect(lowered).toBeLessThan(worth)
})

test('a deleted attachment becomes a note in the prompt and in its queue entry', async () => {
  const log = atVersion(session(), 0)
  const image = {
    type: 'image',
    attachment: { attachmentId: 'sha256:ab', mediaType: 'image/png', bytes: 1, width: 1, height: 1 },
  }
  first(log, 'user/message').data.content.push(image)
  first(log, 'agent/inbox/spliced').data.inserted[0].content.push(image)
  expect(JSON.stringify((await repair(bytesOf(log))).events)).toContain('sha256:ab')
  const { events, context } = await repair(bytesOf(log), { dropAttachments: ['sha256:ab'] })
  expect(JSON.stringify(events)).not.toContain('sha256:ab')
  expect(context[0].text).toContain('no longer available')
})

test('tool-change messages go only on request', async () => {
  const log = atVersion(session(), 4)
  const at = first(log, 'request/context').seq
  const message = {
    id: 'd',
    role: 'developer',
    source: { kind: 'tool-registry' },
    content: [{ type: 'tool-removal', toolName: 'read' }],
  }
  Object.assign(log.events[at], { type: 'developer/message', data: { turn: 1, step: 1, message }, surfaceOp: 'append' })
  expect((await repair(bytesOf(log))).events).toEqual(log.events)
  const { events } = await repair(bytesOf(log), { dropToolChanges: true })
  expect(events.map(({ type }) => type)).toEqual(log.events.toSpliced(at, 1).map(({ type }) => type))
})

test('shapes from builds before 0.1.0 are no damage', async () => {
  const log = atVersion(session(), 0)
  const { context } = await repair(bytesOf(log))
  const [reply, result] = [first(log, 'assistant/message'), first(log, 'tool/result')]
  const { kind, ...provenance } = reply.data.message.source
  const [{ toolCallId: callId, content }] = result.data.message.content
  reply.data = { turn: 1, step: 1, content: reply.data.message.content, provenance }
  result.data = { turn: 1, step: 1, callId, content, isError: false }
  first(log, 'turn/start').data.trigger = { kind: 'message' }
  first(log, 'turn/end').data.reason = { kind: 'disposed' }
  const repaired = await repair(jsonl([log.header, ...log.events]))
  expect(repaired.codes).toEqual([])
  expect(repaired.context).toEqual(context)
})

test('a prompt and a reply whose rows are lost come back from their copies, word for word', async () => {
  const log = atVersion(session().turn(), 0)
  const { context } = await repair(bytesOf(log))
  const lost = ['user/message', 'assistant/message'].map((type) => log.events.findLast((event) => event.type === type))
  const repaired = await repair(jsonl([log.header, ...log.events.filter((event) => !lost.includes(event))]))
  expect(repaired.codes).toEqual(expect.arrayContaining(['prompt-restored', 'reply-rebuilt']))
  expect(repaired.context).toEqual(context)
})

test('a wrapper is taken off once, and is still a finding', async () => {
  const log = atVersion(session(), 0)
  const file = new Blob([gzipSync(jsonl([log.header, ...log.events]))])
  const opened = vi.spyOn(Gunzip.prototype, 'push')
  expect((await repairLog(file)).value.findings).toMatchObject([{ code: 'wrapped', params: { wrapper: 'gzip' } }])
  expect(opened).toHaveBeenCalledOnce()
})

test.for([0, 1, 2, 3, 4])('v%i claims that take the token count below zero are lowered', async (version) => {
  const log = atVersion(
    session()
      .turn({ calls: [2] })
      .turn()
      .compact(),
    version,
  )
  const healthy = structuredClone(log.events)
  // v4 has no wrapper around each of the three results.
  if (version === 4) first({ events: healthy }, 'compaction/summary').data.shadowedTokenCount -= 3 * 4
  first(log, 'compaction/summary').data.shadowedTokenCount = 5000
  if (version === 0)
    expect((await judgeBytes(bytesOf(log), 'session.jsonl.zstd')).problems.join()).toContain('Too small')
  const { codes, events } = await repair(bytesOf(log))
  expect(codes).toEqual(['token-claim'])
  expect(events).toEqual(healthy)
})

test('a claim that counted the wrappers of tool results is no damage after the upgrade to v4', async () => {
  const writer = session()
    .turn({ calls: [200] })
    .turn()
    .compact()
  expect((await repair(bytesOf(atVersion(writer, 4)))).codes).toEqual([])
})

test('a claim for a replacement that DSH never counted is lowered to what it did count', async () => {
  const writer = session()
  const { seq, data } = first(writer, 'user/message')
  const longer = writer.message([{ type: 'text', text: 'word '.repeat(4000) }], data.source)
  writer.add('user/message', longer, { sourceEventSeqs: [seq], surfaceOp: { op: 'replace', start: seq, end: seq } })
  writer.turn().compact()
  const { codes, events } = await repair(bytesOf(atVersion(writer, 0)))
  expect(codes).toEqual(['token-claim'])
  expect(first({ events }, 'compaction/summary').data.shadowedTokenCount).toBeLessThan(1000)
  expect(withSoundPrices(writer.events)).toEqual(events)
})
