// Small tools for damage generators.
import { closersOf } from '../judge/dsh-packages.ts'
import { isSurface, messageOf, surfaceOf } from '../judge/messages.ts'
import { text } from './content.ts'
import { grow, type Log } from './log.ts'
import type { Rng } from './random.ts'
import { fileName, framesOf, rowsOf, zframe } from './storage.ts'

/** A random item away from both ends, so that there are turns before and after the damage. */
export const middle = (rng: Rng, list) =>
  list[rng.int(Math.floor(list.length / 4), Math.max(0, Math.ceil(list.length * 0.6) - 1))]

export const allOf = (log: Log, type: string) => log.events.filter((event) => event.type === type)
export const lastTurn = (log: Log) => allOf(log, 'turn/start').at(-1).data.turn

/** An event from the middle of the log that is no replacement. */
export function choose(log: Log, rng: Rng, type: string, test = (_event) => true) {
  const candidates = allOf(log, type).filter((event) => !event.surfaceOp?.op && test(event))
  return middle(rng, candidates)
}

export const aPrompt = (log: Log, rng: Rng) =>
  choose(log, rng, 'user/message', ({ data }) => data.source?.kind === 'user')

/** Makes seqs dense after events were inserted (without a seq) or deleted. References follow; dead ones are dropped. */
export function renumber(events, seqAt = (index: number) => index) {
  const moved = new Map(events.map((event, index) => [event.seq, seqAt(index)]))
  const remapList = (seqs) => seqs.filter((seq) => moved.has(seq)).map((seq) => moved.get(seq))
  function remap(holder, ...keys) {
    for (const key of keys) if (typeof holder?.[key] === 'number') holder[key] = moved.get(holder[key]) ?? holder[key]
  }

  let time = 0
  return events.map((old, index) => {
    time = old.time ?? time
    const event = Object.assign({ type: old.type, seq: 0, time }, structuredClone(old), { seq: seqAt(index) })
    event.sourceEventSeqs &&= remapList(event.sourceEventSeqs)
    if (event.sourceEventSeqs?.length === 0 && event.type !== 'assistant/message') delete event.sourceEventSeqs
    for (const key of ['messageSeqs', 'shadowedSeqs']) event.data[key] &&= remapList(event.data[key])
    remap(event.surfaceOp, 'start', 'end', 'startSeq', 'endSeq')
    remap(event.data.shadowedRange, 'start', 'end')
    remap(event.data, 'sourceEventSeq', 'headerSeq')
    if (event.type === 'image/offload') for (const target of event.data.targets) remap(target, 'seq')
    // An upload's marker names the last event before the request, which may be gone.
    if (event.data.throughSeq !== undefined)
      event.data.throughSeq = moved.get(event.data.throughSeq) ?? seqAt(index - 1)
    return event
  })
}

/** A v0 or v1 fork counts its inherited events in the header, so that count follows too. */
function withEvents(log: Log, events): Log {
  const boundary = events.findIndex(({ seq }) => seq >= log.header.seedLength)
  const header = log.header.seedLength && boundary >= 0 ? { ...log.header, seedLength: boundary } : log.header
  return { ...log, header, events: renumber(events) }
}

export const insertAfter = (log: Log, anchor, ...added) =>
  withEvents(log, log.events.toSpliced(log.events.indexOf(anchor) + 1, 0, ...added))

export const remove = (log: Log, ...lost) =>
  withEvents(
    log,
    log.events.filter((event) => !lost.includes(event)),
  )

export function walk(value, visit) {
  if (!value || typeof value !== 'object') return
  visit(value)
  for (const child of Object.values(value)) walk(child, visit)
}

/** Gives each reply the count that a provider would: of all the words, numbers and signs in its request. */
export function countTokens(events) {
  function tokensIn({ content }) {
    let count = 3
    walk(content, (block) => (count += (block.text ?? block.arguments)?.match(/[a-z]{1,7}|\d{1,3}|\S/gi)?.length ?? 0))
    return count
  }
  for (const [at, { type, data }] of events.entries()) {
    if (type !== 'assistant/message' || !data.usage) continue
    const asked = surfaceOf(events.slice(0, at)).reduce((sum, event) => sum + tokensIn(messageOf(event)), 2000)
    const step = events.filter((event) => event.data.turn === data.turn && event.data.step === data.step)
    walk(
      step,
      ({ usage }) => usage && Object.assign(usage, { inputTokens: asked % 64, cacheReadTokens: asked - (asked % 64) }),
    )
  }
}

/** Replaces every string that equals `from`. */
export function swapString(log: Log, from: string, to: string) {
  walk(log.events, (holder) => {
    for (const key in holder) if (holder[key] === from) holder[key] = to
  })
  return log
}

export const contextEvent = (rng: Rng, source, body = 'Context added by a plugin.') => ({
  type: 'user/message',
  data: { content: [text(body)], source, role: 'user', id: rng.uuid() },
  surfaceOp: 'append',
})

/** Adds injected context after a prompt. */
export const injected = (log: Log, rng: Rng, source) => insertAfter(log, aPrompt(log, rng), contextEvent(rng, source))

/** DSH's own closers for the log cut after `event`, in this version's spelling. */
export const closersAfter = (log: Log, event) => closersOf(log.events.slice(0, event.seq + 1), log.version)

export const twoMoreTurns = (writer) => writer.turn({ calls: [1] }).turn()
export const withQueuedPrompts = (log: Log, rng: Rng) =>
  grow(
    log,
    rng,
    (writer) => {
      for (const calls of [[1], [2, 1], [], [1], [1, 1], [2]])
        writer.turn({ calls, steers: true, queuesNext: rng.int(0, 2) > 0 })
      writer.turn()
    },
    1,
  )

export const compacted = (log: Log, rng: Rng) => grow(log, rng, (writer) => twoMoreTurns(writer.compact()))

export const forked = (log: Log, rng: Rng) =>
  grow(log, rng, (writer) => {
    const { header, events } = writer
    Object.assign(header, { parentSession: header.id, id: `session-${rng.uuid()}`, seedLength: events.length })
    writer.add('session/end-seed', {})
    twoMoreTurns(writer)
  })

/** Makes the log a subagent's, with this descriptor. */
export function asSubagent(log: Log, rng: Rng, descriptor) {
  Object.assign(log.header, { parentSession: `session-${rng.uuid()}`, origin: 'subagent', delegationDepth: 1 })
  return insertAfter(log, allOf(log, 'turn/start')[0], { type: 'subagent/descriptor', data: descriptor })
}

/** The log as a plain `.jsonl` file with this content. */
export const asText = (log: Log, content: string | Uint8Array, rows = rowsOf(log)): Log => ({
  ...log,
  name: fileName(log.version, ''),
  bytes: Buffer.from(content),
  rows,
})

export interface Frame {
  bytes: Buffer
  /** Empty this when the frame's content is destroyed. */
  rows: object[]
}

export const frameOf = (rows): Frame => ({ rows, bytes: zframe(rows) })
export const junk = (bytes: Buffer): Frame => ({ rows: [], bytes })

export function editFrames(log: Log, edit: (frames: Frame[]) => unknown): Log {
  const frames = framesOf(log).map(frameOf)
  edit(frames)
  return { ...log, bytes: Buffer.concat(frames.map(({ bytes }) => bytes)), rows: frames.flatMap(({ rows }) => rows) }
}

/** The index of a frame in the middle of the file that holds a message. */
export const aFrame = (frames: Frame[], rng: Rng) =>
  frames.indexOf(
    middle(
      rng,
      frames.filter(({ rows }) => rows.some(isSurface)),
    ),
  )

/** Damages the bytes of one such frame, so that its rows are lost. */
export const destroyFrame = (log: Log, rng: Rng, damage: (frame: Frame) => unknown) =>
  editFrames(log, (frames) => {
    const frame = frames[aFrame(frames, rng)]
    damage(frame)
    frame.rows = []
  })
