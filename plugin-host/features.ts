import { join } from 'node:path'
import { useEventTypes } from '../workers/engine/host.ts'
import type { HostAdapter } from './adapter.ts'
import { attemptHandlers } from './attempts/handlers.ts'
import { Lineage } from './attempts/lineage.ts'
import { Sidebar } from './attempts/sidebar.ts'
import { changeHandlers } from './changes/handlers.ts'
import type { CheckpointStore } from './checkpoints/index.ts'
import { dispatcher } from './dispatch.ts'
import { editHandlers } from './edits/handlers.ts'
import { recoverInjections } from './edits/inject.ts'
import { eraseHandlers } from './erase/handlers.ts'
import type { Host } from './host.ts'
import { undoLatestRollback } from './rollback/command.ts'
import { rollbackHandlers } from './rollback/handlers.ts'
import { recoverRestores } from './rollback/recover.ts'
import { logHandlers } from './sessions/handlers.ts'
import { settingHandlers } from './settings/handlers.ts'
import { statusOf } from './status.ts'
import { trashHandlers } from './trash/handlers.ts'
import { tidyTrash } from './trash/trash.ts'
import type { Watcher } from './turns/watcher.ts'
import { warn } from './warn.ts'
import { syncWork } from './work/store.ts'

export async function startFeatures(dsh: HostAdapter, checkpoints: CheckpointStore, watcher: Watcher) {
  const types = await dsh.knownEventTypes?.().catch((error: unknown) => warn("reading DSH's event types", error))
  const eventTypes = types ? { formatVersion: dsh.formatVersion, types } : null
  useEventTypes(eventTypes)
  const lineage = new Lineage(join(dsh.dataFolder, 'attempts'))
  const sidebar = new Sidebar({ dsh, lineage })
  const host: Host = { dsh, checkpoints, watcher, lineage, sidebar, language: 'en' }
  return {
    call: dispatcher({
      'status.eventTypes': () => eventTypes,
      'status.get': () => statusOf(dsh, checkpoints),
      ...attemptHandlers(host),
      ...rollbackHandlers(host),
      ...changeHandlers(host),
      ...editHandlers(host),
      ...logHandlers(host),
      ...settingHandlers(dsh),
      'work.sync': ({ scope, held }) => syncWork(dsh.dataFolder, scope, held),
      ...trashHandlers(host),
      ...eraseHandlers(host),
    }),
    admit: (sessionId: string) => sidebar.admit(sessionId),
    undoLatestRollback: (sessionId: string) => undoLatestRollback(host, sessionId),
    tidyTrash: () => watcher.alone(() => tidyTrash(dsh)),
    /** Settles what a killed process left half done. */
    async recover() {
      await recoverRestores(host)
      await recoverInjections(host)
    },
  }
}
