import { expect, test } from 'vitest'
import { parseQuery } from './query.ts'

const NOW = new Date(2026, 2, 1, 15, 30)

test.for([
  ['today', new Date(2026, 2, 1)],
  ['Yesterday', new Date(2026, 1, 28)],
  ['2w', new Date(2026, 1, 15)],
  ['2026-02', new Date(2026, 1, 1)],
])('after:%s starts at a local midnight', ([day, start]) => expect(parseQuery(`after:${day}`, NOW).from).toBe(+start))

test('a day that does not exist is named', () =>
  expect(parseQuery('before:2026-02-30', NOW)).toEqual({ badDate: '2026-02-30' }))
