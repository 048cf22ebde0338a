import { expect, test } from 'vitest'
import { filesHolding } from '../../../e2e/erase/byte-search.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { listed, must, setUp } from '../workspace.fixture.ts'

const KEY = 'Zq83hVx0PmT5nLw2Kc7RbY4dGs61'
const erase = async ({ store }) => must(await store.secret({ value: KEY, erases: true })).secret
const uncoveredIn = (plan) => plan.notCovered.items.map(({ path, reason }) => `${path}: ${reason}`).sort()

test('a file that held the secret is left alone by Undo, and all else still goes back', async () => {
  const rig = setUp({ 'conf/.env': `KEY=${KEY}\n`, 'a.txt': 'zero\n', 'b.txt': 'zero\n' })
  const turn = await rig.steps(`echo ${KEY} > made.txt; echo one > a.txt`, 'echo MORE=1 >> conf/.env', { 'b.txt': KEY })
  const found = must(await rig.store.secret({ value: KEY })).secret
  expect([found.paths.sort(), filesHolding(rig.folder, KEY).length > 0]).toEqual([
    ['b.txt', 'conf/.env', 'made.txt'],
    true,
  ])

  await erase(rig)
  expect(filesHolding(rig.folder, KEY)).toEqual([])
  const plan = await rig.plan(turn)
  expect(listed(plan)).toEqual(['modify a.txt'])
  expect(uncoveredIn(plan)).toEqual(['b.txt: erased', 'conf/.env: erased', 'made.txt: erased'])
  await rig.apply(plan, { paths: ['a.txt'] })
  expect(['a.txt', 'b.txt', 'made.txt', 'conf/.env'].map(rig.read)).toEqual([
    'zero\n',
    KEY,
    `${KEY}\n`,
    `KEY=${KEY}\nMORE=1\n`,
  ])
})

test('later scans do not store it again, in any process, and cover the file once it is clean', async () => {
  const rig = setUp({ '.env': `KEY=${KEY}\n` })
  await rig.turn('true')
  must(await rig.open().secret({ value: KEY, erases: true }))
  await rig.steps('echo MORE=1 >> .env; cp .env copy', { '.env': `# moved\nKEY=${KEY}` })
  expect(filesHolding(rig.folder, KEY)).toEqual([])
  rig.write({ '.env': 'KEY=new\n' })
  await rig.undo(await rig.turn('echo broken > .env'))
  expect(rig.read('.env')).toBe('KEY=new\n')
})

test('it goes from rescue copies, the history, names of files, and pages that were freed', async () => {
  const rig = setUp({ 'a.txt': 'zero\n' })
  const entry = await rig.undo(await rig.turn({ 'key.txt': KEY, [`${KEY}.txt`]: 'named', 'a.txt': 'one\n' }))
  const place = { action: 'edit', workspace: rig.workspace, sessionId: 'main' }
  must(await rig.store.addHistory({ ...place, details: { subject: `Use ${KEY}` } }))
  must(await rig.store.addHistory({ ...place, action: 'gone', details: `${KEY} `.repeat(2000) }))
  rig.sql("DELETE FROM history WHERE action = 'gone'")

  expect((await erase(rig)).historyEntries).toBe(1)
  expect(filesHolding(rig.folder, KEY)).toEqual([])
  const { plan } = must(await rig.store.planUndoRestore(entry.id))
  expect(listed(plan)).toEqual(['modify a.txt'])
  await rig.apply(plan, { paths: ['a.txt'] })
  expect([Object.keys(rig.tree()), rig.read('a.txt')]).toEqual([['a.txt'], 'one\n'])
})

test('it is refused while a turn runs in that workspace', async () => {
  const rig = setUp({ '.env': KEY })
  await rig.begin()
  expect(await rig.store.secret({ value: KEY, erases: true })).toMatchObject({ ok: false, code: 'busy' })
  await rig.end()
  expect((await erase(rig)).paths).toEqual(['.env'])
})

test('after random turns and an erasure, Undo writes only what a file once held, and keeps every file with the secret', async () => {
  for (let seed = 0; seed < 12; seed++) {
    const rng = makeRng(`erase/${seed}`)
    const names = ['a', 'b', 'd/c', 'd/e']
    const contents = new Set<string>()
    const content = () => [...contents.add(`${rng.hex(6)} ${rng.pick(['', '', KEY])}\n`)].at(-1)
    const rig = setUp(Object.fromEntries(names.slice(1).map((name) => [name, content()])))
    const [name, turns] = [() => rng.pick(names), []]
    for (let turn = 0; turn < 3; turn++) {
      const command = rng.pick([`mv ${name()} ${name()}`, `cp ${name()} ${name()}`, `rm ${name()}`])
      turns.push(await rig.steps({ [name()]: content() }, `${command} || true`))
    }
    const files = () => names.filter(rig.exists).map(rig.read)
    const withSecret = files().filter((text) => text.includes(KEY))
    await erase(rig)
    await rig.undo(...turns.slice(rng.int(0, 2)))
    expect(
      files().filter((text) => !contents.has(text)),
      `seed ${seed}`,
    ).toEqual([])
    expect(
      files()
        .filter((text) => text.includes(KEY))
        .sort(),
      `seed ${seed}`,
    ).toEqual(withSecret.sort())
    expect(filesHolding(rig.folder, KEY), `seed ${seed}`).toEqual([])
  }
}, 120_000)
