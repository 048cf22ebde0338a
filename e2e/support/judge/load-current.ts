// Resumes a log of any version in the current DSH's store, which upgrades it to v4. Then measures and continues it.
import assert from 'node:assert'
import { readRows } from './container.ts'
import { closersOf, current, decodeRows, withStore } from './dsh-packages.ts'
import { compressionOf, emptyTurnAfter, type NamedLog, storeCopy } from './stored-copy.ts'

/** The token meter and the agent loop, for what they fold a session into. The loop runs nothing here. */
async function mountFolds(mount, context) {
  context.sessions.registerMessageProjection(current('dsh-compaction-image-offload/projection').imageOffloadProjection)
  context.provide('tools', {})
  context.provide('systemPrompt', { variable() {} })
  for (const name of ['session-projection', 'llm', 'agent', 'token-meter', 'agent-loop']) await mount(`dsh-${name}`)
}

/** DSH drops a bad last turn in silence, so the rows are read once more, strictly. Says whether the last write is torn. */
function readStrictly({ bytes, name }: NamedLog) {
  const { header, rows, torn } = readRows(bytes, compressionOf(name) === 'zstd')
  decodeRows(header, rows)
  return torn
}

/** Throws if DSH refuses the log. Faults that come after loading go to `report`. */
export function loadInCurrent(log: NamedLog, root: string, report) {
  const afterRestart = (use, mountMore?) => withStore(current, root, compressionOf(log.name), use, mountMore)
  const countStored = (id: string) =>
    afterRestart(async ({ sessionPersistence }) => {
      const handle = await sessionPersistence.open(id, 'read')
      return (await handle.read(0).finally(() => handle.close())).events.length
    })

  return afterRestart(async ({ sessionPersistence: store, sessions, sessionProjections, tokenMeter }) => {
    const { id } = await storeCopy(store, log)
    await store.list().catch(report.breaksListing)
    const handle = await store.open(id, 'write')
    try {
      const { events: stored, eventState } = await handle.read(0)
      const closers = closersOf(stored, 4)
      const events = [...stored, ...closers]
      const { header, inheritedEventCount } = handle
      const session = sessions.prepare(id, { seed: events, meta: { ...header }, inheritedEventCount, eventState })
      const isTorn = await report.attempt('rows', () => readStrictly(log))
      await report.attempt('projections', () => sessionProjections.snapshot(session))
      await report.attempt('compaction', () => tokenMeter.measure(session))
      const inbox = await report.attempt('resume', () => sessionProjections.stateOf(session, 'inbox'))
      await report.attempt('append', async () => {
        await handle.append([...closers, ...emptyTurnAfter(events)])
        assert((await countStored(id)) === events.length + 2, 'the new turn did not survive a reload')
      })
      const queue = inbox ? [...inbox['next-turn'], ...inbox['next-step']] : []
      return { events, messages: session.deriveMessages(), queue, healedByDsh: isTorn || closers.length > 0 }
    } finally {
      await handle.close()
    }
  }, mountFolds)
}
