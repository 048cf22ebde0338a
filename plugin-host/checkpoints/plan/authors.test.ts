import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { listed, must, numbered, setUp } from '../workspace.fixture.ts'

test("what changes between calls is the user's, also in the same file", async () => {
  const rig = setUp({ a: numbered(12) })
  const turn = await rig.steps(
    { a: numbered(12, { 2: 'agent' }), 'd/made': '1' },
    () => rig.write({ a: numbered(12, { 2: 'agent', 11: 'user' }), 'd/saved': '1' }),
    'sed -i "s/^line 5$/shell/" a',
    () => rig.write({ late: '1' }),
  )
  const plan = await rig.plan(turn)
  expect(plan.files).toMatchObject([
    { path: 'd/made', commands: [] },
    { path: 'a', byEditTool: true, commands: [expect.stringContaining('sed')] },
  ])
  expect(plan.kept.items.map(({ path }) => path)).toEqual(['a', 'd/saved', 'late'])
  await rig.apply(plan)
  expect([rig.read('a'), Object.keys(rig.tree())]).toEqual([
    numbered(12, { 11: 'user' }),
    ['a', 'd', 'd/saved', 'late'],
  ])
})

test('a file that changes in the middle of a long command is in doubt, unless the command names it', async () => {
  const rig = setUp({ 'src/mine': '0' })
  const turn = await rig.begin()
  const end = await rig.start({ text: 'test src > report.txt' })
  await sleep(500)
  rig.write({ 'src/mine': '1', 'report.txt': '1' })
  await sleep(1100)
  await end()
  await rig.end()
  expect((await rig.plan(turn)).files).toMatchObject([
    { path: 'report.txt', selected: true },
    { path: 'src/mine', selected: false, doubt: { reason: 'long-command', command: 'test src > report.txt' } },
  ])
})

test("a job's changes are in doubt, also after its turn, and can be taken back with the others", async () => {
  const rig = setUp({ a: numbered(12) })
  const turn = await rig.begin()
  await rig.call({ a: numbered(12, { 2: 'agent' }) })
  const end = await rig.start({ kind: 'job', text: 'serve' })
  await rig.end()
  rig.write({ a: numbered(12, { 2: 'agent', 9: 'either' }), b: '1' })
  const doubt = { reason: 'background', command: 'serve' }
  const expected = {
    files: [
      { path: 'b', selected: false, doubt },
      { selected: true, withDoubts: { doubt } },
    ],
    warnings: [],
  }
  expect(await rig.plan(turn)).toMatchObject(expected)
  await end()
  expect(await rig.plan(turn)).toMatchObject(expected)
  const { id } = await rig.undo(turn)
  expect(rig.read('a')).toBe(numbered(12, { 9: 'either' }))
  await rig.apply(must(await rig.store.planUndoRestore(id)).plan)
  await rig.apply(await rig.plan(turn), { choices: { a: 'all' } })
  expect(rig.read('a')).toBe(numbered(12))
})

test("an edit that comes before a command's closing scan is kept apart from that command", async () => {
  const rig = setUp({ 'lib/a': '0', 'lib/b': '0' })
  const before = rig.tree()
  const turn = await rig.begin()
  await rig.start({ id: 'move', text: 'mv lib pkg' })
  rig.shell('mv lib pkg')
  const time = Date.now()
  await rig.call({ 'pkg/a': '1' })
  must(await rig.store.afterCall('main', { id: 'move', time }, Infinity))
  await rig.end()
  expect((await rig.plan(turn)).files).toMatchObject([
    { path: 'pkg → lib' },
    { path: 'pkg/a', byEditTool: true, commands: [] },
  ])
  await rig.undo(turn)
  expect(rig.tree()).toEqual(before)
})

test('work that was rolled back is no conflict, and what was left unticked is offered again', async () => {
  const rig = setUp({ a: '1', b: '1' })
  const turns = [await rig.turn({ a: '2', b: '2' }), await rig.turn({ a: '3', b: '3' })]
  await rig.apply(await rig.plan(turns[1]), { paths: ['a'] })
  const plan = await rig.plan(...turns)
  expect(plan).toMatchObject({ files: [{ selected: true }, { selected: true }], kept: { total: 0 } })
  await rig.apply(plan)
  expect(['a', 'b'].map(rig.read)).toEqual(['1', '1'])
})

test('a conflict shows the file as it is now, whatever came between', async () => {
  const rig = setUp({ a: 'top\nport=1\n' })
  const first = await rig.turn({ a: 'top\nport=2\n' })
  rig.write({ a: 'top\nport=3\n' })
  const plan = await rig.plan(first, await rig.turn({ a: 'new\ntop\nport=4\n' }))
  expect(plan.files[0].conflict.regions).toEqual([
    { line: 3, current: 'port=4\n', base: 'port=2\n', checkpoint: 'port=1\n' },
  ])
})

test.each(['../tree', 'hidden/tree'])('checkpoints follow a session into %s', async (place) => {
  const rig = setUp({ '.gitignore': 'hidden', [`${place}/a`]: '1', [`${place}/d/b`]: '1', '../beside': '1' })
  const before = rig.shell('find .. -path ../store -prune -o -type f -print -exec cat {} ";" | sort')
  const turn = await rig.begin()
  const directory = rig.at(place)
  await rig.call({ a: '2', new: '1' }, { directory })
  await rig.call('mv d e; find e -type f -exec rm {} +; echo 3 > a', { directory })
  await rig.end()
  const plan = await rig.plan(turn)
  expect(listed(plan)).toContain(`modify ${place}/a`)
  const { id } = await rig.apply(plan)
  expect(rig.shell('find .. -path ../store -prune -o -type f -print -exec cat {} ";" | sort')).toBe(before)
  await rig.apply(must(await rig.store.planUndoRestore(id)).plan)
  expect([rig.read(`${place}/a`), rig.exists(`${place}/e`), rig.exists(`${place}/d`)]).toEqual(['3\n', true, false])
})

test('a command right after another shares its scan, and each keeps its own changes', async () => {
  const rig = setUp({ a: '1', b: '1', same: '1' })
  const turn = await rig.begin()
  const endFirst = await rig.start({ text: 'first' })
  rig.write({ a: '2' })
  const [, endSecond] = await Promise.all([endFirst(), rig.start({ text: 'second' })])
  rig.write({ b: '2' })
  await endSecond()
  await rig.end()
  const { files } = await rig.plan(turn)
  expect(files.map(({ path, commands, selected }) => [path, commands, selected])).toEqual([
    ['a', ['first'], true],
    ['b', ['second'], true],
  ])
})

test.each(['rm notes', 'echo new > notes', 'mv a notes', 'mv notes old; rm old'])(
  "what the user wrote in the agent's file comes back after: %s",
  async (command) => {
    const rig = setUp({ a: 'a\n' })
    const made = await rig.steps('echo agent > notes')
    rig.shell('echo user >> notes')
    const turns = [made, await rig.steps(command)]
    const after = rig.tree()
    const { id } = await rig.undo(...turns)
    expect([rig.read('notes'), rig.read('a')]).toEqual(['agent\nuser\n', 'a\n'])
    await rig.apply(must(await rig.store.planUndoRestore(id)).plan)
    expect(rig.tree()).toEqual(after)
  },
)
