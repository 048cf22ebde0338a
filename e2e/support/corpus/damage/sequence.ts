// Sequence numbers that jump or step back, mostly because two processes wrote one file.
import { allOf, asText, choose, closersAfter, compacted, renumber } from '../edits.ts'
import { grow } from '../log.ts'
import { jsonl, rowsOf, toRanges } from '../storage.ts'

const endSeedAfter = ({ seq, time }, waitMs = 0) => ({
  type: 'session/end-seed',
  seq: seq + 1,
  time: time + waitMs,
  data: {},
})
const writeAfter = (log, { seq }, ...events) => ({ ...log, events: log.events.toSpliced(seq + 1, 0, ...events) })
const skipAfter = (events, seq, count) => renumber(events, (index) => (index > seq ? index + count : index))

export function closersRaceLiveWriter(log, rng) {
  const call = choose(log, rng, 'tool/call')
  const closers = closersAfter(log, call)
  return writeAfter(log, call, ...closers, endSeedAfter(closers.at(-1)))
}

export function staleEndSeed(log, rng) {
  const end = choose(log, rng, 'turn/end')
  return writeAfter(log, end, endSeedAfter(end, 900))
}

export function replayedEvents(log, rng) {
  const end = choose(log, rng, 'turn/end')
  return writeAfter(log, end, ...structuredClone(log.events.slice(end.seq - rng.int(2, 5), end.seq + 1)))
}

export function packedRowOverlap(log, rng) {
  if (log.version > 1) return null
  const isDelta = (seq) => log.events[seq]?.data.chunk?.type === 'text-delta'
  const chunk = choose(log, rng, 'assistant/chunk', ({ seq }) =>
    [-2, -1, 0, 1, 2].every((offset) => isDelta(seq + offset)),
  )
  return writeAfter(log, chunk, ...structuredClone(log.events.slice(chunk.seq - 1, chunk.seq + 1)))
}

export const seqSkipsAhead = (log, rng) => ({
  ...log,
  events: skipAfter(log.events, choose(log, rng, 'step/end').seq, rng.int(1, 40)),
})

export const seqGapInUnfinishedTurn = (log) => ({
  ...log,
  events: skipAfter(log.events.slice(0, -1), allOf(log, 'step/start').at(-1).seq, 1),
})

/** DSH silently truncates such a file at the gap. */
export function seqGapInUnfinishedTurnPlain(base, rng) {
  const log = grow(base, rng, (writer) => writer.turn({ calls: [rng.int(1, 2)] }))
  const unfinished = log.events.slice(0, -rng.int(1, 2))
  const gapAfter = rng.int(allOf(log, 'turn/start').at(-1).seq, unfinished.length - 2)
  const gapped = { ...log, events: skipAfter(unfinished, gapAfter, rng.int(1, 9)) }
  return asText(gapped, jsonl(rowsOf(gapped)))
}

/** A hand repair that deleted rows and renumbered `seq`, but left the references as they were. */
export function renumberedWithoutReferences(base, rng) {
  const log = compacted(base, rng)
  const kept = log.events.filter(({ type }) => type !== 'sandbox/mode' && type !== 'approval/policy')
  return { ...log, events: kept.map((event, seq) => ({ ...event, seq })) }
}

export function seqRangesInV0(log) {
  if (log.version) return null
  for (const event of log.events) event.sourceEventSeqs &&= toRanges(event.sourceEventSeqs)
  return log
}
