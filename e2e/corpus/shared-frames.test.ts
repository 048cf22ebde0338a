// A rewrite keeps the input's frames wherever it repeats them.
import { zstdDecompressSync } from 'node:zlib'
import * as fc from 'fast-check'
import { beforeAll, expect, test } from 'vitest'
import { repairLog, startEngine } from '../../workers/engine/index.ts'
import { frameEnd, readEvents } from '../judge/judge.ts'
import { makeLargeLog, withDamagedFrame } from './large-log.ts'
import { jsonl, zframe } from './storage.ts'

const { bytes, header } = makeLargeLog({ mb: 1.5 })
const body = bytes.subarray(frameEnd(bytes, 0))
const { events } = readEvents(bytes)
const frames = []
for (let at = 0; at < bytes.length; at = frameEnd(bytes, at)) frames.push(bytes.subarray(at, frameEnd(bytes, at)))

beforeAll(() => startEngine())

async function repaired(input, sharesFrames) {
  const { value } = await repairLog(new Blob([input]), { keepId: true, sharesFrames })
  return Buffer.from(await value.file.arrayBuffer())
}

async function expectAlike(input) {
  const [shared, written] = await Promise.all([true, false].map((shares) => repaired(input, shares)))
  expect(JSON.stringify(readEvents(shared).events) === JSON.stringify(readEvents(written).events)).toBe(true)
}

/** Only the last loses events. */
const FAULTS = [
  (frame) => Buffer.concat([frame, Buffer.alloc(50)]),
  (frame) => Buffer.concat([frame, frame]),
  (frame) => Buffer.from(frame).fill(frame.at(-1) ^ 1, frame.length - 1),
  (frame) => zstdDecompressSync(frame),
  (frame) => zframe(Buffer.from(zstdDecompressSync(frame).toString().replace('"data":', '"extra":1,"data":'))),
  () => Buffer.alloc(0),
]

function withFaults(faults) {
  const faultAt = new Map(faults)
  return Buffer.concat(frames.map((frame, at) => faultAt.get(at)?.(frame) ?? frame))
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
])('%s gives the same events either way', ([, make]) => expectAlike(make()))

test('so does any mix of faults', { timeout: 60_000 }, async () => {
  const faults = fc.array(fc.tuple(fc.integer({ min: 1, max: frames.length - 1 }), fc.constantFrom(...FAULTS)), {
    maxLength: 5,
  })
  const property = fc.asyncProperty(faults, (chosen) => expectAlike(withFaults(chosen)))
  await fc.assert(property, {
    seed: Number(process.env.FORGE_SEED ?? 7),
    numRuns: Number(process.env.FORGE_RUNS ?? 15),
  })
})

test.for(FAULTS.slice(0, -1))(
  'the frames after a fault that moves no seq are those of the input (%#)',
  async (fault) => {
    const output = await repaired(withFaults([[frames.length >> 1, fault]]), true)
    expect(output.subarray(-100_000).equals(bytes.subarray(-100_000))).toBe(true)
  },
)

test('the frames before the damage are those of the input', async () => {
  expect((await repaired(bytes, true)).subarray(-body.length).equals(body)).toBe(true)
  expect((await repaired(withDamagedFrame(bytes), true)).includes(body.subarray(0, 100_000))).toBe(true)
})
