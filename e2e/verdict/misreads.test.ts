// Files that could be read wrongly without a word.
import { gzipSync } from 'node:zlib'
import { beforeAll, expect, test } from 'vitest'
import { diagnoseLog, indexLog, LogView, repairLog, startEngine } from '../../workers/engine/index.ts'
import { conversation } from '../app/conversation.ts'
import { bytesOf, framesOf, jsonl, rowsOf, zframe } from '../support/corpus/storage.ts'
import { readEvents } from '../support/judge/judge.ts'

beforeAll(() => startEngine())

const log = conversation('Jars', [
  ['数罐子', { calls: [['bash', { command: 'ls' }, '罐 😀 jar '.repeat(60_000)]] }, { says: 'Done: {"a":1}' }],
])
const plain = Buffer.from(jsonl(rowsOf(log)))
const eventsOf = async (bytes) =>
  readEvents(await (await repairLog(new Blob([bytes]))).value.file.bytes().then(Buffer.from)).events
const countsOf = async (bytes) => (await diagnoseLog(new Blob([bytes]))).value.findingCounts

const GBK = Buffer.from('cafdb9ded7d3', 'hex').toString('latin1')
const inGbk = (rows) =>
  Buffer.from(
    Buffer.from(jsonl(rows)).toString('latin1').replaceAll(Buffer.from('数罐子').toString('latin1'), GBK),
    'latin1',
  )

test('characters that lie across the pieces of a file are UTF-8', async () => {
  expect([await countsOf(plain), await countsOf(bytesOf(log))]).toEqual([{}, {}])
})

test.each([
  ['plain', inGbk(rowsOf(log))],
  ['compressed', Buffer.concat(framesOf(log).map((rows) => zframe(inGbk(rows))))],
])('a %s log in GBK is said not to be UTF-8', async (_, bytes) => {
  const file = new Blob([bytes])
  const { value: index } = await indexLog(file)
  expect(index.summary).toMatchObject({ health: 'damaged', impact: 'loss' })
  expect(index.summary.findings[0]).toMatchObject({ code: 'not-utf8', line: 4 })
  const view = new LogView(file, index)
  for (const card of await view.query({ view: 'log' }))
    expect(JSON.parse(`[${(await view.body(card)).raw.replaceAll('}\n{', '},{')}]`)).not.toEqual([])
  expect(await countsOf(await (await repairLog(file)).value.file.bytes())).toEqual({})
})

test.each([
  [72, '\n'],
  [120, '\r\n'],
  [998, '\n'],
])('a log wrapped at %i bytes comes back whole', async (width, lineEnd) => {
  const short = conversation('Jars', [
    ['数罐子 '.repeat(400), { says: 'Done' }],
    ['More', { says: '{"a":{}}' }],
  ])
  const text = Buffer.from(jsonl(rowsOf(short))).toString('latin1')
  const wrapped = Buffer.from(
    text.replace(new RegExp(`[^\\n]{${width}}(?=[^\\n])`, 'g'), '$&\n').replaceAll('\n', lineEnd),
    'latin1',
  )
  expect(await countsOf(wrapped)).toEqual({ 'lines-wrapped': 1 })
  expect(await eventsOf(wrapped)).toEqual(short.events)
})

test.each([
  ['rows that are all cut', (rows) => rows.map((row) => `${JSON.stringify(row).slice(0, 60)}\n`).join('')],
  ['curly quotes', (rows) => jsonl(rows).replaceAll('"', '”')],
])('a repair that finds no message in %s is refused', async (_, damage) => {
  const [header, ...rows] = rowsOf(log)
  const { refusal } = await repairLog(new Blob([jsonl([header]), damage(rows)]))
  expect(refusal).toMatchObject({ code: 'nothing-recovered', params: { code: 'row-broken' } })
})

test.each([
  ['zero-fill', Buffer.alloc(9000)],
  ['torn-tail', zframe(rowsOf(log).slice(1)).subarray(0, 300)],
])('a repair that finds no message after the header is refused (%s)', async (code, rest) => {
  const { refusal } = await repairLog(new Blob([zframe([log.header]), rest]))
  expect(refusal).toMatchObject({ code: 'nothing-recovered', params: { code } })
})

test('a gzip bomb is refused before much of it is unpacked', async () => {
  const member = gzipSync(Buffer.alloc(16 << 20))
  let read = 0
  class Counted extends Blob {
    slice(start, end) {
      read = Math.max(read, end)
      return super.slice(start, end)
    }
  }
  const { refusal } = await diagnoseLog(new Counted(Array(256).fill(member)))
  expect([refusal.code, read]).toEqual(['gzip-bomb', 1 << 20])
})

test('a lost id is asked for, and not made up, where it is to be kept', async () => {
  const headless = new Blob([jsonl(rowsOf(log).slice(1))])
  expect((await repairLog(headless, { keepId: true, mustBeFound: true })).refusal.code).toBe('no-id')
  const { value } = await repairLog(headless, { keepId: true, hints: { sessionFolder: log.header.id } })
  expect(value.header.id).toBe(log.header.id)
})
