import fs from 'node:fs'
import { expect, test } from 'vitest'
import { listed, must, numbered, setUp } from '../workspace.fixture.ts'

const reviewOf = async (rig, ...ids: string[]) => must(await rig.store.review(rig.turns(ids))).review
const revertPlan = async (rig, ids: string[], piece?) => must(await rig.store.planRevert(rig.turns(ids), piece)).plan
const changedLines = ({ lines }) => lines.filter((line) => /^[+-]/.test(line))
const unticked = ({ files }) =>
  files.filter(({ selected }) => !selected).map((file) => file.doubt?.reason ?? 'conflict')

test("each hunk names the calls that wrote it, and the user's edits are apart", async () => {
  const rig = setUp({ a: numbered(30), mine: 'one\n' })
  const first = await rig.steps({ a: numbered(30, { 2: 'edit' }) }, 'sed -i 4s/.*/shell/ a')
  const second = await rig.steps('sed -i 20d a; sed -i 2s/.*/again/ a')
  rig.shell('sed -i 10s/.*/user/ a; echo two >> mine')
  const third = await rig.steps('echo last >> a')
  const { files, others } = await reviewOf(rig, first, second, third)
  const turnOf = (at) => [first, second, third].indexOf(files[0].authors[at].messageId) + 1
  expect(files).toMatchObject([{ path: 'a', kind: 'modify', added: 3, removed: 3 }])
  expect(files[0].hunks.map((hunk) => [changedLines(hunk), hunk.authors.map(turnOf), hunk.part])).toEqual([
    [['-line 2', '+again'], [1, 2], 0],
    [['-line 4', '+shell'], [1], 0],
    [['-line 20'], [2], 0],
    [['+last'], [3], 1],
  ])
  expect(files[0].authors[files[0].hunks[1].authors[0]].command).toBe('sed -i 4s/.*/shell/ a')
  expect(others.map(({ path, hunks }) => [path, ...hunks.flatMap(changedLines)])).toEqual([
    ['a', '-line 10', '+user'],
    ['mine', '+two'],
  ])
})

test('a hunk goes alone, is marked, is no edit of the user, and is no conflict for a later Undo', async () => {
  const rig = setUp()
  const first = await rig.steps({ a: numbered(12) })
  const second = await rig.steps({ a: numbered(12, { 2: 'debug', 4: 'fix' }) })
  const third = await rig.steps({ a: numbered(12, { 2: 'debug', 4: 'fix', 9: 'later' }) })
  const hunks = async () => (await reviewOf(rig, second)).files[0].hunks
  const { id } = await rig.apply(await revertPlan(rig, [second], { path: 'a', hunk: (await hunks())[0].id }))
  expect(rig.read('a')).toBe(numbered(12, { 4: 'fix', 9: 'later' }))
  expect((await hunks()).map(({ absence }) => absence)).toEqual(['reverted', undefined])
  const back = await rig.apply(must(await rig.store.planUndoRestore(id)).plan)
  expect((await hunks()).map(({ absence }) => absence)).toEqual([undefined, undefined])
  await rig.apply(must(await rig.store.planUndoRestore(back.id)).plan)
  expect((await reviewOf(rig, first, second, third)).others).toEqual([])
  const fourth = await rig.steps('echo end >> a')
  expect((await reviewOf(rig, first, second, third, fourth)).others).toEqual([])
  await rig.undo(first, second, third, fourth)
  expect(rig.tree()).toEqual({})
})

async function revertHunk(rig, ids: string[], at: number) {
  const [{ path, hunks }] = (await reviewOf(rig, ...ids)).files
  return rig.apply(await revertPlan(rig, ids, { path, hunk: hunks[at].id }))
}
const switchFiles = async (rig, from: string[], to: string[]) =>
  rig.apply(must(await rig.store.planSwitch(rig.turns(from), rig.turns(to))).plan)

test('equal hunks of two turns are told apart, and a file with no hunk left is reverted', async () => {
  const rig = setUp({ a: numbered(30) })
  const first = await rig.steps('sed -i "2a debug" a')
  const second = await rig.steps('sed -i "10a debug" a; sed -i "20a debug" a')
  await revertHunk(rig, [second], 0)
  const [{ hunks, absence }] = (await reviewOf(rig, first, second)).files
  expect([absence, hunks.map((hunk) => hunk.absence)]).toEqual([undefined, [undefined, 'reverted', undefined]])
  await revertHunk(rig, [first, second], 2)
  expect([(await reviewOf(rig, first)).absence, (await reviewOf(rig, second)).absence]).toEqual([undefined, 'reverted'])
})

test('what was reverted stays so when its attempt leaves the workspace and comes back', async () => {
  const rig = setUp({ a: numbered(12), b: 'b\n' })
  const other = await rig.steps({ a: numbered(12, { 2: 'other' }) })
  await rig.undo(other)
  const own = [await rig.steps({ a: numbered(12, { 2: 'debug', 5: 'debug', 8: 'fix' }), b: 'changed\n' })]
  own.push(await rig.steps('echo new > c'))
  await revertHunk(rig, [own[0]], 0)
  const { id } = await revertHunk(rig, [own[0]], 1)
  await rig.apply(await revertPlan(rig, [own[0]], { path: 'b' }))
  await rig.apply(await revertPlan(rig, [own[1]]))
  own.push(await rig.steps('sed -i 2s/.*/better/ a'))
  async function awayAndBack() {
    const before = rig.tree()
    await switchFiles(rig, own, [other])
    expect(rig.read('a')).toBe(numbered(12, { 2: 'other' }))
    expect((await reviewOf(rig, ...own)).files.map(({ absence }) => absence)).toEqual(['out', 'reverted', 'reverted'])
    await switchFiles(rig, [other], own)
    expect(rig.tree()).toEqual(before)
  }
  await awayAndBack()
  await rig.apply(must(await rig.store.planUndoRestore(id)).plan)
  await awayAndBack()
  expect(rig.read('a')).toBe(numbered(12, { 2: 'better', 5: 'debug', 8: 'fix' }))
})

test('a file that two attempts left alike belongs to the one in the workspace', async () => {
  const rig = setUp()
  const first = await rig.steps('echo same > same; echo 1 > own')
  await rig.undo(first)
  const second = await rig.steps('echo same > same; echo 2 > own')
  await switchFiles(rig, [second], [first])
  expect([(await reviewOf(rig, first)).absence, (await reviewOf(rig, second)).absence]).toEqual([undefined, 'out'])
  await rig.undo(first)
  expect(rig.tree()).toEqual({})
})

test('a file that was edited, and then moved with its folder, is not lost to a switch or after a revert', async () => {
  const rig = setUp({ 'lib/a': 'a\n', 'lib/b': 'b\n' })
  const before = rig.tree()
  const turn = await rig.steps('echo edit >> lib/a', 'mv lib pkg')
  const after = rig.tree()
  await switchFiles(rig, [turn], [])
  await switchFiles(rig, [], [turn])
  expect(rig.tree()).toEqual(after)
  await rig.apply(await revertPlan(rig, [turn], { path: 'pkg/a' }))
  await rig.apply(await revertPlan(rig, [turn]))
  expect([rig.tree(), (await reviewOf(rig, turn)).absence]).toEqual([before, 'reverted'])
})

test('reverting a file that was moved onto another brings back both', async () => {
  const rig = setUp({ a: 'a\n', b: 'b\n' })
  const before = rig.tree()
  await rig.apply(await revertPlan(rig, [await rig.steps('mv a b')], { path: 'a' }))
  expect(rig.tree()).toEqual(before)
})

test('a new file that was moved and then reverted does not come back with an Undo of the move', async () => {
  const rig = setUp()
  const [made, moved] = [await rig.steps('echo new > a'), await rig.steps('mv a b; echo c > c')]
  await rig.apply(await revertPlan(rig, [made]))
  expect(listed(await rig.plan(moved))).toEqual(['delete c'])
})

test.each([
  [['mv a n', 'echo more >> n'], { a: 'a\nmore\n', b: 'b\n' }],
  [['mv a b', 'echo more >> b'], { a: 'a\nmore\n', b: 'b\n' }],
  [['mv a n', 'mv n m', 'echo more >> m'], { a: 'a\nmore\n', m: undefined }],
  [['mv a lib/a', 'mv lib pkg', 'echo more >> pkg/a'], { a: 'a\nmore\n', 'pkg/x': 'x\n' }],
  [['mv lib pkg', 'echo more >> pkg/x; mv b pkg'], { 'lib/x': 'x\nmore\n', 'lib/b': 'b\n' }],
  [['mv lib pkg', 'mv pkg/x n'], { n: 'x\n', 'lib/x': undefined }],
  [['mv lib pkg', 'mv pkg/x n', 'echo more >> n'], { n: 'x\nmore\n', 'lib/x': undefined }],
  [['mv lib pkg', 'mv pkg/x pkg/z', 'echo more >> pkg/z'], { 'lib/z': 'x\nmore\n', 'lib/x': undefined }],
  [['mv lib pkg; echo more >> pkg/x', 'mv pkg/x n'], { n: 'x\n', 'lib/x': undefined }],
  [['mv lib pkg', 'mv pkg/x pkg/z', 'mv pkg src'], { 'lib/z': 'x\n', 'lib/x': undefined, 'src/z': undefined }],
  [['echo new > n', 'mv n b'], { b: 'b\n', n: undefined }],
  [['mv a n; echo other > n', 'echo again > a'], { a: 'again\n', n: undefined }],
  [['mv a n', 'mv n a'], { a: 'a\n', n: undefined }],
  [['mv a b', 'mv b n'], { a: 'a\n', b: 'b\n', n: undefined }],
  [['mv a n; mv n m', 'mv b m'], { a: undefined, m: 'b\n' }],
  [['mv b lib/b', 'mv lib pkg', 'mkdir lib; echo other > lib/b'], { b: 'b\n', 'lib/b': 'other\n', 'pkg/b': undefined }],
  [['rm -r lib; echo file > lib', 'mv lib n'], { 'lib/x': 'x\n', n: undefined }],
  [['echo new > n', 'mv n b', 'mv b n'], { b: 'b\n', n: undefined }],
])('with the first of these turns reverted, they leave whole and come back: %j', async (commands, files) => {
  const rig = setUp({ a: 'a\n', b: 'b\n', 'lib/x': 'x\n' })
  const [before, turns] = [rig.tree(), []]
  for (const command of commands) turns.push(await rig.steps(command))
  await rig.apply(await revertPlan(rig, [turns[0]]))
  for (const [path, text] of Object.entries(files)) expect(rig.exists(path) ? rig.read(path) : undefined).toBe(text)
  const reverted = rig.tree()
  await switchFiles(rig, turns, [])
  expect(rig.tree()).toEqual(before)
  await switchFiles(rig, [], turns)
  expect(rig.tree()).toEqual(reverted)
  await rig.undo(...turns)
  expect(rig.tree()).toEqual(before)
})

test.each([
  ['mv a b', 'mv b a'],
  ['rm -r lib', 'mv a lib'],
  ['mv a n', 'mv n a; echo other > n'],
  ['mv lib n', 'rm -r n; echo file > n; mkdir lib; echo other > lib/x', 'mv b lib/x'],
])('a turn that uses a name twice leaves whole and comes back: %s, %s', async (...commands) => {
  const rig = setUp({ a: 'a\n', b: 'b\n', 'lib/x': 'x\n' })
  const before = rig.tree()
  const turns = [await rig.steps(...commands)]
  const after = rig.tree()
  await switchFiles(rig, turns, [])
  expect(rig.tree()).toEqual(before)
  await switchFiles(rig, [], turns)
  expect(rig.tree()).toEqual(after)
})

test('a file is reverted without the one that had its name before', async () => {
  const rig = setUp({ a: 'a\n', b: 'b\n', c: 'c\n' })
  const before = rig.tree()
  const turn = await rig.steps('mv a c', 'mv b a')
  await rig.apply(await revertPlan(rig, [turn], { path: 'b' }))
  expect([rig.exists('a'), rig.read('b'), rig.read('c')]).toEqual([false, 'b\n', 'a\n'])
  await rig.undo(turn)
  expect(rig.tree()).toEqual(before)
})

test("a second file that was moved from one name is not taken for the user's", async () => {
  const rig = setUp({ a: 'a\n' })
  const turn = await rig.steps('mv a b', 'echo other > a', 'mv a c')
  expect((await reviewOf(rig, turn)).others).toEqual([])
})

test('a moved file that a later turn deleted comes back only if it is ticked', async () => {
  const rig = setUp({ a: 'a\n' })
  const turn = await rig.steps('mv a b')
  await rig.steps('mv b c', 'rm c')
  const plan = await revertPlan(rig, [turn])
  expect(plan.files).toMatchObject([{ path: 'a', selected: false, doubt: { reason: 'deleted-later' } }])
  await rig.apply(plan, { paths: ['a'] })
  expect(rig.read('a')).toBe('a\n')
})

test('an edit is reverted in the file that was moved, not in a like one under its old name', async () => {
  const rig = setUp({ a: numbered(12) })
  const turn = await rig.steps({ a: numbered(12, { 2: 'agent' }) })
  await rig.steps('mv a b', { a: numbered(12, { 2: 'agent', 9: 'other' }) })
  await rig.apply(await revertPlan(rig, [turn]))
  expect([rig.read('a'), rig.read('b')]).toEqual([numbered(12, { 2: 'agent', 9: 'other' }), numbered(12)])
})

test.each([
  ['mv lib src; mv src/a src/b', 'src/b'],
  ['mv lib/a b; mv lib src', 'b'],
  ['mv lib src; mv src/a src/b; sed -i s/never/ever/ src/b', 'src/b'],
  ['mv lib src; mkdir src/deep; mv src/a src/deep; mv c src', 'src/deep/a'],
])('a file is followed that moves in the same command as its folder: %s', async (command, place) => {
  const rig = setUp({ 'lib/a': numbered(12), 'lib/k': 'k', c: 'c' })
  const before = rig.tree()
  const turns = [await rig.steps({ 'lib/a': numbered(12, { 2: 'agent' }) }), await rig.steps(command)]
  expect((await reviewOf(rig, turns[1])).files).toContainEqual(
    expect.objectContaining({ path: place, added: 0, removed: 0 }),
  )
  rig.write({ [place]: numbered(12, { 2: 'agent', 11: 'user' }) })
  await rig.apply(await revertPlan(rig, [turns[0]]))
  expect(rig.read(place)).toBe(numbered(12, { 11: 'user' }))
  await rig.undo(turns[1])
  expect(rig.tree()).toEqual({ ...before, 'lib/a': `file 644 ${numbered(12, { 11: 'user' })}` })
})

test("another attempt's work is not listed as the user's after a switch", async () => {
  const rig = setUp({ 'lib/k': numbered(12) })
  const first = await rig.steps('mv lib src')
  await rig.undo(first)
  const second = await rig.steps('mv lib src')
  rig.write({ 'src/k': numbered(12, { 3: 'user' }) })
  await switchFiles(rig, [second], [first])
  const { others } = must(await rig.store.review(rig.turns([first, await rig.steps('echo n > n')]))).review
  expect(others).toMatchObject([{ path: 'src/k', added: 1, removed: 1 }])
})

test('the history lists a moved file once', async () => {
  const rig = setUp({ 'lib/a': 'a', 'lib/b': 'b' })
  const { files } = await rig.undo(await rig.steps('mv lib src; echo n > n'))
  expect(files.map(({ path }) => path)).toEqual(['n', 'src/a → lib/a', 'src/b → lib/b'])
})

test('a later edit of a new file is not merged into the file that it was moved over', async () => {
  const rig = setUp({ a: numbered(12) })
  const turn = await rig.steps('echo new > n')
  await rig.steps('mv n a', 'echo more >> a')
  expect((await revertPlan(rig, [turn])).files).toMatchObject([{ path: 'a', selected: false, conflict: {} }])
})

test('Undo brings back both files after a hunk was reverted in one that the other had overwritten', async () => {
  const rig = setUp({ a: 'a\n', b: 'b\n' })
  const before = rig.tree()
  const turn = await rig.steps('mv a b', 'chmod 755 b')
  const { path, hunks } = (await reviewOf(rig, turn)).files[1]
  await rig.apply(await revertPlan(rig, [turn], { path, hunk: hunks[0].id }))
  await rig.undo(turn)
  expect(rig.tree()).toEqual(before)
})

test('a folder that was made in the place of another, and then moved, comes back at its last place', async () => {
  const rig = setUp({ 'lib/b': 'b' })
  const turns = [await rig.steps('mv lib old'), await rig.steps('mkdir lib; echo a > lib/a', 'mv lib pkg')]
  const after = rig.tree()
  await switchFiles(rig, turns, [])
  await switchFiles(rig, [], turns)
  expect(rig.tree()).toEqual(after)
})

test('the hunk of a file that became a link brings back the file', async () => {
  const rig = setUp({ a: 'text\n' })
  const before = rig.tree()
  await revertHunk(rig, [await rig.steps('ln -sf elsewhere a')], 0)
  expect(rig.tree()).toEqual(before)
})

test('a real clash is a conflict, and nothing changes by default', async () => {
  const rig = setUp({ a: numbered(5) })
  const first = await rig.steps({ a: numbered(5, { 2: 'first' }) })
  await rig.steps({ a: numbered(5, { 2: 'second' }) })
  const { files } = await revertPlan(rig, [first])
  expect(files).toMatchObject([{ selected: false, conflict: { regions: [{ current: 'second\n', base: 'first\n' }] } }])
})

test('a revert follows the moves of later turns and of earlier reverts', async () => {
  const rig = setUp({ 'lib/a': numbered(12), 'lib/b': 'b' })
  const edit = await rig.steps('sed -i 2s/.*/first/ lib/a; echo new > lib/new; rm lib/b')
  const move = await rig.steps('mv lib pkg')
  const last = await rig.steps('sed -i 9s/.*/last/ pkg/a')
  await rig.apply(await revertPlan(rig, [edit]))
  expect([rig.read('pkg/a'), fs.readdirSync(rig.at('pkg'))]).toEqual([numbered(12, { 9: 'last' }), ['a', 'b']])
  await rig.apply(await revertPlan(rig, [move]))
  await rig.apply(await revertPlan(rig, [last]))
  expect([rig.read('lib/a'), rig.read('lib/b'), rig.exists('pkg')]).toEqual([numbered(12), 'b', false])
})

test('a file goes back alone, but not if it holds the last copy of what stays deleted', async () => {
  const rig = setUp({ a: 'first\n', b: numbered(4), c: 'only\n' })
  const turn = await rig.steps('echo changed > a; mv b moved', 'gzip c')
  expect(listed(await revertPlan(rig, [turn], { path: 'moved' }))).toEqual(['modify moved → b'])
  expect(unticked(await revertPlan(rig, [turn], { path: 'c.gz' }))).toEqual(['last-copy'])
  await rig.apply(await revertPlan(rig, [turn], { path: 'a' }))
  expect([rig.read('a'), rig.exists('moved')]).toEqual(['first\n', true])
  const [{ files }] = must(await rig.store.countChanges(rig.workspace, 'main', [[turn]])).counts
  expect(files.items).toMatchObject([
    { path: 'a', absence: 'reverted', added: 1, removed: 1 },
    { path: 'c', kind: 'delete', absence: undefined },
    { path: 'c.gz', omitted: 'binary' },
    { path: 'moved', movedFrom: 'b', added: 0 },
  ])
  expect(await rig.store.planRevert(rig.turns([turn]), { path: 'a', hunk: 'none' })).toMatchObject({ ok: false })
})

test("a patch holds the chosen hunks, none of the user's edits and no ignored file, from the repository's top", async () => {
  const rig = setUp({ '.gitignore': '.env\n', a: numbered(30) })
  rig.shell('cp -r . ../before; git init -q ..')
  const first = await rig.steps({ a: numbered(30, { 2: 'debug', 4: 'fix' }), '.env': 'secret\n' })
  rig.shell('sed -i 15s/.*/user/ a')
  const second = await rig.steps('sed -i 17s/.*/later/ a')
  const { files } = await reviewOf(rig, first, second)
  expect(files.map(({ path, isPrivate }) => [path, isPrivate])).toEqual([
    ['.env', true],
    ['a', false],
  ])
  const selection = [{ path: '.env' }, { path: 'a', without: [files[1].hunks[0].id] }]
  const { base64, leftOut } = must(await rig.store.patch(rig.turns([first, second]), selection)).patch
  rig.write({ '../patch': Buffer.from(base64, 'base64') })
  rig.shell('cp ../before/a a; rm .env; git apply ../patch')
  expect([rig.read('a'), rig.exists('.env'), leftOut]).toEqual([
    numbered(30, { 4: 'fix', 17: 'later' }),
    false,
    ['.env'],
  ])
})
