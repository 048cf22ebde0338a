// Usage: node killed.fixture.ts STORE WORKSPACE MESSAGE_ID STEP
// Recovers, then restores, and is killed just before the given write to the workspace or commit to the store.
import fs from 'node:fs'
import { DatabaseSync } from 'node:sqlite'
import { createEngine } from '../engine.ts'
import { settingsOf } from '../settings.ts'

const [folder, workspace, messageId, fatalStep] = process.argv.slice(2)
const store = createEngine(settingsOf({ folder }))
const { entries } = await store.adoptAbandoned()
const { plan } = await store.planUndo({ workspace, sessionId: 'main', messageIds: [messageId] })

let steps = 0
function countCalls(owner, name: string, counts = (_first) => true) {
  const real = owner[name]
  owner[name] = function (...values) {
    if (counts(values[0]) && ++steps === Number(fatalStep)) process.kill(process.pid, 'SIGKILL')
    return real.apply(this, values)
  }
}
for (const call of ['unlink', 'rmdir', 'mkdir', 'writeFile', 'symlink', 'fchmod', 'chmod', 'rename']) {
  countCalls(fs, `${call}Sync`)
}
countCalls(DatabaseSync.prototype, 'exec', (sql) => sql === 'COMMIT')

if (entries.length > 0) {
  await store.revert(entries[0].id)
} else {
  const { entry } = await store.apply({ planId: plan.id, sessionId: 'main' })
  fs.writeFileSync(`${workspace}/../chat`, entry.id)
  await store.commit(entry.id)
}
