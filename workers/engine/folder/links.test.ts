import { describe, expect, test } from 'vitest'
import { bytesOf, framesOf, zframe } from '../../../e2e/support/corpus/storage.ts'
import { readEvents } from '../../../e2e/support/judge/judge.ts'
import { startEngine } from '../index.ts'
import { checkFolder } from './check.ts'
import { framed, memoryFolder, placeOf, session } from './folder.fixture.ts'
import { repairFolder } from './repair.ts'
import { undoRepair } from './undo.ts'

await startEngine()

describe('a subagent and its parent keep their ids', () => {
  function family(version: number) {
    const [parent, child] = [session('parent', version), session('child', version)]
    Object.assign(child.header, { origin: 'subagent', parentSession: parent.header.id, delegationDepth: 1 })
    const logs = [parent, child].map((log) => [placeOf(log), framed(framesOf(log).toSpliced(6, 1))])
    return { folder: memoryFolder(Object.fromEntries(logs)), parent, child }
  }
  const undo = async (folder) => undoRepair(folder, (await checkFolder(folder)).undoable.record)

  test.each([0, 4])('in the place of the originals, which an undo puts back: v%i', async (version) => {
    const { folder, parent, child } = family(version)
    const before = new Map(folder.files)
    expect((await repairFolder(folder, await checkFolder(folder))).failures).toEqual([])
    const { rows } = await checkFolder(folder)
    expect(rows.map(({ health, header }) => [health, header.id, header.parentSession]).sort()).toEqual(
      [parent, child].map(({ header }) => ['healthy', header.id, header.parentSession]).sort(),
    )
    for (const [path, file] of before) expect(folder.files.get(`${path}.bak`)).toBe(file)
    expect(await undo(folder)).toEqual({ undone: 2, kept: [] })
    expect(folder.files.size).toBe(2)
    for (const [path, file] of before) expect(folder.files.get(path)).toBe(file)
  })

  test('a subagent that has lost its descriptor gets no shell that it lacked', async () => {
    const { folder, parent, child } = family(4)
    const { id: childId, createdAt: childCreatedAt } = child.header
    const listed = { version: 0, childId, childCreatedAt, mode: 'continuable', label: 'Reader' }
    const { seq, time } = parent.events.at(-1)
    parent.events.push({ type: 'subagent/catalog', seq: seq + 1, time, data: listed })
    const offer = ({ events }, names: string[]) => {
      for (const { type, data } of events)
        if (type === 'request/header') data.header.tools = names.map((name) => ({ ...data.header.tools[0], name }))
    }
    offer(parent, ['read', 'bash'])
    offer(child, ['read'])
    folder.files.set(placeOf(parent), new Blob([bytesOf(parent)]))
    folder.files.set(placeOf(child), new Blob([framed(framesOf(child).toSpliced(6, 1))]))
    await repairFolder(folder, await checkFolder(folder))
    const { events } = readEvents(Buffer.from(await folder.files.get(placeOf(child)).arrayBuffer()))
    expect(events.at(-1).data).toMatchObject({ mode: 'continuable', label: 'Reader', toolFilter: { deny: ['bash'] } })
  })

  test('also where only an older format is left', async () => {
    const { folder, child } = family(0)
    folder.files.set(placeOf(child).replace('session.jsonl', 'session.v4.jsonl'), new Blob([Buffer.alloc(100)]))
    const before = new Map(folder.files)
    expect((await repairFolder(folder, await checkFolder(folder))).failures).toEqual([])
    expect((await checkFolder(folder)).rows.map(({ path }) => path)).toContain(placeOf(child))
    expect((await undo(folder)).kept).toEqual([])
    expect(folder.files.size).toBe(3)
    for (const [path, file] of before) expect(folder.files.get(path)).toBe(file)
  })

  test('an undo keeps one that was continued, and its backup', async () => {
    const { folder, child } = family(4)
    await repairFolder(folder, await checkFolder(folder))
    const continued = new Blob([folder.files.get(placeOf(child)), zframe('{}\n')])
    folder.files.set(placeOf(child), continued)
    expect((await undo(folder)).kept).toEqual([`${placeOf(child)}.bak`, placeOf(child)])
    expect(folder.files.get(placeOf(child))).toBe(continued)
  })

  test('a write that fails gives the original its name back', async () => {
    const { folder } = family(4)
    const before = new Map(folder.files)
    const write = (path, file) =>
      path.includes('/') ? Promise.reject(new Error('Disk full')) : folder.write(path, file)
    expect((await repairFolder({ ...folder, write }, await checkFolder(folder))).failures).toHaveLength(2)
    for (const [path, file] of before) expect(folder.files.get(path)).toBe(file)
    expect((await undo(folder)).kept).toEqual([])
  })
})
