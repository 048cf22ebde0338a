import type { Language } from '../workers/engine/host.ts'
import type { HostAdapter } from './adapter.ts'
import type { Lineage } from './attempts/lineage.ts'
import type { Sidebar } from './attempts/sidebar.ts'
import type { CheckpointStore } from './checkpoints/index.ts'
import type { Watcher } from './turns/watcher.ts'

/** What the features share. */
export interface Host {
  dsh: HostAdapter
  lineage: Lineage
  sidebar: Sidebar
  /** Snapshots of workspaces, and the one history of rollbacks, edits and repairs. */
  checkpoints: CheckpointStore
  watcher: Watcher
  /** DSH does not tell a command the page's language. The page does, whenever it shows a session. */
  language: Language
}
