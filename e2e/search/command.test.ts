// `search`, `list` and session ids in the built command, on the oldest Node that it supports where that is at hand.
import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { pathOf } from '../../workers/engine/format/location.ts'
import { conversation } from '../app/conversation.ts'
import { makeRng } from '../support/corpus/random.ts'
import { bytesOf, zip } from '../support/corpus/storage.ts'
import { BUILT_CLI, PRODUCT_NODE } from '../support/rig/paths.ts'
import { scratchFolder } from '../support/rig/scratch.ts'
import { blog, checkout, damaged } from './sessions.ts'

const scratch = scratchFolder('search')
afterAll(scratch.remove)
const env = { ...process.env, HOME: scratch.path, USERPROFILE: scratch.path, DSH_HOME: '' }

const forge = (...args: string[]) =>
  spawnSync(PRODUCT_NODE, [BUILT_CLI, ...args], { cwd: scratch.path, env, encoding: 'utf8' })
const json = (...args: string[]) => JSON.parse(forge(...args, '--json').stdout)
const titlesOf = (...args: string[]) =>
  json(...args)
    .map(({ title }) => title)
    .sort()

function save(path: string, content: string | Uint8Array) {
  mkdirSync(dirname(join(scratch.path, path)), { recursive: true })
  writeFileSync(join(scratch.path, path), content)
  return path
}

const placeOf = (header, home = '.dsh') => join(home, 'sessions', ...pathOf(header))
for (const { header, bytes } of [checkout, blog, damaged]) save(placeOf(header), bytes)
save(placeOf({ ...checkout.header, version: 0 }), checkout.older)

test("list names each session of DSH's folder once, whatever its formats and damage", () => {
  expect(titlesOf('list')).toEqual(['Blog deploy', 'Slow checkout', 'Torn notes'])
  expect(json('list', checkout.id)).toMatchObject([
    { sessionId: checkout.id, cwd: '/home/user/shop', turns: 2, path: expect.stringContaining('session.v4.') },
  ])
  expect(forge('list', '~/.dsh')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(`Blog deploy\n  ${blog.id}`),
  })
})

test('search prints hits in context under their titles', () => {
  const { status, stdout } = forge('search', 'WEBHOO')
  expect(status).toBe(0)
  expect(stdout.match(/Slow checkout|Blog deploy/g).sort()).toEqual(['Blog deploy', 'Slow checkout'])
  expect(stdout.match(/turn 1, user: Why does the payment webhook time out\?/g)).toHaveLength(1)
  expect(json('search', 'webhook', checkout.id)[0].hits.map(({ role }) => role)).toEqual([
    'user',
    'reasoning',
    'tool',
    'assistant',
  ])
  expect(json('search', '据库连')).toMatchObject([{ hits: [{ turn: 2, text: '请修复数据库连接池的泄漏' }] }])
  expect(titlesOf('search', 'albatross')).toEqual(['Torn notes'])
})

test.each([
  ['webhook project:blog', ['Blog deploy']],
  ['webhook after:7d', ['Slow checkout']],
  ['webhook before:7d', ['Blog deploy']],
  ['webhook tool:bash', ['Slow checkout']],
  ['webhook is:compacted', []],
  ['"payment webhook"', ['Slow checkout']],
  ['"webhook payment"', []],
  ['slow checkout', ['Slow checkout']],
  ['"coding agent"', []],
  ['"coding agent" role:system', ['Slow checkout', 'Torn notes']],
])('search %s', (text, titles) => expect(titlesOf('search', text)).toEqual(titles))

test('search exits 1 without a hit, and 2 if it could not search', () => {
  expect(forge('search', 'nowhere', '--json')).toMatchObject({ status: 1, stdout: '[]\n' })
  expect(forge('search', '--', '--help')).toMatchObject({ status: 1, stdout: '' })
  const refusal = (words: string) => ({ status: 2, stderr: expect.stringContaining(words) })
  expect(forge('search')).toMatchObject(refusal('Give the text'))
  expect(forge('search', 'x after:2026-02-30')).toMatchObject(refusal('"2026-02-30" is no date'))
  expect(forge('search', 'payment', 'webhook')).toMatchObject(refusal('put quotes around'))
  expect(forge('search', 'x', save('photo.jsonl', Buffer.from('ffd8ffe0', 'hex')))).toMatchObject(refusal('JPEG'))
})

test('a file that is no log is named, and the others are searched', () => {
  save('mixed/empty.jsonl', '')
  save('mixed/deep/copy.jsonl.zstd', blog.bytes)
  const archive = save('export.zip', zip({ 'session.v4.jsonl.zstd': checkout.bytes }))
  expect(forge('search', 'webhook', 'mixed')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('empty.jsonl'),
  })
  expect(titlesOf('search', 'webhook', 'mixed', './mixed/deep', archive)).toEqual(['Blog deploy', 'Slow checkout'])
})

test('text from a log reaches the terminal without control codes', () => {
  const titled = save(
    'titled.zstd',
    bytesOf(conversation('Bad\x1b[2J\x9b\u202e\ntitle', [['Hello.', { says: 'Hi.' }]])),
  )
  for (const args of [
    ['search', 'owned'],
    ['list', titled],
    ['check', titled],
  ]) {
    for (const { stdout } of [forge(...args), forge(...args, '--json')]) {
      expect(stdout).toContain('\\u009b')
      expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u)
    }
  }
  expect(json('list', titled)[0].title).toBe('Bad\x1b[2J\x9b\u202e\ntitle')
})

test('every command takes a session id, or the start of one, for a file', () => {
  const start = checkout.id.slice('session-'.length, 16)
  expect(forge('check', start)).toMatchObject({ status: 0, stdout: expect.stringContaining('Title: Slow checkout') })
  expect(forge('repair', blog.id, '--out', 'repaired').status).toBe(0)
  expect(titlesOf('list', 'repaired')).toEqual(['Blog deploy'])
  expect(forge('share', '--mask', blog.id, checkout.id, '-o', 'shared.md').stdout).toContain('Term 1 of --mask')
  expect(readFileSync(join(scratch.path, 'shared.md'), 'utf8')).toContain('payment webhook')
  expect(forge('check', 'session-unknown')).toMatchObject({ status: 2, stdout: expect.stringContaining('has that id') })
})

test('several threads find each hit once, and only five of a conversation are printed by default', () => {
  const rng = makeRng('threads')
  const turns = Array.from({ length: 7 }, (_, at) => [`Needle ${at}`, { says: 'Yes.' }])
  const filler = ['Fill.', { calls: [['bash', {}, rng.hex(1_200_000)]] }]
  for (let at = 0; at < 8; at++)
    save(`large/${at}.jsonl.zstd`, bytesOf(conversation(`Large ${at}`, [filler, ...turns])))
  expect(json('search', 'needle', 'large').map(({ hits }) => hits.length)).toEqual(Array(8).fill(7))
  const count = (...more) => forge('search', 'needle', 'large', ...more).stdout.match(/Needle|--all shows/g).length
  expect([count(), count('--all')]).toEqual([8 * 6, 8 * 7])
})
