// A short run of the fuzzer, and the faults that it has found. `fuzz.ts` runs it for longer.
import { beforeAll, expect, test } from 'vitest'
import { diagnoseLog, repairLog, startEngine } from '../index.ts'
import { faultsOf, judgeBytes, readEvents } from '../../../e2e/support/judge/judge.ts'
import { withEveryEvent } from '../../../e2e/support/corpus/every-event.ts'
import { faultsOnFuzzCase, makeFuzzCase } from '../../../e2e/support/corpus/fuzz-cases.ts'
import { renumber } from '../../../e2e/support/corpus/edits.ts'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { fieldsOf } from '../../../e2e/support/corpus/mutations.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { jsonl, rowsOf } from '../../../e2e/support/corpus/storage.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'

beforeAll(() => startEngine())

const session = () => newSession(makeRng('fuzz')).turn({ calls: [1] })

async function repair(rows) {
  const { value, refusal } = await repairLog(new Blob([jsonl(rows)]), { keepId: true })
  expect(refusal).toBeUndefined()
  const bytes = await value.file.bytes()
  expect(faultsOf(await judgeBytes(bytes, value.path[2]))).toEqual([])
  return readEvents(bytes)
}

test('blind damage breaks no promise', async () => {
  for (let number = 0; number < 100; number++) {
    const faults = await faultsOnFuzzCase(makeFuzzCase(`1.${number}`))
    expect(faults, `node e2e/support/corpus/fuzz.ts --seed 1 --case ${number}`).toEqual([])
  }
})

test.for([0, 1, 2, 3, 4])('a v%i log with every kind of event is healthy', async (version) => {
  const rows = rowsOf(atVersion(withEveryEvent(session()), version))
  expect((await diagnoseLog(new Blob([jsonl(rows)]))).value.findings).toEqual([])
})

test("the upgrade takes the repair of a wrong value in any event's field", async () => {
  const rows = rowsOf(atVersion(withEveryEvent(session()), 2))
  const start = rows.findLastIndex(({ type }) => type === 'turn/start')
  const rng = makeRng('values')
  for (const [holder, key] of rows.slice(start).flatMap(({ data }) => (data.stream ? [] : fieldsOf(data)))) {
    const right = holder[key]
    holder[key] = rng.pick([undefined, '', -1, 1e10, []])
    await repair(rows)
    holder[key] = right
  }
})

test('a header that has only its version and id left is no reason to refuse a log', async () => {
  const { header, events } = atVersion(session(), 4)
  expect((await repair([{ type: 'session', version: 4, id: header.id }, ...events])).events).toEqual(events)
})

test('a fork boundary inside a compaction moves to its end', async () => {
  const { header, events } = atVersion(session().turn().compact().turn(), 0)
  const [start, end] = ['start', 'end'].map((side) => events.find(({ type }) => type === `compaction/${side}`).seq)
  for (let seedLength = start + 1; seedLength <= end; seedLength++) {
    const repaired = await repair([{ ...header, parentSession: 'parent', seedLength }, ...events])
    expect(repaired).toMatchObject({ header: { seedLength: end + 1 }, events })
  }
})

test('a call that starts after a checkpoint hid its reply gets a reply of its own', async () => {
  const { header, events } = atVersion(session(), 4)
  const [prompt, reply] = ['user', 'assistant'].map((role) => events.find(({ type }) => type === `${role}/message`))
  const checkpoint = {
    ...{ type: 'user/message', data: { ...prompt.data, id: 'checkpoint', source: { kind: 'undo' } } },
    ...{ sourceEventSeqs: [reply.seq], surfaceOp: { op: 'replace', startSeq: reply.seq, endSeq: reply.seq } },
  }
  const repaired = await repair([header, ...renumber(events.toSpliced(reply.seq + 1, 0, checkpoint))])
  expect(repaired.events.filter(({ type }) => type === 'assistant/message')).toHaveLength(3)
})

test.for([
  ['a field beside a system message', 'system/message', (data) => (data.headerSeq = 1)],
  ["a field in a system message's source", 'system/message', (data) => (data.message.source.extra = 1)],
  ["half a character in a call's name", 'assistant/message', (data) => (data.message.content[2].name = '\ud83d')],
])('%s is mended in v3', async ([, type, damage]) => {
  const { header, events } = atVersion(session(), 3)
  damage(events.find((event) => event.type === type).data)
  expect((await repair([header, ...events])).events).toHaveLength(events.length)
})

test('a fork boundary inside a reply moves to its end, also where another event or a hole stands', async () => {
  const { header, events } = atVersion(session().turn(), 1)
  const seedLength = events.find(({ type }) => type === 'assistant/chunk').seq + 4
  const fork = { ...header, parentSession: 'parent', seedLength }
  const between = renumber(events.toSpliced(seedLength, 0, { type: 'plan/mode', data: { active: true } }))
  for (const rows of [between, events.toSpliced(seedLength, 1)]) {
    const repaired = await repair([fork, ...rows])
    expect(repaired.events[repaired.header.seedLength - 1].type).toBe('assistant/message')
  }
})

test('a list of seqs that has a range and does not rise is written plainly', async () => {
  const { header, events } = atVersion(session().turn().compact(), 4)
  const checkpoint = events.findLast(({ surfaceOp }) => surfaceOp?.op)
  const [start, summary, ...hidden] = checkpoint.sourceEventSeqs
  const rows = events.with(checkpoint.seq, { ...checkpoint, sourceEventSeqs: [[start, summary], ...hidden] })
  expect((await repair([header, ...rows])).events).toEqual(events)
})
