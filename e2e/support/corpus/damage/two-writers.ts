// Two processes that both carried on with one session.
import { isSurface, messageOf, textsIn } from '../../judge/messages.ts'
import { markersIn } from '../content.ts'
import { choose, closersAfter, countTokens, editFrames, frameOf, lastTurn, twoMoreTurns } from '../edits.ts'
import { countThroughTurn, grow } from '../log.ts'
import { writesOf } from '../storage.ts'

const appended = (events) => events.filter((event) => isSurface(event) && event.surfaceOp === 'append')
const markersOf = (events) => markersIn(appended(events).flatMap((event) => textsIn(messageOf(event).content)))

/** Where a writer is idle after a turn, or has asked the model and has no answer yet. */
function waitingPoints(events) {
  const isAnswer = ({ type }) => type.startsWith('assistant/')
  return events.flatMap((event, at) => {
    const next = events[at + 1]
    if (event.type === 'turn/end') return `idle ${event.seq} ${event.data.turn}`
    return next && isAnswer(next) && !isAnswer(event) ? `asking ${event.seq}` : []
  })
}

/** Rows do not name their writer, so where both wait at one seq, either may have written what comes next. */
function waitTogether([a, b]) {
  const points = new Set(waitingPoints(a))
  const overlap = a[0]?.time <= b.at(-1)?.time && b[0].time <= a.at(-1).time
  return overlap && waitingPoints(b).some((point) => points.has(point))
}

/** `other` is the log as the second process knew it. The first `sharedCount` events are common to both. */
function split(log, other, sharedCount) {
  for (const { events } of [log, other]) countTokens(events)
  const tails = [log, other].map(({ events }) => events.slice(sharedCount))
  const shared = {
    ...log,
    events: log.events.slice(0, sharedCount),
    texts: { ...log.texts, ...other.texts },
    hidden: [...log.hidden, ...other.hidden],
    branches: tails.map(markersOf),
    isAmbiguous: waitTogether(tails),
  }
  return { shared, tails }
}

/** The second process took the log up between turns, and may have marked that. */
function betweenTurns(log, rng, script = twoMoreTurns) {
  const sharedTurns = lastTurn(log) - rng.int(1, 3)
  const resume = (writer) => (rng.int(0, 1) && writer.add('session/end-seed', {}), script(writer))
  return split(log, grow(log, rng, resume, sharedTurns), countThroughTurn(log.events, sharedTurns))
}

/** The second process took a running turn for crashed, closed it, and was given new prompts. */
function inMidTurn(log, rng) {
  const last = choose(log, rng, rng.pick(['tool/call', 'tool/result', 'assistant/message', 'user/message', 'step/end']))
  const { turn } = log.events.findLast(({ type, seq }) => type === 'turn/start' && seq < last.seq).data
  const other = grow(log, rng, (writer) => (writer.add('session/end-seed', {}), twoMoreTurns(writer)), turn)
  const head = [...log.events.slice(0, last.seq + 1), ...closersAfter(log, last)]
  const from = countThroughTurn(other.events, turn)
  const shift = (seq) => seq - from + head.length
  const rest = other.events.slice(from)
  for (const event of rest) {
    event.seq = shift(event.seq)
    if (event.sourceEventSeqs) event.sourceEventSeqs = event.sourceEventSeqs.map(shift)
  }
  return split(log, { ...other, events: [...head, ...rest] }, last.seq + 1)
}

const oneAfterTheOther = ({ shared, tails }) => ({ ...shared, events: [...shared.events, ...tails.flat()] })

/** Both wrote at once: in the order of their clocks, by turns, or at random. */
function interleave({ shared, tails }, rng, writes = writesOf) {
  const queues = tails.map((events) => writes(events, shared.version))
  const nextTime = ([[row]]) => row.time ?? row.time0
  const whoWrites = rng.pick([
    () => Number(nextTime(queues[1]) < nextTime(queues[0])),
    (count) => count % 2,
    () => rng.int(0, 1),
  ])
  return editFrames(shared, (frames) => {
    while (queues.every(({ length }) => length)) frames.push(frameOf(queues[whoWrites(frames.length)].shift()))
    frames.push(...queues.flat().map(frameOf))
  })
}

function fromTheEnd(base, rng, scripts) {
  const [log, other] = scripts.map((script) => grow(base, rng, script))
  return split(log, other, countThroughTurn(log.events, lastTurn(base)))
}

/** Both were prompted within a moment. */
function sideBySide(base, rng) {
  const hurried = (script) => (writer) => script(Object.assign(writer, { longestPauseMs: 2300 }))
  return fromTheEnd(base, rng, UNLIKE.map(hurried))
}

const UNLIKE = [twoMoreTurns, (writer) => writer.turn({ calls: [2, 1] }).turn({ calls: [1] })]
const compacts = (script) => (writer) => script(script(writer).compact())

const inAnyWay = (fork, rng) => rng.pick([oneAfterTheOther, interleave])(fork, rng)

const rowByRow = (events, version) =>
  writesOf(events, version)
    .flat()
    .map((row) => [row])

export const twoWritersDiverge = (log, rng) => oneAfterTheOther(betweenTurns(log, rng))
export const twoWritersInterleave = (log, rng) => interleave(betweenTurns(log, rng), rng)
export const twoWritersSideBySide = (log, rng) => interleave(sideBySide(log, rng), rng)
export const twoWritersRowByRow = (log, rng) =>
  interleave(rng.pick([sideBySide, betweenTurns])(log, rng), rng, rowByRow)
export const twoWritersFromMidTurn = (log, rng) => inAnyWay(inMidTurn(log, rng), rng)
export const twoWritersBothCompact = (log, rng) => inAnyWay(fromTheEnd(log, rng, UNLIKE.map(compacts)), rng)

export function twoWritersOneCompacts(log, rng) {
  const { shared, tails } = betweenTurns(log, rng, compacts(twoMoreTurns))
  return inAnyWay({ shared, tails: rng.pick([tails, tails.toReversed()]) }, rng)
}
