// Reads a text as the file that it shows: without what tools put before each line, and without escapes.
import { decodeText } from '../../container/bytes.ts'
import { firstIndexWhere } from '../../sorted.ts'

/** JSON inside JSON inside a URL. */
const MAX_LAYERS = 4
/** Terminal colours, and characters that take no room. */
// eslint-disable-next-line no-control-regex -- Colour codes start with a control character.
const INVISIBLE = /\x1b\[[\d;]{0,20}[mK]|[\0\u00ad\u200b-\u200d\u2060\ufeff]/g
const ESCAPE =
  /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[nrt!-/:-@[-`{-~])|%[0-7][\da-fA-F]|(?:%[89a-fA-F][\da-fA-F]){2,48}|&(?:#\d{1,5}|#[xX][\da-fA-F]{1,4}|amp|lt|gt|quot|apos);/g
const NAMED: Record<string, string> = { n: '\n', r: '\r', t: '\t', amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" }

/** `read`, `cat -n`, `grep -n`, DSH's own grep, a quotation, and Compose's logs. */
const LINE_NUMBER =
  /^(?: {0,8}(?:Line )?\d{1,6}(?:: ?|[\t→]| ?│ ?|-(?![\dA-Za-z]{2,4}-))|> |[\w.-]{1,60}-\d {1,20}\| )/gm
/** A search through several files names each. A database's port, as in .pgpass, is no line number. */
const FILE_NAME =
  /^(?:(?:[A-Z]:)?[\w@~./\\-]{1,300}:(?![56]432:|\d+@)\d{1,6}:|(?=[\w@~-]{0,99}[./])[\w@~./\\-]{1,300}?-\d{1,6}-(?![\da-f]{4}\b)|[\w@~.-]{0,99}\/[\w@~./-]{0,200}\.\w{1,10}:)/gm
const HAS_FILE_NAMES = /^[\w@~./\\:-]{1,300}[a-z]:(?:\d{1,6}:|(?<=\/.{1,99}))/m
/** Lines of context may come before a search's first match. */
const HEAD_CHARS = 4000
const DIFF = /^(?:@@|\*\*\* (?:Add|Update) File|```diff)/m
const DIFF_MARK = /^[-+ ](?!-- |\+\+ )/gm
const BETWEEN_LINES = '"\n"\n"\n'

export interface Reading {
  text: string
  /** Where a place in `text` lies in the text as it was written. A span's end stays before what was taken out there. */
  placeOf: (at: number, isEnd?: boolean) => number
}

function meaningOf(escape: string) {
  const [sign, rest] = [escape[0], escape.slice(1)]
  if (sign === '\\') return rest.length > 1 ? String.fromCharCode(parseInt(rest.slice(1), 16)) : (NAMED[rest] ?? rest)
  if (sign === '%') return decodeText(Uint8Array.from(rest.split('%'), (hex) => parseInt(hex, 16)))
  const name = rest.slice(0, -1)
  return NAMED[name] ?? String.fromCharCode(Number(name.replace('#', '0')))
}

/** Takes out each match, or puts its `meaning` there. The way back is worked out only if a hit asks for it. */
function replaced(outer: Reading, pattern: RegExp, meaning?: (match: string) => string): Reading {
  const text = meaning ? outer.text.replace(pattern, meaning) : outer.text.replace(pattern, '')
  if (text.length === outer.text.length) return outer
  /** From each of these places on, the outer text is ahead by `shift`. */
  let steps: { from: number; shift: number }[] | undefined
  function placeOf(at: number, isEnd = false) {
    let shift = 0
    steps ??= Array.from(outer.text.matchAll(pattern), ({ 0: match, index }) => {
      shift += match.length - (meaning?.(match).length ?? 0)
      return { from: index + match.length - shift, shift }
    })
    const next = firstIndexWhere(steps, ({ from }) => from > (isEnd && !meaning ? at - 1 : at))
    return outer.placeOf(at + (steps[next - 1]?.shift ?? 0), isEnd)
  }
  return { text, placeOf }
}

function withoutPrefixes(shown: Reading, readings: Reading[]) {
  const hasNames = HAS_FILE_NAMES.test(shown.text.slice(0, HEAD_CHARS))
  // The names are read too, since they can hold a home folder.
  if (hasNames) readings.push({ text: [...new Set(shown.text.match(FILE_NAME))].join('\n'), placeOf: () => 0 })
  const file = replaced(hasNames ? replaced(shown, FILE_NAME) : shown, LINE_NUMBER)
  return DIFF.test(file.text) ? replaced(file, DIFF_MARK) : file
}

/** The lines that have escapes, as one text. Quotes between two keep a rule from reading on from one to the next. */
function linesWithEscapes({ text, placeOf }: Reading): Reading {
  const lines: { start: number; from: number }[] = []
  let joined = ''
  for (ESCAPE.lastIndex = 0; ESCAPE.test(text);) {
    const start = text.lastIndexOf('\n', ESCAPE.lastIndex - 1) + 1
    ESCAPE.lastIndex = text.indexOf('\n', start) + 1 || text.length
    if (joined) joined += BETWEEN_LINES
    lines.push({ start, from: joined.length })
    joined += text.slice(start, ESCAPE.lastIndex)
  }
  function placeInText(at: number, isEnd = false) {
    const { start = 0, from = 0 } = lines[firstIndexWhere(lines, (line) => line.from > (isEnd ? at - 1 : at)) - 1] ?? {}
    return placeOf(start + at - from, isEnd)
  }
  return { text: joined, placeOf: placeInText }
}

function read(written: Reading, isFile: boolean, layer: number, readings: Reading[]) {
  const shown = replaced(written, INVISIBLE)
  const reading = isFile ? withoutPrefixes(shown, readings) : shown
  const escaped = linesWithEscapes(reading)
  if (escaped.text && layer < MAX_LAYERS) read(replaced(escaped, ESCAPE, meaningOf), isFile, layer + 1, readings)
  readings.push(reading)
  return readings
}

/**
 * The lines that have escapes, without them, and then the whole text with them, since `C:\Users\tom` holds no tab.
 * The plainest reading comes first.
 */
export const readingsOf = (text: string) => read({ text, placeOf: (at) => at }, false, 0, [])

/** The same, without line numbers, file names and a diff's marks. */
export const fileReadingsOf = (text: string) => read({ text, placeOf: (at) => at }, true, 0, [])
