// Resumes a v0 log in the oldest DSH's store, then compacts and continues it as far as that goes without a model.
import assert from 'node:assert'
import { readFile } from 'node:fs/promises'
import { oldest, withStore } from './dsh-packages.ts'
import { compressionOf, emptyTurnAfter, type NamedLog, storeCopy } from './stored-copy.ts'

/** Throws if DSH refuses the log. Faults that come after loading go to `report`. */
export async function loadInOldest(log: NamedLog, root: string, report) {
  const afterRestart = (use, mountMore?) => withStore(oldest, root, compressionOf(log.name), use, mountMore)
  // DSH's plugins register here what they fold a session into, and DSH shows none whose fold fails.
  const folds = []
  function mountMeter(mount, context) {
    context.provide('sessionProjections', { register: (fold) => void folds.push(fold) })
    return mount('dsh-token-meter')
  }

  return afterRestart(async ({ sessionPersistence: store, tokenMeter }) => {
    const { id, path } = await storeCopy(store, log)
    const storedEvents = async () =>
      (await afterRestart(({ sessionPersistence }) => sessionPersistence.load(id))).events
    await store.list().catch(report.breaksListing)
    // The resume path: it validates, heals a torn tail and closes an open turn.
    const { session } = await store.prepare(id)
    const events = await storedEvents()
    const healedByDsh = !log.bytes.equals(await readFile(path))
    for (const { key, init, apply, view, schema } of folds) {
      await report.attempt(key, () => schema.parse(view(events.reduce(apply, init()))))
    }
    await report.attempt('compaction', () => tokenMeter.measure(session))
    const inbox = await report.attempt('resume', () => new (oldest('dsh-agent').Inbox)(session, {}))
    await report.attempt('append', async () => {
      await afterRestart(({ sessionPersistence }) => sessionPersistence.append(id, emptyTurnAfter(events)))
      assert((await storedEvents()).length === events.length + 2, 'the new turn did not survive a reload')
    })
    const queue = inbox ? [...inbox.nextTurn, ...inbox.nextStep] : []
    return { events, messages: session.deriveMessages(), queue, healedByDsh }
  }, mountMeter)
}
