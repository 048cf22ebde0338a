// The tool's arguments as models really send them: with every field filled in, under another tool's names, or as JSON
// inside a string.
import { isRecord } from '../../is-record.ts'
import { Refusal } from '../refusal.ts'
import { isBlank } from '../text/indentation.ts'

/** The fields of a call, or of one entry of its `edits`. An empty value is absent, except for the new text. */
export interface Fields {
  path?: string
  oldString?: string
  newString?: string
  replaceAll?: boolean
  edits?: Fields[]
  /** A patch in any notation. */
  text?: string
  op?: string
  rename?: string
  content?: string
}

/** Ours comes first. They are compared without case and underscores. */
const NAMES = {
  path: ['file_path', 'path', 'file', 'file_name', 'target_file'],
  oldString: ['old_string', 'old_str', 'old_text', 'old', 'search', 'find'],
  newString: ['new_string', 'new_str', 'new_text', 'new', 'replace', 'replacement'],
  replaceAll: ['replace_all'],
  edits: ['edits', 'replacements', 'changes'],
  text: ['input', 'diff', 'patch', 'patch_text'],
  op: ['op'],
  rename: ['rename'],
  content: ['content'],
  wrapped: ['arguments', 'parameters', 'args'],
}
const MAX_NESTING = 4

export const syntax = (problem: string): Refusal => new Refusal('syntax', problem)

const plainName = (name: string) => name.toLowerCase().replaceAll('_', '')

/** What a string holds if it is JSON, and any other value as it is. */
function decoded(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{"]/.test(value)) return value
  try {
    return decoded(JSON.parse(value))
  } catch {
    return value
  }
}

function valueOf(given: Record<string, unknown>, field: keyof typeof NAMES): [name: string, value: unknown] {
  const names = NAMES[field].map(plainName)
  const found = Object.entries(given).filter(([name, value]) => value != null && names.includes(plainName(name)))
  const [first, ...others] = found.filter(([, value]) => value !== '' && !(Array.isArray(value) && !value.length))
  const other = others.find(([, value]) => value !== first?.[1])
  if (first && other) throw syntax(`${first[0]} and ${other[0]} differ. Give only one of them.`)
  return first ?? found[0] ?? [field, undefined]
}

function checked(name: string, value: unknown): string | undefined {
  if (value === undefined) return undefined
  if (typeof value !== 'string') throw syntax(`${name} must be a string.`)
  if (value.includes('\0') || !value.isWellFormed()) throw syntax(`${name} holds a NUL or half a surrogate pair.`)
  return value
}

export const unlessBlank = (text: string | undefined): string | undefined =>
  text === undefined || isBlank(text) ? undefined : text

function flagOf(value: unknown): boolean | undefined {
  const word = typeof value === 'string' ? value.toLowerCase() : value
  if (word === true || word === 'true') return true
  if (!word || word === 'false') return undefined
  throw syntax('replace_all must be true or false.')
}

const saysNothing = ({ path: _, op, ...fields }: Fields) =>
  (op ?? 'update') === 'update' && !Object.values({ ...fields, replaceAll: false }).some(Boolean)

function entriesOf(value: unknown, depth: number): Fields[] | undefined {
  const entries = [decoded(value) ?? []].flat().map((entry: unknown) => {
    const given = decoded(entry)
    if (typeof given !== 'string' && !isRecord(given)) throw syntax('Each of edits must be an object.')
    return fieldsOf(typeof given === 'string' ? { diff: given } : given, depth + 1)
  })
  const meant = entries.filter((entry) => !saysNothing(entry))
  return meant.length ? meant : undefined
}

const withoutAbsent = (fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined))

export function fieldsOf(args: unknown, depth = 0): Fields {
  const given = decoded(args)
  if (!isRecord(given)) throw syntax('The arguments must be an object.')
  if (depth > MAX_NESTING) throw syntax('The arguments are nested too deeply.')
  const string = (field: keyof typeof NAMES) => checked(...valueOf(given, field))
  const op = unlessBlank(string('op'))
  const [textName, rawText] = valueOf(given, 'text')
  // The content of a new file is taken as it is, even if that is JSON.
  const text = op === 'create' ? rawText : decoded(rawText)
  const inner = Array.isArray(text) ? { edits: text } : isRecord(text) ? text : valueOf(given, 'wrapped')[1]
  const ownText = typeof text === 'object' ? undefined : checked(textName, text)
  const own = withoutAbsent({
    path: unlessBlank(string('path')),
    oldString: string('oldString') || undefined,
    newString: string('newString'),
    replaceAll: flagOf(valueOf(given, 'replaceAll')[1]),
    edits: entriesOf(valueOf(given, 'edits')[1], depth),
    text: op === 'create' ? ownText : unlessBlank(ownText),
    op,
    rename: unlessBlank(string('rename')),
    content: string('content') || undefined,
  })
  if (!inner) return own
  const wrapped = fieldsOf(inner, depth + 1)
  const twice = (Object.keys(wrapped) as (keyof Fields)[]).find((field) => own[field] && own[field] !== wrapped[field])
  if (twice) throw syntax(`${NAMES[twice][0]} is given twice, once inside another argument.`)
  return { ...own, ...wrapped }
}
