// Makes a call of an edit tool readable. It is for display only: it checks nothing, and trusts nothing.

export interface EditCall {
  /** The paths that the call names, in order and each once. */
  files: string[]
  /** What the call asks for, as lines of which those that go start with "-" and those that come with "+". */
  diff: string
}

const EDIT_TOOLS = new Set(['edit', 'apply_patch'])
const PATH = /^(?:file_?path|path|file|rename)$/i
const PATCH = /^(?:input|diff|patch|patch_?text)$/i
const LIST = /^(?:edits|replacements|changes)$/i
const OLD = /^(?:old(?:_?(?:string|str|text))?|search|find)$/i
const NEW = /^(?:new(?:_?(?:string|str|text))?|replace|replacement)$/i
/** In an envelope, a hashline section, a unified diff, and above a SEARCH block. */
const NAMED_FILE =
  /^\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.+)|^\[(.+)#[\dA-F]{8}\]|^--- (?:a\/)?([^\t\n]+).*\n\+\+\+ (?:b\/)?([^\t\n]+)|^([^\s`]+)\r?\n(?:```.*\n)?<{3,} SEARCH/gm
const SEARCH_BLOCK = /^<{3,} SEARCH\r?\n([^]*?)^={3,}\r?\n([^]*?)(?:^>{3,} REPLACE|$(?![^]))/gm
const WRAPPING = /^(?:\*\*\* (?:Begin|End) Patch|```\w*)\r?(?:\n|$)/gm
const MAX_NESTING = 4
/** Longer patches are shown as they are. */
const MAX_REWRITTEN = 50_000

function decoded(value: unknown): unknown {
  try {
    return typeof value === 'string' ? decoded(JSON.parse(value)) : value
  } catch {
    return value
  }
}

const marked = (mark: string, text: string) => (text ? text.replace(/\n$/, '').replace(/^/gm, mark) : [])
const asDiff = (removed: string, added: string) => [marked('-', removed), marked('+', added)].flat().join('\n')

function gather(value: unknown, files: string[], parts: string[], depth: number) {
  const given = decoded(value)
  if (typeof given === 'string') {
    for (const [, ...names] of given.matchAll(NAMED_FILE)) files.push(...names.filter(Boolean))
    const plain =
      given.length > MAX_REWRITTEN
        ? given
        : given.replace(SEARCH_BLOCK, (_, a: string, b: string) => `@@\n${asDiff(a, b)}`)
    parts.push(plain.replace(WRAPPING, '').trimEnd())
  } else if (given && typeof given === 'object' && depth < MAX_NESTING) {
    const fields = Object.entries(given)
    const strings = (names: RegExp) =>
      fields.flatMap(([name, field]) => (names.test(name) && field && typeof field === 'string' ? [field] : []))
    files.push(...strings(PATH))
    const [[removed = ''], [added = '']] = [strings(OLD), strings(NEW)]
    if (removed || added) parts.push(`@@\n${asDiff(removed, added)}`)
    for (const [name, field] of fields) {
      if (Array.isArray(given) || PATCH.test(name) || LIST.test(name)) gather(field, files, parts, depth + 1)
    }
  }
}

/** Takes the arguments as an object or as JSON. Undefined for another tool, and for a call that names no file. */
export function editCallOf(tool: string, args: unknown): EditCall | undefined {
  if (!EDIT_TOOLS.has(tool) || typeof decoded(args) !== 'object') return undefined
  const [named, parts]: [string[], string[]] = [[], []]
  gather(args, named, parts, 0)
  const files = [...new Set(named.map((name) => name.trim()))].filter((name) => name && name !== '/dev/null')
  return files.length ? { files, diff: parts.filter(Boolean).join('\n') } : undefined
}
