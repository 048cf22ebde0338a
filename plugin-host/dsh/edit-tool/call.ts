import type { Memory } from '../../edit-tool/memory.ts'
import type { Agent, Context, Execution, FileService, Services, Tool } from './api.ts'

export interface Escalation {
  sandbox_permissions: string
  justification: string
}

/** What the stock tools of a session use. */
export interface SessionServices {
  fs: FileService
  write: Tool | undefined
  /** Absent on 0.1.0, where a session cannot change its directory. */
  workingDirectory: Services['workingDirectory'] | undefined
}

/** One tool call and the services of its session. */
export interface Call extends SessionServices {
  ctx: Context
  agent: Agent
  exec: Execution
  memory: Memory
  /** Present if the call asks for wider access than the session has. */
  escalation?: Escalation
}
