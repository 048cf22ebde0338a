// A terminal, a mail program or an editor may have broken each row into several lines.
import { isJson } from '../json.ts'
import { type Bytes, concat, decodeText, slicesOf } from './bytes.ts'

const [NEWLINE, RETURN, QUOTE, OPEN_BRACE, CLOSE_BRACE] = [0x0a, 0x0d, 0x22, 0x7b, 0x7d]

function* linesOf(bytes: Bytes) {
  for (let from = 0, end; (end = bytes.indexOf(NEWLINE, from)) >= 0; from = end + 1)
    yield bytes.subarray(from, bytes[end - 1] === RETURN ? end - 1 : end)
}

/** Inside one row, `}` is never followed by `{"`. */
const startsRow = (line: Bytes, before?: Bytes) =>
  before?.at(-1) === CLOSE_BRACE && line[0] === OPEN_BRACE && line[1] === QUOTE

/** Whether the start of a file has rows that span lines, and is all rows once they are joined. */
export function hasWrappedLines(head: Bytes) {
  if (head[0] !== OPEN_BRACE) return false
  const rows: Bytes[][] = [[]]
  for (const line of linesOf(head)) {
    if (startsRow(line, rows.at(-1)?.at(-1))) rows.push([])
    rows.at(-1)?.push(line)
  }
  const whole = rows.slice(0, -1)
  return (
    whole.some((lines) => lines.filter(({ length }) => length).length > 1) &&
    whole.every((lines) => isJson(decodeText(concat(lines))))
  )
}

export async function* joinLines(file: Blob) {
  let rest: Bytes = new Uint8Array()
  let before: Bytes | undefined
  for await (const slice of slicesOf(file)) {
    const bytes = concat([rest, slice])
    const joined: ArrayLike<number>[] = []
    for (const line of linesOf(bytes)) {
      joined.push(startsRow(line, before) ? [NEWLINE] : [], line)
      if (line.length) before = line
    }
    yield concat(joined)
    rest = bytes.subarray(bytes.lastIndexOf(NEWLINE) + 1)
  }
  yield concat([startsRow(rest, before) ? [NEWLINE] : [], rest, [NEWLINE]])
}
