import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { build } from 'vite'
import { expect, onTestFinished, test } from 'vitest'
import { openCheckpointStore } from './index.ts'
import { interceptFs, listed, must, setUp } from './workspace.fixture.ts'

const command = (directory) => ({ id: 'call', kind: 'command', sessionId: 'main', tool: 'bash', text: '', directory })

function open(options) {
  const store = openCheckpointStore(options)
  onTestFinished(() => store.close())
  return store
}

test('a large workspace is scanned off this thread, and no change anywhere in it is missed', async () => {
  const paths = Array.from({ length: 2500 }, (_, n) => `d${n % 50}/f${n}`)
  const rig = setUp(Object.fromEntries(paths.map((path) => [path, 'start'])))
  const store = open({ folder: rig.folder })
  let statsHere = 0
  interceptFs('lstatSync', (real, ...values) => (statsHere++, real(...values)))
  for (let round = 0; round < 12; round++) {
    await sleep(40)
    must(await store.beginTurn({ workspace: rig.workspace, sessionId: 'main', messageId: `${round}` }))
    must(await store.beforeCall('main', command(rig.workspace)))
    const [removed, ...changed] = paths.filter((_, n) => n % 97 === round).reverse()
    fs.unlinkSync(rig.at(removed))
    for (const path of changed) fs.writeFileSync(rig.at(path), 'other')
    // Not awaited: calls keep their order.
    void store.afterCall('main', { id: 'call', time: Date.now() })
    void store.endTurn('main')
    const { plan } = must(await store.planUndo(rig.turns([`${round}`])))
    expect(listed(plan)).toEqual([...changed.sort().map((path) => `modify ${path}`), `create ${removed}`])
  }
  expect(statsHere).toBe(0)
})

test('two stores that start together on one folder both record all their turns', async () => {
  const rig = setUp({ 'a/f': '', 'b/f': '' })
  const run = async (sessionId: string) => {
    const store = open({ folder: rig.folder })
    const workspace = rig.at(sessionId)
    const messageIds = Array.from({ length: 15 }, (_, n) => `${sessionId}${n}`)
    for (const messageId of messageIds) {
      must(await store.beginTurn({ workspace, sessionId, messageId }))
      must(await store.beforeCall(sessionId, command(workspace)))
      rig.write({ [`${sessionId}/f`]: messageId })
      must(await store.afterCall(sessionId, { id: 'call', time: Date.now() }))
      must(await store.endTurn(sessionId))
    }
    const { plan } = must(await store.planUndo({ workspace, sessionId, messageIds }))
    must(await store.commit(must(await store.apply({ planId: plan.id, sessionId })).entry.id))
  }
  await Promise.all([run('a'), run('b')])
  expect(['a/f', 'b/f'].map(rig.read)).toEqual(['', ''])
})

test('a worker that hangs, crashes or is missing gives a refusal, and is started again', async () => {
  const rig = setUp({ 'hangs.mjs': 'setInterval(() => {}, 1000); setTimeout(() => process.exit(), 1000)' })
  const prompt = { workspace: rig.workspace, sessionId: 'main', messageId: 'm' }
  const hanging = open({ folder: rig.folder, workerUrl: rig.at('hangs.mjs'), timeoutMs: 20 })
  expect(await hanging.beginTurn(prompt)).toMatchObject({ code: 'timeout' })

  const store = open({ folder: rig.folder, workerUrl: pathToFileURL(rig.at('later.mjs')).href })
  expect(await store.beginTurn(prompt)).toMatchObject({ code: 'failed', message: expect.stringContaining('later.mjs') })
  rig.write({ 'later.mjs': `import '${pathToFileURL(join(import.meta.dirname, 'checkpoint-worker.ts'))}'` })
  must(await store.beginTurn(prompt))
  await store.close()
  expect(await store.usage()).toMatchObject({ message: 'The checkpoint store is closed.' })
})

test('bad options and workspaces are named', async () => {
  const rig = setUp()
  expect(() => openCheckpointStore({ folder: rig.folder, quotaBytes: NaN })).toThrow('quotaBytes')
  expect(() => openCheckpointStore({ folder: 'relative' })).toThrow('absolute')
  for (const workspace of ['relative', rig.at('missing')]) {
    const refusal = await rig.store.beginTurn({ workspace, sessionId: 's', messageId: 'm' }, Infinity)
    expect(refusal).toMatchObject({ code: 'bad-workspace', message: expect.stringContaining(workspace) })
  }
})

test('bundled, it finds its worker, needs no node_modules and holds no process open', async () => {
  const rig = setUp({ a: 'old' })
  const input = ['index', 'checkpoint-worker'].map((name) => join(import.meta.dirname, `${name}.ts`))
  await build({
    configFile: false,
    logLevel: 'error',
    publicDir: false,
    ssr: { noExternal: true },
    build: { ssr: true, outDir: join(rig.home, 'host'), rolldownOptions: { input } },
  })
  rig.write({
    '../package.json': '{"type":"module"}',
    '../run.js': `
      import { writeFileSync } from 'node:fs'
      import { openCheckpointStore } from './host/index.js'
      const [folder, workspace] = process.argv.slice(2)
      const store = openCheckpointStore({ folder })
      await store.beginTurn({ workspace, sessionId: 'main', messageId: 'm' })
      await store.beforeCall('main', ${JSON.stringify(command(rig.workspace))})
      writeFileSync(workspace + '/a', 'new')
      await store.afterCall('main', { id: 'call', time: Date.now() })
      await store.endTurn('main')`,
  })
  const child = spawnSync(process.execPath, [rig.at('../run.js'), rig.folder, rig.workspace], { timeout: 30_000 })
  expect(child.status, child.stderr.toString()).toBe(0)
  await rig.undo('m')
  expect(rig.read('a')).toBe('old')
})
