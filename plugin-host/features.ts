import type { HostAdapter } from './adapter.ts'
import { attemptHandlers } from './attempts/handlers.ts'
import type { Lineage } from './attempts/lineage.ts'
import type { CheckpointStore } from './checkpoints/index.ts'
import { rollbackHandlers } from './rollback/handlers.ts'
import { editHandlers } from './edits/handlers.ts'
import { logHandlers } from './sessions/handlers.ts'

/** What the features share. */
export interface Host {
  dsh: HostAdapter
  lineage: Lineage
  /** Snapshots of workspaces, and the one history of rollbacks, edits and repairs. */
  checkpoints: CheckpointStore
  /** The configuration of our row in the profile, unchecked. */
  config: unknown
}

/** Each runs once at start-up: it may add hooks and commands, and returns the handlers of its endpoints. */
export const FEATURES: ((host: Host) => object)[] = [
  // One line for each feature.
  attemptHandlers,
  rollbackHandlers,
  editHandlers,
  logHandlers,
]
