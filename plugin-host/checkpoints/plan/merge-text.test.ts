import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { mergeText, mergeTextWithin } from './merge-text.ts'

function merge(...sides: [string, string, string]) {
  const { bytes, regions } = mergeText(...sides.map((side) => Buffer.from(side, 'latin1')))
  return regions.length > 0 ? 'conflict' : bytes.toString('latin1')
}

test.each([
  ['GBK and CRLF', '\xd6\xd0\r\nb\r\nC\r\n', 'a\r\nb\r\nC\r\n', 'a\r\nb\r\nc\r\n', '\xd6\xd0\r\nb\r\nc\r\n'],
  ['a line added below an added one', 'a\nagent\nuser\n', 'a\nagent\n', 'a\n', 'a\nuser\n'],
  ['edits to neighbouring lines', 'A\nuser\n', 'A\nb\n', 'a\nb\n', 'a\nuser\n'],
  ['lines added at one place', 'a\nuser\nc\n', 'a\nc\n', 'a\nb\nc\n', 'conflict'],
  ['a line added inside a removed block', 'a\nx\nuser\ny\n', 'a\nx\ny\n', 'a\n', 'conflict'],
  ['a line that would be joined to the next', 'A\nuser\n', 'A\n', 'a', 'conflict'],
  ['a line that would appear twice', 'A\nb\n', 'A\n', 'a\nb\n', 'conflict'],
])('%s', (_name, current, base, checkpoint, expected) => {
  expect(merge(current, base, checkpoint)).toBe(expected)
})

test("edits to different lines always merge to the user's alone", async () => {
  const author = fc.constantFrom('', '', 'agent', 'user')
  await fc.assert(
    fc.property(fc.array(author, { maxLength: 30 }), (authors) => {
      const text = (...shown) => authors.map((who, n) => `${shown.includes(who) ? who : ''} ${n}\n`).join('')
      expect(merge(text('agent', 'user'), text('agent'), text())).toBe(text('user'))
    }),
    { seed: 5, numRuns: 500 },
  )
})

test('a merge that takes too long is given up', () => {
  const digits = (step: number) =>
    Buffer.from(Array.from({ length: 200_000 }, (_, n) => ((n * step) % 11) % 3).join('\n'))
  expect(mergeTextWithin(5, digits(1), digits(2), digits(3))).toBeUndefined()
})
