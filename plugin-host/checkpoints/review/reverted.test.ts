// What follows a revert: the list of changes, patches, and restores that build on it.
import fs from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { must, numbered, readTree, setUp } from '../workspace.fixture.ts'

const PROJECT = { 'lib/cart': numbered(14), 'lib/price': 'price\n', 'lib/tax': 'tax\n' }
const reviewOf = async (rig, ids: string[]) => must(await rig.store.review(rig.turns(ids))).review
const revertPlan = async (rig, id: string, piece?) => must(await rig.store.planRevert(rig.turns([id]), piece)).plan
const revert = async (rig, id: string, piece?) => rig.apply(await revertPlan(rig, id, piece))
const undoRestore = async (rig, { id }) => rig.apply(must(await rig.store.planUndoRestore(id)).plan)

async function play(commands: string[]) {
  const [rig, ids] = [setUp(PROJECT), []]
  fs.cpSync(rig.workspace, join(rig.home, 'copy'), { recursive: true })
  for (const command of commands) ids.push(await rig.steps(command))
  return { rig, ids }
}

/** With the default ticks, on the files as they were before the turns. */
async function expectPatchGivesWorkspace(rig, ids: string[]) {
  const { files, others } = await reviewOf(rig, ids)
  expect(others).toEqual([])
  const ticked = files.filter(({ absence }) => absence !== 'reverted').map(({ path }) => ({ path }))
  const { base64 } = must(await rig.store.patch(rig.turns(ids), ticked)).patch
  rig.write({ '../patch': Buffer.from(base64, 'base64') })
  rig.shell('cd ../copy; git apply ../patch')
  expect(readTree(join(rig.home, 'copy'))).toEqual(rig.tree())
}

test.each([
  [['mv lib src', 'sed -i 2s/.*/two/ src/cart; echo new > src/new'], 0, []],
  [['mv lib src', 'mv src/cart src/basket; echo more >> src/basket'], 0, ['echo last >> lib/basket; echo x > lib/x']],
  [['sed -i 2s/.*/two/ lib/cart', 'mv lib src', 'rm src/tax'], 1, ['mv lib/price price']],
  [['mv lib/cart cart', 'echo more >> cart'], 0, ['sed -i 2s/.*/two/ lib/cart']],
  [['mv lib/cart lib/basket', 'mv lib src'], 0, ['echo more >> src/cart']],
  [['rm lib/tax', 'mv lib src'], 0, []],
  [['rm lib/tax', 'mv lib src', 'mv src pkg'], 0, ['echo more >> pkg/tax']],
  [['rm lib/tax'], 0, ['mv lib src']],
  [['echo new > lib/new', 'mv lib src'], 0, []],
  [['sed -i 1iA lib/cart', 'rm lib/cart'], 1, ['echo more >> lib/cart']],
  [['sed -i 1iA lib/cart; mv lib src', 'sed -i 1cB src/cart'], 1, []],
  [['mv lib src', 'echo more >> src/cart'], 0, ['mv lib src']],
  [['sed -i 2s/.*/debug/ lib/cart', 'sed -i 3s/.*/fix/ lib/cart'], 0, []],
  [['sed -i 2s/.*/fix/ lib/cart', 'sed -i 3s/.*/debug/ lib/cart'], 1, ['echo more >> lib/cart']],
])('the patch of %j leaves out turn %i once it is reverted, with %j after', async (commands, at, later) => {
  const { rig, ids } = await play(commands)
  await revert(rig, ids[at])
  for (const command of later) ids.push(await rig.steps(command))
  await expectPatchGivesWorkspace(rig, ids)
})

test('a reverted hunk is marked and left out, though a later turn changed the next line', async () => {
  const { rig, ids } = await play(['sed -i "2s/.*/debug/; 12s/.*/kept/" lib/cart', 'sed -i 3s/.*/fix/ lib/cart'])
  const [debug] = (await reviewOf(rig, [ids[0]])).files[0].hunks
  await revert(rig, ids[0], { path: 'lib/cart', hunk: debug.id })
  const [{ hunks }] = (await reviewOf(rig, ids)).files
  expect(hunks.map(({ absence }) => absence)).toEqual(['reverted', undefined, undefined])
  await expectPatchGivesWorkspace(rig, ids)
  expect(rig.read('lib/cart')).toBe(numbered(14, { 3: 'fix', 12: 'kept' }))
})

test('a file and a hunk are reverted from a range in which their folder was moved and put back', async () => {
  const { rig, ids } = await play(['mv lib src', 'sed -i "2s/.*/a/; 12s/.*/b/" src/cart; echo more >> src/tax'])
  await revert(rig, ids[0])
  const [{ path, hunks }] = (await reviewOf(rig, ids)).files
  for (const piece of [{ path, hunk: hunks[0].id }, { path: 'lib/tax' }])
    await rig.apply(must(await rig.store.planRevert(rig.turns(ids), piece)).plan)
  expect([rig.read('lib/cart'), rig.read('lib/tax')]).toEqual([numbered(14, { 12: 'b' }), 'tax\n'])
})

test('an attempt comes back whole after a retry that moved its folder again', async () => {
  const { rig, ids } = await play(['mv lib src', 'mv src/cart src/basket'])
  ids.push(await rig.steps({ 'src/basket': numbered(14, { 2: 'two' }) }))
  await revert(rig, ids[0])
  const reverted = rig.tree()
  await rig.undo(...ids)
  const retry = await rig.steps('mv lib src')
  await rig.apply(must(await rig.store.planSwitch(rig.turns([retry]), rig.turns(ids))).plan)
  expect(rig.tree()).toEqual(reverted)
})

test.each([
  [0, 1],
  [1, 0],
])('two reverts are undone in any order: %i, %i', async (...order) => {
  const { rig, ids } = await play([
    'mv lib src',
    'sed -i 2d src/cart; echo n > src/new; rm src/price; mv src/tax src/vat',
  ])
  rig.shell('echo mine >> src/cart')
  const tree = rig.tree()
  const reverts = [await revert(rig, ids[0]), await revert(rig, ids[1])]
  for (const at of order) await undoRestore(rig, reverts[at])
  expect(rig.tree()).toEqual(tree)
  await rig.undo(...ids)
  expect(Object.keys(rig.tree())).toEqual(['lib', ...Object.keys(PROJECT)])
})

test('a revert is undone in a folder that has since been moved, or put back', async () => {
  const { rig, ids } = await play(['mv lib src', 'echo more >> src/tax', 'echo more >> src/price'])
  const reverts = [await revert(rig, ids[1]), await revert(rig, ids[2])]
  await revert(rig, ids[0])
  await undoRestore(rig, reverts[0])
  await rig.steps('mv lib pkg')
  await undoRestore(rig, reverts[1])
  expect([rig.read('pkg/tax'), rig.read('pkg/price')]).toEqual(['tax\nmore\n', 'price\nmore\n'])
})

test('the changes that stay are files that someone changed, where they are now', async () => {
  const { rig, ids } = await play(['mv lib src', 'mv src/cart src/basket; echo more >> src/basket'])
  rig.shell('echo mine >> src/tax')
  const plan = await revertPlan(rig, ids[0])
  expect(plan.files).toMatchObject([{ movedFiles: 3 }])
  expect(plan.kept.items).toEqual([
    { path: 'src/basket', sessionIds: ['main'] },
    { path: 'src/tax', sessionIds: [] },
  ])
  await rig.apply(plan)
  expect((await rig.plan(ids[1])).kept.items.map(({ path }) => path)).not.toContain('lib/price')
})

test('to revert one file of a moved folder offers the folder, and says so', async () => {
  const { rig, ids } = await play(['mv lib src'])
  const { files } = await revertPlan(rig, ids[0], { path: 'src/tax' })
  expect(files).toMatchObject([{ path: 'src → lib', selected: false, doubt: { reason: 'with-folder' } }])
})

test("after a folder's move is reverted, a preview still says who changed its files", async () => {
  const { rig, ids } = await play(['echo first > notes', 'mv lib src', 'echo agent > src/new'])
  rig.shell('echo mine >> src/price')
  await revert(rig, ids[1])
  expect((await revertPlan(rig, ids[0])).kept.items).toEqual([
    { path: 'lib/new', sessionIds: ['main'] },
    { path: 'lib/price', sessionIds: [] },
  ])
})
