// Most of a log is streamed chunks and tool output, and most jobs need only to know that they are sound. An outline
// says where they lie in a piece's text. It is made from the bytes, on the second core if there is one.
import { type Bytes, encodeText, find, hasAt } from '../container/bytes.ts'
import type { Scanned } from '../container/scan.ts'
import type { JsonObject } from '../json.ts'
import { Cursor, skipCharacters } from './cursor.ts'
import { anyValue, count, either, exactly, integer, type Matcher, name, optional, several, string } from './matchers.ts'
import type { Run } from './row.ts'

const NEWLINE = 10
const LONG_LINE_BYTES = 1024
/** More than a card's preview shows. */
const START_CHARACTERS = 164

/** Sound chunk rows of one request, with consecutive seqs. */
export type FoundRun = Line & Pick<Run, 'landmarks'>

interface Line {
  turn: number
  step: number
  /** Where its lines lie in the piece's text. `end` is the last line end. */
  start: number
  end: number
  lines: number
  seq: number
  count: number
  /** The time and the role of its last row. */
  time: number
  role: Role
  isLandmark: boolean
}

/** Places inside it are counted from its start. */
export interface LongLine {
  start: number
  length: number
  /** The inside of a tool result's first text. What lies before `cut` is parsed all the same, for previews. */
  text?: { start: number; cut: number; end: number; characters: number }
  /** The value of a reply's `stream`, or of a tool result's `meta`. */
  member?: { key: string; start: number; end: number }
}

export interface Outline {
  runs: FoundRun[]
  longLines: LongLine[]
}

export type Skimmed = Scanned & { outline?: Outline }

type Role = 'step' | 'chunk' | 'finish' | 'reply'

/** What the matchers have seen of the current row. */
const seen = { seq: 0, time: 0, turn: 0, step: 0, gaps: 0, count: 0, index: -1, isDelta: false, role: 'chunk' as Role }

const noted =
  (matcher: Matcher, field: Exclude<keyof typeof seen, 'role' | 'isDelta'>): Matcher =>
  (cursor) =>
    matcher(cursor) && (seen[field] = cursor.value) >= 0
const as =
  (role: Role): Matcher =>
  () =>
    Boolean((seen.role = role))

const [seq, time, index] = [noted(count, 'seq'), noted(count, 'time'), noted(count, 'index')]
const deltaIndex: Matcher = (cursor) => index(cursor) && (seen.isDelta = true)
const inStep = exactly`"data":{"turn":${noted(count, 'turn')},"step":${noted(count, 'step')}`
const envelope = exactly`","seq":${seq},"time":${time},${inStep}`
const textType = either(exactly`text`, exactly`reasoning`)
const callId = exactly`"id":${name}${optional(exactly`,"name":${string}`)}`

const block = either(
  exactly`${textType}","text":${string}`,
  exactly`tool-call","id":${name},"name":${name},"arguments":${string}`,
)
const tokenKind = either(exactly`total`, exactly`cacheRead`, exactly`cacheWrite`, exactly`reasoning`)
const moreTokens = optional(exactly`,${several(exactly`"${tokenKind}Tokens":${count}`)}`)
const finish = exactly`finish","reason":{"kind":"${either(exactly`stop`, exactly`tool-calls`)}"}`
const chunk = either(
  exactly`block-start","index":${index},"blockType":"${either(textType, exactly`tool-call`)}"`,
  exactly`block-end","index":${index},"block":{"type":"${block}}`,
  exactly`${textType}-delta","index":${deltaIndex},"text":${string}`,
  exactly`tool-call-delta","index":${deltaIndex},${callId},"argumentsDelta":${string}`,
  exactly`usage","usage":{"inputTokens":${count},"outputTokens":${count}${moreTokens}}`,
  exactly`${finish}${as('finish')}`,
)

const gaps = noted(several(integer), 'gaps')
const packed = exactly`-chunks","seq0":${seq},"time0":${time},${inStep},"index":${deltaIndex},"dt":[${gaps}]`
const members = noted(several(string), 'count')
const row = exactly`{"type":"${either(
  exactly`assistant/chunk${envelope},"chunk":{"type":"${chunk}}}}\n`,
  exactly`${textType}${packed},"texts":[${members}]}}\n`,
  exactly`tool-call${packed},${callId},"args":[${members}]}}\n`,
  exactly`step/start${envelope}}}\n${as('step')}`,
  exactly`assistant/message${envelope},${as('reply')}`,
)}`

/** From v2 the same chunks are a list inside the reply. This accepts only what the mender would leave as it is. */
const replayState = exactly`,"replayState":{"response":${anyValue},"blocks":[${several(anyValue)}]}`
const deltas = exactly`-chunks","time0":${count},"index":${count},"dt":[${optional(several(integer))}]`
const stream = exactly`[${several(
  exactly`{"type":"${either(
    exactly`chunk","time":${count},"chunk":{"type":"${either(exactly`${finish}${replayState}`, chunk)}}`,
    exactly`${textType}${deltas},"texts":[${several(string)}]`,
    exactly`tool-call${deltas},${callId},"args":[${several(string)}]`,
  )}}`,
)}]`

const [REPLY, RESULT] = [encodeText('{"type":"assistant/message"'), encodeText('{"type":"tool/result"')]
const [TEXT_START, TEXT_END] = [encodeText('{"type":"text","text":"'), encodeText('"}')]

function memberFinder(key: string, matches: Matcher) {
  const opening = encodeText(`"${key}":`)
  return (cursor: Cursor, from: number): LongLine['member'] => {
    const start = (cursor.at = find(cursor.bytes, opening, from) + opening.length)
    return start < cursor.bytes.length && matches(cursor) ? { key, start, end: cursor.at } : undefined
  }
}
const [findStream, findMeta] = [memberFinder('stream', stream), memberFinder('meta', anyValue)]

function findText(cursor: Cursor): LongLine['text'] {
  const start = (cursor.at = find(cursor.bytes.subarray(0, LONG_LINE_BYTES), TEXT_START) + TEXT_START.length)
  if (start > LONG_LINE_BYTES) return undefined
  let characters = 0
  do skipCharacters(cursor, cursor.at + START_CHARACTERS - characters)
  while (cursor.value > 0 && (characters += cursor.value) < START_CHARACTERS)
  const cut = cursor.at
  skipCharacters(cursor)
  if (characters < START_CHARACTERS || !hasAt(cursor.bytes, TEXT_END, cursor.at)) return undefined
  return { start, cut, end: cursor.at, characters: characters + cursor.value }
}

export function skimLine(line: Bytes, start = 0): LongLine {
  const { length } = line
  const cursor = new Cursor(line)
  if (hasAt(line, REPLY)) return { start, length, member: findStream(cursor, 0) }
  if (!hasAt(line, RESULT)) return { start, length }
  const text = findText(cursor)
  return { start, length, text, member: findMeta(cursor, text?.end ?? 0) }
}

/** The one row that stands for a run. Of its chunks, it tells only whether the last ends the stream. */
export function rowOfRun({ seq, time, turn, step, role }: FoundRun): JsonObject {
  const chunk =
    role === 'finish' ? { type: 'finish', reason: { kind: 'stop' } } : { type: 'text-delta', index: 0, text: '' }
  return { type: 'assistant/chunk', seq, time, data: { turn, step, chunk } }
}

function isSoundRow(cursor: Cursor) {
  seen.gaps = 0
  seen.count = 1
  seen.isDelta = false
  seen.role = 'chunk'
  return row(cursor) && seen.gaps === seen.count - 1
}

/** Leaves the cursor on the next line, or at 0 after the last. */
function readLine(cursor: Cursor): Line | undefined {
  const start = cursor.at
  const indexBefore = seen.index
  const isSound = isSoundRow(cursor)
  const { seq, time, turn, step, count, role } = seen
  const isLandmark = !seen.isDelta || seen.index !== indexBefore
  if (!isSound || role === 'reply') cursor.at = cursor.bytes.indexOf(NEWLINE, start) + 1
  return isSound ? { start, end: cursor.at - 1, lines: 1, seq, count, time, turn, step, role, isLandmark } : undefined
}

const leadsTo = ({ role, seq, count, turn, step }: Line, next: Line) =>
  seq + count === next.seq &&
  turn === next.turn &&
  step === next.step &&
  (next.role === 'reply' ? role !== 'reply' : next.role !== 'step' && (role === 'step' || role === 'chunk'))

/**
 * A row joins a run only between the rows that belong on both sides of it, so that any damage is judged on real rows.
 * The text's first line is never looked at, because it may be the end of a line of the piece before.
 */
export function outlineOf(text: Bytes): Outline {
  const runs: FoundRun[] = []
  const longLines: Outline['longLines'] = []
  const cursor = new Cursor(text)
  let previous: Line | undefined
  let wasLedTo = false
  for (cursor.at = text.indexOf(NEWLINE) + 1; cursor.at > 0;) {
    const start = cursor.at
    const line = readLine(cursor)
    if (cursor.at - start > LONG_LINE_BYTES) longLines.push(skimLine(text.subarray(start, cursor.at - 1), start))
    const isLedTo = previous !== undefined && line !== undefined && leadsTo(previous, line)
    if (previous && wasLedTo && isLedTo) {
      const run = runs.at(-1)
      if (run?.end !== previous.start - 1) runs.push({ ...previous, landmarks: [[0, previous.end - previous.start]] })
      else {
        if (previous.isLandmark) run.landmarks.push([previous.start - run.start, previous.end - run.start])
        run.end = previous.end
        run.time = previous.time
        run.role = previous.role
        run.count += previous.count
        run.lines++
      }
    }
    previous = line
    wasLedTo = isLedTo
  }
  return { runs, longLines }
}
