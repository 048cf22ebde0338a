import { join } from 'node:path'
import type { HostAdapter } from './adapter.ts'
import { attemptHandlers } from './attempts/handlers.ts'
import { Lineage } from './attempts/lineage.ts'
import type { CheckpointStore } from './checkpoints/index.ts'
import { dispatcher } from './dispatch.ts'
import { editHandlers } from './edits/handlers.ts'
import { recoverInjections } from './edits/inject.ts'
import { undoLatestRollback } from './rollback/command.ts'
import { rollbackHandlers } from './rollback/handlers.ts'
import { recoverRestores } from './rollback/recover.ts'
import type { Watcher } from './rollback/watcher.ts'
import { logHandlers } from './sessions/handlers.ts'
import { statusOf } from './status.ts'

/** What the features share. */
export interface Host {
  dsh: HostAdapter
  lineage: Lineage
  /** Snapshots of workspaces, and the one history of rollbacks, edits and repairs. */
  checkpoints: CheckpointStore
  watcher: Watcher
  /** DSH does not tell a command the page's language. The page does, whenever it shows a session. */
  language: 'en' | 'zh'
}

export function startFeatures(dsh: HostAdapter, checkpoints: CheckpointStore, watcher: Watcher) {
  const lineage = new Lineage(join(dsh.dataFolder, 'attempts'))
  const host: Host = { dsh, checkpoints, watcher, lineage, language: 'en' }
  return {
    call: dispatcher({
      'status.get': () => statusOf(dsh),
      ...attemptHandlers(host),
      ...rollbackHandlers(host),
      ...editHandlers(host),
      ...logHandlers(host),
    }),
    undoLatestRollback: (sessionId: string) => undoLatestRollback(host, sessionId),
    /** Settles what a killed process left half done. */
    async recover() {
      await recoverRestores(host)
      await recoverInjections(host)
    },
  }
}
