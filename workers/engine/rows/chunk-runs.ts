// A run of chunks goes through the engine as one row, and is parsed only if something looks inside.
import { type Bytes, decodeText } from '../container/bytes.ts'
import type { Step, StreamRecord } from '../format/events.ts'
import { eventCount } from '../format/packed-rows.ts'
import type { FoundRun } from './find-runs.ts'
import type { JsonObject } from './json.ts'
import type { Row } from './row-splitter.ts'
import { count, Cursor } from './spelling.ts'

const [NEWLINE, ZERO, COLON] = [0x0a, 0x30, 0x3a]

export interface Run {
  count: number
  /** Changes to these are written if the run's entry is marked as changed. */
  parsed?: (JsonObject & { type: string; data: StreamRecord })[]
}

/** The one row that stands for a run. Of its chunks, it tells only whether the last ends the attempt. */
export function rowOfRun({ seq, time, turn, step, role }: FoundRun): JsonObject {
  const chunk =
    role === 'finish' ? { type: 'finish', reason: { kind: 'stop' } } : { type: 'text-delta', index: 0, text: '' }
  return { type: 'assistant/chunk', seq, time, data: { turn, step, chunk } }
}

function storedOf({ stored }: Row) {
  if (!stored) throw new Error('A run of chunks was read after its sink was done with it.')
  return stored
}

export const rowsOfRun = (row: Row, run: Run) =>
  (run.parsed ??= JSON.parse(`[${decodeText(storedOf(row)).replaceAll('\n', ',')}]`) as NonNullable<Run['parsed']>)

/** Each of these lines begins `{"type":"…","seq":1,"time":2,"data":{"turn":3,"step":4`, or so with `seq0` and `time0`. */
function renumbered(lines: Bytes, shift: number, { turn, step }: Step) {
  const parts: (Bytes | string)[] = []
  const cursor = new Cursor(lines)
  function passColons(colons: number) {
    while (colons > 0) if (lines[cursor.at++] === COLON) colons--
    return cursor.at
  }
  const numberAfter = (colons: number) => (passColons(colons), count(cursor), cursor.value)
  let copied = 0
  do {
    const start = passColons(2)
    const timeKey = lines[start - '0":'.length] === ZERO ? 'time0' : 'time'
    const numbers = `${numberAfter(0) + shift},"${timeKey}":${numberAfter(1)},"data":{"turn":${turn},"step":${step}`
    parts.push(lines.subarray(copied, start), numbers)
    numberAfter(3)
    copied = cursor.at
  } while ((cursor.at = lines.indexOf(NEWLINE, copied) + 1))
  return [...parts, lines.subarray(copied)]
}

/** The lines of a run that now begins at `seq`, in the given step, in parts. */
export function linesOfRun(row: Row, seq: number, { turn, step }: Step) {
  if (!row.run?.parsed) return renumbered(storedOf(row), seq - Number(row.value.seq), { turn, step })
  const lines = row.run.parsed.map((member) => {
    const line = JSON.stringify({
      ...member,
      ['seq' in member ? 'seq' : 'seq0']: seq,
      data: { ...member.data, turn, step },
    })
    seq += eventCount(member)
    return line
  })
  return [lines.join('\n')]
}
