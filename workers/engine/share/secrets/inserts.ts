// Secrets in the rows of SQL's INSERT, named by its list of columns.
import type { Report } from './found.ts'
import { meaningOf } from './names.ts'
import { matchAt, onMatch } from './rules.ts'
import { isLabel, reportCell } from './tables.ts'

const SQL_ROW = /\s*,?\s*\(((?:'(?:[^'\\]|\\.)*'|\([^()']*\)|[^()'])*)\)/dy
const SQL_CELL = /\s*(?:'((?:[^'\\]|\\.|'')*)'|(\d+)(?=\s*(?:,|$))|(?:\([^()]*\)|[^,(])*)\s*(?:,|$)/dgy

function readInsert({ 0: head, 1: columns = '', index, input }: RegExpExecArray, report: Report) {
  const names = columns.split(',').map((name) => name.replace(/[\s"`[\]]/g, ''))
  if (!names.some(isLabel)) return
  for (let at = index + head.length, row; (row = matchAt(SQL_ROW, input, at)); at += row[0].length) {
    for (const [column, cell] of Array.from((row[1] ?? '').matchAll(SQL_CELL)).entries()) {
      const [name = '', group] = [names[column], cell[1] === undefined ? 2 : 1]
      const place = (row.indices?.[1]?.[0] ?? 0) + (cell.indices?.[group]?.[0] ?? 0)
      if (isLabel(name))
        reportCell(name, { value: cell[group] ?? '', at: place }, meaningOf(name).kind === 'password', report)
    }
  }
}

export const INSERTS = onMatch(['insert into'], /insert into [^\s(]{1,100} ?\(([^()]{1,4000})\)\s*values/iy, readInsert)
