import { Ladder } from './match/ladder.ts'
import { noMatch } from './match/nearest.ts'
import { Reindenter } from './match/reindent.ts'
import { findText } from './match/search.ts'
import { listLines, Refusal } from './refusal.ts'
import { isBlank } from './text/indentation.ts'
import { type LineEdit, narrow, type Rewrite } from './text/line-edit.ts'
import { countBelow, lineStarts, type Text, toLf } from './text/text.ts'

export interface Replacement {
  oldString: string
  newString: string
  all: boolean
}

/** Replaces characters of the text as it reads with LF endings. */
interface Splice {
  from: number
  to: number
  insert: string
}

const CANDIDATES_SOUGHT = 6

const ambiguous = (lines: number[], how = '') =>
  new Refusal(
    'ambiguous',
    `old_string fits more than one place${how}, at ${listLines(lines)}. ` +
      `Quote more of the lines around the one you mean${how ? '' : ', or set replace_all'}.`,
  )

export function replace(text: Text, { oldString, newString, all }: Replacement, fuzzy: boolean): Rewrite {
  const content = toLf(text.body)
  const starts = content.length === text.body.length ? text.starts : lineStarts(content)
  const [needle, insert] = [toLf(oldString), toLf(newString)]

  const splices: Splice[] = []
  for (let at = findText(content, needle); at >= 0; at = findText(content, needle, at + (all ? needle.length : 1))) {
    if (splices.push({ from: at, to: at + needle.length, insert }) === CANDIDATES_SOUGHT && !all) break
  }
  if (splices.length > 1 && !all) throw ambiguous(splices.map(({ from }) => countBelow(starts, from + 1) - 1))
  if (splices.length) {
    const notes = all ? [`replaced ${splices.length} ${splices.length > 1 ? 'occurrences' : 'occurrence'}`] : []
    return { ...toLineEdits(text, content, starts, splices), notes }
  }

  const quoted = needle.split('\n')
  const takesNewline = needle.endsWith('\n')
  if (takesNewline) quoted.pop()
  const match = fuzzy && !all && !isBlank(needle) ? new Ladder(text, true).climb(quoted).next().value : undefined
  const start = match?.starts[0]
  if (!match || start === undefined) {
    throw noMatch(text, quoted, `old_string is not in the file${all ? ' (replace_all needs exact text)' : ''}.`)
  }
  const ignored = match.rung.ignores ?? 'the missing final newline'
  if (match.starts.length > 1) throw ambiguous(match.starts, ` when ignoring ${ignored}`)

  const added = insert.split('\n')
  const reindenter = new Reindenter(text, start, quoted, added)
  const actual = text.slice(start, start + quoted.length)
  const adapted = adapt(actual, narrow(needle.split('\n'), added), takesNewline, reindenter)
  const next = starts[start + quoted.length]
  // The last line has no newline to give up, so the one before it goes and the file still ends without one.
  const dropsLastLine = next === undefined && takesNewline && adapted === '' && start > 0
  const splice = {
    from: (starts[start] ?? 0) - (dropsLastLine ? 1 : 0),
    to: next === undefined ? content.length : next - (takesNewline ? 0 : 1),
    insert: next === undefined && takesNewline ? adapted.replace(/\n$/, '') : adapted,
  }
  const note = `matched ignoring ${ignored}${reindenter.style ? `; new lines use ${reindenter.style}` : ''}`
  return { ...toLineEdits(text, content, starts, [splice]), notes: [note] }
}

/** The new text of a loose match: the file's own lines where nothing changes, re-indented ones elsewhere. */
function adapt(matched: string[], edits: LineEdit[], takesNewline: boolean, layout: Reindenter) {
  const actual = takesNewline ? [...matched, ''] : matched
  const parts: string[][] = []
  let next = 0
  for (const edit of edits) {
    parts.push(
      actual.slice(next, edit.start),
      edit.lines.map((line) => layout.adapt(line)),
    )
    next = edit.end
  }
  return [...parts.flat(), ...actual.slice(next)].join('\n')
}

function toLineEdits(text: Text, content: string, starts: readonly number[], splices: Splice[]) {
  const edits: LineEdit[] = []
  let finalNewline: boolean | undefined
  const endOf = (line: number) => (starts[line + 1] ?? content.length + 1) - 1
  let [first, last, copied] = [0, 0, 0]
  let rewritten: string | undefined

  // Splices that touch the same line are gathered in `rewritten`, and become edits together.
  const flush = (pending: string) => {
    const before = content.slice(starts[first], endOf(last)).split('\n')
    const after = (pending + content.slice(copied, endOf(last))).split('\n')
    if (last === starts.length - 1) {
      finalNewline = after.at(-1) === ''
      if (finalNewline) after.pop()
      if (before.at(-1) === '') before.pop()
    }
    for (const edit of narrow(before, after, first)) {
      if (edit.end === last + 1 && edit.end > edit.start) edit.lastEnding = text.ending(last)
      edits.push(edit)
    }
  }
  for (const { from, to, insert } of splices) {
    if (rewritten === undefined || from > endOf(last)) {
      if (rewritten !== undefined) flush(rewritten)
      while (endOf(last) < from) last++
      first = last
      copied = starts[last] ?? 0
      rewritten = ''
    }
    rewritten += content.slice(copied, from) + insert
    copied = to
    while (endOf(last) < to) last++
  }
  if (rewritten !== undefined) flush(rewritten)
  return { edits, finalNewline }
}
