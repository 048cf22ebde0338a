// A rewrite keeps the input's frames for as long as it repeats them.
import { beforeAll, expect, test } from 'vitest'
import { repairLog, startEngine } from '../../workers/engine/index.ts'
import { frameEnd, readEvents } from '../judge/judge.ts'
import { makeLargeLog, withDamagedFrame } from './large-log.ts'
import { jsonl, zframe } from './storage.ts'

const { bytes, header } = makeLargeLog({ mb: 1.5 })
const body = bytes.subarray(frameEnd(bytes, 0))
const { events } = readEvents(bytes)

beforeAll(() => startEngine())

async function repaired(input, sharesFrames) {
  const { value } = await repairLog(new Blob([input]), { keepId: true, sharesFrames })
  return Buffer.from(await value.file.arrayBuffer())
}

/** Frames that begin and end inside rows. */
function cutAnywhere() {
  const text = Buffer.from(jsonl(events.slice(0, 6000)))
  const frames = Array.from({ length: Math.ceil(text.length / 999) }, (_, at) =>
    text.subarray(999 * at, 999 * at + 999),
  )
  return Buffer.concat([zframe([header]), ...frames.map((frame) => zframe(frame))])
}

test.for([
  ['a healthy log', () => bytes],
  ['a damaged frame', () => withDamagedFrame(bytes)],
  ['a torn end', () => bytes.subarray(0, -9)],
  ['junk between frames', () => Buffer.concat([zframe([header]), Buffer.alloc(99), body])],
  ['a lost header', () => body],
  ['a second header', () => Buffer.concat([zframe([header, header]), body])],
  ['rows across frames', cutAnywhere],
])('%s gives the same events either way', async ([, make]) => {
  const input = make()
  const [shared, written] = await Promise.all([true, false].map((shares) => repaired(input, shares)))
  expect(JSON.stringify(readEvents(shared).events) === JSON.stringify(readEvents(written).events)).toBe(true)
})

test('the frames before the damage are those of the input', async () => {
  expect((await repaired(bytes, true)).subarray(-body.length).equals(body)).toBe(true)
  expect((await repaired(withDamagedFrame(bytes), true)).includes(body.subarray(0, 100_000))).toBe(true)
})
