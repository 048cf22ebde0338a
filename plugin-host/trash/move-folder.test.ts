import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readTree, setUp } from '../checkpoints/workspace.fixture.ts'
import { moveFolder } from './move-folder.ts'

test('a move between two disks that was killed can be taken back, and overwrites nothing', async () => {
  const { workspace, write, exists } = setUp()
  write({ 'home/session.v4.jsonl': 'newer', 'trash/session.v4.jsonl': 'older', 'trash/in/session.jsonl': 'only here' })
  write({ 'trash/session.v3.jsonl.part': 'half' })
  await moveFolder(join(workspace, 'trash'), join(workspace, 'home'))
  expect(readTree(join(workspace, 'home'))).toEqual({
    in: 'folder 700',
    'in/session.jsonl': expect.stringMatching(/only here$/),
    'session.v4.jsonl': expect.stringMatching(/newer$/),
  })
  expect(exists('trash')).toBe(false)
})
