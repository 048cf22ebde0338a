import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { recordedConversations } from './conversations.ts'
import { familyOf, groupsOf, treeOf } from './groups.ts'
import { Lineage } from './lineage.ts'

const branchesOf = (...rows) =>
  new Map(
    rows.map(([sessionId, parentId, turn], createdAt) => [
      sessionId,
      { sessionId, parentId, turn, kind: 'retry', createdAt },
    ]),
  )
const idsIn = (branches) => [...new Set([...branches.values()].flatMap((each) => [each.parentId, each.sessionId]))]
const recordsOf = (branches, marks = {}) => ({ branches, marks: new Map(Object.entries(marks)) })
const pagersOf = (branches, id, archived = []) =>
  Object.fromEntries(
    groupsOf(recordsOf(branches), familyOf(branches, id), id, new Set(archived)).map(({ turn, attempts }) => [
      turn,
      attempts.map(({ sessionId }) => sessionId).join(''),
    ]),
  )

test('retries of retries share a pager, and an earlier turn has its own', () => {
  const branches = branchesOf(['b', 'a', 3], ['c', 'b', 3], ['d', 'b', 2], ['y', 'x', 3])
  expect(pagersOf(branches, 'a')).toEqual({ 2: 'ad', 3: 'abc' })
  expect(pagersOf(branches, 'c')).toEqual({ 2: 'cd', 3: 'abc' })
  expect(pagersOf(branches, 'd')).toEqual({ 2: 'cd' })
  expect(pagersOf(branches, 'd', ['c'])).toEqual({ 2: 'bd' })
  expect(pagersOf(branches, 'alone')).toEqual({})
})

test('the pagers and the tree reach every attempt, whichever are archived, deleted or split off', () => {
  const row = fc.tuple(
    fc.nat(),
    fc.integer({ min: 1, max: 4 }),
    fc.constantFrom('', '', 'archived', 'deleted', 'split'),
  )
  fc.assert(
    fc.property(fc.array(row, { maxLength: 12 }), (rows) => {
      const branches = branchesOf(...rows.map(([parent, turn], at) => [`s${at + 1}`, `s${parent % (at + 1)}`, turn]))
      const those = (fate) => rows.flatMap((each, at) => (each[2] === fate ? [`s${at}`] : []))
      const records = recordsOf(branches, Object.fromEntries(those('split').map((id) => [id, { splitAt: [6] }])))
      const conversations = recordedConversations(records)
      expect(conversations.flat().sort()).toEqual(idsIn(branches).sort())
      for (const attempts of conversations.map((ids) => ids.filter((id) => !those('deleted').includes(id)))) {
        const reached = new Set(attempts.slice(-1))
        for (const id of reached)
          for (const group of groupsOf(records, attempts, id, new Set(those('archived'))))
            for (const { sessionId } of group.attempts) reached.add(sessionId)
        expect([...reached].sort()).toEqual(attempts.toSorted())
        for (const { parentId } of treeOf(branches, attempts)) expect([undefined, ...attempts]).toContain(parentId)
      }
    }),
    { seed: 3 },
  )
})

test('an attempt that is split off takes along only the branches that are made from it later', () => {
  const branches = branchesOf(['b', 'a', 1], ['c', 'b', 1], ['d', 'b', 1], ['e', 'b', 1])
  const after = (marks) => recordedConversations(recordsOf(branches, marks)).map((ids) => ids.join(''))
  expect(after({ b: { splitAt: [2] } })).toEqual(['ac', 'bde'])
  expect(after({ b: { splitAt: [2, 3] } })).toEqual(['ac', 'be', 'd'])
  expect(after({ a: { splitAt: [9] } })).toEqual(['a', 'bcde'])
})

test('records outlast the process, and a broken one costs only itself', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'forge-lineage-'))
  const warned = vi.spyOn(console, 'warn').mockImplementation(() => {})
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const branch = branchesOf(['b/..', 'a', 1]).get('b/..')
  await new Lineage(folder).add(branch)
  writeFileSync(join(folder, 'torn.json'), '{"vers')
  expect([...new Lineage(folder).branches.values()]).toMatchObject([branch])
  expect(warned).toHaveBeenCalledOnce()
})
