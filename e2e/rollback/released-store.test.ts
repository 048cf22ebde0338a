// release-0.1.0/ is what that release wrote in real DSH, with the workspace's path changed to /workspace. Never edit it.
// Two turns ran, the second was undone, and a restore of the first was left pending by a process that ended.
import fs from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { must, setUp } from '../../plugin-host/checkpoints/workspace.fixture.ts'
import { itemsOf } from '../../plugin-host/history/entries.ts'
import recorded from './release-0.1.0/recorded.json' with { type: 'json' }

const { prompts, trees } = recorded

function openReleased() {
  const rig = setUp()
  for (const [path, description] of Object.entries(trees.left)) {
    const [, type, mode, content] = /^(\w+) (\d*) ?(.*)$/s.exec(description)
    if (type === 'link') fs.symlinkSync(content, rig.at(path))
    else if (type === 'folder') fs.mkdirSync(rig.at(path))
    else fs.writeFileSync(rig.at(path), content, 'latin1')
    if (mode) fs.chmodSync(rig.at(path), mode)
  }
  fs.mkdirSync(rig.folder)
  const database = gunzipSync(fs.readFileSync(new URL('release-0.1.0/store.db.gz', import.meta.url)))
  fs.writeFileSync(join(rig.folder, 'store.db'), database)
  for (const [table, column] of Object.entries({ turns: 'workspace', history: 'workspace', stamps: 'folder' })) {
    rig.sql(`UPDATE ${table} SET ${column} = replace(${column}, '/workspace', ?)`, rig.workspace)
  }
  return rig
}

async function recovered() {
  const rig = openReleased()
  const { entries } = must(await rig.store.adoptAbandoned())
  expect(entries).toHaveLength(1)
  expect(must(await rig.store.revert(entries[0].id)).left).toEqual([])
  return rig
}

test('a restore that release 0.1.0 left pending is put back, and its history is listed as it was', async () => {
  const rig = await recovered()
  expect(rig.tree()).toEqual(trees.afterFirst)
  const { entries } = must(await rig.store.history())
  expect(itemsOf(entries)).toEqual(recorded.history.map((item) => ({ ...item, workspace: rig.workspace })))
})

test('a rescue copy and the checkpoints of release 0.1.0 restore whole, also around a new turn', async () => {
  const rig = await recovered()
  const undo = recorded.history.find(({ kind }) => kind === 'undo')
  await rig.apply(must(await rig.store.planUndoRestore(undo.id)).plan)
  expect(rig.tree()).toEqual(trees.afterSecond)

  const third = await rig.turn('echo 3 >> notes.txt; rm -r lib')
  await rig.undo(prompts.first, prompts.second, third)
  expect(rig.tree()).toEqual(trees.start)
})
