import { quote, Refusal } from '../refusal.ts'
import { excerpt } from '../report/excerpt.ts'
import { indentOf, isBlank } from '../text/indentation.ts'
import { type Text, toLf } from '../text/text.ts'
import { looseKey, plainly } from './ladder.ts'
import { findText } from './search.ts'

// The hint is a courtesy, so its search has a fixed budget.
const MAX_LINES = 200_000
const MAX_CHARACTERS = 8_000_000
const MAX_VOTING_LINES = 40
const MAX_PROBE_LENGTH = 128
const MIN_PROBE_LENGTH = 4
const LONGEST_LETTER = 4
const SHOWN_BEFORE_DIFFERENCE = 30
const LINE_NUMBER = /^ *\d+(?:[:|] ?|[\t→])/
const ESCAPE = /\\[nt"\\]/g

/** The refusal for text that is not in the file. Similarity picks the lines it shows, and nothing else. */
export function noMatch(text: Text, quoted: readonly string[], what: string): Refusal {
  const slip = slipOf(text, quoted)
  if (slip) return new Refusal('no_match', `${what} ${slip}`)
  const start = bySharedLines(text, quoted) ?? bySharedCharacters(text, quoted)
  const hint = start === undefined ? 'Nothing like it is there; read the file again.' : describe(text, quoted, start)
  return new Refusal('no_match', `${what} ${hint}`)
}

/** Names a way of misquoting that has nothing to do with the file, if undoing it finds the text. */
function slipOf(text: Text, quoted: readonly string[]): string | undefined {
  const body = toLf(text.body.slice(0, MAX_CHARACTERS))
  const whole = quoted.join('\n')
  const slips = {
    'without the line numbers that read puts before it': quoted.map((line) => line.replace(LINE_NUMBER, '')).join('\n'),
    'without the backslashes: it was escaped once too often': whole.replace(ESCAPE, (pair) =>
      String(JSON.parse(`"${pair}"`)),
    ),
  }
  const found = Object.entries(slips).find(([, meant]) => meant !== whole && meant.trim() && findText(body, meant) >= 0)
  return found && `It is there ${found[0]}. Send the old and the new text as they stand in a file.`
}

function bySharedLines(text: Text, quoted: readonly string[]): number | undefined {
  const offsets = new Map<string, number>()
  for (const [offset, line] of quoted.entries()) {
    const key = looseKey(line)
    if (key && !offsets.has(key) && offsets.size < MAX_VOTING_LINES) offsets.set(key, offset)
  }
  const votes = new Map<number, number>()
  let [best, most] = [0, 0]
  for (const [index, line] of text.lines.slice(0, MAX_LINES).entries()) {
    const key = looseKey(line)
    const offset = offsets.get(key)
    if (offset === undefined) continue
    const start = index - offset
    const score = (votes.get(start) ?? 0) + key.length
    votes.set(start, score)
    if (score > most) [best, most] = [start, score]
  }
  return most >= MIN_PROBE_LENGTH - 1 ? best : undefined
}

/** Looks for the longest beginning or end of the first quoted line. */
function bySharedCharacters(text: Text, quoted: readonly string[]): number | undefined {
  const offset = quoted.findIndex((line) => !isBlank(line))
  const probe = plainly(quoted[offset]?.trim() ?? '')
  const body = plainly(text.body.slice(0, MAX_CHARACTERS))
  let [found, longest] = [-1, MIN_PROBE_LENGTH - 1]
  for (const cut of [(length: number) => probe.slice(0, length), (length: number) => probe.slice(-length)]) {
    for (let limit = Math.min(probe.length, MAX_PROBE_LENGTH); longest < limit;) {
      const length = Math.ceil((longest + limit) / 2)
      const at = body.indexOf(cut(length))
      if (at < 0) limit = length - 1
      else [found, longest] = [at, length]
    }
  }
  return found < 0 ? undefined : text.lineAt(found) - offset
}

function describe(text: Text, quoted: readonly string[], start: number): string {
  const actual = (offset: number) => text.lines[start + offset]
  const differs = (key: (line: string) => string) =>
    quoted.findIndex((line, offset) => actual(offset) === undefined || key(line) !== key(actual(offset) ?? ''))
  const inMeaning = differs(looseKey)
  const offset = inMeaning >= 0 ? inMeaning : differs((line) => line)
  const index = start + Math.max(0, offset)
  const { lines } = excerpt(text, [{ start: Math.max(start - 1, index - 4), end: start + quoted.length + 1 }], 'hint')
  const [wanted, found] = [quoted[offset], actual(offset)]
  if (wanted === undefined) return ['It is elsewhere in the file:', ...lines].join('\n')
  if (found === undefined) return [`The file ends before ${quote(wanted)}. Nearest lines:`, ...lines].join('\n')

  const [inFile, inQuote] = inMeaning < 0 ? [0, 0] : align(found, wanted)
  let same = 0
  while (inQuote + same < wanted.length && wanted[inQuote + same] === found[inFile + same]) same++
  const around = (line: string, at: number) => quote(line.slice(Math.max(0, at - SHOWN_BEFORE_DIFFERENCE)))
  return [
    `The nearest text first differs at line ${index + 1}, column ${inFile + same + 1}:`,
    `  file:   ${around(found, inFile + same)}`,
    `  quoted: ${around(wanted, inQuote + same)}`,
    ...hiddenCause(found.slice(inFile + same), wanted.slice(inQuote + same)),
    ...lines,
  ].join('\n')
}

/** For two texts that differ from their first character on, in a way that printing them does not explain. */
function hiddenCause(found: string, wanted: string): string[] {
  if (found.startsWith('\r')) return ['The file has a lone CR there, which ends no line: quote it as part of the text.']
  const composed = (text: string) => text.slice(0, LONGEST_LETTER).normalize().codePointAt(0)
  return found && composed(found) === composed(wanted)
    ? ['The letter is the same, but only one side stores its accent as a separate character. Quote around it.']
    : []
}

/** Where to start comparing two lines: past the indentation, or further in if the quotation is part of a line. */
function align(found: string, wanted: string): [number, number] {
  const from = indentOf(wanted).length
  const hits = [MAX_PROBE_LENGTH, 32, 8].map((length) =>
    plainly(found).indexOf(plainly(wanted.slice(from, from + length))),
  )
  return [hits.find((hit) => hit >= 0) ?? indentOf(found).length, from]
}
