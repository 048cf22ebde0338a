import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { conversation } from '../app/conversation.ts'
import { makeLargeLog } from '../corpus/large-log.ts'
import { bytesOf } from '../corpus/storage.ts'
import { scratchFolder } from '../rig/scratch.ts'
import { forge, readable } from './planted.ts'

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

test('a share that fails its last check leaves no file', async () => {
  using scratch = scratchFolder('share')
  const [log, out] = [join(scratch.path, 'log.jsonl.zstd'), join(scratch.path, 'out')]
  mkdirSync(out)
  // No masking can take a value out of the page's own text.
  writeFileSync(log, bytesOf(conversation('Stuck', [['DB_PASSWORD="initial-scale=1"', { says: 'Yes' }]])))
  await expect(forge('share', log, '--out', join(out, 'shared.html'))).rejects.toThrow('still holds a value')
  expect(readdirSync(out)).toEqual([])
})
