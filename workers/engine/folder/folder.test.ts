import { expect, test } from 'vitest'
import { conversation } from '../../../e2e/app/conversation.ts'
import { KINDS, makeCases } from '../../../e2e/support/corpus/cases.ts'
import { bytesOf, framesOf, jsonl, rowsOf, zframe } from '../../../e2e/support/corpus/storage.ts'
import { judgeBytes } from '../../../e2e/support/judge/judge.ts'
import { judged, textOfLog } from '../share/share.fixture.ts'
import { checkFolder } from './check.ts'
import { framed, memoryFolder, placeOf, session } from './folder.fixture.ts'
import { folderOf } from './folder.ts'
import { repairFolder } from './repair.ts'
import { undoRepair } from './undo.ts'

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
