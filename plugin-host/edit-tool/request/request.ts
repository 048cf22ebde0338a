// Turns every notation that a model may use into operations or hashline sections.
import { parseSections, type Section } from '../hashline/parse.ts'
import { parseEnvelope } from '../patch/envelope.ts'
import { parseHunks } from '../patch/hunks.ts'
import { quote, Refusal, within } from '../refusal.ts'
import { toLf } from '../text/text.ts'
import { type Fields, fieldsOf, syntax } from './arguments.ts'
import type { Operation } from './operation.ts'
import { openEnvelope, payloadLines, unwrap } from './payload.ts'
import { hasSearchBlocks, parseSearchBlocks } from './search-blocks.ts'
import { isUnifiedDiff, parseUnifiedDiff } from './unified-diff.ts'

export const MODES = ['replace', 'patch', 'apply_patch', 'hashline'] as const
export type Mode = (typeof MODES)[number]

/** One of the two lists is empty. */
export interface Request {
  operations: Operation[]
  sections: Section[]
}

const BARE_HEADER = /^[^\s[+-].*#[\dA-F]{8}$/i
const HASHLINE_COMMAND = /^(?:PUT|CUT) [<>]?[\d$]/

/** Reads the tool's arguments, which nothing has checked yet. */
export function parseRequest(args: unknown, pinned: Mode | 'auto'): Request {
  const fields = fieldsOf(args)
  const { oldString, edits, text } = fields
  const given = Object.entries({ old_string: oldString, edits, input: text }).filter(([, value]) => value)
  if (given.length > 1) {
    throw syntax(`Give only one of old_string, edits and input, not ${given.map(([name]) => name).join(' and ')}.`)
  }
  const isOneEntry = !edits && (fields.op ?? fields.rename) !== undefined
  const request =
    text && !isOneEntry ? parseText(text, fields.path) : { operations: parseEntries(fields), sections: [] }
  if (!oldString && (fields.newString || (fields.replaceAll && !edits))) {
    throw syntax('new_string and replace_all go with old_string only.')
  }
  const mode = request.sections.length
    ? 'hashline'
    : oldString
      ? 'replace'
      : edits || isOneEntry
        ? 'patch'
        : 'apply_patch'
  if (pinned !== 'auto' && pinned !== mode) throw syntax(`Only the ${pinned} form is enabled, and this is ${mode}.`)
  return request
}

/** Every path that the request reads or writes. */
export const pathsOf = ({ operations, sections }: Request): string[] => [
  ...new Set(
    [...operations, ...sections].flatMap((step) =>
      'moveTo' in step && step.moveTo ? [step.path, step.moveTo] : [step.path],
    ),
  ),
]

/** Whether the request names a block, or a line that may open one. */
export const needsBlocks = ({ operations, sections }: Request): boolean =>
  operations.some((step) => step.kind === 'update' && step.hunks.some(({ anchors }) => anchors.length)) ||
  sections.some(({ commands }) => commands.some(({ target }) => target.kind.endsWith('block')))

const endsWithPath = (long: string, short: string) =>
  `/${long.replaceAll('\\', '/')}`.endsWith(`/${short.replace(/^\.\//, '')}`)

/** Of `file_path` and the name inside a patch, the one to use. A diff often names its file from another folder. */
function choosePath(given: string | undefined, named?: string): string {
  const path = given ?? named
  if (!path) throw syntax('file_path is required.')
  if (!named || endsWithPath(path, named) || endsWithPath(named, path)) return path
  throw syntax(`file_path is ${quote(path)}, but the patch names ${quote(named)}.`)
}

const only = (operations: Operation[]): Request => ({ operations, sections: [] })

/** The first line tells the notation, because later ones may be a file's content. */
function parseText(text: string, path: string | undefined): Request {
  const wrapped = unwrap(text, hasSearchBlocks)
  const { lines, begun, ended } = openEnvelope(wrapped)
  const first = lines[0]?.trim() ?? ''
  const resolve = (named?: string) => choosePath(path, named)
  const isRow = !begun && /^[ +-]/.test(wrapped[0] ?? '')
  const isEnvelope = first.startsWith('*** ') && (!isRow || (!path && ended))
  if ((begun || isEnvelope) && !ended && !(isRow && path)) {
    throw syntax('The input does not end with "*** End Patch", so it may have been cut off. Send the whole patch.')
  }
  if (!(isRow && path) && (first.startsWith('[') || BARE_HEADER.test(first))) {
    return { operations: [], sections: parseSections(lines.map((line) => line.replace(BARE_HEADER, '[$&]'))) }
  }
  if (isEnvelope) return only(parseEnvelope(lines))
  const bare = begun ? lines : wrapped
  if (isUnifiedDiff(bare)) return only(parseUnifiedDiff(bare, resolve))
  if (!first.startsWith('@@') && hasSearchBlocks(bare)) return only(parseSearchBlocks(bare, resolve))
  if (lines.some((line) => HASHLINE_COMMAND.test(line))) {
    throw syntax(`Line numbers need [path#TAG] above them, as read shows it, and not ${quote(first)}.`)
  }
  if (begun && !(path && first.startsWith('@@'))) return only(parseEnvelope(lines))
  if (!path && !/^(?:@@|[ +-])/.test(bare[0] ?? '')) {
    throw syntax(`${quote(first)} begins no patch. Start with "*** Begin Patch", "--- path" or [path#TAG].`)
  }
  const file = resolve()
  return only([{ kind: 'update', path: file, hunks: within(file, () => parseHunks(bare)) }])
}

function parseEntries(call: Fields): Operation[] {
  let { path } = call
  const entries = call.edits ?? [call]
  return entries.flatMap((entry, index) => {
    const own = { replaceAll: call.replaceAll, ...entry, path: entry.path ?? path }
    const places = [own.path, entries.length > 1 && `edit ${index + 1}`].filter(Boolean).join(', ')
    const operations =
      own.text || !places
        ? numbered(own, entries.length > 1 ? index : undefined)
        : within(places, () => parseEntry(own))
    // Later entries follow the file to its new name.
    for (const each of operations) if (each.kind === 'update' && each.path === path) path = each.moveTo ?? path
    return operations
  })
}

/** A patch names its own files in a refusal. */
const numbered = (entry: Fields, index: number | undefined) =>
  index === undefined ? parseEntry(entry) : within(`edit ${index + 1}`, () => parseEntry(entry))

function parseEntry(entry: Fields): Operation[] {
  const { op = 'update', text, rename: moveTo } = entry
  if (entry.edits) return parseEntries(entry)
  if (text && (entry.oldString || entry.newString)) throw syntax('Give either old_string and new_string, or a diff.')
  if (op === 'create' || op === 'delete') return [parseWholeFile(op, entry)]
  if (op !== 'update' && !(op === 'replace' && entry.oldString))
    throw syntax('op must be "update", "create" or "delete".')
  const changes = text
    ? parseDiff(text, entry.path)
    : entry.oldString || entry.newString || !moveTo
      ? [parseReplacement(entry)]
      : []
  if (!moveTo) return changes
  const [change] = changes
  if (changes.length === 1 && change?.kind === 'update') return [{ ...change, moveTo }]
  return [...changes, { kind: 'update', path: choosePath(entry.path), hunks: [], moveTo }]
}

function parseDiff(text: string, path: string | undefined): Operation[] {
  const { operations, sections } = parseText(text, path)
  if (sections.length) throw syntax('Changes by line number go in input, not in edits.')
  return operations
}

function parseReplacement({ path, oldString, newString, replaceAll, content }: Fields): Operation {
  if (!oldString) {
    if (content) throw syntax('To give a file its whole content, use write.')
    if (newString) throw syntax('old_string is empty. Quote the text to replace, or create the file with write.')
    throw syntax('There is no change here. Give old_string and new_string, edits with a diff, or input.')
  }
  if (newString === undefined) throw syntax('new_string is required. To delete the text, give "".')
  if (toLf(oldString) === toLf(newString)) throw new Refusal('no_change', 'old_string and new_string are the same.')
  return { kind: 'replace', path: choosePath(path), oldString, newString, all: replaceAll ?? false }
}

function parseWholeFile(
  op: 'create' | 'delete',
  { text, content, rename, oldString, newString, path: given }: Fields,
): Operation {
  const path = choosePath(given)
  const whole = content ?? newString
  if (rename ?? oldString) throw syntax(`${rename ? 'rename' : 'old_string'} does not go with "${op}".`)
  if (op === 'delete') {
    if (text || whole) throw syntax('"delete" removes the whole file and takes no diff.')
    return { kind: 'delete', path }
  }
  if (whole && !text) return { kind: 'create', path, content: whole, mayOverwrite: true }
  if (text === undefined) throw syntax('"create" takes the content in diff.')
  const lines = payloadLines(text)
  // Empty lines after the last row are not rows. The first of them stands for that row's newline.
  const rowCount = lines.findLastIndex(Boolean) + 1
  const prefixed = rowCount > 0 && lines.slice(0, rowCount).every((line) => line.startsWith('+'))
  const rows = prefixed ? lines.slice(0, rowCount + 1).map((line) => line.slice(1)) : lines
  return { kind: 'create', path, content: rows.join('\n'), mayOverwrite: true }
}
