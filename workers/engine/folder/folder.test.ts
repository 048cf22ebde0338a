import { describe, expect, test } from 'vitest'
import { conversation } from '../../../e2e/app/conversation.ts'
import { KINDS, makeCases } from '../../../e2e/support/corpus/cases.ts'
import { allOf, renumber } from '../../../e2e/support/corpus/edits.ts'
import { atVersion, countThroughTurn, grow } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { bytesOf, framesOf, jsonl, rowsOf, zframe } from '../../../e2e/support/corpus/storage.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'
import { judgeBytes, readEvents } from '../../../e2e/support/judge/judge.ts'
import { repairLog } from '../index.ts'
import { blobOf, judged, textOfLog, valueOf } from '../share/share.fixture.ts'
import { relativesOf } from './relatives.ts'
import { checkFolder } from './check.ts'
import { memoryFolder, placeOf } from './folder.fixture.ts'
import { folderOf } from './folder.ts'
import { repairFolder, repairRow } from './repair.ts'
import { undoRepair } from './undo.ts'

const session = (seed: string, version = 0) =>
  atVersion(
    newSession(makeRng(seed))
      .turn({ calls: [1] })
      .turn()
      .turn({ calls: [2] }),
    version,
  )
const framed = (frames) => Buffer.concat(frames.map((rows) => zframe(rows)))
/** A lost system prompt is not brought back: DSH writes its own with the next request. */
const contextOf = async (written) =>
  (await judged(written)).context.flatMap(({ role, text }) => (role === 'system' ? [] : { role, text }))

function brokenFolder() {
  const [healthy, oneFrame, headless, gap, flat, plain, moved, zeros] = 'abcdefgh'
    .split('')
    .map((seed) => session(seed))
  const [project] = placeOf(healthy).split('/')
  const twin = { ...healthy, header: { ...healthy.header, cwd: '/z' } }
  const blocking = {
    [placeOf(oneFrame)]: zframe(rowsOf(oneFrame)),
    [placeOf(headless)]: bytesOf(headless).fill(7, 0, 60),
    [placeOf(zeros)]: Buffer.alloc(100),
    [placeOf(plain).replace('.zstd', '')]: jsonl(rowsOf(plain)),
    [placeOf(twin)]: bytesOf(twin),
    [`${project}/flat.jsonl.zstd`]: bytesOf(flat),
    [`${project}/elsewhere/session.jsonl.zstd`]: bytesOf(moved),
    [`${project}/${healthy.header.id} copy/session.jsonl.zstd`]: bytesOf(healthy),
  }
  const folder = memoryFolder({
    ...blocking,
    [placeOf(healthy)]: bytesOf(healthy),
    [placeOf(gap)]: framed(framesOf(gap).toSpliced(6, 1)),
    [`${placeOf(oneFrame)}.bak`]: 'an earlier backup',
  })
  return { folder, blocking: Object.keys(blocking), project, headless, gap }
}

test('"Repair all" leaves nothing that blocks, changes no file, and can be undone', async () => {
  const { folder, blocking, project, headless, gap } = brokenFolder()
  const before = new Map(folder.files)
  const report = await checkFolder(folder)
  expect(
    report.rows
      .filter((row) => row.blocksStartup)
      .map(({ path }) => path)
      .sort(),
  ).toEqual(blocking.sort())

  const { done, failures } = await repairFolder(folder, report)
  expect(failures).toEqual([])
  expect([...folder.files.values()]).toEqual(
    expect.arrayContaining([...before.values()].map((file) => expect.toSatisfy((other) => other === file))),
  )
  // The copies and the zeros are only set aside.
  expect(done.filter(({ written }) => written)).toHaveLength(6)
  expect(done.find(({ path }) => path === placeOf(headless)).written.path).toMatch(`${project}/session-repaired-`)
  for (const { written } of done.filter(({ written }) => written))
    await judged({ file: folder.files.get(written.path), path: written.path.split('/') })

  const after = await checkFolder(folder)
  expect(after.steps).toEqual([])
  expect(after.rows.filter(({ health }) => health !== 'healthy')).toEqual([])
  expect(folder.files.has(`${placeOf(gap)}.bak`)).toBe(true)

  expect(await undoRepair(folder, after.undoable.record)).toEqual({ undone: 9, kept: [] })
  expect([...folder.files.keys()].sort()).toEqual([...before.keys()].sort())
  for (const [path, file] of before) expect(folder.files.get(path)).toBe(file)
})

test("a file is said to block the start exactly when DSH's own listing fails on it", async () => {
  const only = KINDS.filter((kind) => /header|single|gzip|twice|empty|zero|skippable|Named|tornTail/i.test(kind))
  for (const { id, name, bytes, header } of makeCases({ versions: [0], only })) {
    if (name !== 'session.jsonl.zstd') continue
    const { rows } = await checkFolder(memoryFolder({ [placeOf({ header: { ...header, version: 0 } })]: bytes }))
    const { version, breaksListing } = await judgeBytes(bytes, name)
    if (version === 0) expect.soft(rows[0].blocksStartup, id).toBe(Boolean(breaksListing))
  }
})

test('an undo keeps a new session that was continued', async () => {
  const { folder } = brokenFolder()
  const { done } = await repairFolder(folder, await checkFolder(folder))
  const { path } = done.find(({ written }) => written).written
  folder.files.set(path, new Blob([folder.files.get(path), zframe('{}\n')]))
  expect((await undoRepair(folder, (await checkFolder(folder)).undoable.record)).kept).toEqual([path])
  expect(folder.files.has(path)).toBe(true)
})

test.each([2, 5, 9])('a repair whose disk fails from change %i on is still undone in full', async (failAt) => {
  const { folder } = brokenFolder()
  const before = [...folder.files.keys()].sort()
  let changes = 0
  const failing =
    (name) =>
    (...args) =>
      ++changes >= failAt ? Promise.reject(new Error('Disk full')) : folder[name](...args)
  const { failures } = await repairFolder(
    { ...folder, write: failing('write'), rename: failing('rename') },
    await checkFolder(folder),
  )
  expect(failures[0].error).toBe('Disk full')
  await undoRepair(folder, (await checkFolder(folder)).undoable.record)
  expect([...folder.files.keys()].sort()).toEqual(before)
})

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

test('a file that changed since the check is left alone, and a record cannot lead out of the folder', async () => {
  const { folder, headless } = brokenFolder()
  const report = await checkFolder(folder)
  folder.files.set(placeOf(headless), new Blob(['other']))
  expect((await repairFolder(folder, report)).failures).toMatchObject([{ path: placeOf(headless) }])
  folder.files.set(
    'message-forge-undo-1.json',
    new Blob([JSON.stringify({ version: 1, time: 1, steps: [{ path: '../a', sha256: '', backup: '../a.bak' }] })]),
  )
  await expect(undoRepair(folder, 'message-forge-undo-1.json')).rejects.toThrow('not an undo record')
})

test('a lost header takes the working directory that the log names, if no sibling has one', async () => {
  const log = conversation('Alone', [['Hello', { says: 'Your working directory is /home/user/elsewhere.' }]])
  log.events.find(({ type }) => type === 'request/header').data.header.system +=
    '\nYour working directory is /home/user/shop.'
  const { rows } = await checkFolder(memoryFolder({ [placeOf(log)]: framed(framesOf(log).slice(1)) }))
  expect(rows).toMatchObject([{ header: { id: log.header.id, cwd: '/home/user/shop' } }])
})

describe.each([
  [0, 4],
  [0, 2],
  [2, 3],
  [3, 4],
  [0, 0],
])('an intact v%i copy fills in a v%i log', (older, newer) => {
  const scripts = { plain: (writer) => writer.turn(), 'compacted later': (writer) => writer.turn().compact().turn() }
  const losses = {
    'its first turns': (log) => [0, countThroughTurn(log.events, 2)],
    'its start, into a turn': (log) => [0, log.events.findLast(({ type }) => type === 'tool/result').seq],
    'a stretch in the middle': (log) => [
      log.events.find(({ type }) => type === 'tool/call').seq,
      countThroughTurn(log.events, 2) + 1,
    ],
  }
  async function recovered(old, log, [from, to]) {
    const folder = memoryFolder({
      [placeOf(old) + (older === newer ? '.bak' : '')]: bytesOf(old),
      [placeOf(log)]: bytesOf({ ...log, events: log.events.toSpliced(from, to - from) }),
    })
    const { rows } = await checkFolder(folder)
    expect(rows).toMatchObject([{ path: placeOf(log), health: 'damaged', donor: { isParent: false } }])
    const written = valueOf(await repairRow(folder, rows[0]))
    expect(await contextOf(written)).toEqual(await contextOf(valueOf(await repairLog(blobOf(log)))))
    const text = await textOfLog(written.file)
    for (const marker of Object.keys(log.texts)) expect(text).toContain(marker)
  }

  test.each(Object.keys(losses).flatMap((loss) => Object.keys(scripts).map((script) => [loss, script])))(
    'that lost %s (%s)',
    async (loss, script) => {
      const log = grow(session('refill', newer), makeRng('more'), scripts[script])
      await recovered(session('refill', older), log, losses[loss](log))
    },
  )

  test('that lost its end, which the file alone does not show', async () => {
    const log = session('refill', newer)
    await recovered(session('refill', older), log, [countThroughTurn(log.events, 1), Infinity])
  })

  test('that lost all which an early compaction hid', async () => {
    const [old, log] = [older, newer].map((version) =>
      grow(session('refill', version), makeRng('more'), (writer) => writer.compact().turn()),
    )
    await recovered(old, log, [0, countThroughTurn(log.events, 2)])
  })
})

test('a healthy upgrade is healthy, and a destroyed one comes back from the generation before', async () => {
  const [old, log] = [session('upgrade'), grow(session('upgrade', 4), makeRng('on'), (writer) => writer.turn())]
  const folder = memoryFolder({ [placeOf(old)]: bytesOf(old), [placeOf(log)]: bytesOf(log) })
  expect((await checkFolder(folder)).rows).toMatchObject([{ path: placeOf(log), health: 'healthy' }])
  folder.files.set(placeOf(log), new Blob([Buffer.alloc(99)]))
  const { rows } = await checkFolder(folder)
  expect(await contextOf(valueOf(await repairRow(folder, rows[0])))).toEqual(
    await contextOf(valueOf(await repairLog(blobOf(old)))),
  )
})

test('a fork gets its start from its parent, and none of what the parent did later', async () => {
  const parent = session('parent')
  const fork = grow(parent, makeRng('fork'), (writer) => writer.turn(), 2)
  Object.assign(fork.header, {
    id: 'session-fork',
    parentSession: parent.header.id,
    seedLength: countThroughTurn(fork.events, 2),
  })
  const cut = { ...fork, events: fork.events.slice(countThroughTurn(fork.events, 1)) }
  const folder = memoryFolder({ [placeOf(parent)]: bytesOf(parent), [placeOf(fork)]: bytesOf(cut) })
  const { rows } = await checkFolder(folder)
  expect(await contextOf(valueOf(await repairRow(folder, rows[0])))).toEqual(
    await contextOf(valueOf(await repairLog(blobOf(fork)))),
  )
})

describe('a fork that lost all it inherited', () => {
  const exchanges = (...prompts: string[]) => prompts.map((prompt) => [prompt, { says: 'Yes' }])

  /** It began with the parent's first turn, went on with two of its own, and has lost the first `lostTurns`. */
  async function promptsAfterRepair(id: string, lostTurns: number) {
    const parent = conversation('Jars', exchanges('One', 'Abandoned'))
    const fork = conversation('Jars', exchanges('One', 'Retried', 'Three'))
    const seedLength = countThroughTurn(fork.events, 1)
    const createdAt = parent.events.at(-1).time + 1000
    Object.assign(fork.header, { id, parentSession: parent.header.id, seedLength, createdAt })
    const own = fork.events.slice(seedLength)
    const header = { ...allOf(fork, 'request/header')[0] }
    header.data = { ...header.data, reason: 'resume' }
    own.splice(own.findIndex(({ type }) => type === 'user/message') + 1, 0, header)
    for (const event of own) event.time = createdAt + 1
    const whole = JSON.parse(JSON.stringify(renumber([...fork.events.slice(0, seedLength), ...own])))
    const kept = whole.slice(countThroughTurn(whole, lostTurns))
    for (const { data } of kept)
      for (const message of [data, data.message, ...(data.inserted ?? [])]) if (message?.id) message.id += '-own'
    const copies = [{ name: 'parent', file: blobOf(parent) }]
    const context = await contextOf(valueOf(await repairLog(blobOf({ ...fork, events: kept }), { copies })))
    return context.filter(({ role }) => role === 'user').map(({ text }) => text)
  }

  test('gets it from its parent', async () => {
    expect(await promptsAfterRepair('session-fork', 1)).toEqual(['One', 'Retried', 'Three'])
  })

  test('does not get the abandoned attempt in place of a lost retry', async () => {
    expect(await promptsAfterRepair('session-fork', 2)).toEqual(['Three'])
  })

  test('does not get back what the user may have edited out', async () => {
    expect(await promptsAfterRepair('session-edited-1', 1)).toEqual(['Retried', 'Three'])
  })

  test('is still known as edited after a repair', async () => {
    const log = conversation('Jars', exchanges('One'))
    log.header.id = 'session-edited-1'
    expect(valueOf(await repairLog(blobOf(log))).header.id).toMatch(/^session-edited-repaired-/)
  })

  test.for([
    ['retry', 1],
    ['edit', 0],
  ])('with a recorded attempt of kind %s, has %i parent to draw on', async ([kind, count]) => {
    const [parent, fork] = [conversation('Jars', exchanges('One')), conversation('Jars', exchanges('One'))]
    Object.assign(fork.header, { id: 'session-fork', parentSession: parent.header.id })
    const folder = memoryFolder({
      [placeOf(parent)]: bytesOf(parent),
      [placeOf(fork)]: bytesOf(fork),
      '../message-forge/attempts/session-fork.json': JSON.stringify({ version: 1, kind, createdAt: 1 }),
    })
    expect(await relativesOf(folder, placeOf(fork))).toHaveLength(count)
  })
})

test('a deleted image and a working directory of another system are repaired on request', async () => {
  const attachmentId = `sha256:${'ab'.repeat(32)}`
  const log = conversation('Image', [
    [
      [{ type: 'image', attachment: { attachmentId, mediaType: 'image/png', bytes: 1, width: 1, height: 1 } }],
      { says: 'Seen' },
    ],
  ])
  log.header.cwd = 'C:\\app'
  const folder = memoryFolder({ [placeOf(log)]: bytesOf(log) })
  const store = folderOf('attachments', new Map([[`v1/objects/ab/${'ab'.repeat(32)}`, new Blob()]]))
  expect((await checkFolder(folder, { attachments: store, isWindows: true })).steps).toEqual([])
  const report = await checkFolder(folder, { attachments: folderOf('attachments', new Map()), isWindows: false })
  expect(report).toMatchObject({
    rows: [{ missingAttachments: [attachmentId], needsCwd: true }],
    steps: [{ isOptional: true }],
  })
  const [{ written }] = (await repairFolder(folder, { ...report, cwd: '/srv/app' })).done
  expect(written.path).toMatch(/^--srv-app--/)
  expect(await textOfLog(folder.files.get(written.path))).not.toContain(attachmentId)
})
