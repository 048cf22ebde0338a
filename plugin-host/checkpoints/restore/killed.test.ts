import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openCheckpointStore } from '../index.ts'
import { must, setUp } from '../workspace.fixture.ts'

async function killable() {
  const rig = setUp({ edited: 'old', 'was-folder/f': 'old', 'was-file': 'old' })
  rig.shell('ln -s edited link')
  const before = rig.tree()
  const turn = await rig.turn(
    'echo new > edited; rm -r was-* link; mkdir was-file; echo new | tee was-file/f was-folder',
  )
  const script = join(import.meta.dirname, 'killed.fixture.ts')
  const env = { ...process.env, NODE_COMPILE_CACHE: join(rig.home, 'cache') }
  function wasKilledAt(step: number) {
    const { signal, status, stderr } = spawnSync(
      process.execPath,
      [script, rig.folder, rig.workspace, turn, `${step}`],
      { env },
    )
    if (signal !== 'SIGKILL') expect(status, stderr.toString()).toBe(0)
    return signal === 'SIGKILL'
  }
  const store = openCheckpointStore({ folder: rig.folder })
  onTestFinished(() => store.close())
  async function recover() {
    // As DSH does at start-up.
    if (!store.hasPendingRestore()) return []
    const { restores } = must(await store.recover(() => rig.exists('../chat')))
    expect(store.hasPendingRestore()).toBe(false)
    return restores.map(must)
  }
  return { rig, before, after: rig.tree(), wasKilledAt, recover }
}

test('killed at each step of a restore, files and chat end up both changed or neither', async () => {
  const { rig, before, after, wasKilledAt, recover } = await killable()
  const halfDone = new Set()
  for (let step = 1; !rig.exists('../chat'); step++) {
    expect(wasKilledAt(step)).toBe(true)
    halfDone.add(JSON.stringify(Object.values(rig.tree())))
    await recover()
    expect(rig.tree(), `step ${step}`).toEqual(rig.exists('../chat') ? before : after)
  }
  expect(halfDone.size).toBeGreaterThan(12)
  const [entry, ...others] = must(await rig.store.history()).entries
  expect([entry.state, others]).toEqual(['done', []])
  await rig.apply(must(await rig.store.planUndoRestore(entry.id)).plan)
  expect(rig.tree()).toEqual(after)
}, 180_000)

test('a recovery that is itself killed, again and again, still puts everything back', async () => {
  const { rig, after, wasKilledAt } = await killable()
  expect(wasKilledAt(16)).toBe(true)
  expect(rig.tree()).not.toEqual(after)
  let step = 2
  while (wasKilledAt(step)) step++
  expect(step).toBeGreaterThan(4)
  expect(rig.tree()).toEqual(after)
})

test('recovery leaves a file that the user saved after the kill, and keeps its rescue copy', async () => {
  const { rig, after, wasKilledAt, recover } = await killable()
  expect(wasKilledAt(16)).toBe(true)
  rig.write({ edited: 'mine\n' })
  const [{ entry }] = await recover()
  expect(rig.tree()).toEqual({ ...after, edited: after.edited.replace('new', 'mine') })
  await rig.apply(must(await rig.store.planUndoRestore(entry.id)).plan, { choices: { edited: 'restore' } })
  expect(rig.tree()).toEqual(after)
})
