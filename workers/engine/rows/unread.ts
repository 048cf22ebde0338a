// A tool's long output, its `meta` and a reply's stream are checked in their bytes, and parsed only if something reads
// them. To other code they are ordinary properties. It need not know of this, and is only faster where it does.
import { type Bytes, decodeText, encodeText } from '../container/bytes.ts'
import { isList, isObject, type JsonObject } from '../json.ts'
import { parseJoined } from './json.ts'
import type { LongLine } from './outline.ts'

/** Stands in for an unread value while the rest of its row is parsed or written. No log can know it. */
const PLACEHOLDER = `unread-${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}`
const [BARE_PLACEHOLDER, QUOTED_PLACEHOLDER] = [encodeText(PLACEHOLDER), encodeText(`"${PLACEHOLDER}"`)]
const NUMBERED_PLACEHOLDER = new RegExp(`"${PLACEHOLDER}-(\\d+)"`)
const UNREAD = Symbol('unread')

interface Unread {
  key: string
  /** Its JSON. */
  stored: Bytes
  /** Of a text. */
  start?: string
  length?: number
}
type Holder = JsonObject & { [UNREAD]?: Unread }

function settle(holder: Holder, key: string, value: unknown) {
  Object.defineProperty(holder, key, { value, writable: true })
  holder[UNREAD] = undefined
  return value
}

/** They are own and enumerable, so that spreading, cloning and JSON.stringify all see the whole value. */
const ON_DEMAND = new Map(
  ['text', 'meta', 'stream'].map((key) => {
    const property: PropertyDescriptor & ThisType<Required<Holder>> = {
      enumerable: true,
      configurable: true,
      get() {
        return settle(this, key, JSON.parse(decodeText(this[UNREAD].stored)))
      },
      set(value: unknown) {
        settle(this, key, value)
      },
    }
    return [key, property]
  }),
)

function leaveUnread(holder: object, unread: Unread) {
  Object.defineProperty(holder, unread.key, ON_DEMAND.get(unread.key) ?? {})
  Object.defineProperty(holder, UNREAD, { value: unread, writable: true })
}

function unreadIn(value: unknown) {
  const unread = (value as Holder | null | undefined)?.[UNREAD]
  // The property may have been deleted, or deleted and set anew.
  return unread && 'get' in (Object.getOwnPropertyDescriptor(value, unread.key) ?? {}) ? unread : undefined
}

/** The key of the member that nothing has read or set yet, if there is one. It is sound: the mender would keep it. */
export const unreadKeyOf = (holder: object) => unreadIn(holder)?.key

export const lengthOfText = (block: { text: string }) => unreadIn(block)?.length ?? block.text.length

/** The whole text, or at least as much of it as a card's preview shows. */
export const startOfText = (block: { text: string }) => unreadIn(block)?.start ?? block.text

const END_CHARACTERS = 40

/** The last few characters of the text. Of an unread one, they are as JSON spells them. */
export function endOfText(block: { text: string }) {
  const stored = unreadIn(block)?.stored
  return stored ? String.fromCharCode(...stored.subarray(-END_CHARACTERS, -1)) : block.text.slice(-END_CHARACTERS)
}

/** Up to v3 the block lies one level deeper. */
function blockWithPlaceholder(holder: unknown): { text: string } | undefined {
  const [first] = isObject(holder) && isList(holder.content) ? holder.content : []
  if (!isObject(first)) return undefined
  const isFound = typeof first.text === 'string' && first.text.endsWith(PLACEHOLDER)
  return isFound ? (first as { text: string }) : blockWithPlaceholder(first)
}

/** The row in `line`. Undefined if nothing in it was skimmed, or if that does not lie where it was taken to. */
export function parseSkimmed(line: Bytes, { text, member }: LongLine) {
  if (!text && !member) return undefined
  const parts = text ? [line.subarray(0, text.cut), BARE_PLACEHOLDER] : []
  if (member) parts.push(line.subarray(text?.end, member.start), QUOTED_PLACEHOLDER)
  const row = parseJoined([...parts, line.subarray(member?.end ?? text?.end)])
  const data = row?.data
  if (!isObject(data)) return undefined
  if (member) {
    if (data[member.key] !== PLACEHOLDER) return undefined
    leaveUnread(data, { key: member.key, stored: line.subarray(member.start, member.end) })
  }
  if (text) {
    const block = blockWithPlaceholder(data.message)
    if (!block) return undefined
    const [stored, start] = [line.subarray(text.start - 1, text.end + 1), block.text.slice(0, -PLACEHOLDER.length)]
    leaveUnread(block, { key: 'text', stored, start, length: text.characters })
  }
  return row
}

/** `row` as JSON, in parts. What is still unread is copied from its stored row. */
export function stringifyUnread(row: JsonObject): (Bytes | string)[] {
  const stored: Bytes[] = []
  const json = JSON.stringify(row, (_, value: unknown) => {
    const unread = unreadIn(value)
    if (!unread) return value
    const memberOf = (key: string) =>
      key === unread.key ? `${PLACEHOLDER}-${stored.push(unread.stored) - 1}` : (value as Holder)[key]
    return Object.fromEntries(Object.keys(value as Holder).map((key) => [key, memberOf(key)]))
  })
  // Splitting leaves each placeholder's number at an odd place.
  return json.split(NUMBERED_PLACEHOLDER).map((part, at) => (at % 2 ? (stored[Number(part)] as Bytes) : part))
}
