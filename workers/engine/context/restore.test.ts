import { expect, test } from 'vitest'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { fileName } from '../../../e2e/support/corpus/storage.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'
import { faultsOf, judgeBytes } from '../../../e2e/support/judge/judge.ts'
import { isGapNote } from '../api/context.ts'
import { conversation, open, openAt, VERSIONS } from '../edits/edits.fixture.ts'
import { restoreInLog } from './restore.ts'
import { Timeline } from './timeline.ts'

const nameOf = ({ kind, messageId }) => `${kind} ${messageId}`
const isOwn = (card) => card.kind !== 'compaction' && !isGapNote(card.messageId)
const timelineOf = (log) => new Timeline(log.view, log.index)
const compactedIn = (log) =>
  timelineOf(log).compacted(
    timelineOf(log)
      .compactions()
      .map(({ summary }) => summary.index),
  )

async function restore(log, { summaryIds = [], messageIds = [] }) {
  const outcome = await restoreInLog(log.file, { summaryIds, messageIds })
  if (!outcome.ok) return { refused: outcome.refusal.code }
  const bytes = Buffer.from(await outcome.value.file.bytes())
  expect(faultsOf(await judgeBytes(bytes, fileName(log.summary.header.version)))).toEqual([])
  return open(outcome.value.file)
}

test.each(VERSIONS)('v%i: any run of choices brings back just those cards, in their order', async (version) => {
  const rng = makeRng(`restore/${version}`)
  const writer = conversation(version).turn({ calls: [2, 1] })
  const whole = (await openAt(writer, version)).cards.map(nameOf)
  writer
    .compact()
    .turn({ calls: [1] })
    .turn()
    .compact()
    .turn()
  let log = await openAt(writer, version)
  const everHidden = compactedIn(log).flatMap(({ groups }) => groups.flat().filter(isOwn))
  const all = [...everHidden, ...log.cards].map(nameOf).filter((name) => !name.startsWith('compaction'))
  expect(all.slice(0, whole.length)).toEqual(whole)
  const turns = log.summary.turns.length

  for (let round = 0; compactedIn(log).length; round++) {
    const { summary, groups } = rng.pick(compactedIn(log))
    const chosen = round < 4 ? groups.filter(() => !rng.int(0, 3)) : groups
    // One card of a reply is enough to bring back all of it.
    const messageIds = chosen.map((group) => rng.pick(group).messageId)
    const expected = new Set([...log.cards, ...chosen.flat()].map(nameOf))
    log = await restore(log, round < 4 ? { messageIds } : { summaryIds: [summary.messageId] })

    expect(log.cards.filter(isOwn).map(nameOf)).toEqual(all.filter((name) => expected.has(name)))
    expect(log.summary.turns).toHaveLength(turns)
    expect(timelineOf(log).sizes().at(-1).tokens).toEqual(log.summary.tokens)
    // A note promises a summary further down.
    const lastNote = log.cards.findLastIndex(({ messageId }) => isGapNote(messageId))
    expect(lastNote).toBeLessThanOrEqual(log.cards.findLastIndex(({ kind }) => kind === 'compaction'))
  }
  expect(log.cards.map(nameOf)).toEqual(all)
  expect(await log.view.query({ view: 'log', search: '"compact" role:event' })).toHaveLength(0)
})

test('the chart has a size for each turn, and marks the one after a compaction', async () => {
  const writer = newSession(makeRng('chart'))
    .turn({ calls: [2] })
    .turn({ calls: [1] })
    .turn()
  const before = await openAt(writer, 4)
  const log = await openAt(writer.compact().turn(), 4)
  const sizes = timelineOf(log).sizes()
  expect(sizes.map(({ turn, compactions }) => [turn, compactions])).toEqual([
    [1, 0],
    [2, 0],
    [3, 0],
    [4, 1],
    [undefined, 0],
  ])
  expect(sizes[2].tokens).toEqual(before.summary.tokens)
  expect(sizes[3].tokens).toEqual(log.summary.tokens)
})

test('a message that no compaction hides is refused', async () => {
  const log = await openAt(conversation(1, { compacted: true }), 4)
  expect(await restore(log, { messageIds: [log.cards.at(-1).messageId] })).toEqual({ refused: 'not-compacted' })
  expect(await restore(log, { summaryIds: ['none'] })).toEqual({ refused: 'not-compacted' })
})
