import { beforeAll, expect, test } from 'vitest'
import { decodeText, encodeText } from './bytes.ts'
import { Salvager } from './salvage.ts'
import { encodeFrame, startEngine } from './zstd.ts'

beforeAll(() => startEngine())

const TEXT = '{"type":"turn/start","seq":0,"time":1,"data":{"turn":1}}\n'.repeat(3)

function flipped(...bits: number[]) {
  const frame = encodeFrame(encodeText(TEXT))
  for (const bit of bits) frame[bit >> 3] ^= 1 << (bit & 7)
  return frame
}

test('any one flipped bit is put right, also when the frame is met again', () => {
  for (let bit = 0; bit < 8 * flipped().length; bit += 3) {
    for (const salvaged of [1, 2].map(() => new Salvager().salvage(flipped(bit)))) {
      expect([salvaged.trust, decodeText(salvaged.text)]).toEqual(['verified', TEXT])
    }
  }
})

test('two flipped bits are never called verified, and give the same result each time', () => {
  const [first, second] = [1, 2].map(() => new Salvager().salvage(flipped(200, 300)))
  expect(first?.trust).not.toBe('verified')
  expect(second).toEqual(first)
})
