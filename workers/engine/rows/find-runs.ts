// Most rows of a streamed log are chunks, and most jobs need only to know that they are sound. This finds runs of
// them in the bytes, on the second core if there is one.
import type { Bytes } from '../container/bytes.ts'
import type { Step } from '../format/events.ts'
import { count, Cursor, either, integer, type Matcher, name, optional, several, spelled, string } from './spelling.ts'

const NEWLINE = 10
const LONG_LINE_BYTES = 1024

/** Sound chunk rows of one attempt, with consecutive seqs. */
export interface FoundRun extends Step {
  /** Where its lines lie in the piece's text. `end` is the last line end. */
  start: number
  end: number
  lines: number
  seq: number
  count: number
  /** The time and the role of its last row. */
  time: number
  role: Role
}

export interface Outline {
  runs: FoundRun[]
  /** These spare the reader the search for their ends. */
  longLines: [start: number, length: number][]
}

type Role = 'step' | 'chunk' | 'finish' | 'reply'

/** What the matchers have seen of the current row. */
const seen = { seq: 0, time: 0, turn: 0, step: 0, gaps: 0, count: 0, role: 'chunk' as Role }

const noted =
  (matcher: Matcher, field: Exclude<keyof typeof seen, 'role'>): Matcher =>
  (cursor) =>
    matcher(cursor) && (seen[field] = cursor.value) >= 0
const as =
  (role: Role): Matcher =>
  () =>
    Boolean((seen.role = role))

const [seq, time] = [noted(count, 'seq'), noted(count, 'time')]
const inStep = spelled`"data":{"turn":${noted(count, 'turn')},"step":${noted(count, 'step')}`
const envelope = spelled`","seq":${seq},"time":${time},${inStep}`
const textType = either(spelled`text`, spelled`reasoning`)
const callId = spelled`"id":${name}${optional(spelled`,"name":${string}`)}`

const block = either(
  spelled`${textType}","text":${string}`,
  spelled`tool-call","id":${name},"name":${name},"arguments":${string}`,
)
const tokenKind = either(spelled`total`, spelled`cacheRead`, spelled`cacheWrite`, spelled`reasoning`)
const moreTokens = optional(spelled`,${several(spelled`"${tokenKind}Tokens":${count}`)}`)
const chunk = either(
  spelled`block-start","index":${count},"blockType":"${either(textType, spelled`tool-call`)}"`,
  spelled`block-end","index":${count},"block":{"type":"${block}}`,
  spelled`${textType}-delta","index":${count},"text":${string}`,
  spelled`tool-call-delta","index":${count},${callId},"argumentsDelta":${string}`,
  spelled`usage","usage":{"inputTokens":${count},"outputTokens":${count}${moreTokens}}`,
  spelled`finish","reason":{"kind":"${either(spelled`stop`, spelled`tool-calls`)}"}${as('finish')}`,
)

const gaps = noted(several(integer), 'gaps')
const packed = spelled`-chunks","seq0":${seq},"time0":${time},${inStep},"index":${count},"dt":[${gaps}]`
const members = noted(several(string), 'count')
const row = spelled`{"type":"${either(
  spelled`assistant/chunk${envelope},"chunk":{"type":"${chunk}}}}\n`,
  spelled`${textType}${packed},"texts":[${members}]}}\n`,
  spelled`tool-call${packed},${callId},"args":[${members}]}}\n`,
  spelled`step/start${envelope}}}\n${as('step')}`,
  spelled`assistant/message${envelope},${as('reply')}`,
)}`

function isSoundRow(cursor: Cursor) {
  seen.gaps = 0
  seen.count = 1
  seen.role = 'chunk'
  return row(cursor) && seen.gaps === seen.count - 1
}

/** Leaves the cursor on the next line, or at 0 after the last. */
function readLine(cursor: Cursor): FoundRun | undefined {
  const start = cursor.at
  const isSound = isSoundRow(cursor)
  const { seq, time, turn, step, count, role } = seen
  if (!isSound || role === 'reply') cursor.at = cursor.bytes.indexOf(NEWLINE, start) + 1
  return isSound ? { start, end: cursor.at - 1, lines: 1, seq, count, time, turn, step, role } : undefined
}

const leadsTo = ({ role, seq, count, turn, step }: FoundRun, next: FoundRun) =>
  seq + count === next.seq &&
  turn === next.turn &&
  step === next.step &&
  (next.role === 'reply' ? role !== 'reply' : next.role !== 'step' && (role === 'step' || role === 'chunk'))

/**
 * A row joins a run only between the rows that belong on both sides of it, so that any damage is judged on real rows.
 * The text's first line is never looked at, because it may be the end of a line of the piece before.
 */
export function findRuns(text: Bytes): Outline {
  const runs: FoundRun[] = []
  const longLines: Outline['longLines'] = []
  const cursor = new Cursor(text)
  let previous: FoundRun | undefined
  let wasLedTo = false
  for (cursor.at = text.indexOf(NEWLINE) + 1; cursor.at > 0;) {
    const start = cursor.at
    const line = readLine(cursor)
    if (cursor.at - start > LONG_LINE_BYTES) longLines.push([start, cursor.at - 1 - start])
    const isLedTo = previous !== undefined && line !== undefined && leadsTo(previous, line)
    if (previous && wasLedTo && isLedTo) {
      const run = runs.at(-1)
      if (run?.end !== previous.start - 1) runs.push(previous)
      else {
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
