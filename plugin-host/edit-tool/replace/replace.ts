import { Ladder } from '../match/ladder.ts'
import { noMatch } from '../match/nearest.ts'
import { Reindenter } from '../match/reindent.ts'
import { findText } from '../match/search.ts'
import { listLines, Refusal } from '../refusal.ts'
import { isBlank } from '../text/indentation.ts'
import { type LineEdit, narrow, type Rewrite } from '../text/line-edit.ts'
import { type Splice, type Text, toLf } from '../text/text.ts'
import { toLineEdits } from './splices.ts'

export interface Replacement {
  oldString: string
  newString: string
  all: boolean
}

const CANDIDATES_SOUGHT = 6

const ambiguous = (lines: number[], how = '') =>
  new Refusal(
    'ambiguous',
    `old_string fits more than one place${how}, at ${listLines(lines)}. ` +
      `Quote more of the lines around the one you mean${how ? '' : ', or set replace_all'}.`,
  )

function* exactSplices(content: string, needle: string, insert: string, step: number): Generator<Splice, undefined> {
  for (let at = findText(content, needle); at >= 0; at = findText(content, needle, at + step)) {
    yield { from: at, to: at + needle.length, insert }
  }
}

export function replace(text: Text, { oldString, newString, all }: Replacement, fuzzy: boolean): Rewrite {
  const flat = text.withLf()
  const needle = toLf(text.withoutBom(oldString) || oldString)
  const insert = toLf(text.withoutBom(newString))
  const missing = (remark = '') => noMatch(text, linesOf(needle), `old_string is not in the file${remark}.`)

  if (all) {
    const { count, ...rewrite } = toLineEdits(text, flat, exactSplices(flat.body, needle, insert, needle.length))
    if (!count) throw missing(' (replace_all needs exact text)')
    return { ...rewrite, notes: [`replaced ${count} ${count > 1 ? 'occurrences' : 'occurrence'}`] }
  }
  const splices: Splice[] = []
  for (const splice of exactSplices(flat.body, needle, insert, 1)) if (splices.push(splice) === CANDIDATES_SOUGHT) break
  if (splices.length > 1) throw ambiguous(splices.map(({ from }) => flat.lineAt(from)))
  if (splices.length) return { ...toLineEdits(text, flat, splices), notes: [] }

  const loose = fuzzy && !isBlank(needle) ? looseSplice(text, flat, needle, insert) : undefined
  if (!loose) throw missing()
  return { ...toLineEdits(text, flat, [loose.splice]), notes: [loose.note] }
}

const linesOf = (needle: string) => needle.replace(/\n$/, '').split('\n')

/** Matches whole lines, on the lower rungs of the ladder. */
function looseSplice(text: Text, { body: content, starts }: Text, needle: string, insert: string) {
  const quoted = linesOf(needle)
  const takesNewline = needle.endsWith('\n')
  const match = new Ladder(text, true).climb(quoted).next().value
  const start = match?.starts[0]
  if (!match || start === undefined) return undefined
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
  return { splice, note }
}

/** The new text of a loose match: the file's own lines where nothing changes, re-indented ones elsewhere. */
function adapt(matched: string[], edits: LineEdit[], takesNewline: boolean, layout: Reindenter) {
  const actual = takesNewline ? [...matched, ''] : matched
  const parts: (readonly string[])[] = []
  let next = 0
  for (const edit of layout.adapt(edits, 0)) {
    parts.push(actual.slice(next, edit.start), edit.lines)
    next = edit.end
  }
  return [...parts.flat(), ...actual.slice(next)].join('\n')
}
