// What checkpoints need to know of a tool call. Arguments come from the model, unchecked.
import type { CallStart } from '../checkpoints/types.ts'
import { parseRequest, pathsOf } from '../edit-tool/request/request.ts'
import { isRecord } from '../is-record.ts'
import type { OutsideCall } from '../protocol/rollback.ts'

/** These change no file of the user's. Some wait for minutes, in which the user may well save one. */
const READ_ONLY = new Set([
  ...['read', 'read_image', 'glob', 'grep', 'web_search', 'web_fetch', 'todo_write', 'skill', 'present'],
  ...['ask_user_question', 'plan', 'exit_plan_mode', 'working_directory', 'create_goal', 'get_goal', 'update_goal'],
  ...['job_list', 'job_output', 'job_kill', 'list_agents', 'list_subagent_models', 'wait_agent', 'send_message'],
  ...['interrupt_agent', 'schedule_create', 'schedule_delete', 'schedule_list', 'schedule_update'],
  ...['session_search', 'session_trace', 'session_event_read', 'session_event_search', 'session_event_trace'],
  // A worktree stays when its turn is undone, and so must the file that hides it from git.
  'create_worktree',
])
const EDITORS = new Set(['write', 'edit', 'apply_patch', 'str_replace_editor'])
const LONGEST_TEXT = 20_000
const SHELLS = new Set(['bash', 'pwsh'])
const DELEGATIONS = new Set(['subagent', 'subagent_fork'])

/** Tools and jobs that run other agents. */
export const delegates = (tool: string) => DELEGATIONS.has(tool) || tool === 'workflow' || tool === 'ralph'

const stringsOf = (...values: unknown[]) => values.filter((value) => typeof value === 'string')

/** The paths that an edit tool is about to write. */
function editedPaths(tool: string, input: unknown): string[] {
  if (!isRecord(input)) return []
  if (tool === 'write') return stringsOf(input.file_path)
  if (tool === 'str_replace_editor') return stringsOf(input.path)
  // DSH's own `apply_patch` takes the same envelope as our `edit`.
  try {
    return pathsOf(parseRequest(input, 'auto'))
  } catch {
    // Another edit tool may take what ours refuses.
    return stringsOf(input.file_path)
  }
}

/** The file or folder whose text a call shows to the model, if it is one that does. */
export const readPathsOf = (tool: string, input: unknown) =>
  ['read', 'grep'].includes(tool) && isRecord(input)
    ? stringsOf(input.file_path, input.path).filter((path) => !path.includes('\0'))
    : []

/** Undefined for a call that writes nothing. */
export function callOf(
  tool: string,
  input: unknown,
): Pick<CallStart, 'kind' | 'tool' | 'text' | 'paths' | 'workdir'> | undefined {
  if (READ_ONLY.has(tool) || (EDITORS.has(tool) && isRecord(input) && input.command === 'view')) return undefined
  const paths = EDITORS.has(tool) ? editedPaths(tool, input) : []
  if (paths.length > 0) return { kind: 'edit', tool, text: paths.join(' '), paths }
  const [own] = isRecord(input) ? stringsOf(input.command, input.code, delegates(tool) && input.description) : []
  const [workdir] = isRecord(input) ? stringsOf(input.workdir) : []
  const text = (own ?? `${tool} ${JSON.stringify(input)}`).slice(0, LONGEST_TEXT)
  return { kind: 'command', tool, text, ...(workdir && !workdir.includes('\0') && { workdir }) }
}

function parsed(input: unknown): unknown {
  try {
    return typeof input === 'string' ? JSON.parse(input) : input
  } catch {
    // DSH ran no such call.
    return undefined
  }
}

export function outsideCallOf(tool: string, logged: unknown): OutsideCall[] {
  const kind = SHELLS.has(tool) ? 'shell' : DELEGATIONS.has(tool) && 'subagent'
  const input = kind && parsed(logged)
  if (!kind || !isRecord(input)) return []
  return stringsOf(kind === 'shell' ? input.command : input.description).map((text) => ({ kind, text }))
}
