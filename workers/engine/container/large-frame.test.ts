// A large frame is decoded in parts. That must give what decoding it whole gives, also when it is damaged.
import { beforeAll, expect, test } from 'vitest'
import { makeLargeLog } from '../../../e2e/support/corpus/large-log.ts'
import { frameEnd, readEvents } from '../../../e2e/support/judge/judge.ts'
import { indexLog, LogView, repairLog, startEngine } from '../index.ts'
import { CHECKSUM_FLAG, frameAt, MAGIC } from './frames.ts'
import { layoutAt } from './large-frame.ts'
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

/** Blocks of letters that are stored as they are, and a checksum that is never looked at. */
function frameOfLength(length: number) {
  const frame = Buffer.alloc(length, 'a')
  frame.set([...MAGIC, CHECKSUM_FLAG, 0x58])
  for (let at = 6, size; at < length - 4; at += 3 + size) {
    size = Math.min(100_000, length - 4 - at - 3)
    frame.writeUIntLE((size << 3) | Number(at + 3 + size === length - 4), at, 3)
  }
  return frame
}

test('its layout is the same when it is read bit by bit, also where a read ends in its checksum', async () => {
  for (const length of [-1, 0, 2, 4, 5, 3_000_000].map((more) => 2 ** 21 + more)) {
    const frame = frameOfLength(length)
    expect(await layoutAt(new Blob(['ab', frame, 'cd']), 2)).toEqual({ ...frameAt(frame, 0), state: 'whole' })
    expect((await layoutAt(new Blob([frame.subarray(0, -1)]), 0)).state).toBe('cut')
  }
})

test('one that is longer than a read gives the same text in parts', async () => {
  const file = new Blob([makeLargeLog({ mb: 12, profile: 'tools', shape: 'v4-one-frame' }).bytes])
  expect(file.size).toBeGreaterThan(2.2 * 2 ** 20)
  expect((await textOf(file)).equals(await textOf(file, { inParts: true }))).toBe(true)
}, 60_000)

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
