// Most rows of a streamed log are chunks, and most jobs need only to know that they are sound. A run of them goes
// through the engine as one row, which is parsed only if something looks inside.
import { type Bytes, decodeText } from '../container/bytes.ts'
import type { Step, StreamRecord } from '../format/events.ts'
import type { JsonObject } from './json.ts'
import type { Row } from './row-splitter.ts'
import { count, Cursor, either, integer, type Matcher, name, optional, several, spelled, string } from './spelling.ts'

const NEWLINE = 10

/** Sound chunk rows of one attempt, with consecutive seqs. It holds no usage and no finish. */
export interface ChunkRun extends Step {
  /** Where its lines lie in the piece's text. `end` is the last line end. */
  start: number
  end: number
  lines: number
  seq: number
  count: number
  time: number
}

/** What a row that stands for a run keeps of it. */
export interface RunRows {
  count: number
  parsed?: { type: string; data: StreamRecord }[]
}

/** The numbers of the row that is being matched. */
const seen = { seq: 0, time: 0, turn: 0, step: 0, gaps: 0, count: 0, mayJoin: false }

const noted =
  (matcher: Matcher, field: Exclude<keyof typeof seen, 'mayJoin'>): Matcher =>
  (cursor) =>
    matcher(cursor) && (seen[field] = cursor.value) >= 0

const [seq, time] = [noted(count, 'seq'), noted(count, 'time')]
const inStep = spelled`"turn":${noted(count, 'turn')},"step":${noted(count, 'step')}`
const blockType = either(spelled`text"`, spelled`reasoning"`, spelled`tool-call"`)
const textType = either(spelled`text`, spelled`reasoning`)

const block = either(
  spelled`${textType}","text":${string}}`,
  spelled`tool-call","id":${name},"name":${name},"arguments":${string}}`,
)
const callId = spelled`"id":${name}${optional(spelled`,"name":${string}`)}`
const usageFields = either(spelled`total`, spelled`cacheRead`, spelled`cacheWrite`, spelled`reasoning`)
const furtherUsage = optional(spelled`,${several(spelled`"${usageFields}Tokens":${count}`)}`)
const staysOutside: Matcher = () => !(seen.mayJoin = false)
const chunk = either(
  spelled`block-start","index":${count},"blockType":"${blockType}`,
  spelled`block-end","index":${count},"block":{"type":"${block}`,
  spelled`${textType}-delta","index":${count},"text":${string}`,
  spelled`tool-call-delta","index":${count},${callId},"argumentsDelta":${string}`,
  spelled`usage","usage":{"inputTokens":${count},"outputTokens":${count}${furtherUsage}}${staysOutside}`,
)

const gaps = noted(several(integer), 'gaps')
const packed = spelled`-chunks","seq0":${seq},"time0":${time},"data":{${inStep},"index":${count},"dt":[${gaps}]`
const members = noted(several(string), 'count')
const chunkRow = spelled`{"type":"${either(
  spelled`assistant/chunk","seq":${seq},"time":${time},"data":{${inStep},"chunk":{"type":"${chunk}}`,
  spelled`${textType}${packed},"texts":[${members}]`,
  spelled`tool-call${packed},${callId},"args":[${members}]`,
)}}}\n`

function isSoundRow(cursor: Cursor) {
  seen.gaps = 0
  seen.count = 1
  seen.mayJoin = true
  return chunkRow(cursor) && seen.gaps === seen.count - 1
}

/**
 * A run leaves out the first and last row of its stretch, so that whatever happens around it is judged on real rows.
 * The text's first line is never in one, because it may be the end of a line of the piece before.
 */
export function findChunkRuns(text: Bytes): ChunkRun[] {
  const runs: ChunkRun[] = []
  const cursor = new Cursor(text)
  let previous: (ChunkRun & { mayJoin: boolean }) | undefined
  for (let start = text.indexOf(NEWLINE) + 1; start > 0; start = cursor.at) {
    cursor.at = start
    if (!isSoundRow(cursor)) {
      previous = undefined
      cursor.at = text.indexOf(NEWLINE, start) + 1
      continue
    }
    const { seq, time, turn, step, count } = seen
    const follows = previous?.turn === turn && previous.step === step && previous.seq + previous.count === seq
    if (follows && previous?.mayJoin) {
      const run = runs.at(-1)
      if (run?.end !== previous.start - 1) runs.push(previous)
      else {
        run.end = previous.end
        run.lines++
        run.count += previous.count
      }
    }
    previous = { start, end: cursor.at - 1, lines: 1, seq, count, time, turn, step, mayJoin: follows && seen.mayJoin }
  }
  return runs
}

/** The one row that stands for a run. */
export function rowOfRun({ seq, time, turn, step }: ChunkRun): JsonObject {
  return { type: 'assistant/chunk', seq, time, data: { turn, step, chunk: { type: 'text-delta', index: 0, text: '' } } }
}

function textOf({ stored }: Row) {
  if (!stored) throw new Error('A run of chunks was read after its sink was done with it.')
  return decodeText(stored)
}

/** Changes to these rows are written if the run's entry is marked as changed. */
export const rowsOfRun = (row: Row, run: RunRows) =>
  (run.parsed ??= JSON.parse(`[${textOf(row).replaceAll('\n', ',')}]`) as NonNullable<RunRows['parsed']>)

const ROW_NUMBERS = /(?<=^|\n)(\{"type":"[^"]+","seq0?":)(\d+)(,"time0?":\d+,"data":\{"turn":)\d+,"step":\d+/g

/** The lines of a run that now begins at `seq`, in the step `at`. */
export function linesOfRun(row: Row, seq: number, at: Step) {
  let shift: number | undefined
  const text = row.run?.parsed?.map((parsed) => JSON.stringify(parsed)).join('\n') ?? textOf(row)
  return text.replace(ROW_NUMBERS, (_, before: string, old: string, after: string) => {
    shift ??= seq - Number(old)
    return `${before}${Number(old) + shift}${after}${at.turn},"step":${at.step}`
  })
}
