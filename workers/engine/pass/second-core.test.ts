// A large log takes another route through the engine: a second core decodes it and skims its chunks.
import { MessageChannel } from 'node:worker_threads'
import { afterAll, expect, test } from 'vitest'
import { makeLargeLog } from '../../../e2e/support/corpus/large-log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { frameEnd, readEvents } from '../../../e2e/support/judge/judge.ts'
import { indexLog, LogView, repairLog, serveSecondCore, startEngine, useSecondCore } from '../index.ts'

const { port1, port2 } = new MessageChannel()
afterAll(() => port1.close())

function withFramesLost(bytes: Buffer) {
  const rng = makeRng('second core')
  const kept = []
  for (let start = 0, end; start < bytes.length; start = end) {
    end = frameEnd(bytes, start)
    if (start === 0 || rng.int(0, 40)) kept.push(bytes.subarray(start, end))
  }
  return Buffer.concat(kept.slice(0, -3))
}

async function everythingAbout(bytes: Buffer) {
  const file = new Blob([bytes])
  const { value: index } = await indexLog(file)
  const found = await new LogView(file, index).query({ view: 'log', search: 'naïve "router handler"' })
  const { value: repaired } = await repairLog(file, { keepId: true })
  return { index, found, repaired: readEvents(Buffer.from(await repaired.file.arrayBuffer())) }
}

test('two cores give the same diagnosis, cards, search and repair as one', async () => {
  const started = startEngine()
  await started
  const { bytes } = makeLargeLog({ mb: 2.3, compressed: true })
  const logs = [bytes, withFramesLost(bytes)]
  const alone = await Promise.all(logs.map(everythingAbout))
  expect(alone.map(({ index }) => index.summary.health)).toEqual(['healthy', 'damaged'])
  expect(alone[1].index.summary.findingCounts['reply-rebuilt']).toBeGreaterThan(0)
  expect(alone[0].found.length).toBeGreaterThan(0)

  let connections = 0
  serveSecondCore(started, port2)
  useSecondCore(() => (connections++, port1))
  const together = await Promise.all(logs.map(everythingAbout))
  expect(connections).toBe(1)
  together.forEach(({ index, found, repaired }, at) => {
    expect(index).toEqual(alone[at].index)
    expect(found).toEqual(alone[at].found)
    expect(JSON.stringify(repaired) === JSON.stringify(alone[at].repaired)).toBe(true)
  })
})
