// Random turns over files of every kind, with real git as the judge of patches.
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { must, numbered, readTree, setUp } from '../workspace.fixture.ts'

const SETTINGS = { seed: Number(process.env.FORGE_SEED ?? 5), numRuns: Number(process.env.FORGE_RUNS ?? 30) }
const NAMES = ['a', 'lib/b', 'lib/c d', 'pkg/b', '中文 "x"\\.txt', 'tab\there', 'line\nbreak', '-dash', 'lib']
const CONTENTS = [
  '',
  'no newline',
  'one\r\ntwo\r\n',
  'lone\rreturn\n',
  '\0\x01\xff'.repeat(40),
  'caf\xe9\n',
  '-- a\n\\ b\n',
]

const name = fc.constantFrom(...NAMES)
const change = fc.oneof(
  { weight: 3, arbitrary: fc.record({ insert: name, at: fc.nat(12), replaces: fc.boolean() }) },
  { weight: 2, arbitrary: fc.record({ write: name, content: fc.constantFrom(...CONTENTS) }) },
  fc.record({ remove: name }),
  { weight: 3, arbitrary: fc.record({ move: name, to: name }) },
  fc.record({ move: fc.constant('lib'), to: fc.constant('moved') }),
  fc.record({ link: name }),
  fc.record({ chmod: name }),
)
const calls = fc.array(fc.array(change, { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 3 })
const turns = fc.array(calls, { minLength: 1, maxLength: 4, size: 'max' })

const filesIn = (tree: Record<string, string>) =>
  Object.fromEntries(Object.entries(tree).filter(([, what]) => !what.startsWith('folder')))

function start() {
  const rig = setUp({
    ...Object.fromEntries(NAMES.slice(0, 3).map((path) => [path, numbered(12)])),
    [NAMES[4]]: 'x\r\ny',
    [NAMES[5]]: '\0',
  })
  let count = 0
  function make(change) {
    const path = rig.at(change.insert ?? change.write ?? change.remove ?? change.move ?? change.link ?? change.chmod)
    const isFile = fs.lstatSync(path, { throwIfNoEntry: false })?.isFile()
    if (change.chmod && isFile) fs.chmodSync(path, 0o755)
    if (change.move) fs.renameSync(path, rig.at(change.to))
    if (change.remove || change.link || (change.write && !isFile)) fs.rmSync(path, { recursive: true, force: true })
    if (change.link || change.write) fs.mkdirSync(dirname(path), { recursive: true })
    if (change.link) fs.symlinkSync('nowhere', path)
    if (change.write) fs.writeFileSync(path, change.content, 'latin1')
    if (!change.insert || !isFile) return
    const lines = fs.readFileSync(path, 'latin1').match(/[^\n]*\n|[^\n]+/g) ?? []
    fs.writeFileSync(path, lines.toSpliced(change.at, Number(change.replaces), `new ${++count}\n`).join(''), 'latin1')
  }
  /** A change that the files do not allow fails, as a command would. */
  function attempt(change) {
    try {
      make(change)
    } catch (error) {
      if (!error.code) throw error
    }
  }
  async function play(calls) {
    const messageId = await rig.begin()
    for (const changes of calls) await rig.call(() => changes.forEach(attempt))
    await rig.end()
    return messageId
  }
  return { rig, play, attempt }
}

test('reverting every turn, last to first, equals Undo of the first', async () => {
  const saves = fc.array(fc.option(fc.record({ insert: name, at: fc.nat(12) })), { minLength: 4, maxLength: 4 })
  let compared = 0
  async function holds(turns, saves) {
    const { rig, play, attempt } = start()
    const [before, ids] = [rig.tree(), []]
    for (const [at, calls] of turns.entries()) {
      ids.push(await play(calls))
      if (saves[at]) attempt({ ...saves[at], replaces: false })
    }
    const plan = await rig.plan(...ids)
    // Where Undo leaves a conflict or a last copy to the user, single reverts may settle more of that file.
    if (saves.length > 0 && plan.files.some(({ selected }) => !selected)) return rig.store.close()
    const { id } = await rig.apply(plan)
    const undone = rig.tree()
    if (saves.length === 0) expect(undone).toEqual(before)
    await rig.apply(must(await rig.store.planUndoRestore(id)).plan)
    for (const turn of ids.toReversed()) await rig.apply(must(await rig.store.planRevert(rig.turns([turn]))).plan)
    expect(rig.tree()).toEqual(undone)
    compared++
    await rig.store.close()
  }
  await fc.assert(fc.asyncProperty(turns, fc.oneof(fc.constant([]), saves), holds), SETTINGS)
  expect(compared).toBeGreaterThan(SETTINGS.numRuns / 2)
}, 180_000)

test('git applies the patch of any turns, and gives the files that they left', async () => {
  async function holds(turns) {
    const { rig, play } = start()
    const [copy, ids] = [join(rig.home, 'copy'), []]
    fs.cpSync(rig.workspace, copy, { recursive: true })
    for (const calls of turns) ids.push(await play(calls))
    const { files, others } = must(await rig.store.review(rig.turns(ids))).review
    expect(others).toEqual([])
    const { base64 } = must(
      await rig.store.patch(
        rig.turns(ids),
        files.map(({ path }) => ({ path })),
      ),
    ).patch
    rig.write({ '../patch': Buffer.from(base64, 'base64') })
    rig.shell('cd ../copy; git apply --allow-empty ../patch')
    expect(filesIn(readTree(copy))).toEqual(filesIn(rig.tree()))
    await rig.store.close()
  }
  await fc.assert(fc.asyncProperty(turns, holds), SETTINGS)
}, 180_000)

test('whatever is reverted, an attempt leaves the workspace whole and comes back as it was', async () => {
  const revert = fc.record({ turn: fc.nat(), file: fc.option(fc.nat(), { freq: 4 }), hunk: fc.option(fc.nat()) })
  const pick = (items, at) => (at === null ? undefined : items[at % items.length])
  let compared = 0
  async function holds(turns, reverts) {
    const { rig, play } = start()
    const [before, ids] = [rig.tree(), []]
    for (const calls of turns) ids.push(await play(calls))
    for (const revert of reverts) {
      const turn = rig.turns([pick(ids, revert.turn)])
      const file = pick(must(await rig.store.review(turn)).review.files, revert.file)
      const hunk = file && pick(file.hunks, revert.hunk)
      if ((hunk ?? file)?.absence) continue
      await rig.apply(must(await rig.store.planRevert(turn, file && { path: file.path, hunk: hunk?.id })).plan)
    }
    const left = rig.tree()
    async function switches(from, to, expected) {
      const { plan } = must(await rig.store.planSwitch(rig.turns(from), rig.turns(to)))
      if (plan.files.some(({ selected }) => !selected)) return false
      await rig.apply(plan)
      expect(filesIn(rig.tree())).toEqual(filesIn(expected))
      return true
    }
    if ((await switches(ids, [], before)) && (await switches([], ids, left))) compared++
    await rig.store.close()
  }
  await fc.assert(fc.asyncProperty(turns, fc.array(revert, { minLength: 1, maxLength: 3 }), holds), SETTINGS)
  expect(compared).toBeGreaterThan(SETTINGS.numRuns / 2)
}, 180_000)
