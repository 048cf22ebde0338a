// Secrets that their column's heading names: in CSV, Markdown, a database's output and SQL's INSERT.
import { meaningOf, NAME_CUES } from '../names.ts'
import { firstGroup, matchAt, type Rule, type Scene } from '../rule.ts'
import { CODE_WORD } from '../values.ts'
import { isCommon } from '../words.ts'
import { reportNamed } from './named.ts'

const HEADING = String.raw`[\w\u00c0-\u1fff\u3040-\u9fff .#"'\x60*|,;\t()/-]`
const LINE = /\r?\n(.{0,4000})/dy
/** The line above ends with a cell, so this one is a row and no heading. */
const HEADED = /^[a-z_]+,[a-z_]+\r?\n$/im
const RULED = /^[\s:|+=-]*$/
const SQL_ROW = /\s*,?\s*\(((?:'(?:[^'\\]|\\.)*'|\([^()']*\)|[^()'])*)\)/dy
/** In the order in which a heading is tried for them. A sentence or a list in code has a space after its commas. */
const DIVIDERS = [/\t/, /\|/, /;(?! )/, /,(?! )/, /(?<=\S) {2,}/]

function cellsOf(line: string, divider: RegExp) {
  // What stands in quotes or brackets divides nothing.
  const blanked = line.replace(/"[^"]*"|'[^']*'|\([^()]*\)/g, (quoted) => '_'.repeat(quoted.length))
  let at = 0
  return blanked.split(new RegExp(`(${divider.source})`)).flatMap(({ length }, number) => {
    const cell = line.slice(at, (at += length))
    const value = cell.trim().replace(/^(["'`]|\*\*)(.*)\1$/, '$2')
    return number % 2 ? [] : [{ value, at: at - length + cell.indexOf(value) }]
  })
}

function reportRow(headings: string[], row: RegExpExecArray, divider: RegExp, scene: Scene) {
  const [line, start] = firstGroup(row)
  const cells = cellsOf(line, divider.source.startsWith(',') ? /,/ : divider)
  // A row's id before a tab was taken off as a line number.
  const names = divider.source === '\\t' && cells.length === headings.length - 1 ? headings.slice(1) : headings
  if (cells.length !== names.length) return false
  for (const [column, { value, at }] of cells.entries()) {
    const name = names[column] ?? ''
    const meaning = meaningOf(/^(?:value|值)$/i.test(name) ? (cells.find((cell) => cell.value)?.value ?? '') : name)
    if (meaning && !CODE_WORD.test(value) && !/^[A-Z\d]+_[A-Z\d_]+$|\(.*\)$|^\\N$/.test(value))
      reportNamed(meaning, [value, start + at, meaning.kind === 'password' || !isCommon(value)], scene)
  }
  return true
}

export const TABLE: Rule = {
  name: 'column',
  cues: [...NAME_CUES, 'value', '| 值'],
  pattern: new RegExp(
    String.raw`(?=[\w\u00c0-\u9fff ()]{2,20}["'\x60*]{0,2}(?: ?[,;\t|]| {2}| ?\r?$))(?<=^(${HEADING}{0,400}))${HEADING}{2,400}$`,
    'my',
  ),
  read({ 0: end, 1: start = '', index, input }, scene) {
    const heading = start + end
    const divider = DIVIDERS.find((sign) => sign.test(heading.trim()))
    const above = input.slice(Math.max(0, index - start.length - 40), index - start.length)
    if (!divider || HEADED.test(above) || /^(?:\t| {4}|#define)|\d\d|\w\(|\.\w|;$|,$/.test(heading)) return
    const names = cellsOf(heading, divider).map(({ value }) => value.replace(/ \(.*\)$/, ''))
    if (divider === DIVIDERS.at(-1) && !/^(?:[A-Z]|[a-z]+ {2,}[a-z]+ {2})/.test(heading)) return
    if (!names.some((name) => /^(?:value|值)$/i.test(name) || (meaningOf(name) && name.split(' ').length <= 3))) return
    // In a Markdown table only the first row is a heading.
    if (/^\s*\|/.test(heading) && !/^\r?\n\s*[|+][\s:|+=-]+$/.test(matchAt(LINE, input, index + end.length)?.[0] ?? ''))
      return
    let at = index + end.length
    for (let line; (line = matchAt(LINE, input, at)); at += line[0].length) {
      const isGap = RULED.test(line[0]) && (line[1] !== '' || divider.source.startsWith(','))
      if (!isGap && !reportRow(names, line, divider, scene)) break
    }
    return at
  },
  hits: [
    'user,password\nadmin,«swordfish»',
    'id\tuser\tpassword\n1\tbob\t«swordfish»',
    '| Name | Value |\n|---|---|\n| DB_PASSWORD | «secret1» |\n| DB_HOST | db |',
  ],
  misses: ['field,type\npassword,string', 'import {\n  user, password,\n  host, database,\n}'],
}

export const SQL_ROWS: Rule = {
  name: 'inserted-column',
  cues: ['insert into', 'COPY '],
  pattern: /(?:insert into|copy) [^\s(]{1,100}\s{0,40}\(([^()]{1,4000})\)\s*(?:values|(from stdin;))/iy,
  read({ 0: head, 1: columns = '', 2: isCopy, index, input }, scene) {
    const names = cellsOf(columns, /,/).map(({ value }) => value)
    for (let at = index + head.length, row; (row = matchAt(isCopy ? LINE : SQL_ROW, input, at)); at += row[0].length)
      if (!reportRow(names, row, isCopy ? /\t/ : /,/, scene) && isCopy) break
  },
  hits: [
    "INSERT INTO users (name, made, password) VALUES ('a, b', now(), '«swordfish»');",
    'COPY public.users (id, name, password) FROM stdin;\n1\tann\t\\N\n2\tbob\t«swordfish»\n\\.',
  ],
  misses: ['INSERT INTO users (name, password) VALUES ($1, $2)'],
}
