// Damage beside text that can still be read: that text must come back, and only once.
import { beforeAll, expect, test } from 'vitest'
import { indexLog, LogView, repairLog, startEngine } from '../index.ts'
import { faultsOf, judgeBytes, readEvents } from '../../../e2e/support/judge/judge.ts'
import { isSurface, messageOf, surfaceOf, textsIn } from '../../../e2e/support/judge/messages.ts'
import { renumber } from '../../../e2e/support/corpus/edits.ts'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { framesOf, jsonl, rowsOf, zframe } from '../../../e2e/support/corpus/storage.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'

beforeAll(() => startEngine())

const session = () => newSession(makeRng('losses')).turn({ calls: [1] })
const textsOf = (events) => events.filter(isSurface).flatMap((event) => textsIn(messageOf(event).content))

async function repair(...parts) {
  const { value } = await repairLog(new Blob(parts), { keepId: true })
  const bytes = await value.file.bytes()
  expect(faultsOf(await judgeBytes(bytes, value.path[2]))).toEqual([])
  return readEvents(bytes).events
}

/** The log's text, with the row of its first reply changed. */
function withReplyRow(log, change: (line: string) => string) {
  const rows = rowsOf(log)
  const reply = rows.find(({ type }) => type === 'assistant/message')
  return rows.map((row) => (row === reply ? change(jsonl([row])) : jsonl([row]))).join('')
}

const BROKEN_REPLIES = {
  'in its stream': (line) => line.replace('"stream":[', '"stream":\0'),
  'in its message': (line) => line.replace('"content":[', '"content"['),
  'off before the next row': (line) => line.slice(0, -40),
  'off, and was written again': (line) => `${line.slice(0, -40)}\n${line}`,
}

test.for(Object.keys(BROKEN_REPLIES))('a reply whose row broke %s keeps its words', async (how) => {
  for (const version of [0, 2, 4]) {
    const log = atVersion(session().turn(), version)
    const text = withReplyRow(log, BROKEN_REPLIES[how])
    expect(textsOf(await repair(text))).toEqual(textsOf(log.events))
    // A repeated row has the log sorted, and read a second time.
    expect(textsOf(await repair(text, jsonl(log.events.slice(-1))))).toEqual(textsOf(log.events))
  }
})

test('the card of such a reply shows it', async () => {
  const log = atVersion(session(), 4)
  const file = new Blob([withReplyRow(log, BROKEN_REPLIES['in its stream'])])
  const { value: index } = await indexLog(file)
  const view = new LogView(file, index)
  const body = await view.body(view.cards(await view.query({})).find(({ kind }) => kind === 'assistant').index)
  expect(JSON.stringify(body)).toContain(
    textsOf(log.events)
      .find((text) => text.startsWith('MKA'))
      .slice(0, 11),
  )
})

test('the last row of a pretty-printed log needs no line end', async () => {
  const log = atVersion(session(), 4)
  expect(
    await repair(
      rowsOf(log)
        .map((row) => JSON.stringify(row, null, 2))
        .join('\n'),
    ),
  ).toEqual(log.events)
})

test('plain rows after a corrupt frame are kept', async () => {
  const log = atVersion(session(), 4)
  const [header, first, ...rest] = framesOf(log)
  const corrupt = zframe(first)
  corrupt[20] ^= 1
  expect(await repair(zframe(header), corrupt, jsonl(rest.flat()))).toEqual(log.events)
})

test.for([2, 4])('a v%i prompt that leaves the queue right after a hole is delivered once', async (version) => {
  const log = atVersion(
    session()
      .turn({ calls: [1, 1], steers: true, queuesNext: true })
      .turn(),
    version,
  )
  for (const claim of log.events.filter(({ data }) => data.removedCount).slice(-2)) {
    const from = log.events.findLast(({ type, seq }) => type === 'agent/inbox/spliced' && seq < claim.seq).seq + 1
    for (let start = from; start < claim.seq; start++) {
      const prompts = (events) => textsOf(events).filter((text) => text.startsWith('MKU'))
      const repaired = await repair(jsonl([log.header, ...log.events.toSpliced(start, claim.seq - start)]))
      expect(prompts(repaired), `from ${start} to ${claim.seq}`).toEqual(prompts(log.events))
    }
  }
})

test('a flipped bit is found in a frame that zeros follow', async () => {
  const log = atVersion(session(), 4)
  const frames = framesOf(log).map((rows) => zframe(rows))
  frames.at(-1)[40] ^= 1
  expect(await repair(...frames, Buffer.alloc(512))).toEqual(log.events)
})

test('a prompt whose queue entry has no id is delivered once, also after a gap', async () => {
  const log = atVersion(session().turn({ queuesNext: true }).turn(), 4)
  const queued = log.events.findLast(({ data }) => data.inserted?.length)
  const claim = log.events.findLast(({ data }) => data.removedCount)
  delete queued.data.inserted[0].id
  const skipping = renumber(log.events, (seq) => (seq > queued.seq ? seq + 9 : seq))
  expect(textsOf(await repair(jsonl([log.header, ...skipping])))).toEqual(textsOf(log.events))
  const unclaimed = await repair(jsonl([log.header, ...renumber(log.events.toSpliced(claim.seq, 1))]))
  expect(unclaimed.filter(({ data }) => data.removedCount)).toHaveLength(3)
})

test('a pruned result replaces its own original, although its seq names another', async () => {
  const writer = session().turn({ calls: [2] })
  const [other, original] = writer.events.filter(({ type }) => type === 'tool/result').slice(-2)
  const pruned = structuredClone(original.data)
  pruned.message.content[0].content = [{ type: 'text', text: '[pruned]' }]
  const replacing = { sourceEventSeqs: [other.seq], surfaceOp: { op: 'replace', start: other.seq, end: other.seq } }
  const { header, events } = writer.turn({ during: () => writer.add('tool/result', pruned, replacing) })
  const shown = textsOf(surfaceOf(await repair(jsonl([header, ...events]))))
  expect(shown).toEqual(expect.arrayContaining(['[pruned]', ...textsOf([other])]))
  expect(shown).not.toContain(textsOf([original])[0])
})

test.for([0, 2, 4])('a v%i message whose type is garbled or missing stays a message', async (version) => {
  const { header, events } = atVersion(session(), version)
  for (const event of events.filter((event) => isSurface(event) && event.type !== 'system/message').slice(0, 4)) {
    const { type } = event
    for (const wrong of [undefined, 7, type.slice(1), type.replace('e', 'd'), `${type}s`]) {
      expect(await repair(jsonl([header, ...events.with(event.seq, { ...event, type: wrong })]))).toEqual(events)
    }
  }
})

test("an unknown type that only looks like a message's stays what it is", async () => {
  const { header, events } = atVersion(session(), 4)
  const prompt = events.find(({ type }) => type === 'user/message')
  const other = { ...prompt, seq: events.length, type: 'peer/message' }
  expect((await repair(jsonl([header, ...events, other]))).at(-1)).toEqual({ ...other, ignorable: true })
})

test.for([2, 4])('a v%i reply without content gets it back from its stream', async (version) => {
  for (const damage of [(data) => delete data.message, (data) => (data.message.content = null)]) {
    const { header, events } = atVersion(session(), version)
    const texts = textsOf(events)
    damage(events.find(({ type }) => type === 'assistant/message').data)
    expect(textsOf(await repair(jsonl([header, ...events])))).toEqual(texts)
  }
})

test.for([0, 4])('v%i pruned output stays pruned when its call is lost', async (version) => {
  const writer = session()
  const result = writer.events.find(({ type }) => type === 'tool/result')
  const pruned = structuredClone(result.data)
  pruned.message.content[0].content = [{ type: 'text', text: '[pruned]' }]
  const replacing = { sourceEventSeqs: [result.seq], surfaceOp: { op: 'replace', start: result.seq, end: result.seq } }
  const { header, events } = atVersion(
    writer.turn({ during: () => writer.add('tool/result', pruned, replacing) }),
    version,
  )
  const left = events.slice(events.findIndex(({ type }) => type === 'tool/result'))
  const shown = textsOf(surfaceOf(await repair(jsonl([header, ...left]))))
  expect(shown).toContain('[pruned]')
  expect(shown).not.toContain(textsOf([result])[0])
})
