import fs from 'node:fs'
import { expect, test } from 'vitest'
import { hashOf } from '../storage/objects.ts'
import { fsError, interceptFs, listed, must, setUp } from '../workspace.fixture.ts'

async function afterTurn() {
  const rig = setUp({ a: 'old a', 'd/b': 'old b', same: 'same' })
  const before = rig.tree()
  const turn = await rig.turn({ a: 'new a', 'd/b': 'new b', 'e/made': 'made' })
  return { rig, turn, before, after: rig.tree(), plan: await rig.plan(turn) }
}

test('a file that changed after the preview stops the restore; one it does not touch is no reason to', async () => {
  const { rig, turn, plan } = await afterTurn()
  rig.write({ a: 'mine!' })
  const mine = rig.tree()
  expect(await rig.tryApply(plan)).toMatchObject({ code: 'stale', paths: ['a'] })
  expect(rig.tree()).toEqual(mine)
  const again = await rig.plan(turn)
  rig.write({ same: 'saved', 'e/saved': 'saved' })
  await rig.apply(again)
  expect(['a', 'd/b', 'same', 'e/saved'].map(rig.read)).toEqual(['mine!', 'old b', 'saved', 'saved'])
  expect(await rig.tryApply(again)).toMatchObject({ code: 'stale' })
})

test('a file saved in the middle of the restore is not overwritten', async () => {
  const { rig, after, plan } = await afterTurn()
  const stop = interceptFs('renameSync', (real, ...values) => (stop(), rig.write({ 'd/b': 'mine!' }), real(...values)))
  expect(await rig.tryApply(plan)).toMatchObject({ code: 'stale', message: expect.stringContaining('except d/b') })
  expect(rig.tree()).toEqual({ ...after, 'd/b': after['d/b'].replace('new b', 'mine!') })
})

test('a running session blocks the restore and is named, from another store and a subfolder too', async () => {
  const { rig, turn, plan } = await afterTurn()
  const other = rig.open()
  must(await other.beginTurn({ workspace: rig.at('d'), sessionId: 'other', messageId: 'm' }, Infinity))
  expect((await rig.plan(turn)).runningSessionIds).toEqual(['other'])
  expect(await rig.tryApply(plan)).toMatchObject({ code: 'busy', sessionIds: ['other'] })
  must(await other.endTurn('other', Infinity))
  must(await rig.tryApply(plan))
  expect(await rig.tryApply(await rig.plan(turn))).toMatchObject({ code: 'busy' })
  expect(must(await other.adoptAbandoned()).entries).toEqual([])
})

test('nothing changes if the rescue copy cannot be recorded', async () => {
  const { rig, after, plan } = await afterTurn()
  rig.sql("CREATE TRIGGER no_room BEFORE INSERT ON history BEGIN SELECT raise(FAIL, 'disk is full'); END")
  expect(await rig.tryApply(plan)).toMatchObject({ code: 'failed', message: 'disk is full' })
  expect(rig.tree()).toEqual(after)
})

test.each([
  ['a missing file', 'DELETE FROM objects WHERE hash = unhex(?)', 'old b'],
  ['a damaged rescue copy', 'UPDATE objects SET size = 1 WHERE hash = unhex(?)', 'made'],
  ['wrong bytes', 'UPDATE objects SET start = start + 1 WHERE hash = unhex(?)', 'old b'],
  [
    'a cut block',
    'UPDATE blocks SET data = substr(data, 1, 9) WHERE id = (SELECT block FROM objects WHERE hash = unhex(?))',
    'old b',
  ],
])('%s in the store is found before the first write', async (_name, damage, content) => {
  const { rig, after, plan } = await afterTurn()
  rig.sql(damage, hashOf(Buffer.from(content)))
  expect(await rig.tryApply(plan)).toMatchObject({ code: 'damaged' })
  expect(rig.tree()).toEqual(after)
})

test('a missing tree deletes nothing, and later checkpoints are whole again', async () => {
  const { rig, turn, after } = await afterTurn()
  await rig.store.close()
  rig.sql('DELETE FROM objects')
  expect(await rig.store.planUndo(rig.turns([turn]))).toMatchObject({ code: 'damaged' })
  await rig.undo(await rig.turn('rm -r a d'))
  expect(rig.tree()).toEqual(after)
})

test.each([
  ['a full disk', 'writeFileSync', 'ENOSPC'],
  ['a file that stays locked', 'renameSync', 'EBUSY'],
])('%s midway puts everything back', async (_name, call, code) => {
  const { rig, after, plan } = await afterTurn()
  interceptFs(call, (real, first, second, ...rest) => {
    if (['old b', rig.at('d/b')].includes(String(second))) throw fsError(code)
    return real(first, second, ...rest)
  })
  expect(await rig.tryApply(plan)).toMatchObject({ code: 'failed', message: expect.stringContaining(code) })
  expect(rig.tree()).toEqual(after)
  expect(must(await rig.store.history()).entries).toEqual([])
})

test('if putting back fails too, the history offers the rescue copy', async () => {
  const { rig, after, plan } = await afterTurn()
  const stop = interceptFs('renameSync', () => {
    throw fsError('EIO')
  })
  expect(await rig.tryApply(plan)).toMatchObject({ message: expect.stringContaining('Not all files') })
  stop()
  const [entry] = must(await rig.store.history()).entries
  expect(entry.state).toBe('interrupted')
  await rig.apply(must(await rig.store.planUndoRestore(entry.id)).plan)
  expect(rig.tree()).toEqual(after)
})

test('a file that is locked for a moment is tried again', async () => {
  const { rig, before, plan } = await afterTurn()
  const errors = ['EBUSY', 'EPERM']
  interceptFs('renameSync', (real, ...values) => {
    if (errors.length > 0) throw fsError(errors.pop())
    return real(...values)
  })
  await rig.apply(plan)
  expect(rig.tree()).toEqual(before)
})

test('when the chat step fails the files go back, but for one saved meanwhile', async () => {
  const { rig, turn, before, after, plan } = await afterTurn()
  const { entry } = must(await rig.tryApply(plan))
  expect(rig.tree()).toEqual(before)
  expect(await rig.store.revert(entry.id)).toMatchObject({ entry: { state: 'reverted' }, left: [] })
  expect(rig.tree()).toEqual(after)
  expect(await rig.store.commit(entry.id)).toMatchObject({ code: 'bad-request' })

  const second = must(await rig.tryApply(await rig.plan(turn))).entry
  rig.write({ a: 'mine' })
  expect(await rig.store.revert(second.id)).toMatchObject({ entry: { state: 'interrupted' }, left: ['a'] })
  expect(['a', 'd/b'].map(rig.read)).toEqual(['mine', 'new b'])
})

test('nothing is written through a folder that became a link', async () => {
  const rig = setUp({ 'd/gone': '1', 'd/edited': '1' })
  const turn = await rig.turn('rm d/gone; printf 2 > d/edited')
  const early = await rig.plan(turn)
  rig.shell('mv d ../outside; ln -s ../outside d')
  expect(await rig.tryApply(early)).toMatchObject({ code: 'stale' })
  const plan = await rig.plan(turn)
  expect(plan.files).toEqual([])
  expect(plan.notCovered.items.map(({ reason }) => reason)).toEqual(['obstructed', 'obstructed'])
  expect(rig.shell('ls ../outside; cat d/edited')).toBe('edited\n2')
})

test.each(['../outside', 'd/../../outside', '.git/config', '/outside'])(
  'the stored path %s is refused',
  async (path) => {
    const { rig, plan } = await afterTurn()
    const { id } = await rig.apply(plan)
    rig.sql('UPDATE history SET changes = replace(changes, ?, ?)', 'e/made', path)
    const undo = must(await rig.store.planUndoRestore(id)).plan
    expect(undo.notCovered.items).toMatchObject([{ path }])
    expect(await rig.tryApply(undo, { paths: [path] })).toMatchObject({ code: 'bad-request' })
  },
)

test('a file and a folder swap back, but a folder that holds anything else stays', async () => {
  const rig = setUp({ '.gitignore': '*.log', file: '1', 'folder/f': '1', held: '1' })
  const turn = await rig.turn(
    'rm -r file folder held; mkdir file held; mkdir held/a.log; touch file/f folder held/f held/a.log/f',
  )
  const plan = await rig.plan(turn)
  expect(plan.notCovered.items).toContainEqual({ path: 'held', reason: 'obstructed', changed: true })
  expect(await rig.tryApply(plan, { paths: ['file'] })).toMatchObject({ code: 'obstructed', paths: ['file'] })
  expect(await rig.tryApply(plan, { paths: ['folder/f'] })).toMatchObject({ code: 'obstructed' })
  await rig.apply(plan)
  expect(['file', 'folder/f', 'held/a.log/f'].map(rig.read)).toEqual(['1', '1', ''])
})

test('other names of a hard link keep their bytes, untouched files their inode, and changed ones are fresh', async () => {
  const rig = setUp({ linked: '1', same: '1' })
  rig.shell('touch -t 200101010000 linked same')
  const turn = await rig.turn('printf 2 > linked; ln linked ../shared')
  const untouched = fs.statSync(rig.at('same'))
  await rig.undo(turn)
  expect(['linked', '../shared'].map(rig.read)).toEqual(['1', '2'])
  expect(fs.statSync(rig.at('same'))).toMatchObject({ ino: untouched.ino, ctimeMs: untouched.ctimeMs })
  expect(fs.statSync(rig.at('linked')).mtime.getFullYear()).toBeGreaterThan(2001)
})

test.runIf(process.getuid?.() === 0)('a restore as root leaves files with their owner', async () => {
  const rig = setUp({ a: '1', 'd/b': '1' })
  rig.shell('chown -R 1234:1234 .')
  await rig.undo(await rig.turn('echo 2 > a; rm -r d'))
  expect(['a', 'd', 'd/b'].map((path) => fs.statSync(rig.at(path)).uid)).toEqual([1234, 1234, 1234])
})

test('read-only folders are restored into, removed and made, and stay read-only', async () => {
  const rig = setUp({ 'kept/f': '1', 'gone/f': '1' })
  rig.shell('chmod 555 kept gone')
  const before = rig.tree()
  const turn = await rig.turn('echo 2 > kept/f; chmod 755 gone; rm -r gone; mkdir made; touch made/f; chmod 555 made')
  const entry = await rig.undo(turn)
  expect(rig.tree()).toEqual(before)
  expect(entry.files.map(({ path }) => path)).toEqual(['gone/f', 'kept/f', 'made/f'])
})

test('case-only renames, Unicode forms, Chinese names and long paths', async () => {
  const long = `${'folder/'.repeat(50)}${'n'.repeat(255)}`
  const rig = setUp({ 'Readme.md': '1', 'caf\u00e9': '2', '文档/说明 一.txt': '3', [long]: '4' })
  const before = rig.tree()
  await rig.undo(await rig.turn(`mv Readme.md README.md; mv caf\u00e9 t; mv t cafe\u0301; rm -r 文档; echo > ${long}`))
  expect(rig.tree()).toEqual(before)
})

test('undoing a restore is another restore, which keeps later edits and hands back the chat details', async () => {
  const { rig, after, plan } = await afterTurn()
  const pending = must(await rig.tryApply(plan, { details: { from: 'main' } })).entry
  const { entry } = must(await rig.store.commit(pending.id, { from: 'main', to: 'branch' }))
  expect(entry.files.map(({ kind, path }) => `${kind} ${path}`)).toEqual(['modify a', 'modify d/b', 'delete e/made'])
  rig.write({ same: 'mine' })
  const undo = must(await rig.store.planUndoRestore(entry.id)).plan
  expect(listed(undo)).toEqual(['modify a', 'modify d/b', 'create e/made'])
  const undone = await rig.apply(undo)
  expect(rig.tree()).toEqual({ ...after, same: after.same.replace('same', 'mine') })
  must(await rig.store.addHistory({ action: 'repair', workspace: rig.workspace, sessionId: 'main' }))
  expect(must(await rig.store.history({ workspace: rig.workspace })).entries).toMatchObject([
    { action: 'repair', files: [] },
    { action: 'undo-restore', undoes: entry.id },
    { action: 'undo', undoneBy: undone.id, details: { to: 'branch' } },
  ])
  expect(must(await rig.store.history({ workspace: rig.home })).entries).toEqual([])
})
