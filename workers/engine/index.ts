// The engine's face. Refusals are returned; only bugs and failed I/O throw.
import type { NamedFile } from './api/types.ts'
import { bundleOf } from './container/archive.ts'
import { outcomeOf } from './refused.ts'

export { type Diagnosis, diagnoseLog } from './cards/diagnose.ts'
export { indexLog, indexStamp, type LogIndex } from './cards/log-index.ts'
export { LogView } from './cards/log-view.ts'
export { peekLog } from './cards/peek.ts'
export { startEngine } from './container/zstd.ts'
export { useEventTypes } from './format/versions.ts'
export { serveSecondCore, useSecondCore, warmSecondCore } from './pass/second-core.ts'
export type { SavedPass } from './pass/read-log.ts'
export { ResumePoints } from './rewrite/resume-points.ts'
export { repairLog } from './repair/repair.ts'

/** An export zip gives its logs and media. Any other file gives itself, unread. */
export const unpack = (picked: NamedFile) => outcomeOf(() => bundleOf(picked))
