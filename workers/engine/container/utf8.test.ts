import { isUtf8 as isUtf8InNode } from 'node:buffer'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { isUtf8 } from './utf8.ts'

test('UTF-8 is judged as Node judges it', async () => {
  const edge = fc.constantFrom(
    0x7f,
    0x80,
    0x8f,
    0x90,
    0x9f,
    0xa0,
    0xbf,
    0xc0,
    0xc1,
    0xc2,
    0xe0,
    0xed,
    0xef,
    0xf0,
    0xf4,
    0xf5,
    0xff,
  )
  const text = fc.string({ unit: fc.constantFrom('a', 'longer words', 'é', '日', '🚀') })
  const property = fc.property(text, fc.array(edge, { maxLength: 4 }), text, (before, odd, after) => {
    const bytes = Buffer.concat([before, odd, after].map((part) => Buffer.from(part)))
    expect(isUtf8(bytes)).toBe(isUtf8InNode(bytes))
  })
  await fc.assert(property, { seed: 7, numRuns: 20_000 })
})
