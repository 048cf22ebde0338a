// Lines of code and of diffs, as the app and a shared page both draw them.

export interface CodeLine {
  text: string
  /** Its number in the file, where that is known. A removed line has its old one. */
  number?: number
  /** A `note` is about the code and no part of it, such as the `@@` line of a patch. */
  role?: 'added' | 'removed' | 'note'
}

/** A run of changed lines with some around them. Each line starts with its sign, as in a unified diff. */
export interface Hunk {
  oldStart: number
  newStart: number
  lines: string[]
}

const SIGNS = { added: '+', removed: '-', note: '' }

const ROLES: Partial<Record<string, CodeLine['role']>> = { '+': 'added', '-': 'removed', '\\': 'note' }

/** A last line break ends the last line, and starts no other. */
export const splitLines = (text: string) => (text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : [])

export function linesOfHunk({ oldStart, newStart, lines }: Hunk): CodeLine[] {
  let [oldNumber, newNumber] = [oldStart, newStart]
  return lines.map((line) => {
    const [role, text] = [ROLES[line.charAt(0)], line.slice(1).replace(/\r$/, '')]
    if (role === 'note') return { role, text: text.trim() }
    const number = role === 'removed' ? oldNumber : newNumber
    if (role !== 'added') oldNumber++
    if (role !== 'removed') newNumber++
    return { role, number, text }
  })
}

/** Line endings are not drawn, so such a hunk would look like no change. A missing last one has a note already. */
export function differsOnlyInEndings(lines: CodeLine[]) {
  const side = (role: CodeLine['role']) => lines.filter((line) => !line.role || line.role === role)
  const [before, after] = [side('removed'), side('added')]
  return (
    lines.some(({ role }) => role) &&
    lines.every(({ role }) => role !== 'note') &&
    before.length === after.length &&
    before.every(({ text }, at) => text === after[at]?.text)
  )
}

/** As it is copied: code by itself, and a diff with its signs. */
export function textOfLines({ kind, lines }: { kind: 'code' | 'diff'; lines: CodeLine[] }) {
  const signOf = ({ role }: CodeLine) => (kind === 'code' ? '' : role ? SIGNS[role] : ' ')
  return lines.map((line) => signOf(line) + line.text).join('\n')
}
