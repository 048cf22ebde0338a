// A mark is the few facts about a row that are needed to sort it and to tell which process wrote it. The marks of a
// whole log fit in memory, where its rows would not.
import type { Span } from '../../container/piece-reader.ts'
import { eventCount, seqOf, timeOf } from '../../format/packed-rows.ts'
import { isCount, isList, isObject, type JsonObject } from '../../json.ts'
import type { Row } from '../../rows/row.ts'

const CLOSER_CODES = new Set<unknown>(['TOOL_OUTCOME_UNKNOWN', 'TOOL_NOT_STARTED'])

/** What is kept of a row while the order is worked out. */
export interface Mark extends Span {
  seq: number
  /** 0 for a row without a seq, which stays behind the row before it. */
  count: number
  /** Set when it stands for one member of a packed row. */
  member?: number
  time: number
  /** When its writer began on it: for a reply that carries its stream, the time of the first chunk. */
  since: number
  line: number
  byte: number
  unverified: boolean
  isVerbatim: boolean
  /** What was read of a broken row, whose bytes cannot give it again. */
  salvaged?: JsonObject
  type: unknown
  /** Finer than the type: it tells chunks by kind and block, and a queue's inserts from its claims. */
  subtype: string
  /** The next row in the file that has the same seq and is no copy of this one. Another writer wrote it. */
  rival?: Mark
  turn?: number
  /** Where the writer stood, as `turn/step`. */
  place?: string
  /** Ids that tie it to nearby rows of the same writer. */
  ids?: unknown[]
  /** DSH writes such a row when it opens a session that it takes for crashed. */
  isCloser: boolean
  /** The first of the earlier messages that it hides, as a compaction or an undo does. */
  hides?: { from: unknown }
  /** The next row in the file that hides any. */
  nextHiding?: Mark
  /** About how many tokens it adds to the model's context. */
  tokens: number
  /** For a reply, how many tokens its request had. */
  askedTokens?: number
  /** It goes on from the row before it, although its seq is lower. */
  stepsBack?: true
}

const member = (value: unknown, key: string) => (isObject(value) ? value[key] : undefined)

function idsOf(data: JsonObject) {
  const listed = [data.inserted, member(data.message, 'content')].flatMap((list) => (isList(list) ? list : []))
  const ids = [
    data.id,
    data.callId,
    data.compactionId,
    data.commandId,
    member(data.chunk, 'id'),
    member(member(data.chunk, 'block'), 'id'),
    member(member(data.message, 'source'), 'callId'),
    ...listed.map((item) => member(item, 'id')),
  ]
  return ids.some(Boolean) ? ids.filter(Boolean) : undefined
}

function askedTokensOf(usage: unknown) {
  const counts = ['inputTokens', 'cacheReadTokens', 'cacheWriteTokens'].map((key) => member(usage, key))
  return counts.filter(isCount).reduce((sum, count) => sum + count, 0) || undefined
}

/** DeepSeek's rule of thumb: 0.3 tokens for an ASCII character, and 0.6 for any other. */
function tokensOf(content: unknown): number {
  if (isList(content)) return content.reduce((sum: number, block) => sum + tokensOf(block), 0)
  if (isObject(content)) return tokensOf(content.text ?? content.arguments ?? content.content)
  return typeof content === 'string' ? 0.3 * (content.length + content.replace(/\p{ASCII}+/gu, '').length) : 0
}

function subtypeOf(type: unknown, { type: chunkType = type, index, target, removedCount }: JsonObject) {
  return JSON.stringify([chunkType, index, target, removedCount]).replace('-chunks', '-delta')
}

export function markOf(
  { value, offset, length, line, byte, unverified, stored, isSalvaged }: Row,
  previous?: Mark,
): Mark {
  const { type, surfaceOp } = value
  const data = isObject(value.data) ? value.data : {}
  const seq = seqOf(value)
  const time = timeOf(value) ?? 0
  const firstChunk = isList(data.stream) ? data.stream[0] : undefined
  const isCloser =
    type === 'step/end' ||
    (type === 'session/end-seed' && !data.inherited) ||
    (type === 'turn/end' && member(data.reason, 'kind') === 'interrupted') ||
    (type === 'tool/result' && CLOSER_CODES.has(member(data.error, 'code')))
  const isHiding = isObject(surfaceOp) && type !== 'tool/result' && type !== 'system/message'
  return {
    ...{ offset, length, line, byte, unverified, type, isCloser },
    seq: seq ?? (previous ? endOf(previous) : 0),
    count: seq === undefined ? 0 : eventCount(value),
    time,
    since: (isObject(firstChunk) ? timeOf(firstChunk) : undefined) ?? time,
    subtype: subtypeOf(type, isObject(data.chunk) ? data.chunk : data),
    isVerbatim: stored !== undefined,
    salvaged: isSalvaged && value,
    turn: isCount(data.turn) ? data.turn : undefined,
    place: isCount(data.turn) && isCount(data.step) ? `${data.turn}/${data.step}` : undefined,
    ids: idsOf(data),
    askedTokens: type === 'assistant/message' ? askedTokensOf(data.usage) : undefined,
    tokens: surfaceOp === 'append' ? tokensOf(member(data.message ?? data, 'content')) : 0,
    hides: isHiding ? { from: surfaceOp.start ?? surfaceOp.startSeq } : undefined,
  }
}

const looksAlike = (a: Mark, b: Mark) =>
  a.time === b.time && a.length === b.length && a.subtype === b.subtype && a.ids?.[0] === b.ids?.[0]

/** Sets `rival` and `nextHiding`. */
export function linkAhead(marks: Mark[]) {
  const next = new Map<number, Mark>()
  let hiding: Mark | undefined
  for (const mark of marks.toReversed()) {
    mark.nextHiding = hiding
    if (mark.hides) hiding = mark
    const later = next.get(mark.seq)
    mark.rival = later && looksAlike(mark, later) ? later.rival : later
    next.set(mark.seq, mark)
  }
}

export const isAnswer = ({ type }: Mark) => /^assistant\/|-chunks$/.test(String(type))
export const endOf = ({ seq, count }: Mark) => seq + count
export const hasTurn = ({ turn }: Mark) => turn !== undefined

export const onlyCloses = (marks: Mark[]) =>
  marks.every(({ isCloser }) => isCloser) && marks.some(({ type }) => type !== 'step/end')

/** The closers with which a second process took up a turn that the first was still working on. */
export function leadingClosers(marks: Mark[]) {
  const end = marks.findIndex(({ isCloser, type }) => !isCloser || type === 'session/end-seed')
  const closers = marks.slice(0, Math.max(end, 0))
  return onlyCloses(closers) ? closers : []
}
