// Turns, steps, retries, the prompt queue and compactions that do not add up.
import { text } from '../content.ts'
import { allOf, choose, compacted, contextEvent, insertAfter, lastTurn, remove, twoMoreTurns, walk } from '../edits.ts'
import { grow } from '../log.ts'

const lastReplacement = (log) => log.events.findLast(({ surfaceOp }) => surfaceOp?.op)

export const killedDuringTool = (log) => ({
  ...log,
  events: log.events.slice(0, log.events.findLastIndex(({ type }) => type === 'tool/call') + 1),
})

export function killedDuringReply(log) {
  if (log.version > 1) return null
  return {
    ...log,
    events: log.events.slice(
      0,
      log.events.findLastIndex(({ data }) => data.chunk?.type === 'text-delta'),
    ),
  }
}

export function turnNeverEnded(log, rng) {
  const end = choose(log, rng, 'turn/end')
  return remove(log, end, ...allOf(log, 'step/end').filter(({ seq }) => seq === end.seq - 1))
}

/** From some turn on, the counter is one behind or starts again at 1. */
export function turnNumberRepeats(log, rng) {
  const { turn } = choose(log, rng, 'turn/start').data
  const behind = rng.pick([1, turn - 1])
  for (const { data } of log.events) if (data.turn >= turn) data.turn -= behind
  return log
}

export function stepsAfterTurnEnd(log, rng) {
  const end = choose(log, rng, 'step/end', ({ seq }) => log.events[seq + 1].type === 'step/start')
  return insertAfter(log, end, { type: 'turn/end', data: { turn: end.data.turn, reason: { kind: 'interrupted' } } })
}

export function turnEndWithoutReason(log, rng) {
  choose(log, rng, 'turn/end').data.reason = null
  return log
}

/** Undo plugins hid a turn with an empty assistant message written outside any step. */
export function rewindMarkerOutsideStep(log, rng) {
  if (log.version) return null
  return grow(log, rng, (writer) => {
    const from = allOf(writer.turn(), 'turn/start').at(-1).seq
    const hidden = writer.events.filter(({ seq, surfaceOp }) => seq > from && surfaceOp).map(({ seq }) => seq)
    const message = writer.message([], { kind: 'model', provider: 'undo', model: 'marker' }, 'assistant')
    const envelope = { sourceEventSeqs: hidden, surfaceOp: { op: 'replace', start: hidden[0], end: hidden.at(-1) } }
    writer.add('assistant/message', { turn: writer.turnNumber, step: 0, message }, envelope)
    twoMoreTurns(writer)
  })
}

export function pruneBetweenTurns(base, rng) {
  const log = grow(base, rng, (writer) => twoMoreTurns(twoMoreTurns(writer)))
  const { seq, data } = structuredClone(
    allOf(log, 'tool/result').findLast((result) => result.data.turn < lastTurn(log) - 2),
  )
  walk(data.message, (block) => {
    if (block.type === 'text') block.text = `${block.text.slice(0, 16)} [pruned]`
  })
  const shadowedRange = { start: seq, end: seq }
  const surfaceOp = { op: 'replace', ...(log.version > 2 ? { startSeq: seq, endSeq: seq } : shadowedRange) }
  return insertAfter(
    log,
    allOf(log, 'turn/end').find((end) => end.seq > seq),
    { type: 'compaction/prune', data: { shadowedRange, shadowedSeqs: [seq], shadowedTokenCount: 40 } },
    { type: 'tool/result', data, sourceEventSeqs: [seq], surfaceOp },
  )
}

export function subCallOutsideTurn(log, rng) {
  const type = `tool/${log.version > 2 ? 'ptc' : 'code'}-dispatch`
  const call = { rootCallId: 'bg', parentCallId: 'bg', subCallId: 'bg:1', name: 'read', arguments: {} }
  const ended = { ...call, isError: true, content: [text('no open step')] }
  return insertAfter(log, choose(log, rng, 'turn/end'), { type: `${type}-start`, data: call }, { type, data: ended })
}

/** Under another call of the same step, in a later step, or twice under one call. */
export function repeatedSubCallId(base, rng) {
  const log = grow(base, rng, (writer) => writer.turn({ calls: rng.pick([[2], [1, 1], [2, 1]]), ptc: true }).turn())
  const [start, end, ...later] = log.events.filter(({ data }) => data.subCallId).slice(-4)
  if (!rng.int(0, 2)) return insertAfter(log, end, ...[start, end].map(({ type, data }) => ({ type, data })))
  for (const { data } of later) data.subCallId = start.data.subCallId
  return log
}

export function brokenRetryChain(base, rng) {
  const log = grow(base, rng, (writer) => writer.turn({ retries: 2 }).turn())
  const restarted = { retry: 1, retryId: rng.uuid() }
  for (const { data } of log.events.filter(({ data }) => data.retryId).slice(-2)) Object.assign(data, restarted)
  return log
}

export function titleCitesWrongEvents(log, rng) {
  const end = choose(log, rng, 'turn/end')
  const data = { title: 'Renamed', messageSeqs: [end.seq - 1, end.seq], source: { kind: 'fallback' } }
  return insertAfter(log, end, { type: 'session/title', data })
}

export function replacementOmitsSources(base, rng) {
  const log = compacted(base, rng)
  const event = lastReplacement(log)
  const sources = event.sourceEventSeqs
  // The first two are the compaction's start and summary; the rest are the replaced messages.
  const withoutOne = sources.toSpliced(rng.int(2, sources.length - 1), 1)
  event.sourceEventSeqs = rng.pick([withoutOne, sources.slice(0, 2), undefined])
  return log
}

export function replacementInOldSpelling(base, rng) {
  if (base.version < 3) return null
  const log = compacted(base, rng)
  const event = lastReplacement(log)
  event.surfaceOp = { op: 'replace', start: event.surfaceOp.startSeq, end: event.surfaceOp.endSeq }
  return log
}

/** The range ends on the `step/end` after its last message. */
export function replacementRangeOffSurface(base, rng) {
  const log = compacted(base, rng)
  lastReplacement(log).surfaceOp[log.version < 3 ? 'end' : 'endSeq']++
  return log
}

export function compactionNeverEnded(base, rng) {
  const log = compacted(base, rng)
  return remove(log, allOf(log, 'compaction/end').at(-1))
}

export function compactionKilledBeforeSummary(log, rng) {
  const data = { compactionId: rng.uuid(), turn: null }
  return insertAfter(log, choose(log, rng, 'turn/end'), { type: 'compaction/start', data })
}

export const queueInsertLost = (log, rng) =>
  remove(
    log,
    choose(log, rng, 'agent/inbox/spliced', ({ data }) => data.inserted.length),
  )

export const queueClaimLost = (log, rng) =>
  remove(log, rng.pick(allOf(log, 'agent/inbox/spliced').filter(({ data }) => data.removedCount)))

export function messageBeforeFirstStep(log, rng) {
  const source = log.version === 4 ? { kind: 'plugin:importer' } : { kind: 'plugin', plugin: 'importer' }
  return insertAfter(log, log.events[0], contextEvent(rng, source, 'Imported from another tool.'))
}
