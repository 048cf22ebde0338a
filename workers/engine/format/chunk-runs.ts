// A run of chunks goes through the engine as one row, and is parsed only if something looks inside.
import { decodeText } from '../container/bytes.ts'
import type { Step, StreamRecord } from './events.ts'
import { eventCount } from './packed-rows.ts'
import type { JsonObject } from '../json.ts'
import type { Row, Run } from '../rows/row.ts'

type Member = JsonObject & { type: string; data: StreamRecord }

const bytesOf = ({ stored = new Uint8Array() }: Row) => stored
const textOf = (row: Row) => decodeText(bytesOf(row))

export function landmarksOfRun(row: Row, run: Run) {
  const lineAt = ([start, end]: [number, number]) => decodeText(bytesOf(row).subarray(start, end))
  return (run.parsed ?? JSON.parse(`[${run.landmarks.map(lineAt).join()}]`)) as Member[]
}

export const rowsOfRun = (row: Row, run: Run) =>
  (run.parsed ??= JSON.parse(`[${textOf(row).replaceAll('\n', ',')}]`) as Member[]) as Member[]

const ROW_NUMBERS = /(?<=^|\n)(\{"type":"[^"]+","seq0?":)(\d+)(,"time0?":\d+,"data":\{"turn":)\d+,"step":\d+/g

/** The lines of a run that now begins at `seq`, in the given step. */
export function linesOfRun(row: Row, seq: number, { turn, step }: Step) {
  const shift = seq - Number(row.value.seq)
  const renumber = (_: string, before: string, old: string, after: string) =>
    `${before}${Number(old) + shift}${after}${turn},"step":${step}`
  const lines = (row.run?.parsed as Member[] | undefined)?.map((member) => {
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
