// A large frame is decoded in parts. That must give what decoding it whole gives, also when it is damaged.
import { beforeAll, expect, test } from 'vitest'
import { makeLargeLog } from '../../../e2e/support/corpus/large-log.ts'
import { frameEnd, readEvents } from '../../../e2e/support/judge/judge.ts'
import { indexLog, LogView, repairLog, startEngine } from '../index.ts'
import { PieceReader } from './piece-reader.ts'
import { scanPieces } from './scan.ts'

const { bytes } = makeLargeLog({ mb: 4.5, profile: 'tools', shape: 'v4-one-frame' })
const start = frameEnd(bytes, 0)
const end = frameEnd(bytes, start)
const textOf = async (file, options) =>
  Buffer.concat(await Array.fromAsync(scanPieces(file, options), ({ text }) => text))

beforeAll(() => startEngine())

test('its parts are small, and can be read again in any order', async () => {
  const file = new Blob([bytes])
  const { value: index } = await indexLog(file)
  const whole = await textOf(file)
  expect(index.summary.findings).toEqual([])
  expect(Math.max(...index.pieces.map(({ length }) => length))).toBeLessThan(2 ** 20)
  expect(whole.equals(await textOf(file, { inParts: true }))).toBe(true)
  const spans = [5, 6, 2, 2, 8, 1].map((at) => ({ offset: index.pieces[at].offset - 9, length: 99 }))
  const read = await Promise.all(spans.map((span) => new PieceReader(file, index.pieces).read(span)))
  expect(read.map(Buffer.from)).toEqual(spans.map(({ offset, length }) => whole.subarray(offset, offset + length)))
  expect(await new LogView(file, index).query({ view: 'log', search: 'MKU' })).not.toHaveLength(0)
})

test.for([
  ['checksum', end - 1, 'frame-recovered'],
  ['last block', end - 40, 'frame-'],
  ['middle', (start + end) >> 1, 'frame-'],
])('a wrong byte in its %s is found, and what can be kept is kept', async ([, at, code]) => {
  const file = new Blob([Buffer.from(bytes).fill(bytes[at] ^ 0xff, at, at + 1)])
  const { value: repaired } = await repairLog(file)
  expect(repaired.findings.map((finding) => finding.code)).toContainEqual(expect.stringContaining(code))
  const { events } = readEvents(Buffer.from(await repaired.file.arrayBuffer()))
  expect(events.length).toBeGreaterThan(0.4 * readEvents(bytes).events.length)
})
