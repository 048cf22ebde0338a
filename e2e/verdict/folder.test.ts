// Holds the verdict on a whole sessions folder to what the stores of the real DSHs list of it.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { checkOnDisk } from '../../workers/cli/disk-folder.ts'
import { checkFolder } from '../../workers/engine/folder/check.ts'
import { memoryFolder, placeOf } from '../../workers/engine/folder/folder.fixture.ts'
import { repairFolder } from '../../workers/engine/folder/repair.ts'
import { startEngine } from '../../workers/engine/index.ts'
import { conversation } from '../app/conversation.ts'
import { atVersion } from '../support/corpus/log.ts'
import { bytesOf, framesOf, jsonl, rowsOf, zframe } from '../support/corpus/storage.ts'
import { current, oldest, withStore } from '../support/judge/dsh-packages.ts'
import { scratchFolder } from '../support/rig/scratch.ts'

beforeAll(() => startEngine())

const session = (title: string, version: number) => atVersion(conversation(title, [['Hello', { says: 'Hi' }]]), version)
const unpacked = (log) => ({ [placeOf(log).replace('.zstd', '')]: jsonl(rowsOf(log)) })
const badFrame = (log) => ({ [placeOf(log)]: bytesOf(log).fill(7, 20, 40) })

/** Each gives the files of one session, and its impact in 0.1.0 and in 0.2. */
const FOLDERS = {
  'a bad first frame': [badFrame, 'startup', 'unlisted'],
  'junk before the first frame': [
    (log) => ({ [placeOf(log)]: Buffer.concat([Buffer.from('junk'), bytesOf(log)]) }),
    'startup',
    'unlisted',
  ],
  'only zeros': [(log) => ({ [placeOf(log)]: Buffer.alloc(64) }), 'startup', 'unlisted'],
  'an empty file': [(log) => ({ [placeOf(log)]: '' }), 'unlisted', 'unlisted'],
  'an unpacked log': [unpacked, 'startup', 'startup'],
  "a folder of a log's name": [(log) => ({ [`${placeOf(log)}/notes.txt`]: '' }), 'startup', 'startup'],
  'a flat file': [(log) => ({ [`${dirname(placeOf(log))}.jsonl.zstd`]: bytesOf(log) }), 'startup', 'startup'],
  'a renamed folder': [
    (log) => ({ [placeOf(log).replace('/session-', '/copy-')]: bytesOf(log) }),
    'startup',
    'startup',
  ],
  'a log of another name': [
    (log) => ({ [join(dirname(placeOf(log)), 'mine.jsonl.zstd')]: bytesOf(log) }),
    'unlisted',
    'unlisted',
  ],
  'one id in two projects': [
    (log) =>
      Object.fromEntries(
        [log, { ...log, header: { ...log.header, cwd: '/z' } }].map((each) => [placeOf(each), bytesOf(each)]),
      ),
    'startup',
    'startup',
  ],
  'a v4 log under the name of v0': [
    (log) => ({ [placeOf(log).replace('.v4', '')]: bytesOf(log) }),
    undefined,
    'startup',
  ],
  'a bad v0 file beside a good v4': [
    (log) => ({ ...badFrame(session('Odd', 0)), [placeOf(log)]: bytesOf(log) }),
    undefined,
    'none',
  ],
}

function write(root: string, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), content)
  }
}

test.each(Object.keys(FOLDERS))('%s', async (name) => {
  const [filesOf, ...impacts] = FOLDERS[name]
  for (const [dsh, version, impact] of [
    [oldest, 0, impacts[0]],
    [current, 4, impacts[1]],
  ].filter((each) => each[2])) {
    using scratch = scratchFolder('folder')
    const root = join(scratch.path, 'sessions')
    const good = session('Good', version)
    write(root, { [placeOf(good)]: bytesOf(good), ...filesOf(session('Odd', version)) })
    const listed = await withStore(dsh, root, 'zstd', ({ sessionPersistence }) => sessionPersistence.list()).catch(
      (error) => error,
    )
    expect(listed.message ? 'startup' : ['', 'unlisted', 'none'][listed.length], `v${version}`).toBe(impact)

    const [worst] = (await checkOnDisk(root)).rows
    expect([worst.impact, worst.blocksStartup], `v${version}`).toEqual([impact, impact === 'startup'])
    for (const { dshError } of worst.findings.filter(({ dshError }) => dshError))
      expect(listed.message).toContain(dshError)
  }
})

test('logs that are all unpacked stop DSH, unless it is set to store them so', async () => {
  using home = scratchFolder('home')
  for (const title of 'abcd') write(join(home.path, 'sessions'), unpacked(session(title, 4)))
  const impacts = async () => (await checkOnDisk(home.path)).rows.map(({ impact }) => impact)
  expect(await impacts()).toEqual(Array(4).fill('startup'))
  write(home.path, { 'profiles/web/cordis.patch.yml': '- id: session-persistence\n  config:\n    compression: none\n' })
  expect(await impacts()).toEqual(Array(4).fill('none'))
})

test("one project's folder is judged as a part of the sessions folder", async () => {
  const [[path, content]] = Object.entries(unpacked(session('Odd', 4)))
  const [name, ...inside] = path.split('/')
  const report = await checkFolder({ ...memoryFolder({ [inside.join('/')]: content }), name })
  expect(report).toMatchObject({ kind: 'project', rows: [{ path, blocksStartup: true }], steps: [] })
})

test('"Repair all" writes no session without a working directory', async () => {
  const log = session('Odd', 4)
  const folder = memoryFolder({
    [placeOf(log)]: Buffer.concat(
      framesOf(log)
        .slice(1)
        .map((rows) => zframe(rows)),
    ),
  })
  const report = await checkFolder(folder)
  expect(report.rows).toMatchObject([{ needsCwd: true }])
  expect(await repairFolder(folder, report)).toMatchObject({ done: [], failures: [{ refusal: { code: 'no-cwd' } }] })
  expect((await repairFolder(folder, { ...report, cwd: '/srv' })).done[0].written.path).toMatch(/^--srv--/)
})
