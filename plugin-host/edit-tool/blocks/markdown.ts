import { isBlank } from '../text/indentation.ts'
import type { Text } from '../text/text.ts'

/** The level of a line that opens a fence or comment that nothing closes, and so may hide headings. */
export const UNSURE = -1

const HEADING = /^ {0,3}(#{1,6})(?:\s|$)/
const UNDERLINE = /^ {0,3}(?:(=+)|-{2,})\s*$/
const RULE = /^ {0,3}[-*_][-*_ ]{2,}$/
const NOT_A_PARAGRAPH = /^(?: {4}|\t| {0,3}(?:[>|<]|(?:[-+*]|\d+[.)])(?:\s|$)))/
const FENCE = /^(\s*(?:(?:[-+*]|\d+[.)]) +)?)(`{3,}(?=[^`]*$)|~{3,})(.*)/
const RAW_HTML = /^ {0,3}<(?:(pre|script|style)\b|!--)/

/** If the line opens text that is not read as Markdown, the test for the line that closes it. */
function literalFrom(line: string): ((line: string) => boolean) | undefined {
  const [, margin = '', marks] = FENCE.exec(line) ?? []
  if (marks) {
    return (other) => {
      const [, indent = '', closing, info = ''] = FENCE.exec(other) ?? []
      return Boolean(closing?.startsWith(marks)) && isBlank(indent + info) && indent.length < margin.length + 4
    }
  }
  const html = RAW_HTML.exec(line)
  const closer = html?.[1] ? `</${html[1]}>` : '-->'
  return html && !line.includes(closer) ? (other) => other.includes(closer) : undefined
}

/** Each line's heading level, or 0. Code fences, comments and front matter hold no headings. */
export function headingLevels({ lines }: Text): number[] {
  const levels = lines.map(() => 0)
  const frontMatterEnd = lines[0] === '---' ? lines.indexOf('---', 1) : -1
  let literal: { start: number; closes: (line: string) => boolean } | undefined
  /** The first line of the current run of text. An underline makes a heading of the whole run. */
  let run: number | undefined
  for (const [index, line] of lines.entries()) {
    if (index <= frontMatterEnd) continue
    if (literal) {
      if (literal.closes(line)) literal = undefined
      continue
    }
    const closes = literalFrom(line)
    const hashes = HEADING.exec(line)?.[1]
    const underline = UNDERLINE.exec(line)
    if (closes) literal = { start: index, closes }
    else if (hashes) levels[index] = hashes.length
    else if (underline && run !== undefined && !lines.slice(run, index).some((each) => NOT_A_PARAGRAPH.test(each))) {
      levels[run] = underline[1] ? 1 : 2
    }
    run = closes || hashes || underline || isBlank(line) || RULE.test(line) ? undefined : (run ?? index)
  }
  if (literal) levels[literal.start] = UNSURE
  return levels
}
