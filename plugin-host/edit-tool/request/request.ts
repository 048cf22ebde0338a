import { isRecord } from '../../is-record.ts'
import { parseSections, type Section } from '../hashline/parse.ts'
import { parseEnvelope } from '../patch/envelope.ts'
import { parseHunks } from '../patch/hunks.ts'
import type { Operation } from './operation.ts'
import { Refusal, within } from '../refusal.ts'
import { isBlank } from '../text/indentation.ts'
import { toLf } from '../text/text.ts'
import { payloadLines, unwrap } from './payload.ts'

export const MODES = ['replace', 'patch', 'apply_patch', 'hashline'] as const
export type Mode = (typeof MODES)[number]

/** One of the two lists is empty. */
export interface Request {
  operations: Operation[]
  sections: Section[]
}

type Fields = Record<string, unknown>

const syntax = (problem: string) => new Refusal('syntax', problem)

/** Reads the tool's arguments, which nothing has checked yet. */
export function parseRequest(args: unknown, pinned: Mode | 'auto'): Request {
  if (!isRecord(args)) throw syntax('The arguments must be an object.')
  const payloads = ['old_string', 'edits', 'input'].filter((name) => args[name] != null)
  if (payloads.length !== 1) {
    throw syntax(`Give exactly one of old_string, edits and input, not ${payloads.join(' and ') || 'none'}.`)
  }
  const expect = (mode: Mode) => {
    if (pinned !== 'auto' && pinned !== mode) throw syntax(`Only the ${pinned} form is enabled, and this is ${mode}.`)
    if (mode !== 'replace' && (args.new_string || args.replace_all)) {
      throw syntax('new_string and replace_all go with old_string only.')
    }
  }
  const input = stringAt(args, 'input')
  if (input === undefined) {
    expect(args.edits == null ? 'replace' : 'patch')
    const path = pathOf(args)
    const operations = within(path, () => (args.edits == null ? [parseReplace(path, args)] : parseEntries(path, args)))
    return { operations, sections: [] }
  }

  const { lines, begun, ended } = unwrap(input)
  const isHashline = lines[0]?.trimStart().startsWith('[') ?? false
  expect(isHashline ? 'hashline' : 'apply_patch')
  if (!ended && (begun || !isHashline)) {
    throw syntax('The input does not end with "*** End Patch", so it may have been cut off. Send the whole patch.')
  }
  return isHashline
    ? { operations: [], sections: parseSections(lines) }
    : { operations: parseEnvelope(lines), sections: [] }
}

/** Every path that the request reads or writes. */
export const pathsOf = ({ operations, sections }: Request): string[] => [
  ...new Set(
    [...operations, ...sections].flatMap((step) =>
      'moveTo' in step && step.moveTo ? [step.path, step.moveTo] : [step.path],
    ),
  ),
]

function stringAt(fields: Fields, name: string): string | undefined {
  const value = fields[name] ?? undefined
  if (value === undefined) return undefined
  if (typeof value !== 'string') throw syntax(`${name} must be a string.`)
  if (value.includes('\0') || !value.isWellFormed()) throw syntax(`${name} holds a NUL or half a surrogate pair.`)
  return value
}

function pathOf(args: Fields): string {
  const [filePath, alias] = [stringAt(args, 'file_path'), stringAt(args, 'path')]
  const path = filePath ?? alias ?? ''
  if (isBlank(path)) throw syntax('file_path is required.')
  if (path !== (alias ?? path)) throw syntax('file_path and path differ. Give only file_path.')
  return path
}

function parseReplace(path: string, args: Fields): Operation {
  const [oldString, newString] = [stringAt(args, 'old_string'), stringAt(args, 'new_string')]
  const all = args.replace_all ?? false
  if (!oldString) throw syntax('old_string is empty. Quote the text to replace, or create the file with write.')
  if (newString === undefined) throw syntax('new_string is required. To delete the text, give "".')
  if (typeof all !== 'boolean') throw syntax('replace_all must be true or false.')
  if (toLf(oldString) === toLf(newString)) throw new Refusal('no_change', 'old_string and new_string are the same.')
  return { kind: 'replace', path, oldString, newString, all }
}

function parseEntries(path: string, { edits }: Fields): Operation[] {
  if (!Array.isArray(edits) || !edits.length) throw syntax('edits must be a list of at least one { op, diff, rename }.')
  return edits.map((entry: unknown, index) => {
    const parse = () => parseEntry(path, entry)
    const operation = edits.length > 1 ? within(`edit ${index + 1}`, parse) : parse()
    // Later entries follow the file to its new name.
    if (operation.kind === 'update') path = operation.moveTo ?? path
    return operation
  })
}

function parseEntry(path: string, entry: unknown): Operation {
  if (!isRecord(entry)) throw syntax('Each of edits must be an object: { op, diff, rename }.')
  const [op = 'update', diff, rename] = ['op', 'diff', 'rename'].map((name) => stringAt(entry, name))
  const moveTo = rename === '' ? undefined : rename
  const lines = payloadLines(diff ?? '')
  if (op === 'update') {
    const hunks = parseHunks(lines)
    if (!hunks.length && !moveTo) throw syntax('An update needs a diff or a rename.')
    return { kind: 'update', path, hunks, moveTo }
  }
  if (op !== 'create' && op !== 'delete') throw syntax('op must be "update", "create" or "delete".')
  if (moveTo) throw syntax(`rename does not go with "${op}".`)
  if (op === 'delete') {
    if (diff) throw syntax('"delete" removes the whole file and takes no diff.')
    return { kind: 'delete', path }
  }
  if (diff === undefined) throw syntax('"create" takes the content in diff.')
  // Empty lines after the last row are not rows. The first of them stands for that row's newline.
  const rowCount = lines.findLastIndex(Boolean) + 1
  const prefixed = rowCount > 0 && lines.slice(0, rowCount).every((line) => line.startsWith('+'))
  const content = (prefixed ? lines.slice(0, rowCount + 1).map((line) => line.slice(1)) : lines).join('\n')
  return { kind: 'create', path, content, mayOverwrite: true }
}
