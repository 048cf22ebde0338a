// Most rows of a streamed log are chunks, and a diagnosis needs only to know that they are sound. The second core
// checks them, so that the first can take each run of them as one row without parsing it.
import { type Bytes, encodeText, hasAt } from '../container/bytes.ts'
import type { Chunk, Step } from '../format/events.ts'
import { eventCount, mendPackedRow, PACKED_TYPES, seqOf, timeOf } from '../format/packed-rows.ts'
import type { Mending } from '../format/shape.ts'
import { hasUnnamedCall } from '../format/stream.ts'
import { V0 } from '../format/v0.ts'
import { type JsonObject, parseObject } from './json.ts'

const NEWLINE = 10
const CHUNK_TYPE = 'assistant/chunk'
const LINE_STARTS = [CHUNK_TYPE, ...PACKED_TYPES].map((type) => encodeText(`{"type":"${String(type)}"`))

/** Sound chunk rows of one attempt, with consecutive seqs. */
export interface ChunkRun extends Step {
  /** Where its lines lie in the piece's text. `end` is the last line end. */
  start: number
  end: number
  lines: number
  seq: number
  count: number
  time: number
}

function soundChunkRow(line: Bytes) {
  const row = LINE_STARTS.some((start) => hasAt(line, start)) ? parseObject(line) : undefined
  if (!row || Object.keys(row).length !== 4) return undefined
  const isPacked = PACKED_TYPES.has(row.type)
  const [seq, time] = [seqOf(row), timeOf(row)]
  const mending: Mending = { closed: true, fixes: [] }
  const isValid = isPacked
    ? mendPackedRow(row, mending)
    : row.type === CHUNK_TYPE && V0.payloads[CHUNK_TYPE]?.(row.data, mending)
  if (!isValid || mending.fixes.length || seq === undefined || time === undefined) return undefined
  const data = row.data as Step & { chunk?: Chunk }
  const isSpelledRight = (isPacked ? 'seq0' : 'seq') in row && (isPacked ? 'time0' : 'time') in row
  return isSpelledRight && !hasUnnamedCall(data) ? { data, seq, time, count: eventCount(row) } : undefined
}

type SoundRow = NonNullable<ReturnType<typeof soundChunkRow>>

const leadsTo = ({ data, seq, count }: SoundRow, next: SoundRow) =>
  data.chunk?.type !== 'finish' &&
  seq + count === next.seq &&
  data.turn === next.data.turn &&
  data.step === next.data.step

/**
 * A run leaves out the first and last row of its stretch, so that whatever happens around it is judged on real rows.
 * The text's first line is never in one, because it may be the end of a line of the piece before.
 */
export function skimChunks(text: Bytes): ChunkRun[] {
  const runs: ChunkRun[] = []
  let previous: { row: SoundRow; start: number; isFollower: boolean } | undefined
  for (
    let start = text.indexOf(NEWLINE) + 1, end;
    start && (end = text.indexOf(NEWLINE, start)) >= 0;
    start = end + 1
  ) {
    const row = soundChunkRow(text.subarray(start, end))
    const isFollower = row !== undefined && previous !== undefined && leadsTo(previous.row, row)
    if (isFollower && previous?.isFollower) {
      const { data, seq, time, count } = previous.row
      let run = runs.at(-1)
      if (run?.end !== previous.start - 1) {
        runs.push(
          (run = { start: previous.start, end, lines: 0, seq, count: 0, time, turn: data.turn, step: data.step }),
        )
      }
      run.end = start - 1
      run.lines++
      run.count += count
    }
    previous = row && { row, start, isFollower }
  }
  return runs
}

/** The one row that stands for a run. */
export function rowOfRun({ seq, time, turn, step }: ChunkRun): JsonObject {
  return { type: CHUNK_TYPE, seq, time, data: { turn, step, chunk: { type: 'text-delta', index: 0, text: '' } } }
}
