// What is known of DSH's tools: whether their output can be had again, and which files they read and change.
import { editCallOf } from '../api/edit-call.ts'
import { isCount, isList, isObject } from '../json.ts'
import type { ToolUse } from './tool-use.ts'

/**
 * - `read`, `change`: it shows a file, or changes one. Either way the file can be read again.
 * - `lookup`: it changes nothing, and can be repeated.
 * - `command`: it can be repeated, as far as its words tell.
 * - `unsure`: its output may be the only copy.
 * - `irreplaceable`: its output is someone's answer or instructions, which the model has to keep.
 */
export type Nature = 'read' | 'change' | 'lookup' | 'command' | 'unsure' | 'irreplaceable'

const NATURES: [RegExp, Nature][] = [
  [/^read$/, 'read'],
  [/^(write|edit|apply_patch|str_replace_editor)$/, 'change'],
  [
    /^(glob|grep|web_fetch|web_search|(read|list)_mcp_resource\w*|session_\w*(search|trace|read)|cordis_inspect_\w+)$/,
    'lookup',
  ],
  [/^(bash|pwsh|run_code)$/, 'command'],
  [/ask_user|skill|agent|team|workflow|ralph|plan_mode|goal|todo|schedule|send_message/, 'irreplaceable'],
]

/** The model follows these files, so they are not just something that it once looked at. */
const INSTRUCTION_FILE = /(^|[/\\])(SKILL|AGENTS|CLAUDE)(\.local)?\.md$/
/** Commands that destroy what they report on, or that act on the world. A second run would not print the same. */
const ACTS_ONCE =
  /\b(rm|mv|Remove-Item|git +(push|reset|clean|restore|stash +(pop|drop))|publish|deploy|migrate|(terraform|kubectl) +(apply|delete|destroy))(?=\s|$)|\bcurl\b[^|;&\n]*\s(-X\s*(POST|PUT|PATCH|DELETE)|-d|--data|--json)/
/** DSH hands out a job's output only once. */
const BECAME_JOB = 'moved to background job'
const TOOL_IN_PROGRAM = /\btools(?:\.|\[["'])([\w-]+)/g

const stringOf = (value: unknown) => (typeof value === 'string' ? value : '')
const natureOfName = (name: string) => NATURES.find(([names]) => names.test(name))?.[1] ?? 'unsure'

export function natureOf({ name, fields, texts }: ToolUse): Nature {
  const nature = natureOfName(name)
  if (name === 'str_replace_editor' && fields.command === 'view') return 'lookup'
  if (nature === 'read' && INSTRUCTION_FILE.test(stringOf(fields.file_path))) return 'unsure'
  if (nature !== 'command') return nature

  const program = stringOf(fields.code)
  const called = Array.from(program.matchAll(TOOL_IN_PROGRAM), ([, tool = '']) => natureOfName(tool))
  if (called.includes('irreplaceable')) return 'irreplaceable'
  const isOneOff =
    called.includes('unsure') ||
    ACTS_ONCE.test(stringOf(fields.command) || program) ||
    fields.run_in_background === true ||
    texts.some((text) => text.includes(BECAME_JOB))
  return isOneOff ? 'unsure' : nature
}

/** The full paths that the result gives. Only if it has none, the call's own, which may be relative. */
export function filesOf({ name, fields, meta }: ToolUse): string[] {
  const diffs = isList(meta.diffs) ? meta.diffs.filter(isObject) : []
  const resolved = [meta, ...diffs].map(({ path }) => stringOf(path)).filter(Boolean)
  if (resolved.length) return resolved
  return editCallOf(name, fields)?.files ?? [stringOf(fields.file_path) || stringOf(fields.path)].filter(Boolean)
}

/** The first and last line that a read shows. One that reaches the end of its file stands for all that follows. */
export function linesOf({ fields, meta }: ToolUse) {
  const from = isCount(fields.offset) ? fields.offset : 1
  const asked = isCount(fields.limit) ? fields.limit : Infinity
  const to = from + (isList(meta.lines) ? meta.lines.length : asked) - 1
  return { from, to: isCount(meta.totalLines) && to >= meta.totalLines ? Infinity : to }
}
