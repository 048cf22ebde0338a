// Other languages write numbers that DSH's JSON has no place for.
import { beforeAll, expect, test } from 'vitest'
import { diagnoseLog, repairLog, startEngine } from '../index.ts'
import { faultsOf, judgeBytes, readEvents } from '../../../e2e/support/judge/judge.ts'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { jsonl, rowsOf } from '../../../e2e/support/corpus/storage.ts'
import { newSession, SMALL } from '../../../e2e/support/corpus/writer.ts'

beforeAll(() => startEngine())

const writer = newSession(makeRng('numbers'), { ...SMALL, resultLines: 200 }).turn({ calls: [1] })
const inResult = (number) => [/("tool\/result".*?"data":\{)/, `$1"meta":{"scores":[${number}]},`]

test.for([
  ['-0 in the header', '"delegationDepth":0', '"delegationDepth":-0'],
  ['-0 as a seq', '"seq":0', '"seq":-0'],
  ['-0 between stream pieces', /"dt":\[\d+/, '"dt":[-0'],
  ["-0.0 in a tool's record", ...inResult('-0.0')],
  ["1e999 in a tool's record", ...inResult('1e999')],
])('%s is found and mended', async ([, pattern, replacement]) => {
  for (const version of [0, 3]) {
    const log = atVersion(writer, version)
    const file = new Blob([jsonl(rowsOf(log)).replace(pattern, replacement)])
    expect((await diagnoseLog(file)).value.health).toBe('damaged')
    const { value } = await repairLog(file, { keepId: true })
    const bytes = await value.file.bytes()
    expect(faultsOf(await judgeBytes(bytes, value.path[2]))).toEqual([])
    expect(readEvents(bytes).events).toHaveLength(log.events.length)
  }
})
