import fs from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { must, setUp } from '../workspace.fixture.ts'

// Few names, so that one path is often a file in one tree and a folder or a link in the next.
const name = fc.constantFrom('a', 'b', 'a.b', 'a b', '中', '__proto__', 'line\nbreak', '-')
const bytes = fc.oneof(fc.uint8Array(), fc.constantFrom('', 'a\r\nb', 'a\nb\n', 'large '.repeat(20_000)))
const file = fc.record({ bytes, mode: fc.constantFrom(0o644, 0o755, 0o600, 0o444) })
const link = fc.record({ target: fc.constantFrom('a', 'b', '.', '..', 'missing') })
const entries = (depth: number) =>
  fc.uniqueArray(fc.tuple(name, depth > 0 ? fc.oneof(file, link, folder(depth - 1)) : fc.oneof(file, link)), {
    maxLength: 5,
    selector: ([key]) => key,
  })
const folder = (depth: number) => fc.record({ children: entries(depth), mode: fc.constantFrom(0o755, 0o700) })

/** Turns the folder into the tree in place, as an agent would. */
function become(root: string, children) {
  const wanted = new Map(children)
  for (const entry of fs.readdirSync(root, { withFileTypes: true })) {
    const node = wanted.get(entry.name)
    const stays = node?.children ? entry.isDirectory() : node?.bytes !== undefined && entry.isFile()
    if (!stays) fs.rmSync(join(root, entry.name), { recursive: true })
    else fs.chmodSync(join(root, entry.name), 0o700)
  }
  for (const [key, node] of children) {
    const path = join(root, key)
    if (node.target) fs.symlinkSync(node.target, path)
    else if (node.children) {
      fs.mkdirSync(path, { recursive: true })
      become(path, node.children)
    } else fs.writeFileSync(path, node.bytes)
    if (node.mode) fs.chmodSync(path, node.mode)
  }
}

test('random trees come back byte for byte: undone, reverted, and with the undo undone', async () => {
  const rig = setUp()
  await fc.assert(
    fc.property(entries(3), fc.array(entries(3), { minLength: 1, maxLength: 3 }), async (start, later) => {
      become(rig.workspace, start)
      const before = rig.tree()
      const turns = []
      for (const tree of later) turns.push(await rig.turn(() => become(rig.workspace, tree)))
      const after = rig.tree()

      const pending = must(await rig.tryApply(await rig.plan(...turns))).entry
      const restored = rig.tree()
      expect(must(await rig.store.revert(pending.id)).left).toEqual([])
      expect([restored, rig.tree()]).toEqual([before, after])

      const entry = await rig.undo(...turns)
      expect((await rig.plan(...turns)).files).toEqual([])
      await rig.apply(must(await rig.store.planUndoRestore(entry.id)).plan)
      expect(rig.tree()).toEqual(after)
    }),
    { seed: 5, numRuns: Number(process.env.FORGE_RUNS ?? 60) },
  )
})

test('whatever the user did afterwards, a default undo keeps their bytes, and can be undone exactly', async () => {
  const rig = setUp()
  const content = (entry = '') => entry.replace(/^file \d+/, '')
  await fc.assert(
    fc.property(entries(2), entries(2), entries(2), async (start, agents, users) => {
      become(rig.workspace, start)
      const turn = await rig.turn(() => become(rig.workspace, agents))
      const after = rig.tree()
      become(rig.workspace, users)
      const mine = rig.tree()
      const plan = await rig.plan(turn)
      const entry = await rig.apply(plan)
      const now = rig.tree()
      for (const [path, value] of Object.entries(mine)) {
        const merged = plan.files.some((planned) => planned.path === path && planned.merged)
        if (value.startsWith('folder') || merged || content(value) === content(after[path])) continue
        expect(content(now[path])).toBe(content(value))
      }
      await rig.apply(must(await rig.store.planUndoRestore(entry.id)).plan)
      expect(rig.tree()).toEqual(mine)
    }),
    { seed: 5, numRuns: Number(process.env.FORGE_RUNS ?? 60) },
  )
})
