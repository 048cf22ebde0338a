// Finding a line's own frame by its checksum must give what decoding every frame gives.
import * as fc from 'fast-check'
import { beforeAll, expect, test } from 'vitest'
import { zframe } from '../../../e2e/support/corpus/storage.ts'
import { copyFrames } from './copy-frames.ts'
import { scanPieces } from './scan.ts'
import { startEngine } from './zstd.ts'

const settings = { seed: Number(process.env.FORGE_SEED ?? 7), numRuns: Number(process.env.FORGE_RUNS ?? 100) }
const scan = (file) => Array.fromAsync(scanPieces(file))
const textOf = async (file) => Buffer.concat((await scan(file)).map(({ text }) => text)).toString()

beforeAll(() => startEngine())

test('patched lines may have a frame of their own, share one, or lie in two', async () => {
  const rows = fc.array(fc.record({ size: fc.nat(400), isPatched: fc.boolean(), cut: fc.constantFrom(-1, 0, 0, 5) }))
  const property = fc.asyncProperty(rows, async (chosen) => {
    const [patches, cuts] = [[], [0]]
    let [before, after] = ['', '']
    for (const [seq, { size, isPatched, cut }] of chosen.entries()) {
      const [line, text] = ['old', 'newer'].map((id) => JSON.stringify({ seq, id, more: 'x'.repeat(size) }))
      if (cut >= 0 && seq) cuts.push(before.length + cut)
      if (isPatched) patches.push({ offset: before.length, length: line.length, text, line })
      before += `${line}\n`
      after += `${isPatched ? text : line}\n`
    }
    const file = new Blob(cuts.map((start, at) => zframe(before.slice(start, cuts[at + 1]))))
    const pieces = (await scan(file)).map(({ piece }) => piece)
    expect(await textOf(await copyFrames(file, pieces, patches))).toBe(after)
  })
  await fc.assert(property, settings)
})

test('a frame that only has the same checksum is not taken for the line', async () => {
  const [marker, other] = [zframe('{"id":"old"}\n'), zframe('{"id":"odd"}\n')]
  // Without the flag for a checksum, a frame may end in any four bytes.
  const twin = Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, 4, 33, 0, 0]), marker.subarray(-4)])
  const file = new Blob([other, marker, twin])
  const piece = { kind: 'frames', start: 0, end: file.size, offset: 0, length: 30 }
  const copy = await copyFrames(file, [piece], [{ offset: 13, length: 12, text: '{}', line: '{"id":"old"}' }])
  expect(await textOf(copy.slice(0, -twin.length))).toBe('{"id":"odd"}\n{}\n')
  expect(Buffer.from(await copy.slice(-twin.length).arrayBuffer())).toEqual(twin)
})
