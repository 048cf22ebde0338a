import { expect, test } from 'vitest'
import { listed, must, numbered, setUp } from '../workspace.fixture.ts'

test('the preview is plain JSON, with deletions first and a diff for each file', async () => {
  const rig = setUp({ a: 'one\ntwo\n', b: 'gone', image: Buffer.from([0, 1]) })
  const plan = await rig.plan(await rig.turn('printf "one\\n2\\n" > a; rm b; mkdir z; echo new > z/new; echo > image'))
  expect(JSON.parse(JSON.stringify(plan))).toStrictEqual(plan)
  expect(listed(plan)).toEqual(['delete z/new', 'modify a', 'modify image', 'create b'])
  expect(plan.files.map(({ diff }) => diff)).toMatchObject([
    { hunks: [{ lines: ['-new'] }], added: 0, removed: 1 },
    { hunks: [{ lines: [' one', '-2', '+two'] }], added: 1, removed: 1 },
    { omitted: 'binary' },
    { hunks: [{ lines: ['+gone', '\\ No newline at end of file'] }], added: 1, removed: 0 },
  ])
})

test('a large preview defers diffs, and gives them on request', async () => {
  const rig = setUp()
  const large = Array.from({ length: 7 }, (_, n) => [`f${n}`, `${String(n).repeat(1_900_000)}\n`])
  const plan = await rig.plan(await rig.turn(Object.fromEntries(large)))
  const deferred = plan.files.find(({ diff }) => diff.omitted === 'deferred')
  expect(must(await rig.store.diff(plan.id, deferred.path)).diff).toMatchObject({ removed: 1 })
})

test('a changed .gitignore exposes nothing to deletion', async () => {
  const rig = setUp({ '.gitignore': 'data/\n.env\n', 'data/db': 'rows', '.env': 'key', notes: '1' })
  const plan = await rig.plan(await rig.turn({ '.gitignore': 'notes\nout/\n', notes: '2', 'out/o': 'built' }))
  expect(listed(plan)).toEqual(['modify .gitignore', 'modify notes'])
  expect(plan.notCovered.items.map(({ path }) => path)).toEqual(['data', 'out'])
  await rig.apply(plan)
  expect(['data/db', '.env', 'notes', 'out/o'].map(rig.read)).toEqual(['rows', 'key', '1', 'built'])
})

test("the user's edits between and after turns stay, merged where they share a file", async () => {
  const rig = setUp({ shared: numbered(20), mine: '0' })
  const first = await rig.turn({ shared: numbered(20, { 2: 'agent' }), 'dir/made': '1' })
  rig.write({ shared: numbered(20, { 2: 'agent', 8: 'user' }), mine: '1' })
  const second = await rig.turn({ shared: numbered(20, { 2: 'agent again', 8: 'user', 20: 'agent' }) })
  rig.shell('echo appended >> shared; chmod 700 shared; echo 1 > dir/added')
  const plan = await rig.plan(first, second)
  expect(plan.files).toMatchObject([{ path: 'dir/made' }, { path: 'shared', merged: true, selected: true }])
  expect(plan.kept.items).toEqual(['dir/added', 'mine', 'shared'].map((path) => ({ path, sessionIds: [] })))
  await rig.apply(plan)
  expect(rig.tree().shared).toBe(`file 700 ${numbered(20, { 8: 'user' })}appended\n`)
  expect(Object.keys(rig.tree())).toEqual(['dir', 'dir/added', 'mine', 'shared'])
})

test.each([
  ['keep', numbered(20, { 2: 'user', 10: 'agent', 18: 'user' })],
  ['merge', numbered(20, { 18: 'user' })],
  ['restore', numbered(20)],
])('a real conflict waits for a choice: %s', async (choice, expected) => {
  const rig = setUp({ a: numbered(20) })
  const turn = await rig.turn({ a: numbered(20, { 2: 'agent', 10: 'agent' }) })
  rig.write({ a: numbered(20, { 2: 'user', 10: 'agent', 18: 'user' }) })
  const plan = await rig.plan(turn)
  const regions = [{ line: 2, current: 'user\n', base: 'agent\n', checkpoint: 'line 2\n' }]
  expect(plan.files).toMatchObject([{ selected: false, conflict: { regions, merge: { diff: { added: 2 } } } }])
  expect(await rig.tryApply(plan, { paths: ['a'] })).toMatchObject({ code: 'bad-request', paths: ['a'] })
  await rig.apply(plan, { choices: { a: choice } })
  expect(rig.read('a')).toBe(expected)
})

test('by default a file that the user edited, removed or made again after the turn is left', async () => {
  const rig = setUp({ edited: '1', deleted: '1', binary: Buffer.from([0, 1]) })
  const turn = await rig.turn('echo 2 > made; echo 2 > edited; rm deleted; printf "\\0002" > binary')
  rig.shell('echo mine >> made; rm edited; echo mine > deleted; printf "\\0003" > binary')
  const mine = rig.tree()
  const plan = await rig.plan(turn)
  expect(plan.files.map(({ conflict }) => conflict)).toEqual(Array(4).fill({ regions: [] }))
  await rig.apply(plan)
  expect(rig.tree()).toEqual(mine)
})

test("another session's change to the same file stays", async () => {
  const rig = setUp({ a: numbered(9) })
  const turn = await rig.turn({ a: numbered(9, { 1: 'main' }) })
  await rig.turn({ a: numbered(9, { 1: 'main', 9: 'other' }) }, 'other')
  const plan = await rig.plan(turn)
  expect(plan.kept.items).toEqual([{ path: 'a', sessionIds: ['other'] }])
  await rig.apply(plan)
  expect(rig.read('a')).toBe(numbered(9, { 9: 'other' }))
})

test('a session whose change was taken back is not named for what the user saved', async () => {
  const rig = setUp({ a: numbered(9) })
  const turn = await rig.turn({ b: 'main' })
  rig.write({ a: numbered(9, { 1: 'user' }) })
  await rig.apply(await rig.plan(await rig.turn({ a: numbered(9, { 1: 'user', 9: 'other' }) }, 'other')))
  expect((await rig.plan(turn)).kept.items).toEqual([{ path: 'a', sessionIds: [] }])
})

test("what changed while two sessions' commands ran is asked about, unless one call alone names it", async () => {
  const rig = setUp()
  const turn = await rig.turn(async () => {
    rig.write({ early: '1' })
    await rig.turn({ during: '1' }, 'other')
  })
  const doubt = { reason: 'overlap', sessionIds: ['other'] }
  expect((await rig.plan(turn)).files).toMatchObject([
    { path: 'during', selected: false, doubt },
    { path: 'early', selected: true },
  ])

  await rig.begin('other')
  const end = await rig.start({ sessionId: 'other', text: 'sleep 1' })
  const named = await rig.steps('echo 1 > named', { edited: '1' })
  await end()
  expect((await rig.plan(named)).files.map(({ selected }) => selected)).toEqual([true, true])
})

test('a turn whose end was never captured is asked about', async () => {
  const rig = setUp({ a: '0' })
  const first = await rig.turn({ a: '1' })
  const killed = await rig.begin()
  await rig.start()
  await rig.store.close()
  rig.write({ maybeMine: '1' })
  const plan = await rig.plan(first, killed, 'never-recorded')
  expect(plan.files).toMatchObject([{ selected: false, doubt: { reason: 'incomplete-turn' } }, { selected: true }])
  expect(plan.warnings.map(({ messageId }) => messageId)).toEqual([killed, 'never-recorded'])
  expect(plan.runningSessionIds).toEqual([])
})

test('an ignored file that was edited in a killed turn can still be restored', async () => {
  const rig = setUp({ '.gitignore': '.env', '.env': 'old' })
  const killed = await rig.begin()
  await rig.start({ kind: 'edit', paths: ['.env'] })
  rig.write({ '.env': 'new' })
  await rig.store.close()
  await rig.apply(await rig.plan(killed), { paths: ['.env'] })
  expect(rig.read('.env')).toBe('old')
})

test('a branch inherits checkpoints; an older prompt, or another folder, has none and is told why', async () => {
  const rig = setUp()
  const inherited = await rig.turn({ a: '1' }, 'parent')
  expect(listed(await rig.plan(inherited, await rig.turn({ b: '1' })))).toEqual(['delete a', 'delete b'])
  const none = { code: 'no-checkpoint', message: expect.stringContaining('not running') }
  expect(await rig.store.planUndo(rig.turns(['older', inherited]))).toMatchObject(none)
  expect(await rig.store.planUndo({ ...rig.turns([inherited]), workspace: rig.home })).toMatchObject(none)
})

test.each([true, false])('attempts can be compared and switched (files reset between them: %s)', async (reset) => {
  const rig = setUp({ shared: numbered(20) })
  const a = rig.turns([await rig.turn('sed -i.bak "s/^line 2$/A/" shared; mv shared.bak onlyA', 'a')], 'a')
  const afterA = rig.tree()
  if (reset) await rig.undo(...a.messageIds)
  const b = rig.turns([await rig.turn('sed -i.bak "s/^line 9$/B/" shared; mv shared.bak onlyB', 'b')], 'b')
  const { comparison } = must(await rig.store.compare(a, b))
  expect(listed(comparison)).toEqual([...(reset ? ['delete onlyA'] : []), 'modify shared', 'create onlyB'])
  expect(await rig.tryApply(comparison)).toMatchObject({ code: 'bad-request' })

  rig.shell('echo mine >> shared')
  const afterB = rig.tree()
  await rig.apply(must(await rig.store.planSwitch(b, a)).plan)
  expect(rig.tree()).toEqual({ ...afterA, shared: `${afterA.shared}mine\n` })
  await rig.apply(must(await rig.store.planSwitch(a, b)).plan)
  expect(rig.tree()).toEqual(afterB)
})

test('an attempt that has no turn yet stands for the files before the other', async () => {
  const rig = setUp({ a: 'old\n' })
  const before = rig.tree()
  const [done, none] = [rig.turns([await rig.turn({ a: 'new\n', b: '' })]), rig.turns([])]
  const after = rig.tree()
  expect(listed(must(await rig.store.compare(none, done)).comparison)).toEqual(['modify a', 'create b'])
  await rig.apply(must(await rig.store.planSwitch(done, none)).plan)
  expect(rig.tree()).toEqual(before)
  await rig.apply(must(await rig.store.planSwitch(none, done)).plan)
  expect(rig.tree()).toEqual(after)
})

test('the diff of a file in another encoding shows the lines that changed', async () => {
  const rig = setUp({ latin: Buffer.from('a\ncaf\xe9\n', 'latin1'), utf8: 'a\n中\n' })
  const { files } = await rig.plan(await rig.turn({ latin: Buffer.from('a\ncaf\xe8\n', 'latin1'), utf8: 'a\n文\n' }))
  expect(files.map(({ diff }) => diff.hunks[0]?.lines)).toEqual([
    [' a', '-caf\ufffd', '+caf\ufffd'],
    [' a', '-文', '+中'],
  ])
})

test('a file that the turn moved in from outside is not thrown away by default, and one from inside goes back', async () => {
  const rig = setUp({ '.gitignore': '.env\n/data\n', '.env': 'key', 'data/a/b': 'rows', old: '1', target: '2' })
  rig.write({ '../download': 'only copy', '../report': 'only one', '../template': 'copied', '../linked': 'shared' })
  const written = Date.now()
  await expect.poll(() => Date.now() - written).toBeGreaterThan(100)
  const moves = 'mv .env settings; mv data kept; mv ../download .; mv ../report target'
  const plan = await rig.plan(
    await rig.turn(`${moves}; mv old new; cp -p ../template ../.x; mv ../.x copy; ln ../linked .`),
  )
  const doubted = plan.files.filter(({ doubt }) => doubt?.reason === 'moved-in').map(({ path }) => path)
  expect(doubted).toEqual(['download', 'target'])
  await rig.apply(plan)
  expect([...doubted, '.env', 'data/a/b'].map(rig.read)).toEqual(['only copy', 'only one', 'key', 'rows'])
  expect(['old', 'new', 'copy', 'linked', 'kept', 'settings'].filter(rig.exists)).toEqual(['old'])
})
