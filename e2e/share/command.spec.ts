import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { conversation } from '../app/conversation.ts'
import { makeLargeLog } from '../support/corpus/large-log.ts'
import { bytesOf } from '../support/corpus/storage.ts'
import { scratchFolder } from '../support/rig/scratch.ts'
import { forge, KEY, PASSWORD, readable, tracesOf } from './planted.ts'

test('a log that takes two cores goes from disk through every format, and nothing else is left', async () => {
  test.slow()
  using scratch = scratchFolder('share')
  const { bytes, counts } = makeLargeLog({ mb: 7, profile: 'tools' })
  const names = ['log.jsonl.zstd', 'second.html', 'third.zip', 'fourth.md']
  const [log, page, zip, markdown] = names.map((name) => join(scratch.path, name))
  writeFileSync(log, bytes)
  await forge('share', log, '--out', page)
  await forge('share', page, '--out', zip)
  await forge('share', zip, '--out', markdown)
  for (const path of [page, zip])
    expect(readable(path, readFileSync(path)).match(/"type":"turn\/end"/g)).toHaveLength(counts.turns)
  expect(readFileSync(markdown, 'utf8').match(/^## Turn/gm)).toHaveLength(counts.turns)
  expect(readdirSync(scratch.path).sort()).toEqual(names.toSorted())
})

test('the command lists what it masked without naming a value, and unmasks by placeholder or kind', async () => {
  using scratch = scratchFolder('share')
  const log = join(scratch.path, 'log.jsonl.zstd')
  const random = 'Zk8qLw3Vn7Rt2Yx9Bc4M'
  writeFileSync(
    log,
    bytesOf(conversation('Listed', [[`Use ${KEY} DB_PASSWORD=${PASSWORD} and ${random}`, { says: 'Yes' }]])),
  )
  async function share(name: string, ...options: string[]) {
    const { stdout } = await forge('share', log, '--out', join(scratch.path, name), ...options)
    return { stdout, text: readFileSync(join(scratch.path, name), 'utf8') }
  }
  const { stdout } = await share('all.md')
  expect(stdout).toMatch(
    /Masked: 2\n {2}Use \[masked-key-1\] {2}\(provider-key, turn 1, 1 place\)\n.*DB_PASSWORD=\[masked-password-1\].*\nMasked in doubt: 1\n.*\[masked-random-1\]/,
  )
  for (const secret of [KEY, PASSWORD, random]) expect(tracesOf(secret, stdout)).toEqual([])
  const { text } = await share('some.md', '--unmask', 'masked-password-1', '--unmask', 'random')
  expect(text).toContain(`Use [masked-key-1] DB_PASSWORD=${PASSWORD} and ${random}`)
  await expect(share('none.md', '--unmask', 'masked-key-7')).rejects.toThrow('Entry 1 of --unmask')
  expect(readdirSync(scratch.path).sort()).toEqual(['all.md', 'log.jsonl.zstd', 'some.md'])
})

test('unmasking the workspace and the home folder leaves the whole path', async () => {
  using scratch = scratchFolder('share')
  const [log, out] = ['log.jsonl.zstd', 'out.md'].map((name) => join(scratch.path, name))
  const made = conversation('Paths', [['Look in /home/user/shop/src', { says: 'Yes' }]])
  writeFileSync(log, bytesOf(made))
  await forge('share', log, '--out', out, '--unmask', 'home', '--unmask', 'workspace')
  expect(readFileSync(out, 'utf8')).toContain('Look in /home/user/shop/src')
})
