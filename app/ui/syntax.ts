// Syntax colours for lines of code. This module and each language load only when code is in view.
import { LanguageDescription } from '@codemirror/language'
import { languages } from '@codemirror/language-data'
import { highlightCode, tagHighlighter, tags } from '@lezer/highlight'
import type { CodeLine } from '../../workers/engine/api/code-lines.ts'

export interface Token {
  text: string
  /** One of the `--syntax-` colours. */
  colour: string
}

/** More would stall the page. */
const COLOURED_CHARACTERS = 200_000

const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.tagName, tags.heading], class: 'keyword' },
  { tag: [tags.string, tags.regexp], class: 'string' },
  { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.definition(tags.propertyName)], class: 'constant' },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], class: 'name' },
  { tag: [tags.typeName, tags.className, tags.attributeName], class: 'name' },
  { tag: [tags.comment, tags.meta], class: 'comment' },
])

/** The tokens of each line. It is empty for a file of no known language. */
export async function colourLines(fileName: string, lines: CodeLine[]) {
  const coloured = new Map<CodeLine, Token[]>()
  const support = await LanguageDescription.matchFilename(languages, fileName.replace(/^.*[\\/]/, ''))?.load()
  if (!support) return coloured
  // The old and the new text are each code, which their mixture is not.
  for (const otherSide of lines.some(({ role }) => role === 'removed') ? ['added', 'removed'] : ['removed']) {
    const side = lines.filter(({ role }) => role !== otherSide && role !== 'note')
    const code = side.map(({ text }) => text).join('\n')
    if (code.length > COLOURED_CHARACTERS) continue
    const rows: Token[][] = [[]]
    const addToken = (text: string, colour: string) => rows.at(-1)?.push({ text, colour })
    highlightCode(code, support.language.parser.parse(code), highlighter, addToken, () => rows.push([]))
    side.forEach((line, at) => coloured.set(line, rows[at] ?? []))
  }
  return coloured
}
