import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { groupsOf } from './groups.ts'
import { Lineage } from './lineage.ts'

const branchesOf = (...rows) =>
  new Map(
    rows.map(([sessionId, parentId, turn], createdAt) => [
      sessionId,
      { sessionId, parentId, turn, kind: 'retry', createdAt },
    ]),
  )
const pagersOf = (branches, id, archived = []) =>
  Object.fromEntries(
    groupsOf(branches, id, new Set(archived)).map(({ turn, attempts }) => [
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

test('pagers reach every session of a family, whichever are archived', () => {
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(), fc.integer({ min: 1, max: 4 }), fc.boolean()), { maxLength: 12 }),
      (rows) => {
        const branches = branchesOf(...rows.map(([parent, turn], at) => [`s${at + 1}`, `s${parent % (at + 1)}`, turn]))
        const archived = new Set(rows.flatMap(([, , isArchived], at) => (isArchived ? [`s${at}`] : [])))
        const reached = new Set([`s${rows.length}`])
        for (const id of reached)
          for (const { attempts } of groupsOf(branches, id, archived))
            for (const { sessionId } of attempts) reached.add(sessionId)
        expect(reached.size).toBe(rows.length + 1)
      },
    ),
    { seed: 3 },
  )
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
