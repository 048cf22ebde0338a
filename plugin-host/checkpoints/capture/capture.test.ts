import fs from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { fsError, interceptFs, listed, must, setUp } from '../workspace.fixture.ts'

/** Longer than the window in which a fresh stamp is distrusted. */
const settle = () => sleep(60)

test('whatever the shell does is undone, with no git', async () => {
  const rig = setUp({ 'a.txt': 'a', 'b.txt': 'b', 'src/c.txt': 'c', 'run.sh': '#!/bin/sh', secret: 's' })
  rig.shell('chmod 755 run.sh; chmod 600 secret; mkdir -m 700 empty')
  const before = rig.tree()
  const turn = await rig.turn(
    'echo more >> a.txt; rm b.txt run.sh; mv src lib; chmod 644 secret; rmdir empty; mkdir new',
  )
  await rig.undo(turn)
  expect(rig.tree()).toEqual(before)
})

test('CRLF, a byte-order mark, GBK and binary come back as they were, whatever .gitattributes says', async () => {
  const rig = setUp({
    '.gitattributes': '* text eol=lf\n',
    crlf: 'a\r\nb\r\n',
    bom: '\ufeffa\n',
    gbk: Buffer.from([0xd6, 0xd0, 0xce, 0xc4]),
    binary: Buffer.from([0, 255, 13, 10]),
    empty: '',
  })
  const before = rig.tree()
  await rig.undo(await rig.turn({ crlf: 'x', bom: 'x', gbk: 'x', binary: 'x', empty: 'x' }))
  expect(rig.tree()).toEqual(before)
})

test('links are stored and never followed, and a FIFO is never opened', async () => {
  const rig = setUp()
  rig.shell(
    'mkdir ../outside; echo 1 > ../outside/f; ln -s ../outside out; ln -s nowhere broken; mkfifo pipe .gitignore',
  )
  const before = rig.tree()
  const plan = await rig.plan(await rig.turn('echo 2 > out/f; rm out broken; ln -s . broken'))
  expect(listed(plan)).toEqual(['modify broken', 'create out'])
  expect(plan.notCovered.items).toContainEqual({ path: 'pipe', reason: 'special', changed: false })
  await rig.apply(plan)
  expect(rig.tree()).toEqual(before)
  expect(rig.read('out/f')).toBe('2\n')
})

test('ignored, oversized and unreadable paths are not covered, which is not the same as absent', async () => {
  const files = {
    '.gitignore': '*.log\n',
    'a.log': 'x'.repeat(101),
    big: 'x'.repeat(101),
    grows: 'x',
    locked: '1',
    'shut/f': '1',
  }
  const rig = setUp(files, { maxFileBytes: 100 })
  const deny =
    (path) =>
    (real, target, ...rest) => {
      if (target === rig.at(path)) throw fsError('EACCES')
      return real(target, ...rest)
    }
  const stops = [interceptFs('openSync', deny('locked')), interceptFs('readdirSync', deny('shut'))]
  const turn = await rig.turn(() => {
    for (const stop of stops) stop()
    rig.write({ 'a.log': '22', big: 'small now', grows: 'x'.repeat(101) })
  })
  const plan = await rig.plan(turn)
  expect(plan.files).toEqual([])
  expect(plan.notCovered.items).toEqual([
    { path: 'a.log', reason: 'ignored', changed: true },
    { path: 'big', reason: 'too-large', changed: true },
    { path: 'grows', reason: 'too-large', changed: true },
    { path: 'locked', reason: 'unreadable', changed: true },
    { path: 'shut', reason: 'unreadable', changed: true },
  ])
})

test.runIf(process.platform === 'linux')('a name that is not UTF-8 is not covered, and keeps its folder', async () => {
  const rig = setUp()
  const plan = await rig.plan(await rig.turn(`mkdir d; echo 1 > d/plain; echo 1 > "d/$(printf '\\326\\320')"`))
  expect(plan.notCovered.items).toMatchObject([{ reason: 'unreadable', changed: true }])
  await rig.apply(plan)
  expect(fs.readdirSync(rig.at('d'), 'buffer')).toEqual([Buffer.from([0xd6, 0xd0])])
})

test('an ignored file that an edit tool writes is kept anyway, and marked as not for export', async () => {
  const rig = setUp({ '.gitignore': '.env*\nbuild/\n', '.env': 'KEY=old\n', 'build/out': 'old' })
  const before = rig.tree()
  const turn = await rig.steps(
    { '.env': 'KEY=old\nnew\n' },
    { '.env': 'KEY=old\nnew\nnew\n', '.env.local': 'new\n' },
    { 'build/out': 'new', '../elsewhere': 'new' },
  )
  const plan = await rig.plan(turn)
  expect(listed(plan)).toEqual(['delete .env.local', 'modify .env', 'modify build/out'])
  expect(plan.files.every((file) => file.ignored && file.byEditTool)).toBe(true)
  expect(plan.notCovered.items.map(({ path }) => path)).toEqual(['../elsewhere'])
  expect(plan.notCovered.items[0]).toEqual({ path: '../elsewhere', reason: 'outside', changed: true })
  const entry = await rig.apply(plan)
  expect(rig.tree()).toEqual(before)
  expect(JSON.stringify(entry)).not.toContain('KEY')
  await rig.apply(must(await rig.store.planUndoRestore(entry.id)).plan)
  expect(rig.read('.env')).toBe('KEY=old\nnew\nnew\n')
})

test('nested repositories have their files captured and their .git left alone', async () => {
  const rig = setUp({ 'fresh/a': '1', 'module/b': '1' })
  rig.shell('git init -q; git init -q fresh; git init -q --separate-git-dir .git/module module')
  const before = rig.tree()
  const turn = await rig.turn('echo 2 > fresh/a; rm module/b; git init -q clone; echo 3 > clone/c; git -C clone add c')
  const cloned = Object.entries(rig.tree()).filter(([path]) => /^clone($|\/\.git)/.test(path))
  await rig.undo(turn)
  expect(rig.tree()).toEqual({ ...before, ...Object.fromEntries(cloned) })
})

test('an edit of the same size with its mtime put back is seen, also after a restart', async () => {
  const rig = setUp({ a: '1', b: '1' })
  const sneak = (path) => rig.shell(`touch -r ${path} ../time; printf 2 > ${path}; touch -r ../time ${path}`)
  await settle()
  expect(listed(await rig.plan(await rig.turn(() => sneak('a'))))).toEqual(['modify a'])
  await settle()
  const turn = await rig.begin()
  await rig.start()
  await rig.store.close()
  sneak('b')
  const opened = []
  interceptFs('openSync', (real, path, ...rest) => (opened.push(path), real(path, ...rest)))
  expect(listed(await rig.plan(turn))).toEqual(['modify b'])
  expect(opened).not.toContain(rig.at('a'))
})

test('a write in the same clock tick as the scan is seen', async () => {
  const rig = setUp({ a: '1' })
  const tick = Math.floor(Date.now() / 1000) * 1000
  const coarse = (real, ...values) => {
    const stats = real(...values)
    return stats && Object.assign(stats, { mtimeMs: tick, ctimeMs: tick })
  }
  interceptFs('lstatSync', coarse)
  interceptFs('fstatSync', coarse)
  const clock = vi.spyOn(Date, 'now').mockReturnValue(tick + 900)
  onTestFinished(() => clock.mockRestore())
  expect(listed(await rig.plan(await rig.turn({ a: '2', b: '1' })))).toEqual(['delete b', 'modify a'])
})

test.each([
  [1, 'x+'],
  [Infinity, undefined],
])('a file written during %s reads is read again, or is not covered', async (writes, restored) => {
  const rig = setUp({ a: 'x' })
  const stop = interceptFs('readSync', (real, ...values) => {
    if (writes-- > 0) fs.appendFileSync(rig.at('a'), '+')
    return real(...values)
  })
  const plan = await rig.plan(await rig.turn(() => (stop(), rig.write({ a: 'agent' }))))
  await rig.apply(plan)
  expect(rig.read('a')).toBe(restored ?? 'agent')
  expect(plan.notCovered.items).toEqual(restored ? [] : [{ path: 'a', reason: 'unsettled', changed: true }])
})

test.each([{ maxFiles: 20 }, { maxWorkspaceBytes: 200 }])('a tree over %o names its largest folders', async (limit) => {
  const many = Array.from({ length: 30 }, (_, n) => [`cache/deep/${n}`, `content of ${n}`])
  const rig = setUp({ 'src/a': 'a', ...Object.fromEntries(many) }, limit)
  const refusal = await rig.store.beginTurn({ workspace: rig.workspace, sessionId: 'main', messageId: 'm' }, Infinity)
  expect(refusal).toMatchObject({ code: 'too-large', message: expect.stringContaining('folders are cache') })
  expect(rig.sql('SELECT * FROM objects')).toEqual([])
  expect(await rig.store.planUndo(rig.turns(['m']))).toEqual(refusal)
  rig.write({ '.gitignore': 'cache' })
  expect(listed(await rig.plan(await rig.turn({ 'src/a': 'b' })))).toEqual(['modify src/a'])
})

test("the store and DSH's home are left out when they lie in the workspace", async () => {
  const rig = setUp({ 'dsh/log': '1' }, (root) => ({ folder: join(root, 'store'), exclude: [join(root, 'dsh')] }))
  const turn = await rig.steps({ 'dsh/log': '2' }, 'echo 3 > dsh/log; echo 1 > a')
  expect(listed(await rig.plan(turn))).toEqual(['delete a'])
  const inside = await rig.store.beginTurn({ workspace: rig.folder, sessionId: 's', messageId: 'm' }, Infinity)
  expect(inside).toMatchObject({ code: 'bad-workspace' })
})

test('a capture that times out is recorded with its reason, and the one before never stands in', async () => {
  const rig = setUp({ a: '1' })
  await rig.turn({ a: '2' })
  const late = await rig.store.beginTurn(
    { workspace: rig.workspace, sessionId: 'main', messageId: 'm' },
    Date.now() - 1,
  )
  expect(late).toMatchObject({ code: 'timeout' })
  await rig.store.endTurn('main', Infinity)
  expect(await rig.store.planUndo(rig.turns(['m']))).toMatchObject({ code: 'timeout' })
  expect(must(await rig.store.summarize(rig.turns(['m']))).turns[0].checkpoint).toEqual(late)
})

test('a steering prompt splits the turn, and a prompt that starts twice keeps both parts apart', async () => {
  const rig = setUp()
  const first = await rig.begin()
  await rig.call({ a: '1' })
  await rig.end()
  rig.write({ mine: '1' })
  must(await rig.store.beginTurn({ workspace: rig.workspace, sessionId: 'main', messageId: first }, Infinity))
  const steering = await rig.turn({ b: '1' })
  expect(listed(await rig.plan(steering))).toEqual(['delete b'])
  expect(listed(await rig.plan(first, steering))).toEqual(['delete a', 'delete b'])
  expect(must(await rig.store.summarize(rig.turns([first, steering]))).turns.map((t) => t.changedPaths)).toEqual([1, 1])
})

test.each([
  ['nothing', 'true', []],
  ['names', 'echo new > d/e/new; rm d/a; mkdir -p x/y; rmdir empty', ['d/a', 'd/e/new']],
  ['types', 'rm -r d/e top; echo > d/e; mkdir top; echo > top/in', ['d/e', 'd/e/b', 'd/e/c.tmp', 'top', 'top/in']],
  ['a rule that hides', 'echo "*.tmp" >> .gitignore', ['.gitignore']],
  ['a rule that moves', 'mv d/.gitignore d/e', ['d/.gitignore', 'd/e/.gitignore']],
  ['a rule that hides a folder', 'echo e/ >> .gitignore; echo > d/e/b', ['.gitignore']],
  ['what git tracks', 'git rm -q --cached d/kept.log; echo > d/kept.log', ['d/kept.log']],
])(
  'after a restart, a snapshot sees what changed meanwhile and reads no other file: %s',
  async (_name, script, changed) => {
    const rig = setUp({ '.gitignore': '*.log\n', 'd/.gitignore': '/b\n', 'd/kept.log': '0', top: '1', 'd/a': '2' })
    rig.write({ 'd/e/b': '3', 'd/e/c.tmp': '4', 'same/file': '5' })
    rig.shell('mkdir empty; git init -q; git add -f d/kept.log')
    await settle()
    const first = await rig.turn({})
    const restarted = rig.open()
    must(await restarted.warmUp())
    rig.shell(script)

    const touched = []
    for (const call of ['openSync', 'readdirSync'])
      interceptFs(call, (real, ...values) => (touched.push(values[0]), real(...values)))
    const { plan } = must(await restarted.planUndo(rig.turns([first])))
    expect(plan.kept.items.map(({ path }) => path)).toEqual(changed)
    expect(touched.filter((path) => String(path).startsWith(rig.at('same')))).toEqual([])
  },
)
