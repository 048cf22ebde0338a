// Secrets in CSV, TSV, Markdown and a database's output, named by their column's heading or by a cell to their left.
import type { Report } from './found.ts'
import { isVariable, meaningOf, NAME_CUES } from './names.ts'
import { matchAt, type Rule } from './rules.ts'
import { isListedSecret, isLiteralSecret, kindOfPair } from './values.ts'

/** A name that is the end of a cell, and the whole line that it stands in. */
const ENDS_CELL =
  /(?:[a-z密码口令钥秘牌验证_]{2,14})(?:[ _-]?(?:id|hash|code|key|\d))?["'`*]{0,2}(?: ?[,;\t|]| {2}| ?\r?$)(?<=(?:^|[,;\t|]| {2}|\d: )["'`*\ufeff ]{0,3}[\p{L}\w .-]{2,60}["'`*]{0,2}.{0,2})/imuy
const LINE_SO_FAR = /(?<=^(.{0,4000}))/my
const REST_OF_LINE = /.{0,4000}$/my
/** What a tool puts before a line. */
const PREFIX = / *\d+: ?| +\d+\t|> |\ufeff|/y
const RULE = /^(?=.*--)[ :|+=-]+$/
const HEADING = /^[\p{L}\w .#()/%?-]{0,60}$/u
const LABEL = /(?:passw(?:or)?d|phrase|passcode|pwd|pass|secret|token|key|密码|口令|密钥|令牌)(?:[ _]?(?:hash|\d))?$/i
const VALUE_HEADING = /^(?:value|值)$/i
/** Empty lines, comments and the like inside a file of rows. */
const MAX_GAP = 3

const cellPattern = (sign: string, end = sign) =>
  new RegExp(
    String.raw` {0,200}(?:"((?:[^"]|""){0,4096})"|'([^'\n]{0,4096})'|\x60([^\x60\n]*)\x60|\*\*([^*\n]+)\*\*|((?:\\\||(?!${sign})[^\r\n])*)) {0,200}?(${end}|\r?\n|\r|$)`,
    'dy',
  )
/** In the order in which a line is tried for them. */
const CELLS = new Map([
  ['\t', cellPattern('\t')],
  ['|', cellPattern('\\|')],
  [';', cellPattern(';')],
  [',', cellPattern(',')],
  ['  ', cellPattern(' {2}', ' {2,}')],
])

interface Cell {
  value: string
  at: number
}

/** The cells of the row that starts at `start`, and where the next one does. */
function rowAt(text: string, start: number, sign: string) {
  const cells: Cell[] = []
  let end = start + (matchAt(PREFIX, text, start)?.[0].length ?? 0)
  for (let match; (match = matchAt(CELLS.get(sign) as RegExp, text, end));) {
    const group = match.findIndex((part: string | undefined, at) => at > 0 && part !== undefined)
    cells.push({ value: match[group]?.trimEnd() ?? '', at: match.indices?.[group]?.[0] ?? 0 })
    end += match[0].length
    if (!match.at(-1)?.startsWith(sign)) break
  }
  return { cells, end, isRule: RULE.test(cells.map(({ value }) => value).join('')) }
}

const filled = (cells: Cell[]) => cells.filter(({ value }) => value).length
export const isLabel = (name = '') =>
  HEADING.test(name) && Boolean(meaningOf(name).kindOfShape ?? (LABEL.test(name) && meaningOf(name).kind))

/** `isData`: the cell is surely a value, and no type or description. */
export function reportCell(name: string, { value, at }: Cell, isData: boolean, report: Report) {
  const named = meaningOf(name).kind
  const isPhrase = isData && named === 'password' && /[^!-~]/.test(value) && isLiteralSecret(named, value)
  const kind = named && (isPhrase || isListedSecret(named, value, isData)) ? named : kindOfPair(name, value, isData)
  if (kind) report({ kind, value, parts: value.includes('""') ? [value.replaceAll('""', '"')] : [] }, at)
}

/** Reads the rows below a heading, and returns where they end. */
function readColumns(text: string, headings: Cell[], start: number, sign: string, report: Report) {
  const labels = headings.map(({ value }) => (isLabel(value) ? value : undefined))
  const isSpaced = (cells: Cell[]) => sign === ',' && cells.slice(1).every(({ at }) => text[at - 1] === ' ')
  let end = start
  for (let at = start, gap = 0; at < text.length && gap <= (/[| ]/.test(sign) ? 0 : MAX_GAP);) {
    const row = rowAt(text, at, sign)
    if (row.end === at) break
    at = row.end
    // A sentence has a space after its commas.
    const isRow = row.cells.length > 1 && (isSpaced(headings) || !isSpaced(row.cells))
    gap = isRow || row.isRule ? 0 : gap + 1
    if (!isRow || row.isRule) continue
    end = at
    for (const [column, cell] of row.cells.entries()) {
      const label = labels[column]
      if (label && cell.value !== label) reportCell(label, cell, meaningOf(label).kind === 'password', report)
    }
  }
  return end
}

function rowAbove(text: string, start: number, sign: string) {
  const above = start > 0 ? matchAt(LINE_SO_FAR, text, start - (text[start - 2] === '\r' ? 2 : 1))?.[1] : undefined
  return above ? { start: text.lastIndexOf(above, start - above.length), ...rowAt(above, 0, sign) } : undefined
}

/** A row, and the column that is headed `Value` above it, or -1. */
interface Known {
  start: number
  column: number
}

/** Looks up as far as the row that was asked about before, and notes this one in its place. */
function valueColumnOf(text: string, start: number, sign: string, known: Known) {
  let [row, column] = [rowAbove(text, start, sign), -1]
  for (; row && (row.isRule || row.cells.length > 1); row = rowAbove(text, row.start, sign)) {
    column = row.start <= known.start ? known.column : row.cells.findIndex(({ value }) => VALUE_HEADING.test(value))
    if (column >= 0 || row.start <= known.start) break
  }
  return Object.assign(known, { start, column }).column
}

/** Returns how far it has read. */
function readLine(text: string, start: number, sign: string, known: Known, report: Report) {
  const { cells, end } = rowAt(text, start, sign)
  const column = cells.findIndex(({ value }) => isLabel(value))
  const [label, next] = [cells[column]?.value, cells[column + 1]]
  if (label === undefined || filled(cells) < 2) return end

  const isTop = filled(rowAbove(text, start, sign)?.cells ?? []) < Math.max(2, filled(cells) / 2)
  const isPair = isVariable(label) && /[a-z\d]/.test(next?.value ?? '')
  // A list in code is indented, or has spaces and ends with a comma. A sentence has more words.
  const isCode =
    /^[,; ]/.test(sign) && /^(?: *\d+: ?)?(?: {2}|\t)|[,;] .*[,;]\s*$|\w \w+ \w+[,;] /.test(text.slice(start, end))
  const mayBeHeading = sign === '|' ? isTop && cells[0]?.value !== '' : isTop && !isCode
  const isRuled = rowAt(text, end, sign).isRule && !isPair
  if (
    (isRuled || (mayBeHeading && !isPair)) &&
    cells.every(({ value }) => HEADING.test(value) && !/\d\d/.test(value.replace(/\b\d+\b/g, '')))
  )
    return readColumns(text, cells, end, sign, report)

  const valueColumn = isCode ? -1 : valueColumnOf(text, start, sign, known)
  const value = valueColumn > column ? cells[valueColumn] : undefined
  if (value) reportCell(label, value, true, report)
  else if (next && !isCode && (sign === '|' || filled(cells) === 2)) reportCell(label, next, false, report)
  return end
}

function findInTables(text: string, places: number[], report: Report) {
  const known = { start: -1, column: -1 }
  let end = 0
  for (const at of places) {
    if (at < end || !matchAt(ENDS_CELL, text, at)) continue
    const [before, after] = [matchAt(LINE_SO_FAR, text, at)?.[1], matchAt(REST_OF_LINE, text, at)?.[0]]
    if (before === undefined || after === undefined) {
      end = text.indexOf('\n', at) + 1 || text.length
      continue
    }
    const line = (before + after).replace(/^(?: *\d+: ?| +\d+\t)?\s*/, '').replace(/"[^"]*"/g, '_')
    const sign = [...CELLS.keys()].find((sign) => line.includes(sign))
    end = sign ? readLine(text, at - before.length, sign, known, report) : at + after.length
  }
}

export const TABLES: Rule = { cues: NAME_CUES, find: findInTables }
