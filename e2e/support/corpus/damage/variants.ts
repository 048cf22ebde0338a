// Less common forms of the catalog's damage. Those that lose nothing say so, and must give the very same events back.
import { messageOf } from '../../judge/messages.ts'
import { markersIn } from '../content.ts'
import {
  allOf,
  asText,
  choose,
  closersAfter,
  compacted,
  editFrames,
  forked,
  lastTurn,
  twoMoreTurns,
  remove,
  renumber,
  withQueuedPrompts,
} from '../edits.ts'
import { grow } from '../log.ts'
import { jsonl, rowsOf } from '../storage.ts'
import { pruneBetweenTurns } from './structure.ts'

/** Marks the damage as one that loses nothing. */
const lossless =
  (damage, prepare = (log, _rng) => log) =>
  (base, rng) => {
    const log = prepare(base, rng)
    const damaged = damage(structuredClone(log), rng)
    return damaged && { ...damaged, original: log.events }
  }

function nameCall(log, result, callId) {
  const message = messageOf(result)
  message.source.callId = (log.version < 4 ? message.content[0] : message).toolCallId = callId
}

function siblingResults(log) {
  const at = log.events.findLastIndex(
    ({ type }, index) => type === 'tool/result' && log.events[index + 1].type === type,
  )
  return log.events.slice(at, at + 2)
}

export const resultNamesSiblingCall = lossless((log, rng) => {
  const [wrong, right] = rng.pick([siblingResults(log), siblingResults(log).toReversed()])
  nameCall(log, wrong, messageOf(right).source.callId)
  return log
})

export const uncitedResultNamesWrongCall = (log, rng) => {
  const result = choose(log, rng, 'tool/result')
  nameCall(log, result, `call_${rng.hex(12)}`)
  delete result.sourceEventSeqs
  return log
}

export const oneTurnNumberRepeats = lossless((log, rng) => {
  const { turn } = choose(log, rng, 'turn/start').data
  const onlyBounds = rng.int(0, 1)
  for (const { type, data } of log.events)
    if (data.turn === turn && (!onlyBounds || type.startsWith('turn/'))) data.turn--
  return log
})

export const onlyTurnStartRepeatsNumber = lossless((log, rng) => {
  choose(log, rng, 'turn/start').data.turn--
  return log
})

export const everyTurnIsFirst = lossless((log) => {
  for (const { data } of log.events) data.turn &&= 1
  return log
}, compacted)

export const stepNumbersRepeat = lossless((log) => {
  for (const { data } of log.events) data.step &&= 1
  return log
})

export const turnStartLost = (log, rng) => remove(log, choose(log, rng, 'turn/start'))
export const stepStartLost = (log, rng) => remove(log, choose(log, rng, 'step/start'))

export const closersRaceAnywhere = lossless((log, rng) => {
  const type = rng.pick(['turn/start', 'step/start', 'user/message', 'assistant/message', 'tool/result', 'step/end'])
  const last = choose(log, rng, type)
  const closers = closersAfter(log, last)
  const { seq, time } = closers.at(-1)
  const marker = rng.pick([[], [{ type: 'session/end-seed', seq: seq + 1, time: time + 50, data: {} }]])
  // The live writer may have got a little further before the closers reached the file.
  return { ...log, events: log.events.toSpliced(last.seq + 1 + rng.pick([0, 0, 1, 3]), 0, ...closers, ...marker) }
})

export const staleEndSeedTwice = lossless((log, rng) => {
  const { seq, time } = choose(log, rng, 'turn/end')
  const markers = [1, rng.int(1, 2)].map((ahead, at) => ({
    type: 'session/end-seed',
    seq: seq + ahead,
    time: time + 500 + at,
    data: {},
  }))
  return { ...log, events: log.events.toSpliced(seq + 1, 0, ...markers) }
})

export const framesShuffled = lossless(
  (log, rng) => ({
    ...editFrames(log, (frames) => {
      for (let moves = 5; moves--;)
        frames.splice(rng.int(0, frames.length), 0, ...frames.splice(rng.int(0, frames.length - 1), 1))
    }),
    rows: rowsOf(log),
  }),
  compacted,
)

export const olderCopyAppended = lossless((log, rng) =>
  editFrames(log, (frames) => frames.push(...frames.slice(0, rng.int(2, frames.length)))),
)

export const seqsStartLate = lossless((log, rng) => {
  const first = rng.int(1, 500)
  return { ...log, events: renumber(log.events, (index) => first + index) }
}, compacted)

/** A writer that lost count began again lower down, so its events are new and their numbers are not. It reads as a branch. */
export function seqsStepBack(log, rng) {
  const { seq } = choose(log, rng, rng.pick(['turn/end', 'step/end', 'tool/call']))
  const back = rng.int(1, 9)
  return { ...log, events: renumber(log.events, (index) => (index > seq ? index - back : index)) }
}

export const insertedWithoutReferences = (base, rng) => {
  const log = compacted(base, rng)
  const { seq, time } = choose(log, rng, 'turn/end')
  const added = Array.from({ length: rng.int(1, 4) }, () => ({ type: 'plan/mode', seq, time, data: { active: false } }))
  return { ...log, events: log.events.toSpliced(seq + 1, 0, ...added).map((event, seq) => ({ ...event, seq })) }
}

export const deletedWithoutReferences = (base, rng) => {
  const log = compacted(base, rng)
  const from = choose(log, rng, 'turn/end').seq
  return { ...log, events: log.events.toSpliced(from + 1, rng.int(1, 9)).map((event, seq) => ({ ...event, seq })) }
}

/** Any one row of a compaction, or all but its checkpoint. */
export function compactionRowLost(base, rng) {
  const log = compacted(base, rng)
  const rows = log.events.filter(({ type }) => type.startsWith('compaction/'))
  const lost = rng.pick([rows, ...rows.map((row) => [row])])
  return rng.int(0, 1) ? remove(log, ...lost) : { ...log, events: log.events.filter((event) => !lost.includes(event)) }
}

export function queueRowsLostWhileBusy(base, rng) {
  const log = withQueuedPrompts(base, rng)
  return remove(log, ...allOf(log, 'agent/inbox/spliced').filter(() => !rng.int(0, 3)))
}

export function holeAtForkBoundary(base, rng) {
  const log = forked(base, rng)
  const { seq } = allOf(log, 'session/end-seed').at(-1)
  return { ...log, events: log.events.toSpliced(seq - rng.int(0, 30), rng.int(1, 60)) }
}

export const forkBoundaryAnywhere = (base, rng) => {
  if (base.version > 1) return null
  const log = forked(
    grow(base, rng, (writer) => writer.turn({ retries: 2 })),
    rng,
  )
  return { ...log, header: { ...log.header, seedLength: rng.pick(allOf(log, 'assistant/chunk')).seq } }
}

/** All that the first compaction hid is lost, and a second one hides the first. */
export function startLostUnderTwoCompactions(base, rng) {
  const log = grow(base, rng, (writer) => twoMoreTurns(twoMoreTurns(writer.compact()).compact()))
  const { seq } = allOf(log, 'turn/start').find(({ data }) => data.turn === lastTurn(base))
  return { ...log, events: log.events.slice(seq - rng.int(0, 3)) }
}

/** The hole begins inside an inherited reply, and ends between two turns of the fork. */
export function holeFromReplyIntoFork(base, rng) {
  if (base.version > 1) return null
  const log = forked(base, rng)
  const { seq } = choose(log, rng, 'assistant/chunk', ({ data }) => data.chunk.type === 'usage')
  return { ...log, events: log.events.toSpliced(seq, allOf(log, 'turn/end').at(-2).seq + 1 - seq) }
}

/** The first checkpoint is lost, and the second one begins with it. */
export function firstOfTwoCompactionsLost(base, rng) {
  const log = grow(base, rng, (writer) => twoMoreTurns(twoMoreTurns(writer.compact()).compact()))
  const { seq } = allOf(log, 'command/run').at(-2)
  return { ...log, events: log.events.toSpliced(seq, 6) }
}

/** A result is lost, and its pruned copy still has the `meta` that the two shared. */
export function prunedResultLost(base, rng) {
  const log = pruneBetweenTurns(base, rng)
  const pruned = allOf(log, 'tool/result').findLast(({ surfaceOp }) => surfaceOp.op)
  pruned.data.meta = { lines: 2 }
  return { ...log, events: log.events.toSpliced(pruned.sourceEventSeqs[0], 1) }
}

/** A row breaks off inside a string, so all that is quoted in the next reads as unquoted: here, colour codes. */
export function cutRowBeforeColouredOutput(log, rng) {
  const result = choose(log, rng, 'tool/result')
  result.data.meta = { output: '\u001b[32mok'.repeat(2000) }
  const rows = rowsOf(log)
  const at = rows.findIndex(({ seq }) => seq === result.seq) - 1
  const text = jsonl(rows.slice(0, at)) + JSON.stringify(rows[at]).slice(0, 12) + jsonl(rows.slice(at + 1))
  return asText(log, text, rows.toSpliced(at, 1))
}

/** The prompt after the hole was stopped before the model saw it, and a repair must not deliver it. */
export function holeBeforeStoppedPrompt(base, rng) {
  let stopped
  const log = grow(base, rng, (writer) => {
    stopped = writer.enqueue()
    const turn = ++writer.turnNumber
    writer.add('turn/start', { turn })
    writer.add('agent/inbox/spliced', { target: 'next-turn', start: 0, removedCount: 1, inserted: [] })
    writer.add('turn/end', { turn, reason: { kind: 'blocked' } })
    writer.turn()
  })
  const { seq } = log.events.find(({ data }) => data.inserted?.[0]?.id === stopped.id)
  return { ...log, events: log.events.toSpliced(seq - 2, 2), neverSent: markersIn([stopped.content[0].text]) }
}

export const headerLostInFork = (base, rng) => editFrames(forked(base, rng), (frames) => frames.shift())

export const headerInTheMiddle = lossless((log, rng) =>
  editFrames(log, (frames) => frames.splice(rng.int(1, 9), 0, frames.shift())),
)

export const savedAsJsonArray = lossless((log, rng) =>
  asText(log, JSON.stringify(rowsOf(log), null, rng.pick([0, 2, '\t']))),
)

export const keysSorted = lossless((log) => {
  const sorted = (row) => Object.fromEntries(Object.entries(row).sort(([a], [b]) => a.localeCompare(b)))
  return asText(log, jsonl(rowsOf(log).map(sorted)).replaceAll('}\n', '}'))
})

export const onlyCarriageReturns = lossless((log) => asText(log, jsonl(rowsOf(log)).replaceAll('\n', '\r')))

export const zerosBetweenRows = lossless((log, rng) => {
  const lines = rowsOf(log).map((row) => jsonl([row]))
  return asText(log, lines.toSpliced(rng.int(1, lines.length), 0, '\0'.repeat(rng.int(1, 5000))).join(''))
})

/** A write was cut off, and made again. */
export const tornFrameWrittenAgain = lossless((log, rng) =>
  editFrames(log, (frames) => {
    const at = rng.int(0, frames.length - 1)
    frames.splice(at, 0, { rows: [], bytes: frames[at].bytes.subarray(0, rng.int(1, frames[at].bytes.length - 1)) })
  }),
)
