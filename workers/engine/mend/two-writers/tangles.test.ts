// Seqs that step back: one writer that lost count, and two that stood at the same seq.
import { beforeAll, expect, test } from 'vitest'
import { repairLog, startEngine } from '../../index.ts'
import { readEvents } from '../../../../e2e/support/judge/judge.ts'
import { isSurface, messageOf, surfaceOf } from '../../../../e2e/support/judge/messages.ts'
import { makeCase } from '../../../../e2e/support/corpus/cases.ts'
import { countTokens, renumber } from '../../../../e2e/support/corpus/edits.ts'
import { atVersion, grow } from '../../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../../e2e/support/corpus/random.ts'
import { scoreEngine } from '../../../../e2e/support/corpus/run-repair.ts'
import { score } from '../../../../e2e/support/corpus/score.ts'
import { framesOf, jsonl, rowsOf, writesOf } from '../../../../e2e/support/corpus/storage.ts'
import { newSession, SMALL } from '../../../../e2e/support/corpus/writer.ts'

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
      const events = renumber(log.events, (seq) => (seq < at ? seq : seq - by))
      const repaired = await repair(rowsOf({ ...log, events }))
      expect(conversationOf(repaired.events), `by ${by} at ${at}`).toEqual(conversationOf(log.events))
    }
  }
})

function inClockOrder(base, tails) {
  const timeOf = ([row]) => row.time ?? row.time0
  const writes = tails.flatMap((tail) => writesOf(tail, base.version)).sort((a, b) => timeOf(a) - timeOf(b))
  return [...framesOf(base), ...writes].flat()
}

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
  const { events, codes } = await repair(inClockOrder(base, tails))
  expect(idsOf(events)).toEqual(idsOf([...base.events, ...tails.flat()]))
  expect(codes).toEqual(['two-writers', 'turn-numbers'])
})

test.for([0, 4])(
  'v%i simultaneous prompts of one length lose nothing, and the order is called a guess',
  async (version) => {
    const base = atVersion(newSession(makeRng('instant')).turn(), version)
    const tails = [promptedTurn(base, 200, 300), promptedTurn(base, 201, 600)]
    const { events, codes } = await repair(inClockOrder(base, tails))
    expect(idsOf(events).sort()).toEqual(idsOf([...base.events, ...tails.flat()]).sort())
    expect(codes).toContain('writer-guessed')
  },
)

/** Two branches that are idle at the same seq after `first`, and then take a turn each, in either order. */
function idleTogether(first, laterStart: number[], hasCounts: boolean) {
  const base = atVersion(newSession(makeRng('idle')).turn(), 4)
  const tails = first.map((script, side) => {
    const { events } = grow(base, makeRng(`idle ${side}`), (writer) => {
      writer.time += side * 1e6
      script(writer)
      writer.time = base.events[0].time + laterStart[side]
      writer.turn()
    })
    countTokens(events)
    if (!hasCounts) for (const { data } of events) Object.assign(data, data.usage && { usage: undefined, stream: [] })
    return events.slice(base.events.length)
  })
  return { rows: inClockOrder(base, tails), ids: idsOf([...base.events, ...tails.flat()]) }
}

const turnWithOutput = (resultLines: number) => (writer) =>
  Object.assign(writer, { sizes: { ...SMALL, resultLines } }).turn({ calls: [1] })
const LATER_STARTS = [[[3e6, 4e6]], [[4e6, 3e6]]]

test.for(LATER_STARTS)('writers idle at one seq are told by their token counts (%j)', async ([starts]) => {
  const { rows, ids } = idleTogether([turnWithOutput(1), turnWithOutput(200)], starts, true)
  const { events, codes } = await repair(rows)
  expect(idsOf(events)).toEqual(ids)
  expect(codes).not.toContain('writer-guessed')
})

test.for(LATER_STARTS)('writers idle at one seq are told by their turn numbers (%j)', async ([starts]) => {
  const { rows, ids } = idleTogether(
    [(writer) => writer.turn().turn(), (writer) => writer.turn({ calls: [2] }).add('plan/mode', { active: false })],
    starts,
    false,
  )
  const { events, codes } = await repair(rows)
  expect(idsOf(events)).toEqual(ids)
  expect(codes).not.toContain('writer-guessed')
})

test('writers idle at one seq that leave no evidence lose nothing, and the order is called a guess', async () => {
  const { rows, ids } = idleTogether([turnWithOutput(1), turnWithOutput(200)], [4e6, 3e6], false)
  const { events, codes } = await repair(rows)
  expect(idsOf(events).sort()).toEqual(ids.sort())
  expect(codes).toContain('writer-guessed')
})

test('two writers are told apart in a file that holds every row twice', async () => {
  const { rows, ids } = idleTogether([turnWithOutput(1), turnWithOutput(200)], [3e6, 4e6], true)
  const last = rows.findLastIndex(({ type }) => type === 'assistant/message')
  // The later writer's prompt has no reply, and stands right before the reply to the earlier one.
  const mixed = [...rows.slice(0, last - 8), ...rows.slice(last - 5, last), ...rows.slice(last - 8, last - 5)]
  expect(idsOf((await repair([...mixed, ...mixed])).events)).toEqual(ids.slice(0, -1))
})

test.for([
  ['rows mixed one by one are no step back', 'twoWritersRowByRow', 4, 108],
  ['two replies that begin in one millisecond are no repeat', 'twoWritersRowByRow', 1, 149],
  ["a resume marker is not the running writer's", 'twoWritersFromMidTurn', 4, 111],
  ['an idle writer keeps its later turns, with the writes in turns', 'twoWritersInterleave', 4, 103],
  ['an idle writer keeps its later turns, with the writes in a row', 'twoWritersOneCompacts', 4, 100],
  ['rows after a hole in a turn stay with their writer', 'comboTwoWritersOnBadDisk', 1, 106],
  ['rows after a hole between turns stay with their writer', 'comboTwoWritersOnBadDisk', 1, 119],
  ["a live writer's step/end is no repeat of a stale one", 'closersRaceAnywhere', 0, 107],
  ["a live writer's step/end is no repeat of a stale one, with a marker", 'closersRaceAnywhere', 4, 114],
])('%s', async ([, kind, version, seed]) => {
  const damaged = makeCase(kind, version, { seed })
  expect(await score(damaged, (await scoreEngine(damaged)).outputs)).toEqual([])
})
