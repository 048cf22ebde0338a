// A run of chunks goes through the engine as one row, and is parsed only if something looks inside.
import { decodeText } from '../container/bytes.ts'
import type { Step, StreamRecord } from '../format/events.ts'
import { eventCount } from '../format/packed-rows.ts'
import type { FoundRun } from './find-runs.ts'
import type { JsonObject } from './json.ts'
import type { Row } from './row-splitter.ts'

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

function textOf({ stored }: Row) {
  if (!stored) throw new Error('A run of chunks was read after its sink was done with it.')
  return decodeText(stored)
}

export const rowsOfRun = (row: Row, run: Run) =>
  (run.parsed ??= JSON.parse(`[${textOf(row).replaceAll('\n', ',')}]`) as NonNullable<Run['parsed']>)

const ROW_NUMBERS = /(?<=^|\n)(\{"type":"[^"]+","seq0?":)(\d+)(,"time0?":\d+,"data":\{"turn":)\d+,"step":\d+/g

/** The lines of a run that now begins at `seq`, in the given step. */
export function linesOfRun(row: Row, seq: number, { turn, step }: Step) {
  const shift = seq - Number(row.value.seq)
  const renumber = (_: string, before: string, old: string, after: string) =>
    `${before}${Number(old) + shift}${after}${turn},"step":${step}`
  const lines = row.run?.parsed?.map((member) => {
    const line = JSON.stringify({
      ...member,
      ['seq' in member ? 'seq' : 'seq0']: seq,
      data: { ...member.data, turn, step },
    })
    seq += eventCount(member)
    return line
  })
  return lines?.join('\n') ?? textOf(row).replace(ROW_NUMBERS, renumber)
}
