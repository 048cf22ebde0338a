// Seqs that step back: one writer that lost count, and two that were prompted at the same instant.
import { beforeAll, expect, test } from 'vitest'
import { repairLog, startEngine } from '../../workers/engine/index.ts'
import { readEvents } from '../judge/judge.ts'
import { isSurface, messageOf, surfaceOf } from '../judge/messages.ts'
import { makeCase } from './cases.ts'
import { renumber } from './edits.ts'
import { atVersion, grow } from './log.ts'
import { makeRng } from './random.ts'
import { scoreEngine } from './run-repair.ts'
import { framesOf, jsonl, rowsOf, writesOf } from './storage.ts'
import { newSession } from './writer.ts'

beforeAll(() => startEngine())

async function repair(rows) {
  const { value } = await repairLog(new Blob([jsonl(rows)]), { keepId: true })
  return { ...readEvents(Buffer.from(await value.file.arrayBuffer())), codes: Object.keys(value.findingCounts) }
}

const idsOf = (events) => events.filter(isSurface).map((event) => messageOf(event).id)
const conversationOf = (events) => ({ logged: idsOf(events), shown: idsOf(surfaceOf(events)) })

test.for([0, 4])('v%i seqs that step back keep the order, and what was compacted stays so', async (version) => {
  const writer = newSession(makeRng('steps back')).turn({ calls: [1] })
  const log = atVersion(
    writer
      .turn()
      .compact()
      .turn({ calls: [1] })
      .compact()
      .turn(),
    version,
  )
  for (const { seq: at, type } of log.events.slice(12)) {
    if (type === 'assistant/chunk' && at % 20) continue
    for (const by of [3, 6, 9]) {
      // A step back over exactly one whole command looks just like a second writer.
      if (log.events[at - by].type === 'command/run' && log.events[at - 1].type === 'command/done') continue
      const events = renumber(log.events, (seq) => (seq < at ? seq : seq - by))
      const repaired = await repair(rowsOf({ ...log, events }))
      expect(conversationOf(repaired.events), `by ${by} at ${at}`).toEqual(conversationOf(log.events))
    }
  }
})

/** One more turn, whose rows up to the reply have the same times whatever the prompt. */
function promptedTurn(base, words: number, replyAfterMs: number) {
  const { events } = grow(base, makeRng(`prompted ${words}`), (writer) => {
    const from = writer.events.length
    const start = writer.time + 5000
    const added = writer.turn({ calls: [1] }).events.slice(from)
    const reply = added.findIndex(({ type }) => type === 'assistant/chunk')
    for (const [at, event] of added.entries()) {
      event.time = at < reply ? start : start + replyAfterMs + at
      const prompt = event.type === 'user/message' ? event.data : event.data.inserted?.[0]
      if (prompt) prompt.content[0].text += ' word'.repeat(words)
      const usage = event.data.usage ?? event.data.chunk?.usage
      if (usage)
        Object.assign(usage, { inputTokens: 900 + words - 64 * (words % 7), cacheReadTokens: 64 * (words % 7) })
    }
  })
  return events.slice(base.events.length)
}

test.for([
  [0, 300],
  [0, 900],
  [4, 300],
  [4, 900],
])('v%i writers prompted at one instant keep their own replies (%i ms)', async ([version, wait]) => {
  const base = atVersion(newSession(makeRng('instant')).turn(), version)
  const tails = [promptedTurn(base, 1, wait), promptedTurn(base, 60, 600)]
  const timeOf = ([row]) => row.time ?? row.time0
  const writes = tails.flatMap((tail) => writesOf(tail, version)).sort((a, b) => timeOf(a) - timeOf(b))
  const { events, codes } = await repair([...framesOf(base), ...writes].flat())
  expect(idsOf(events)).toEqual(idsOf([...base.events, ...tails.flat()]))
  expect(codes).toEqual(['two-writers', 'turn-numbers'])
})

test.for([
  ['rows mixed one by one are no step back', 'twoWritersRowByRow', 108],
  ["a resume marker is not the running writer's", 'twoWritersFromMidTurn', 111],
])('%s', async ([, kind, seed]) => {
  expect((await scoreEngine(makeCase(kind, 4, { seed }))).faults).toEqual([])
})
