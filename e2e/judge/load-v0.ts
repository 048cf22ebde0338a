// Resumes a v0 log in DSH's real backend, then compacts and continues it as far as that goes without a model.
import assert from 'node:assert'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { peekHeader } from './container.ts'
import { withBackend } from './dsh-packages.ts'

const nonEmpty = (value) => (typeof value === 'string' && value ? value : undefined)

function emptyTurnAfter(events) {
  const turn = (events.findLast(({ type }) => type === 'turn/start')?.data.turn ?? 0) + 1
  return [
    { type: 'turn/start', seq: events.length, time: 1, data: { turn } },
    { type: 'turn/end', seq: events.length + 1, time: 1, data: { turn, reason: { kind: 'completed' } } },
  ]
}

/** Throws if DSH refuses the log. Faults that come after loading go to `report`. */
export async function loadV0(bytes: Buffer, isCompressed: boolean, root: string, report) {
  const header = peekHeader(bytes, isCompressed)
  const id = nonEmpty(header.id) ?? 'unknown'
  const afterRestart = (use) => withBackend(root, isCompressed ? 'zstd' : 'none', use)
  const storedEvents = async () => (await afterRestart(({ sessionPersistence }) => sessionPersistence.load(id))).events

  const loaded = await afterRestart(async ({ sessionPersistence: store, tokenMeter, sessionProjections }) => {
    const { path } = store.locate({ id, cwd: nonEmpty(header.cwd) })
    await mkdir(dirname(path), { recursive: true })
    await writeFile(path, bytes)
    await store.list().catch(report.breaksListing)
    // The resume path: it validates, heals a torn tail and closes an open turn.
    const { session } = await store.prepare(id)
    const events = await storedEvents()
    const messages = session.deriveMessages()
    const healedByDsh = !bytes.equals(await readFile(path))
    for (const { key, init, apply, view, schema } of sessionProjections.definitions) {
      await report.attempt(key, () => schema.parse(view(events.reduce(apply, init()))))
    }
    await report.attempt('compaction', () => tokenMeter.measure(session))
    return { events, messages, inheritedEventCount: session.header.seedLength ?? 0, healedByDsh }
  })
  await report.attempt('append', () =>
    afterRestart(async ({ sessionPersistence }) => {
      await sessionPersistence.append(id, emptyTurnAfter(loaded.events))
      assert((await storedEvents()).length === loaded.events.length + 2, 'the new turn did not survive a reload')
    }),
  )
  return loaded
}
