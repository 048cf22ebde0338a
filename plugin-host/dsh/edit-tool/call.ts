import type { Memory } from '../../edit-tool/memory.ts'
import type { Agent, Context, Execution, FileService } from './api.ts'

export interface Escalation {
  sandbox_permissions?: unknown
  justification?: unknown
}

/** One tool call and the services of its session. */
export interface Call {
  ctx: Context
  agent: Agent
  exec: Execution
  fs: FileService
  memory: Memory
  /** Present if the call asks for wider access than the session has. */
  escalation?: Escalation
}
