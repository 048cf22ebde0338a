import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../e2e/support/rig/scratch.ts'
import { forgetStaged, rewriteWork, syncWork } from './store.ts'

const record = (clock, text, name = 'one') => ({ name, clock, value: text && { text } })

test('only a change that was made from the stored record replaces it', async () => {
  using data = scratchFolder('work')
  const send = (...held) => syncWork(data.path, 'drafts', held)
  expect(await send(record({ a: 1 }, 'first'))).toEqual([])
  expect(await send(record({ b: 1 }, 'unaware'))).toEqual([record({ a: 1 }, 'first')])
  expect(await send(record({ a: 1, b: 2 }, null))).toEqual([])
  // The first browser never got its answer, and sends again.
  expect(await send(record({ a: 1 }, 'first'))).toEqual([record({ a: 1, b: 2 }, null)])
  expect(await send()).toEqual([])
})

test('a record that the Host has lost is asked for', async () => {
  using data = scratchFolder('work')
  expect(await syncWork(data.path, 'drafts', [{ name: 'one', clock: { a: 1 } }])).toEqual([record({}, null)])
})

test('calls at the same time keep all their records', async () => {
  using data = scratchFolder('work')
  const names = Array.from({ length: 8 }, (_, at) => `name ${at}`)
  await Promise.all(names.map((name) => syncWork(data.path, 'drafts', [record({ a: 1 }, name, name)])))
  const kept = await syncWork(data.path, 'drafts', [])
  expect(kept.map(({ value }) => value.text).sort()).toEqual(names)
  expect(readdirSync(join(data.path, 'work'))).toEqual(['drafts.json'])
})

test('what the Host rewrites or forgets stays so, whatever a browser still holds', async () => {
  using data = scratchFolder('work')
  const [scope, held] = ['session:../a b', record({ a: 1 }, 'secret')]
  await syncWork(data.path, scope, [held])
  const path = join(data.path, 'work', 'staged', '..~002Fa~0020b.json')
  expect(readFileSync(path, 'utf8')).toContain('secret')
  await rewriteWork(data.path, () => ({ text: 'clean' }))
  expect(await syncWork(data.path, scope, [held])).toMatchObject([{ value: { text: 'clean' } }])
  await forgetStaged(data.path, '../a b')
  expect(await syncWork(data.path, scope, [held])).toMatchObject([{ value: null }])
  expect(readFileSync(path, 'utf8')).not.toMatch(/secret|clean/)
})

test.each(['{"version":2}', '{"vers'])('the file %s is named, and left as it is', async (text) => {
  using data = scratchFolder('work')
  await syncWork(data.path, 'drafts', [record({ a: 1 }, 'first')])
  const path = join(data.path, 'work', 'drafts.json')
  writeFileSync(path, text)
  await expect(syncWork(data.path, 'drafts', [record({ a: 2 }, 'second')])).rejects.toThrow(path)
  expect(readFileSync(path, 'utf8')).toBe(text)
})
