import { quote, Refusal } from '../refusal.ts'

export interface Row {
  kind: ' ' | '-' | '+'
  text: string
}

export interface Hunk {
  anchors: string[]
  /** The `a` of a numeric header. */
  line?: number
  rows: Row[]
  atEnd: boolean
  /** Set by "\ No newline at end of file" for the side or sides of the row above it. */
  noNewline: { before: boolean; after: boolean }
}

export const END_OF_FILE = '*** End of File'
const NUMERIC_HEADER = /^@@ -(\d+)(?:,\d+)? \+\d+(?:,\d+)? @@/
const EMPTY_HEADER = /^@@\s*(?:(?:\.\.\.\s*)?@@\s*)?$/
const GIT_PREAMBLE = /^(?:diff --git |index |--- |\+\+\+ |$)/

const isHeader = (line: string) => line.startsWith('@@')

export const withoutCr = (line: string): string => (line.endsWith('\r') ? line.slice(0, -1) : line)

export function parseHunks(payload: readonly string[]): Hunk[] {
  const lines = payload.map(withoutCr)
  while (lines.at(-1) === '') lines.pop()
  const firstHeader = Math.max(0, lines.findIndex(isHeader))
  const hasPreamble = lines.slice(0, firstHeader).every((line) => GIT_PREAMBLE.test(line))

  const hunks: Hunk[] = []
  let closed = false
  for (const line of hasPreamble ? lines.slice(firstHeader) : lines) {
    let hunk = hunks.at(-1)
    if (!hunk || (isHeader(line) && hunk.rows.length)) {
      hunks.push((hunk = { anchors: [], rows: [], atEnd: false, noNewline: { before: false, after: false } }))
      closed = false
    }
    const refuse = (problem: string) => new Refusal('syntax', problem).in(`hunk ${hunks.length}`)
    const kind = line[0] ?? ' '
    const above = hunk.rows.at(-1)
    if (closed) {
      if (line) throw refuse(`${quote(line)} follows "${END_OF_FILE}".`)
    } else if (isHeader(line)) {
      const number = NUMERIC_HEADER.exec(line)?.[1]
      if (number !== undefined) hunk.line = Number(number)
      else if (!EMPTY_HEADER.test(line)) hunk.anchors.push(line.slice(2).trim().replace(/ @@$/, ''))
    } else if (kind === ' ' || kind === '-' || kind === '+') {
      hunk.rows.push({ kind, text: line.slice(1) })
    } else if (above && line.trimEnd() === END_OF_FILE) {
      hunk.atEnd = closed = true
    } else if (above && line.startsWith('\\ No newline')) {
      hunk.atEnd = true
      hunk.noNewline.before ||= above.kind !== '+'
      hunk.noNewline.after ||= above.kind !== '-'
    } else {
      throw refuse(`${quote(line)} is not a row. Start each row with a space (context), "-" or "+".`)
    }
  }
  if (hunks.at(-1)?.rows.length === 0) throw new Refusal('syntax', 'The hunk has no rows.').in(`hunk ${hunks.length}`)
  return hunks
}
