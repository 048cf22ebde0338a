// What checkpoints need to know of a tool call. Arguments come from the model, unchecked.
import { isRecord } from '../is-record.ts'
import { parseRequest, pathsOf } from '../edit-tool/request/request.ts'
import type { OutsideCall } from '../protocol/rollback.ts'

const READ_ONLY = new Set(['read', 'read_image', 'glob', 'grep', 'web_search', 'web_fetch', 'todo_write'])
const SHELLS = new Set(['bash', 'pwsh'])
const DELEGATIONS = new Set(['subagent', 'subagent_fork'])

export const mayWrite = (tool: string) => !READ_ONLY.has(tool)

const stringsOf = (...values: unknown[]) => values.filter((value) => typeof value === 'string')

/** The paths that an edit tool is about to write. */
export function editedPaths(tool: string, input: unknown): string[] {
  if (!isRecord(input)) return []
  if (tool === 'write') return stringsOf(input.file_path)
  if (tool === 'str_replace_editor') return input.command === 'view' ? [] : stringsOf(input.path)
  // DSH's own `apply_patch` takes the same envelope as our `edit`.
  if (tool !== 'edit' && tool !== 'apply_patch') return []
  try {
    return pathsOf(parseRequest(input, 'auto'))
  } catch {
    // Another edit tool may take what ours refuses.
    return stringsOf(input.file_path)
  }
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
