import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { decodeText, encodeText } from '../container/bytes.ts'
import { Cursor, skipCharacters } from './cursor.ts'

const sound = fc.constantFrom(...'a u n / é 缓 🙂 \x7f \\n \\" \\\\ \\/ \\t \\u001b \\u00e9'.split(' '), ' ')
const insides = fc.array(sound, { size: 'medium' }).map((parts) => parts.join(''))
const lengthOf = (inside: string) => JSON.parse(`"${inside}"`).length
const cursorOn = (text: string) => new Cursor(encodeText(`${text}--------`))

test('it stops at the first thing that it cannot vouch for, having counted all before', () => {
  const enders = fc.constantFrom('"', '\n', '\0', '\\x', '\\缓', '\\ud83d', '\\u00g0', '\\u000"', '\\\n')
  fc.assert(
    fc.property(insides, enders, insides, (inside, ender, rest) => {
      const cursor = cursorOn(inside + ender + rest)
      skipCharacters(cursor)
      expect([cursor.at, cursor.value]).toEqual([encodeText(inside).length, lengthOf(inside)])
    }),
    { seed: 1, numRuns: 2000 },
  )
})

test('a pause never splits an escape, and changes no count', () => {
  fc.assert(
    fc.property(insides, fc.nat(200), (inside, until) => {
      const cursor = cursorOn(`${inside}"`)
      skipCharacters(cursor, until)
      const before = cursor.value
      expect(() => lengthOf(decodeText(cursor.bytes.subarray(0, cursor.at)))).not.toThrow()
      skipCharacters(cursor)
      expect(before + cursor.value).toBe(lengthOf(inside))
    }),
    { seed: 1, numRuns: 2000 },
  )
})
