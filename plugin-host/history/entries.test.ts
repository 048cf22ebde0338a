import { expect, test } from 'vitest'
import { itemsOf, stored } from './entries.ts'

const entry = (id, undoes, more = {}) => ({
  id,
  undoes,
  state: 'done',
  files: [],
  details: stored({ kind: 'undo' }),
  ...more,
})
const statesOf = (...entries) => itemsOf(entries).map(({ state }) => state)

test('an entry counts as undone only while its undo stands', () => {
  expect(statesOf(entry('b', 'a'), entry('a'))).toEqual(['done', 'undone'])
  expect(statesOf(entry('c', 'b'), entry('b', 'a'), entry('a'))).toEqual(['done', 'undone', 'done'])
  expect(statesOf(entry('b', 'a', { state: 'interrupted' }), entry('a'))).toEqual(['interrupted', 'done'])
})

test("a later release's entry is passed over", () => {
  expect(statesOf(entry('b', null, { details: { version: 2, kind: 'undo' } }), entry('a'))).toEqual(['done'])
})
