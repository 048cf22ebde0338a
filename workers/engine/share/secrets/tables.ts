// Secrets in Markdown tables, named by their column's heading or by a cell to their left.
import { isListedSecret, kindOfName } from './assignments.ts'
import type { Report } from './found.ts'

/** A tool may have put a number before the line. */
const ROW = /^[\d:> \t]{0,20}\|(.*)/gm
const LINE_BREAK = /^\r?\n$/
const RULE = /^[ :|-]+$/
const LABEL = /(?:passw(?:or)?d|passphrase|pwd|_pass|secret|token|key|密码|口令|密钥|令牌)$/i
const VALUE_HEADING = /^(?:value|值)$/i
const LONGEST_LABEL = 60

const cellsOf = (row: string) => row.split(/(?<!\\)\|/).map((cell) => cell.trim().replace(/^(`|\*\*)(.*)\1$/, '$2'))

const kindOfLabel = (label = '') =>
  label.length <= LONGEST_LABEL && LABEL.test(label) ? kindOfName(label.replaceAll(' ', '_')) : undefined

function findInRow(cells: string[], headings: string[], report: Report) {
  for (const [at, value] of cells.entries()) {
    const isValueColumn = VALUE_HEADING.test(headings[at] ?? '')
    const ofColumn = kindOfLabel(headings[at])
    const kind = ofColumn ?? kindOfLabel(cells[at - 1]) ?? (isValueColumn ? kindOfLabel(cells[0]) : undefined)
    if (kind && isListedSecret(kind, value, isValueColumn || ofColumn === 'password')) report({ kind, value })
  }
}

export function findInTables(text: string, report: Report) {
  if (!text.includes('|')) return
  let [headings, previous, previousEnd]: [string[], string[], number] = [[], [], 0]
  for (const { 0: line, 1: row = '', index } of text.matchAll(ROW)) {
    if (!LINE_BREAK.test(text.slice(previousEnd, index))) [headings, previous] = [[], []]
    previousEnd = index + line.length
    if (RULE.test(row) && row.includes('--')) headings = previous
    else findInRow((previous = cellsOf(row)), headings, report)
  }
}
