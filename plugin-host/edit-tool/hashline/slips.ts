import { indentOf, isBlank } from '../text/indentation.ts'
import type { LineEdit } from '../text/line-edit.ts'
import type { Text } from '../text/text.ts'

/** Signs that a range is off by a line or that rows are laid out wrongly. The rows are written as given anyway. */
export function likelySlips(text: Text, { start, end, lines }: LineEdit): string[] {
  const [above, below] = [start > 0 ? text.line(start - 1) : '', text.line(end)]
  const replaced = text.slice(start, end)
  const repeats = (row: string | undefined, neighbour: string, old: string | undefined) =>
    !isBlank(neighbour) && row === neighbour && old !== neighbour
  const indentStyle = (rows: readonly string[]) =>
    rows.map(indentOf).find((indent) => indent !== '' && indent !== ' ')?.[0]
  const [given, actual] = [indentStyle(lines), indentStyle([...replaced, above, below])]

  const slips: string[] = []
  if (repeats(lines[0], above, replaced[0])) slips.push('its first row repeats the line above')
  if (repeats(lines.at(-1), below, replaced.at(-1))) slips.push('its last row repeats the line below')
  if (replaced.length && braceBalance(lines) !== braceBalance(replaced)) slips.push('it changes the balance of braces')
  if (given && actual && given !== actual)
    slips.push(`the lines around it are indented with ${actual === '\t' ? 'tabs' : 'spaces'}`)
  return slips
}

function braceBalance(lines: readonly string[]): number {
  const joined = lines.join('')
  return joined.split('{').length - joined.split('}').length
}
