import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { mayHold } from './byte-search.ts'

const rowOf = (text) => Buffer.from(JSON.stringify({ text }))
const escaped = (row) =>
  Buffer.from(row.toString().replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`))

test('a text that holds a term is never ruled out, in any case or spelling', async () => {
  const letters = fc.string({ unit: fc.constantFrom(...'abAB éÉЖж日本🚀"\\\n/-\x1b'), maxLength: 12 })
  const property = fc.property(letters, letters, letters, (before, term, after) => {
    const row = rowOf(before + term.toUpperCase() + after)
    expect([row, escaped(row)].map((json) => mayHold(term)([json]))).toEqual([true, true])
  })
  await fc.assert(property, { seed: 1, numRuns: 500 })
})

test('other texts are', () => {
  const rows = [rowOf('The \x1b[1mrouter\x1b[0m 日志')]
  expect(['ROUTER', '日志', 'routes', '日本', 'z'].map((term) => mayHold(term)(rows))).toEqual([
    true,
    true,
    false,
    false,
    false,
  ])
})
