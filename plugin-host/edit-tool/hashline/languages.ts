/** How a language writes what brackets inside of do not count. */
export interface Syntax {
  blocks: 'braces' | 'indentation'
  /** Matches a comment, a literal or a bracket. */
  tokens: RegExp
  /** Has template literals and regular expressions, which a pattern alone cannot find. */
  isScript?: boolean
}

const { raw } = String
const LINE_COMMENT = raw`//.*`
const HASH_COMMENT = raw`#.*`
/** What is never closed runs to the end of the text, so that no search for its closer is repeated. */
const upTo = (closer: string) => raw`[^]*?(?:${closer}|$(?![^]))`
const BLOCK_COMMENT = raw`/\*${upTo(raw`\*/`)}`
const quoted = (mark: string) => raw`(?<!\\)${mark}[^${mark}\\\n]*(?:\\(?:\r\n|[^])[^${mark}\\\n]*)*${mark}`
const multiline = (mark: string) => raw`${mark}(?:\\[^]|[^\\])*?(?:${mark}|$(?![^]))`
const [DOUBLE, SINGLE] = [quoted('"'), quoted("'")]
const CHARACTER = raw`'(?:\\.[^'\n]{0,8}|[^'\\\n]{1,2})'`
/** A backslash that joins two lines. */
const JOINED_LINE = raw`\\\r?\n`
const C_COMMENTS = [LINE_COMMENT, BLOCK_COMMENT]
const TRIPLES = [multiline('"""'), multiline("'''")]

const syntax = (blocks: Syntax['blocks'], ...skipped: string[]): Syntax => ({
  blocks,
  tokens: new RegExp([...skipped, raw`[()[\]{}]`].join('|'), 'gm'),
})

const SYNTAXES: [names: string, syntax: Syntax | 'markdown'][] = [
  ['js jsx mjs cjs ts tsx mts cts', { ...syntax('braces', ...C_COMMENTS, DOUBLE, SINGLE, '[`/]'), isScript: true }],
  ['json jsonc json5 proto sol', syntax('braces', ...C_COMMENTS, DOUBLE, SINGLE)],
  [
    'c h cc cpp cxx hh hpp m mm zig',
    syntax('braces', ...C_COMMENTS, raw`R"(\w*)\(${upTo(raw`\)\1"`)}`, DOUBLE, CHARACTER),
  ],
  ['java kt kts scala swift', syntax('braces', ...C_COMMENTS, multiline('"""'), DOUBLE, CHARACTER)],
  ['cs', syntax('braces', ...C_COMMENTS, raw`"""[^]*?"""`, raw`@\$?"(?:[^"]|"")*"`, DOUBLE, CHARACTER)],
  ['dart groovy gradle', syntax('braces', ...C_COMMENTS, ...TRIPLES, DOUBLE, SINGLE)],
  ['go', syntax('braces', ...C_COMMENTS, '`[^`]*`', DOUBLE, CHARACTER)],
  ['rs', syntax('braces', ...C_COMMENTS, raw`\bb?r(#*)"${upTo(raw`"\1`)}`, multiline('"'), CHARACTER)],
  ['php', syntax('braces', ...C_COMMENTS, raw`#(?!\[).*`, multiline('"'), multiline("'"))],
  ['tf hcl graphql gql', syntax('braces', ...C_COMMENTS, HASH_COMMENT, multiline('"""'), DOUBLE)],
  ['css', syntax('braces', BLOCK_COMMENT, DOUBLE, SINGLE)],
  ['scss less', syntax('braces', raw`(?<![:(])//.*`, BLOCK_COMMENT, DOUBLE, SINGLE)],
  ['py pyi pyw bzl gd nim coffee', syntax('indentation', HASH_COMMENT, ...TRIPLES, DOUBLE, SINGLE, JOINED_LINE)],
  ['yml yaml sass pug haml mk makefile', syntax('indentation', '.+')],
  ['md markdown mdx', 'markdown'],
]

export function syntaxOf(path: string): Syntax | 'markdown' | undefined {
  const name =
    path
      .toLowerCase()
      .split(/[./\\]/)
      .at(-1) ?? ''
  return SYNTAXES.find(([names]) => names.split(' ').includes(name))?.[1]
}
