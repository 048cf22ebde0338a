// Tool output is most of a log's bytes, and most jobs need only its length and its first words. A long one is checked
// in place, and its block decodes it if anything asks for `text`.
import { type Bytes, decodeText, encodeText, find, hasAt } from '../container/bytes.ts'
import { KIB } from '../limits.ts'
import { isList, isObject, type JsonObject, parseAbridged } from './json.ts'
import { skipCharacters } from './skip-characters.ts'
import { Cursor } from './spelling.ts'

const RESULT_START = encodeText('{"type":"tool/result"')
const TEXT_START = encodeText('{"type":"text","text":"')
const TEXT_END = encodeText('"}')
const LONG_BYTES = KIB
/** More than a card's preview shows. */
const START_CHARACTERS = 164
/** Stands in for the text while the rest of its row is parsed or written. No log can know it. */
const PLACEHOLDER = `unread-${Math.random()}-${Math.random()}`
const PLACEHOLDER_BYTES = encodeText(PLACEHOLDER)
const UNREAD = Symbol('unread')

export interface UnreadText {
  start: string
  length: number
  /** As the row spells it, with its quotes. */
  stored: Bytes
}

interface Holder {
  text: string
  [UNREAD]?: UnreadText
}

/** Undefined for any block but a well-formed text block whose text has not been read or set. */
export const unreadTextOf = (block: unknown) => (block as Holder | null | undefined)?.[UNREAD]

function settle(block: Holder, text: string) {
  Object.defineProperties(block, { text: { value: text, writable: true }, [UNREAD]: { value: undefined } })
  return text
}

/** An own, enumerable property, so that spreading, cloning and JSON.stringify all see the whole text. */
const TEXT_ON_DEMAND: PropertyDescriptor & ThisType<Required<Holder>> = {
  enumerable: true,
  configurable: true,
  get() {
    return settle(this, JSON.parse(decodeText(this[UNREAD].stored)) as string)
  },
  set(text: string) {
    settle(this, text)
  },
}

/** The list whose first block holds the placeholder. Up to v3 it lies one level deeper. */
function listWithPlaceholder(holder: unknown): [JsonObject] | undefined {
  if (!isObject(holder) || !isList(holder.content)) return undefined
  const [first] = holder.content
  const isFound = isObject(first) && typeof first.text === 'string' && first.text.endsWith(PLACEHOLDER)
  return isFound ? (holder.content as [JsonObject]) : listWithPlaceholder(first)
}

/** The row that `line` spells, if it is a tool result that begins with a long text. */
export function parseLongResult(line: Bytes) {
  if (line.length < 2 * LONG_BYTES || !hasAt(line, RESULT_START)) return undefined
  const cursor = new Cursor(line)
  const from = (cursor.at = find(line.subarray(0, LONG_BYTES), TEXT_START) + TEXT_START.length)
  if (from > LONG_BYTES) return undefined
  let length = 0
  do skipCharacters(cursor, cursor.at + START_CHARACTERS - length)
  while (cursor.value > 0 && (length += cursor.value) < START_CHARACTERS)
  const cut = cursor.at
  skipCharacters(cursor)
  if (length < START_CHARACTERS || !hasAt(line, TEXT_END, cursor.at)) return undefined

  const row = parseAbridged(line, cut, cursor.at, PLACEHOLDER_BYTES)
  const list = listWithPlaceholder(isObject(row?.data) && row.data.message)
  if (!list) return undefined
  const start = (list[0].text as string).slice(0, -PLACEHOLDER.length)
  const unread = { start, length: length + cursor.value, stored: line.subarray(from - 1, cursor.at + 1) }
  list[0] = Object.defineProperty({ type: 'text' }, 'text', TEXT_ON_DEMAND)
  Object.defineProperty(list[0], UNREAD, { value: unread, configurable: true })
  return { value: row, unread }
}

/** `row` as JSON, in parts. A text that is still unread is copied from its stored row. */
export function stringifyUnread(row: JsonObject): (Bytes | string)[] {
  const texts: Bytes[] = []
  const json = JSON.stringify(row, (_, value: unknown) => {
    const unread = unreadTextOf(value)
    return unread && texts.push(unread.stored) ? { type: 'text', text: PLACEHOLDER } : value
  })
  return json.split(`"${PLACEHOLDER}"`).flatMap((part, at) => (at ? [texts[at - 1] as Bytes, part] : [part]))
}
