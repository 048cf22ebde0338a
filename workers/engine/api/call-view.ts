// How a tool call reads: an edit as a diff, a read as code, a command as a terminal. The inspector, the shared page and
// the Markdown are all drawn from this. It hides no text of the call, since a sender reviews a share by what it shows.
import { diffArrays } from 'diff'
import { type CodeLine, splitLines } from './code-lines.ts'
import { editCallOf } from './edit-call.ts'

export type CallPart =
  | { kind: 'terminal'; title: string; command: string; output: string }
  /** A `diff` has lines that come and go. */
  | { kind: 'code' | 'diff'; path: string; lines: CodeLine[] }
  /** The arguments that no other block shows, each as its name and its text. */
  | { kind: 'fields'; fields: [string, string][] }
  | { kind: 'output'; text: string }

export interface Call {
  name: string
  /** Parsed, or as they were written if they are no JSON object. */
  arguments: unknown
  output: string
  isError?: boolean
}

type Fields = Partial<Record<string, unknown>>

const SHELLS = new Set(['bash', 'pwsh'])
const READ_FILE = /^<path>(.*)<\/path>\n<type>file<\/type>\n<content>\n([^]*)\n<\/content>$/
const PATCH_SIGN = /^(?:\*\*\* (?:Begin|End) Patch|<{3,} SEARCH|={3,}|>{3,} REPLACE|```)\r?$/
const FILE_START = /^\*\*\* (?:Add|Update|Delete) File:(.+)|^\[(.+)#[\dA-F]{8}\]/
const MOST_COMPARED_LINES = 200

const quotesIn = (json: string) => json.split('"').length

/** The text stays as it is written if it is broken, or if parsing would lose what stands under a repeated key. */
export function parseArguments(json: string): unknown {
  try {
    const values: unknown = JSON.parse(json || '{}')
    return quotesIn(JSON.stringify(values)) === quotesIn(json) ? values : json
  } catch {
    return json
  }
}

/** A replacement often repeats lines to find its place. They are shown once, as unchanged. */
function changedLines(removed: string[], added: string[]): CodeLine[] {
  const changes = diffArrays(removed, added, { maxEditLength: MOST_COMPARED_LINES }) ?? [
    { value: removed, removed: true, added: false },
    { value: added, removed: false, added: true },
  ]
  return changes.flatMap(({ value, added, removed }) =>
    value.map((text): CodeLine => ({ text, role: added ? 'added' : removed ? 'removed' : undefined })),
  )
}

/** One block for each file that the patch has a heading for. */
function diffBlocks(files: string[], diff: string): CallPart[] {
  const blocks = [{ kind: 'diff' as const, path: files.join(', '), lines: [] as CodeLine[] }]
  let [removed, added]: [string[], string[]] = [[], []]
  function add(line?: CodeLine) {
    const lines = blocks.at(-1)?.lines ?? []
    for (const changed of removed.length || added.length ? changedLines(removed, added) : []) lines.push(changed)
    ;[removed, added] = [[], []]
    if (line && (lines.length || line.text !== '@@')) lines.push(line)
  }
  const texts = splitLines(diff)
  for (let at = 0; at < texts.length; at++) {
    const [text = '', next = ''] = texts.slice(at, at + 2)
    const pair = text.startsWith('--- ') && next.startsWith('+++ ') ? [text, next] : undefined
    const named = pair?.map((line) => line.slice(4).replace(/^[ab]\/|\t.*/g, '')) ?? FILE_START.exec(text)?.slice(1)
    const path = named?.findLast((name) => name && name !== '/dev/null')?.trim()
    if (path) {
      add()
      blocks.push({ kind: 'diff', path, lines: [] })
      // This heading says no more than the block's own.
      if (!text.startsWith('*** Update File:')) for (const note of pair ?? [text]) add({ role: 'note', text: note })
      if (pair) at++
    } else if (text.startsWith('-')) {
      if (added.length) add()
      removed.push(text.slice(1))
    } else if (text.startsWith('+')) added.push(text.slice(1))
    else add(/^(?: |$)/.test(text) ? { text: text.slice(1) } : { role: 'note', text })
  }
  add()
  return blocks.filter(({ lines }, at) => at > 0 || lines.length || files.some((file) => !diff.includes(file)))
}

function linesOfRead(content: string) {
  return splitLines(content).flatMap((line): CodeLine | [] => {
    const start = /^(\d+):(?: |$)/.exec(line)
    if (start) return { number: Number(start[1]), text: line.slice(start[0].length) }
    return line ? { role: 'note', text: line } : []
  })
}

/** The blocks of a tool that has a look of its own, and a text that holds all that they show of the arguments. */
function ownLook({ name, output, isError }: Call, fields: Fields) {
  const text = (key: string) => (typeof fields[key] === 'string' ? fields[key] : '')
  const path = text('file_path') || text('path')
  const result: CallPart[] = output ? [{ kind: 'output', text: output }] : []
  const look = (shown: string[], blocks: CallPart[], after = result) => ({ shown: shown.join('\n'), blocks, after })

  if (SHELLS.has(name) && text('command')) {
    const [title, command] = [text('description'), text('command')]
    return look([title, command], [{ kind: 'terminal', title, command, output }], [])
  }
  if (name === 'read' && path && output && !isError) {
    const [, shownPath = path, content] = READ_FILE.exec(output) ?? []
    const lines = content === undefined ? splitLines(output).map((line) => ({ text: line })) : linesOfRead(content)
    return look([shownPath], [{ kind: 'code', path: shownPath, lines }], [])
  }
  const written = name === 'write' ? text('content') : name === 'str_replace_editor' ? text('file_text') : ''
  if (path && written) {
    const lines = splitLines(written).map((line, at): CodeLine => ({ role: 'added', number: at + 1, text: line }))
    return look([path, written], [{ kind: 'diff', path, lines }])
  }
  const edit = editCallOf(name === 'str_replace_editor' ? 'edit' : name, fields)
  return edit?.diff ? look([...edit.files, edit.diff], diffBlocks(edit.files, edit.diff)) : look([], [])
}

function isAllIn(shown: string, value: unknown): boolean {
  if (value && typeof value === 'object') return Object.values(value).every((member) => isAllIn(shown, member))
  if (typeof value !== 'string') return !value
  let at = 0
  return value.split('\n').every((line) => PATCH_SIGN.test(line) || (at = shown.indexOf(line.trimEnd(), at)) >= 0)
}

const hasObjects = (value: unknown) => !Array.isArray(value) || value.some((member) => typeof member === 'object')
const textOfValue = (value: unknown) =>
  typeof value === 'string' ? value : JSON.stringify(value, null, hasObjects(value) ? 2 : 0)

export function describeCall(call: Call): CallPart[] {
  const given = call.arguments
  const all = given && typeof given === 'object' && !Array.isArray(given) ? given : { arguments: given ?? null }
  const { shown, blocks, after } = ownLook(call, all)
  const fields = Object.entries(all).flatMap(([name, value]): [string, string][] =>
    shown && isAllIn(shown, value) ? [] : [[name, textOfValue(value)]],
  )
  return [...(fields.length ? [{ kind: 'fields' as const, fields }] : []), ...blocks, ...after]
}
