// Up to v1 a reply lists the seq of each of its chunks, which is half of its row. They are read from the bytes.
import { type Bytes, encodeText, hasAt } from '../container/bytes.ts'
import { type JsonObject, parseAbridged } from './json.ts'
import { count, Cursor } from './spelling.ts'

const REPLY_START = encodeText('{"type":"assistant/message"')
const LIST_START = encodeText(',"sourceEventSeqs":[')
const ROW_END = encodeText('],"surfaceOp":"append"}')
const CLOSER = encodeText('}')
const [OPEN_BRACKET, COMMA] = [0x5b, 0x2c]

/** The row that `line` spells, if it is a reply that ends in a list of seqs. */
export function parseLongReply(line: Bytes): JsonObject | undefined {
  const end = line.length - ROW_END.length
  if (!hasAt(line, REPLY_START) || !hasAt(line, ROW_END, end)) return undefined
  const cursor = new Cursor(line)
  cursor.at = line.lastIndexOf(OPEN_BRACKET) + 1
  const cut = cursor.at - LIST_START.length
  if (!hasAt(line, LIST_START, cut)) return undefined
  const seqs: number[] = []
  do {
    if (!count(cursor)) return undefined
    seqs.push(cursor.value)
  } while (line[cursor.at++] === COMMA)
  const row = cursor.at === end + 1 ? parseAbridged(line, cut, line.length, CLOSER) : undefined
  return row && Object.assign(row, { sourceEventSeqs: seqs, surfaceOp: 'append' })
}
