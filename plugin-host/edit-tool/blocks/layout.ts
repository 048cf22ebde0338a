// Blocks by indentation alone, for the languages that have no parser here.
import { depthOf, isBlank } from '../text/indentation.ts'
import type { Text } from '../text/text.ts'

export const CLOSING_LINE = /^\s*(?:[)\]}]|(?:end|fi|done|esac)\b)/
const OPENING_LINE = /[([{:]\s*$/
const COMMENT = /^\s*(?:#|\/\/)/
export const LIST_ITEM = /^\s*-(?:\s|$)/

/** The index past the lines below `start` that are deeper than it, and past the line that closes them. */
export function layoutEnd(text: Text, start: number): number {
  const heading = text.line(start)
  const indent = depthOf(heading)
  // YAML lets a key's list stand as deep as the key.
  const takesList = heading.trimEnd().endsWith(':') && !LIST_ITEM.test(heading)
  let end = start + 1
  for (let index = end; index < text.count; index++) {
    const line = text.line(index)
    const depth = depthOf(line)
    if (isBlank(line) || (depth <= indent && COMMENT.test(line))) continue
    const closes = CLOSING_LINE.test(line) && (end > start + 1 || OPENING_LINE.test(heading))
    const belongs = closes || (index === start + 1 && line.trim() === '{') || (takesList && LIST_ITEM.test(line))
    if (depth < indent || (depth === indent && !belongs)) break
    end = index + 1
    if (depth === indent && closes && !OPENING_LINE.test(line)) break
  }
  return end
}

/** Whether the lines close every bracket and every long string that they open. */
export function isBalanced(lines: readonly string[]): boolean {
  const joined = lines.join('\n')
  const code = joined.replace(/"(?:[^"\\\n]|\\.){0,500}"/g, '')
  const count = (text: string, mark: string) => text.split(mark).length - 1
  return (
    ['()', '[]', '{}'].every(([opener = '', closer = '']) => count(code, opener) === count(code, closer)) &&
    ['"""', "'''"].every((mark) => count(joined, mark) % 2 === 0) &&
    count(code, '/*') === count(code, '*/')
  )
}
