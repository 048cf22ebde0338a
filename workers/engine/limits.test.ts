// What is not a log, or is past a limit, is refused by name.
import { gzipSync } from 'node:zlib'
import { beforeAll, expect, test } from 'vitest'
import { diagnoseLog, repairLog, startEngine } from './index.ts'
import { readEvents } from '../../e2e/support/judge/judge.ts'
import { surfaceOf } from '../../e2e/support/judge/messages.ts'
import { atVersion } from '../../e2e/support/corpus/log.ts'
import { makeRng } from '../../e2e/support/corpus/random.ts'
import { bytesOf, jsonl, rowsOf, zframe, zip } from '../../e2e/support/corpus/storage.ts'
import { newSession } from '../../e2e/support/corpus/writer.ts'

const MIB = 2 ** 20
const log = atVersion(newSession(makeRng('limits')).turn({ calls: [1] }), 0)
const header = zframe([log.header])
const nested = (depth: number) => `${'['.repeat(depth)}${']'.repeat(depth)}`
const withMeta = (json: string) =>
  jsonl(rowsOf(log)).replace(/("type":"tool\/result".*?"data":\{)/, `$1"meta":${json},`)

/** A frame of blocks that each repeat one byte 128 Ki times. */
function runFrame(mebibytes: number, byte: string) {
  const blocks = Buffer.alloc(4 * 8 * mebibytes, Buffer.from([0x02, 0x00, 0x10, byte.charCodeAt(0)]))
  blocks[blocks.length - 4] |= 1
  return Buffer.concat([Buffer.from('28b52ffd0058', 'hex'), blocks])
}

beforeAll(() => startEngine())

test.for<[string, () => (Uint8Array | string)[], string]>([
  ['an empty file', () => [], 'empty'],
  ['zeros', () => [Buffer.alloc(MIB)], 'all-zeros'],
  ['a photo', () => [Buffer.from('ffd8ffe000104a464946', 'hex'), makeRng('photo').bytes(5000)], 'other-format'],
  ['prose', () => ['Dear diary,\n'.repeat(50_000)], 'not-a-log'],
  ['random bytes', () => [makeRng('noise').bytes(100_000)], 'not-a-log'],
  ['a server log', () => [jsonl([{ level: 'info', type: 'request' }])], 'other-json'],
  ["another agent's log", () => [jsonl([{ type: 'session', version: 3, id: 'a', timestamp: '2026' }])], 'other-json'],
  ['a zip of something else', () => [zip({ 'notes.txt': 'hello' })], 'bad-archive'],
  ['one frame of 3 GiB', () => [header, runFrame(3072, 'a')], 'too-large'],
  ['3 GiB of blank lines in small frames', () => [header, ...Array(384).fill(runFrame(8, '\n'))], 'too-large'],
  ['a row of 260 MiB', () => [header, ...Array(26).fill(runFrame(10, 'a'))], 'row-too-large'],
  ['a value nested 1,000 deep', () => [withMeta(nested(1000))], 'too-deep'],
  ['a value nested 5,000,000 deep', () => [withMeta(nested(5_000_000))], 'too-deep'],
  [
    'gzip six times over',
    () => [
      Array(6)
        .fill(0)
        .reduce((inner) => gzipSync(inner), bytesOf(log)),
    ],
    'too-deep',
  ],
])('%s is refused', async ([, parts, code]) => {
  expect(await diagnoseLog(new Blob(parts()))).toMatchObject({ ok: false, refusal: { code } })
})

test.for([
  ['a value nested 400 deep', nested(400)],
  ['a row of 20 MiB', JSON.stringify('x'.repeat(20 * MIB))],
  ['a key named __proto__', '{"__proto__":{"polluted":true}}'],
])('%s comes back whole', async ([, json]) => {
  const { value } = await repairLog(new Blob([withMeta(json)]))
  const { events } = readEvents(Buffer.from(await value.file.arrayBuffer()))
  expect(value.findings).toEqual([])
  expect(JSON.stringify(events.find(({ type }) => type === 'tool/result').data.meta) === json).toBe(true)
})

test('an unknown version is read, and never rewritten', async () => {
  const future = atVersion(newSession(makeRng('limits')).turn(), 4)
  const file = new Blob([bytesOf({ ...future, header: { ...future.header, version: 6, tenant: 'a' } })])
  expect((await diagnoseLog(file)).value).toMatchObject({ health: 'unsupported', events: future.events.length })
  expect(await repairLog(file)).toMatchObject({ refusal: { code: 'unknown-version', params: { version: 6 } } })
})

// Comparing each branch with every other would take minutes here.
test('3,000 rows that all claim one seq are all kept', async () => {
  const prompt = log.events.find(({ type }) => type === 'user/message')
  const rivals = Array.from({ length: 3000 }, (_, at) => ({ ...prompt, data: { ...prompt.data, id: `rival-${at}` } }))
  const { value } = await repairLog(new Blob([jsonl([...rowsOf(log), ...rivals])]))
  const { events } = readEvents(Buffer.from(await value.file.arrayBuffer()))
  expect(events.filter(({ data }) => data.id?.startsWith('rival-'))).toHaveLength(3000)
})

// Following each through all the others would take minutes here.
test.for([
  ['that lead into one another', '28b52ffd0458300000', 50_000],
  ['that decode to nothing but brackets', '28b52ffd04580300107b00000000', 3],
])('false frame starts %s cost no event', async ([, hex, count]) => {
  const starts = Buffer.from(hex.repeat(count), 'hex')
  const file = new Blob([header, zframe(log.events.slice(0, 20)), starts, zframe(log.events.slice(20))])
  const { value } = await repairLog(file)
  expect(value.findingCounts).toEqual({ 'frame-lost': 1 })
  expect(readEvents(Buffer.from(await value.file.arrayBuffer())).events).toEqual(log.events)
})

test('each of 5,000 prunes finds its result, also where its reference is wrong', async () => {
  const writer = newSession(makeRng('prunes'), { reasoningWords: 5, replyWords: 8, resultLines: 1 }).turn({
    calls: [2],
  })
  const results = writer.events.filter(({ type }) => type === 'tool/result')
  const latest = results.map(({ seq }) => seq)
  function prune() {
    for (let at = 0; at < 5000; at++) {
      const seq = at % 3 ? latest[at % 2] : 0
      const range = { start: seq, end: seq }
      writer.add('compaction/prune', { shadowedRange: range, shadowedSeqs: [seq], shadowedTokenCount: 9 })
      const envelope = { sourceEventSeqs: [seq], surfaceOp: { op: 'replace', ...range } }
      latest[at % 2] = writer.add('tool/result', results[at % 2].data, envelope).seq
    }
  }
  writer.turn({ during: prune })
  const { value } = await repairLog(new Blob([jsonl([writer.header, ...writer.events])]))
  const shown = surfaceOf(readEvents(Buffer.from(await value.file.arrayBuffer())).events)
  expect(shown.filter(({ type }) => type === 'tool/result').map(({ seq }) => seq)).toEqual(latest)
})
