// A moved file or folder goes back whole.
import { expect, test } from 'vitest'
import { fsError, interceptFs, listed, must, numbered, setUp } from '../workspace.fixture.ts'
import { LARGE, LIMITS } from './plan.fixture.ts'

function library() {
  const files = {
    '.gitignore': 'out/\n/hidden\n',
    'lib/a': numbered(12),
    'lib/big': LARGE,
    'lib/out/o': 'o',
    'lib/out/deep/p': 'p',
    other: '1',
  }
  const rig = setUp(files, LIMITS)
  rig.shell('git init -q --template= lib')
  return rig
}

test.each([
  ['mv lib pkg'],
  ['mv lib hidden'],
  ['mkdir -p x/y; mv lib x/y/z; echo more >> x/y/z/a; echo new > x/y/z/new'],
  ['mv lib pkg', 'mv pkg/big big', { 'pkg/out/o': 'edited' }, 'mv pkg last; rm last/a'],
  [{ 'lib/out/o': 'edited' }, 'mv lib pkg', 'mkdir lib; echo shim > lib/a'],
  ['mv lib pkg; mkdir lib; echo shim > lib/a'],
  ['mv lib/big other'],
  ['mv other moved', 'rm moved'],
  ['mv other lib/a', 'rm lib/a'],
  ['mv other moved', 'rm moved', 'head -c 9 /dev/zero > binary'],
  ['mv other lib/out/o'],
  ['mv lib/big t', 'mv other lib/big', 'mv t other'],
])('a move goes back whole, and can be made again: %j', async (...calls) => {
  const rig = library()
  const before = rig.tree()
  const turn = await rig.steps(...calls)
  const after = rig.tree()
  const pending = must(await rig.tryApply(await rig.plan(turn))).entry
  expect(rig.tree()).toEqual(before)
  expect(must(await rig.store.revert(pending.id)).left).toEqual([])
  expect(rig.tree()).toEqual(after)
  const { id } = await rig.undo(turn)
  await rig.apply(must(await rig.store.planUndoRestore(id)).plan)
  expect(rig.tree()).toEqual(after)
  await rig.undo(turn)
  expect(rig.tree()).toEqual(before)
})

test("a moved folder is one row, and takes the user's edits and files along", async () => {
  const rig = library()
  const turn = await rig.steps('mv lib pkg', { 'pkg/a': numbered(12, { 2: 'agent' }) })
  rig.write({ 'pkg/a': numbered(12, { 2: 'agent', 11: 'user' }), 'pkg/mine': 'mine' })
  const plan = await rig.plan(turn)
  expect(listed(plan)).toEqual(['modify pkg → lib', 'modify pkg/a'])
  expect(plan.notCovered.items).toEqual([])
  await rig.apply(plan)
  expect([rig.read('lib/a'), rig.read('lib/mine'), rig.exists('pkg')]).toEqual([
    numbered(12, { 11: 'user' }),
    'mine',
    false,
  ])
})

test('a file that was made and then moved comes back with its attempt', async () => {
  const rig = setUp()
  const turn = await rig.steps('echo made > a', 'mv a b')
  const after = rig.tree()
  await rig.undo(turn)
  await rig.apply(must(await rig.store.planSwitch(rig.turns([]), rig.turns([turn]))).plan)
  expect(rig.tree()).toEqual(after)
})

test('a file comes back at a path that a move has since filled and emptied', async () => {
  const rig = setUp({ a: 'a', 'lib/b': 'b' })
  const before = rig.tree()
  await rig.undo(await rig.steps('rm -r lib; : > lib', 'mv lib moved', 'mkdir lib', 'mv a lib/b'))
  expect(rig.tree()).toEqual(before)
})

test('a folder whose old place is taken is not split', async () => {
  const rig = library()
  const turn = await rig.turn('mv lib pkg')
  rig.write({ 'lib/mine': 'mine' })
  const mine = rig.tree()
  await rig.undo(turn)
  expect(rig.tree()).toEqual(mine)
})

test('a move that fails midway is put back', async () => {
  const rig = library()
  const turn = await rig.turn('mv lib pkg')
  const after = rig.tree()
  const stop = interceptFs('renameSync', (real, from, to) => {
    if (to !== rig.at('lib/big')) return real(from, to)
    stop()
    throw fsError('EIO')
  })
  expect(await rig.tryApply(await rig.plan(turn))).toMatchObject({ code: 'failed' })
  expect(rig.tree()).toEqual(after)
})

test.each([
  ['mv a b', 'b'],
  ['cp a b; rm a', 'b'],
  ['gzip a', 'a'],
  ['base64 a > b; rm a', 'a'],
])("the user's text in an agent's file outlives %s", async (command, place) => {
  const rig = setUp()
  const first = await rig.turn({ a: 'agent\n' })
  rig.write({ a: 'user\n' })
  const second = await rig.turn(command)
  await rig.undo(first, second)
  expect(rig.tree()).toEqual({ [place]: 'file 644 user\n' })
})

test.each(['mv a b; sed -i 2s/.*/agent/ b', 'sed 2s/.*/agent/ a > b; rm a'])(
  "a file that was moved and rewritten goes back with the user's edit: %s",
  async (command) => {
    const rig = setUp({ a: numbered(12) })
    const turn = await rig.turn(command)
    rig.write({ b: numbered(12, { 2: 'agent', 11: 'user' }) })
    const after = rig.tree()
    const { id } = await rig.undo(turn)
    expect([rig.read('a'), rig.exists('b')]).toEqual([numbered(12, { 11: 'user' }), false])
    await rig.apply(must(await rig.store.planUndoRestore(id)).plan)
    expect(rig.tree()).toEqual(after)
  },
)
