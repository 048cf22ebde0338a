import { randomBytes } from 'node:crypto'
import fs from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { must, readTree, setUp } from '../workspace.fixture.ts'

const quotaBytes = 1024 * 1024
const noise = () => randomBytes(40_000)

test('one quota holds across workspaces: old checkpoints go and say why, rescue copies and new ones stay', async () => {
  const rig = setUp({ constant: noise(), data: noise(), '../second/data': noise() }, { quotaBytes })
  const oldest = await rig.turn({ data: noise() })
  const rescued = rig.read('data')
  const restore = await rig.undo(oldest)
  const undone = fs.readFileSync(rig.at('data'))
  const old = await rig.turn({ data: noise() })
  for (let round = 0; round < 25; round++) {
    await rig.turn({ data: noise() })
    must(await rig.store.beginTurn({ workspace: rig.at('../second'), sessionId: 's', messageId: `${round}` }, Infinity))
    rig.write({ '../second/data': noise() })
    await rig.end('s')
    expect(must(await rig.store.usage()).usage.bytes).toBeLessThanOrEqual(quotaBytes)
  }
  expect(fs.statSync(join(rig.folder, 'store.db')).size).toBeLessThanOrEqual(quotaBytes)
  expect(must(await rig.store.usage()).usage).toMatchObject({ quotaBytes, rescueCopies: 1, workspaces: [{}, {}] })
  expect(await rig.store.planUndo(rig.turns([old]))).toMatchObject({ code: 'pruned' })

  rig.write({ data: undone })
  const before = rig.tree()
  await rig.undo(await rig.turn('rm constant data'))
  expect(rig.tree()).toEqual(before)
  await rig.apply(must(await rig.store.planUndoRestore(restore.id)).plan)
  expect(rig.read('data')).toBe(rescued)
})

test('rescue copies stay for 30 days whatever the quota, and so does a checkpoint whose loss would gain nothing', async () => {
  const rig = setUp({ small: '1', '../large/a': randomBytes(quotaBytes * 1.5) }, { quotaBytes })
  const restores = [
    await rig.undo(await rig.turn({ small: randomBytes(quotaBytes) })),
    await rig.undo(await rig.turn({ small: '2' })),
  ]
  const small = await rig.turn({ small: '3' })
  async function overflow() {
    rig.write({ '../large/b': randomBytes(quotaBytes) })
    must(
      await rig.store.beginTurn(
        { workspace: rig.at('../large'), sessionId: 's', messageId: `${Math.random()}` },
        Infinity,
      ),
    )
    await rig.end('s')
    return must(await rig.store.history()).entries.map(({ pruned }) => pruned)
  }
  expect(await overflow()).toEqual([false, false])
  expect((await rig.plan(small)).files).toHaveLength(1)
  rig.sql('UPDATE history SET time = time - 31 * 24 * 3600 * 1000 WHERE id = ?', restores[0].id)
  expect(await overflow()).toEqual([false, true])
})

test("collection spares another store's running turn and pending restore, and voids its caches", async () => {
  const rig = setUp({ a: noise(), '../second/b': noise() }, { quotaBytes: 1 })
  const other = rig.open()
  async function churn() {
    must(await other.beginTurn({ workspace: rig.at('../second'), sessionId: 's', messageId: `${noise()}` }, Infinity))
    rig.write({ '../second/b': noise() })
    must(await other.endTurn('s', Infinity))
    await other.usage()
  }
  await rig.turn({})
  await new Promise((resolve) => setTimeout(resolve, 60))
  await rig.turn({})
  await rig.store.usage()
  await churn()
  const before = rig.tree()
  const turn = await rig.turn(async () => {
    rig.write({ a: noise() })
    await rig.store.usage()
    await churn()
  })
  const after = rig.tree()
  const { entry } = must(await rig.tryApply(await rig.plan(turn)))
  expect(rig.tree()).toEqual(before)
  await churn()
  must(await rig.store.revert(entry.id))
  expect(rig.tree()).toEqual(after)
})

test('a snapshot that cannot be stored is recorded as failed, and spoils no later one', async () => {
  const rig = setUp({ a: '1' })
  await rig.store.usage()
  await new Promise((resolve) => setTimeout(resolve, 60))
  rig.sql("CREATE TRIGGER no_room BEFORE UPDATE ON blocks BEGIN SELECT raise(FAIL, 'disk is full'); END")
  const failed = await rig.store.beginTurn({ workspace: rig.workspace, sessionId: 'main', messageId: 'm' }, Infinity)
  expect(failed).toMatchObject({ code: 'failed', message: 'disk is full' })
  rig.sql('DROP TRIGGER no_room')
  await rig.undo(await rig.turn({ a: '2' }))
  expect(rig.read('a')).toBe('1')
  expect(await rig.store.planUndo(rig.turns(['m']))).toEqual(failed)
})

test("the store is private, and a dead owner's lock is swept at start", async () => {
  const rig = setUp({ a: '1', '../store/owners/dead': '' })
  await rig.turn({ a: '2' })
  const modes = Object.entries(readTree(rig.folder)).map(([path, entry]) => [path, /^\w+ \d+/.exec(entry)[0]])
  expect(new Set(modes.map(([, mode]) => mode))).toEqual(new Set(['folder 700', 'file 600']))
  expect(fs.statSync(rig.folder).mode & 0o777).toBe(0o700)
  expect(rig.exists('../store/owners/dead')).toBe(false)
})

test('a store in a newer format, or one that is no store, is refused and left as it is', async () => {
  const rig = setUp()
  await rig.turn({})
  await rig.store.close()
  rig.sql('PRAGMA user_version = 3')
  expect(await rig.store.usage()).toMatchObject({ code: 'newer-format' })
  rig.write({ '../store/store.db': 'text '.repeat(100) })
  expect(await rig.store.usage()).toMatchObject({ code: 'damaged', message: expect.stringContaining(rig.folder) })
  expect(rig.read('../store/store.db')).toBe('text '.repeat(100))
})
