import type { Mark } from '../storage/marks.ts'
import type { StepChange } from '../storage/steps.ts'

export interface WorkChange extends StepChange {
  /** What to note if a restore makes this change. */
  marks: Mark[]
  /** An edit tool wrote it, in a step that has no call to say so. */
  byEditTool?: boolean
}
