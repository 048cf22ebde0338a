// The built command, on the oldest Node that it supports where that is at hand.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, expect, test } from 'vitest'
import { pathOf } from '../../workers/engine/format/location.ts'
import { conversation } from '../app/conversation.ts'
import { makeCase } from '../support/corpus/cases.ts'
import { makeLargeLog } from '../support/corpus/large-log.ts'
import { bytesOf, zip } from '../support/corpus/storage.ts'
import { readEvents } from '../support/judge/judge.ts'
import { BUILT_CLI, PRODUCT_NODE } from '../support/rig/paths.ts'
import { scratchFolder } from '../support/rig/scratch.ts'

const scratch = scratchFolder('cli')
afterAll(scratch.remove)
const env = { ...process.env, HOME: scratch.path, USERPROFILE: scratch.path, DSH_HOME: '' }

async function forge(...args: string[]) {
  const {
    code = 0,
    stdout,
    stderr,
  } = await promisify(execFile)(PRODUCT_NODE, [BUILT_CLI, ...args], { cwd: scratch.path, env }).catch((error) => error)
  return { code, stdout, stderr }
}

function save(path: string, content: string | Uint8Array) {
  mkdirSync(dirname(join(scratch.path, path)), { recursive: true })
  writeFileSync(join(scratch.path, path), content)
  return path
}

const logsBelow = (folder: string) => globSync('**/*.*', { cwd: join(scratch.path, folder) }).sort()
const healthy = save('healthy log.zstd', makeCase('healthy').bytes)
const damaged = save('damaged.zstd', makeCase('danglingToolCall').bytes)
const photo = save('photo.jsonl', Buffer.from('ffd8ffe0', 'hex'))

test('check exits with the worst verdict, and explains it', async () => {
  expect(await forge('check', healthy)).toMatchObject({ code: 0, stdout: expect.stringContaining('No problems found') })
  expect(await forge('check', healthy, damaged)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('has no result'),
  })
  expect(await forge('check', photo, damaged)).toMatchObject({ code: 2, stdout: expect.stringContaining('JPEG') })
  expect(await forge('check', 'missing')).toMatchObject({ code: 2, stdout: expect.stringContaining('No such file') })
})

test('check --json gives one record a log, with no slot left unfilled', async () => {
  const { stdout } = await forge('check', '--json', save('gap.zstd', makeCase('lostMiddleFrames').bytes), photo)
  expect(JSON.parse(stdout)).toMatchObject([
    {
      path: 'gap.zstd',
      health: 'damaged',
      findings: expect.arrayContaining([expect.objectContaining({ code: 'seq-gap', impact: 'load' })]),
    },
    { path: photo, health: 'unreadable' },
  ])
  expect(stdout).not.toMatch(/\{\w+\}/)
})

test('text from a log never reaches the terminal as control codes', async () => {
  const rows = [
    { type: 'session', version: 0, id: 's', createdAt: 1, delegationDepth: 0 },
    { type: '\u001b]0;x\u0007', seq: 0, time: 1, data: {} },
  ]
  const { stdout } = await forge('check', save('escape.jsonl', rows.map((row) => `${JSON.stringify(row)}\n`).join('')))
  expect(stdout).toContain('\\u001b]0;x\\u0007')
})

test('repair takes the whole of an emptied log from the file beside it', async () => {
  const log = conversation('Jars', [['Count the jars', { says: 'Counted.' }]])
  const folder = join('emptied', ...pathOf(log.header).slice(0, 2))
  save(join(folder, 'session.jsonl.zstd'), bytesOf(log))
  const emptied = save(join(folder, 'session.v4.jsonl.zstd'), '')
  expect(await forge('repair', emptied, '--out', 'refilled')).toMatchObject({ code: 0 })
  const [written] = logsBelow('refilled')
  expect(readEvents(readFileSync(join(scratch.path, 'refilled', written))).events).toEqual(log.events)
})

test('repair writes where DSH would look, and never overwrites', async () => {
  const { id } = makeCase('danglingToolCall').header
  expect((await forge('repair', damaged, '--out', 'kept', '--keep-id', '--cwd', '/srv/my app')).code).toBe(0)
  const written = join('--srv-my~0020app--', id, 'session.jsonl.zstd')
  const before = readFileSync(join(scratch.path, 'kept', written))
  expect(await forge('repair', damaged, '--out', 'kept', '--keep-id', '--cwd', '/srv/my app')).toMatchObject({
    code: 2,
  })
  expect(logsBelow('kept')).toEqual([written])
  expect(readFileSync(join(scratch.path, 'kept', written))).toEqual(before)
  expect((await forge('check', 'kept')).code).toBe(0)
})

test('in a sessions folder, a subagent and its parent keep their ids, and no other session does', async () => {
  const logs = ['parent', 'child', 'other'].map((title) => conversation(title, [['Hello', { says: 'Hi' }]]))
  const [parent, child] = logs.map(({ header }) => header)
  Object.assign(child, { origin: 'subagent', parentSession: parent.id, delegationDepth: 1 })
  const paths = logs.map((log) => save(join('linked', ...pathOf(log.header)), bytesOf(log)))
  for (const path of paths) expect((await forge('repair', path, '--out', 'unparted')).code).toBe(0)
  expect(logsBelow('unparted').map((path) => path.split(/[/\\]/)[1])).toEqual(
    expect.arrayContaining([parent.id, child.id, expect.stringMatching(/^session-repaired-/)]),
  )
})

test("an export's subagent follows its parent to the new id", async () => {
  await forge('repair', save('export.zip', makeCase('exportZip', 3).bytes), '--out', 'export')
  const headers = logsBelow('export').map((path) => readEvents(readFileSync(join(scratch.path, 'export', path))).header)
  const [parent, child] = headers.sort((a, b) => a.delegationDepth - b.delegationDepth)
  expect(child.parentSession).toBe(parent.id)
})

test('a refusal or a wrong argument exits 2 and writes nothing', async () => {
  expect(await forge('repair', photo, '--out', 'none')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not a DSH'),
  })
  expect(await forge('repair', damaged)).toMatchObject({ code: 2, stderr: expect.stringContaining('--out') })
  expect(await forge('check', '--jsno', damaged)).toMatchObject({ code: 2, stderr: expect.stringContaining('--jsno') })
  expect(await forge('mend')).toMatchObject({ code: 2, stderr: expect.stringContaining('Usage') })
  expect(logsBelow('none')).toEqual([])
})

test('a mistake is named in plain words, above the usage of that command alone', async () => {
  save('folder/empty', '')
  const mistakes = [
    [['repair', 'missing', '-o', 'none'], 'missing: No such file or directory.'],
    [
      ['repair', 'folder', '-o', 'none'],
      'folder is a folder. Name one log; "message-forge check" lists those in a folder.',
    ],
    [['repair', damaged, '-o', damaged], `--out takes a folder, and ${damaged} is a file.`],
    [['share', damaged, '--outt', 'a.md'], "Unknown option '--outt'."],
  ]
  for (const [args, reason] of mistakes) {
    const { code, stderr } = await forge(...args)
    expect([code, stderr.split('\n')[0]]).toEqual([2, `message-forge: ${reason}`])
    expect(stderr).not.toContain('message-forge open')
  }
  expect((await forge('repair', '--help')).stdout).toMatch(/--keep-id +Keep/)
  expect(await forge('help', 'share')).toEqual(await forge('share', '-h'))
})

test('~ is the home folder where no shell has expanded it, and a copy in the sessions folder needs no moving', async () => {
  expect((await forge('repair', `~/${damaged}`, '--out=~/.dsh/sessions')).stdout).not.toContain('Put the new file')
  expect((await forge('check', '~/.dsh/sessions')).code).toBe(0)
  const { stdout } = await forge(
    'repair',
    save('headless.zstd', readFileSync(join(scratch.path, healthy)).fill(7, 0, 60)),
    '-o',
    'elsewhere',
  )
  expect(stdout).toContain(`Put the new file at exactly ${join(scratch.path, '.dsh', 'sessions')}`)
  expect(stdout).toContain('add .bak to its name')
  expect(stdout).toContain('lost its working directory, so the current one is taken')
  expect(stdout).not.toContain('_no-cwd')
})

test('share says which term masked nothing, without printing it', async () => {
  const log = save('terms.zstd', bytesOf(conversation('Terms', [['Ask Acme about ~/plans', { says: 'Done.' }]])))
  const { stdout } = await forge(
    'share',
    log,
    '-o',
    'terms.md',
    '--mask',
    'Acme',
    '--mask',
    'Amce',
    '--mask',
    '~/plans',
  )
  expect(stdout.match(/Term \d/g)).toEqual(['Term 2'])
  expect(stdout).not.toContain('Amce')
  expect(readFileSync(join(scratch.path, 'terms.md'), 'utf8')).not.toMatch(/Acme|plans/)
})

test('share does not pick among the sessions of a zipped folder', async () => {
  const { bytes } = makeCase('healthy')
  const folder = save('folder.zip', zip({ 'a/session.jsonl.zstd': bytes, 'b/session.jsonl.zstd': bytes }))
  expect(await forge('share', folder, '-o', 'folder.md')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('holds 2 session logs'),
  })
})

test('a large log is repaired with a second thread, which then ends', async () => {
  const { bytes, counts } = makeLargeLog({ mb: 2.2, compressed: true })
  expect(
    (await forge('repair', save('large.zstd', Buffer.concat([bytes, Buffer.alloc(99)])), '--out', 'large')).code,
  ).toBe(0)
  expect(readEvents(readFileSync(join(scratch.path, 'large', logsBelow('large')[0]))).events).toHaveLength(
    counts.events,
  )
})

test('open serves the workbench and nothing beside it', async () => {
  const server = spawn(PRODUCT_NODE, [BUILT_CLI, 'open', '--port', '0', '--no-browser'])
  try {
    const [url] = /http:\/\/127\.0\.0\.1:\d+\//.exec(String(await once(server.stdout, 'data')))
    expect(await (await fetch(url)).text()).toContain('<title>Message Forge')
    expect((await fetch(url, { headers: { range: 'bytes=50-10' } })).status).toBe(416)
    expect((await fetch(url, { headers: { range: 'bytes=-10' } })).status).toBe(200)
    expect((await fetch(`${url}..%2fcli%2fmessage-forge.js`)).status).toBe(404)
    expect(await forge('open', '--port', new URL(url).port)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('in use'),
    })
  } finally {
    server.kill()
  }
})

test('a fork of which the plugin has no record is repaired', async () => {
  const fork = conversation('Fork', [['Hello.', { says: 'Hi.' }]])
  fork.header.parentSession = 'session-parent'
  const path = save(join('forked', 'sessions', ...pathOf(fork.header)), bytesOf(fork))
  expect(await forge('repair', path, '--out', 'forked/out')).toMatchObject({ code: 0, stderr: '' })
})
