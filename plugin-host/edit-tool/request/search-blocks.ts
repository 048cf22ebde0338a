// SEARCH/REPLACE blocks. Each becomes a hunk of its own, so that it matches whole lines and may come in any order.
import { withoutCr } from '../patch/hunks.ts'
import { quote } from '../refusal.ts'
import { isBlank } from '../text/indentation.ts'
import { syntax } from './arguments.ts'
import type { Operation } from './operation.ts'
import { FENCE } from './payload.ts'

const OPENER = /^(<{3,}|-{3,}) SEARCH>?\s*$/
const DIVIDER = /^={3,}\s*$/
const CLOSER = /^(?:>{3,}|\+{3,}) REPLACE\s*$/
const LINE_HINT = /^:start_line:\s*(\d+)$/

export const hasSearchBlocks = (lines: readonly string[]): boolean =>
  lines.some((line) => line.startsWith('<') && OPENER.test(line)) ||
  [OPENER, DIVIDER, CLOSER].every((marker) => lines.some((line) => marker.test(line)))

export const opensWithSearchBlock = (lines: readonly string[]): boolean =>
  /^<{3,} SEARCH/.test(lines.find((line) => !isBlank(line)) ?? '')

/** The file that a line above a block names. Words about the change name none. */
function pathIn(line: string): string | undefined {
  const name = line
    .trim()
    .replace(/^(?:#+ |(?:file|path): *)/i, '')
    .replace(/:$/, '')
  const [, , marked] = /^(`|\*\*)(.+)\1$/.exec(name) ?? []
  return marked ?? (/^\S*[^\s.]$/.test(name) || /^[^\s,:]*\/[^,:]*\.\w+$/.test(name) ? name : undefined)
}

function toOperation(path: string, opener: string, block: string[]): Operation {
  const line = LINE_HINT.exec(block[0] ?? '')?.[1]
  const body = line && /^-+$/.test(block[1] ?? '') ? block.slice(2) : block
  const dividers = [...body.keys()].filter((index) => DIVIDER.test(body[index] ?? ''))
  const width = OPENER.exec(opener)?.[1]?.length
  const [divider, another] = dividers.length > 1 ? dividers.filter((at) => body[at]?.trim().length === width) : dividers
  if (divider === undefined || another !== undefined) {
    throw syntax('A SEARCH block needs exactly one "=======" line. If the text has such lines, use old_string.')
  }
  const [found, put] = [body.slice(0, divider), body.slice(divider + 1)]
  if (!found.length)
    return { kind: 'create', path, content: put.map((row) => `${row}\n`).join(''), mayOverwrite: false }
  const rows = [
    ...found.map((text) => ({ kind: '-' as const, text })),
    ...put.map((text) => ({ kind: '+' as const, text })),
  ]
  const hunk = { anchors: [], line: line ? Number(line) : undefined, rows, atEnd: false }
  return { kind: 'update', path, hunks: [{ ...hunk, noNewline: { before: false, after: false } }] }
}

/** `resolve` is given the file that the text names, if it names one. */
export function parseSearchBlocks(payload: readonly string[], resolve: (named?: string) => string): Operation[] {
  const lines = payload.map(withoutCr)
  const operations: Operation[] = []
  let above: string | undefined
  let named: string | undefined
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? ''
    if (OPENER.test(line)) {
      let end = index + 1
      while (end < lines.length && !CLOSER.test(lines[end] ?? '') && !OPENER.test(lines[end] ?? '')) end++
      if (!CLOSER.test(lines[end] ?? '')) throw syntax('A SEARCH block is not closed by ">>>>>>> REPLACE".')
      const own = above === undefined ? undefined : pathIn(above)
      // Words between two blocks may mean another file.
      if (above !== undefined && !own && named) throw syntax(`${quote(above)} is no path. Put one above each block.`)
      named = own ?? named
      operations.push(toOperation(resolve(named), line, lines.slice(index + 1, end)))
      above = undefined
      index = end
    } else if (DIVIDER.test(line) || CLOSER.test(line) || line.startsWith('@@')) {
      throw syntax(`${quote(line)} is outside any SEARCH block.`)
    } else if (!isBlank(line) && !FENCE.test(line)) above = line
  }
  return operations
}
