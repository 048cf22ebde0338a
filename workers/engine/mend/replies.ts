// Up to v1 a reply cites its chunks. This links the two, and rebuilds a reply of which only the chunks are left.
import type { Block } from '../api/messages.ts'
import {
  type Entry,
  type EntryOf,
  isCall,
  isReplacement,
  makeEntry,
  type Reply,
  type Step,
  textBlock,
} from '../format/events.ts'
import {
  blockFromDeltas,
  finishedBlock,
  partsByBlock,
  partsOfChunks,
  spells,
  type StreamPart,
} from '../format/stream.ts'
import { type Context, FORGE } from './context.ts'

type Chunk = EntryOf<'chunk'>

export function makeReply(content: Block[], at: Step, near: Entry, context: Context): Reply {
  const message = {
    id: context.makeId('reply', near),
    role: 'assistant',
    content,
    source: { kind: 'model', ...context.route },
  }
  const { hasChunkEvents } = context.dialect
  const reply = makeEntry(
    'assistant/message',
    { turn: at.turn, step: at.step, message, ...(!hasChunkEvents && { stream: [] }) },
    near,
  )
  if (hasChunkEvents) reply.sources = []
  return reply
}

/** A reply cannot replace other messages and survive compaction or the upgrade, but injected context can. */
export function asInjectedReplacement(entry: Entry, context: Context): Entry {
  if (entry.kind !== 'assistant/message' || !isReplacement(entry)) return entry
  context.report('assistant-replacement', entry, {}, entry.data)
  const said = entry.data.message.content.filter(({ type }) => type === 'text')
  const note = textBlock(
    said.length ? '[The assistant replied, as edited by a plugin:]\n' : '[Earlier messages were undone.]',
  )
  const data = {
    id: entry.data.message.id,
    role: 'user',
    content: [note, ...said],
    source: context.dialect.pluginSource(FORGE),
  }
  return { ...entry, kind: 'user/message', type: 'user/message', data, state: 'changed' }
}

function citesExactly(cites: number[], streamed: Chunk[]) {
  let at = 0
  for (const { origin, count } of streamed)
    for (let member = 0; member < count; member++) if (cites[at++] !== origin + member) return false
  return at === cites.length
}

/** Whether chunks are missing from the middle of a stream, or from its start. */
const isBroken = (streamed: Chunk[]) =>
  streamed.some(({ gap }, at) => gap && (at > 0 || streamed[0]?.data.chunk?.type !== 'block-start'))

/** A reply may cite its chunks only if they are whole and spell it. Otherwise it cites none, which DSH accepts. */
function link(reply: Reply, streamed: Chunk[], context: Context) {
  const { cites } = reply
  const [firstCited, first] = [cites?.[0], streamed[0]]
  if (firstCited === undefined && (cites || !first)) return
  const isExact = cites !== undefined && citesExactly(cites, streamed)
  const isWhole = isExact || (!isBroken(streamed) && spells(partsOfChunks(streamed), reply.data.message.content))
  reply.sources = isWhole ? streamed : []
  if (!isExact)
    context.fixed('reply-citation', reply, { isAhead: Number(cites?.some((seq) => seq >= reply.origin) ?? 0) })
  if (firstCited !== undefined && first && cites?.length === streamed.reduce((sum, { count }) => sum + count, 0)) {
    context.drift.observe(firstCited, first.origin)
  }
}

/** Deltas on both sides of a gap would join into words that nobody wrote, so only those before it count. */
function survivingBlock(parts: StreamPart[], gapsBefore: Map<Entry, number>) {
  const finished = finishedBlock(parts)
  if (finished) return structuredClone(finished)
  const first = parts[0] && gapsBefore.get(parts[0].holder)
  const block = blockFromDeltas(parts.filter(({ holder }) => gapsBefore.get(holder) === first))
  return block?.type === 'tool-call' ? undefined : block
}

function rebuild(streamed: Chunk[], isToolStep: boolean, context: Context): Reply | undefined {
  const last = streamed.at(-1)
  const finish = last?.data.chunk?.reason?.kind
  if (!last || finish === 'error' || finish === 'aborted') return undefined
  const parts = partsOfChunks(streamed)
  const blocks = partsByBlock(parts)
  let gaps = 0
  const gapsBefore = new Map(streamed.map((chunk) => [chunk, chunk.gap ? ++gaps : gaps]))
  const content = blocks.flatMap((block) => survivingBlock(block, gapsBefore) ?? [])
  if (!content.some((block) => block.type === 'tool-call' || (block.type === 'text' && block.text) || isToolStep))
    return undefined

  const reply = makeReply(content, last.data, last, context)
  const usage = parts.findLast(({ record }) => record.chunk?.usage)?.record.chunk?.usage
  if (usage) reply.data.usage = { ...usage }
  if (!finish && !isToolStep) reply.data.interrupted = true
  if (!isBroken(streamed) && spells(parts, content)) reply.sources = streamed
  return reply
}

/** A reply that was stored after one of its own calls goes back before it. */
export function hoistLateReply(segment: Entry[], context: Context): Entry[] {
  const call = segment.find((entry) => entry.kind === 'tool/call' || entry.kind === 'assistant/message')
  if (call?.kind !== 'tool/call') return segment
  const reply = segment.find((entry) => entry.kind === 'assistant/message')
  if (!reply?.data.message.content.some((block) => isCall(block) && block.id === call.data.callId)) return segment
  context.report('call-incomplete', call, { id: call.data.callId })
  return segment.flatMap((entry): Entry[] => (entry === call ? [reply, call] : entry === reply ? [] : [entry]))
}

export function linkReplies(segment: Entry[], context: Context): Entry[] {
  if (!context.dialect.hasChunkEvents) {
    for (const entry of segment) {
      if (entry.kind !== 'assistant/message' || !entry.cites) continue
      context.fixed('old-spelling', entry, {}, entry.cites)
      entry.cites = undefined
    }
    return segment
  }
  const linked: Entry[] = []
  let streamed: Chunk[] = []
  let gap: Entry['gap']
  const lastReply = segment.findLastIndex(({ kind }) => kind === 'assistant/message')
  for (const [at, entry] of segment.entries()) {
    gap = entry.gap ?? gap
    if (entry.kind === 'chunk') {
      if (streamed.at(-1)?.data.chunk?.type === 'finish') streamed = []
      streamed.push(entry)
      gap = undefined
    } else if (entry.kind === 'assistant/message') {
      link(entry, streamed, context)
      streamed = []
    } else if (entry.kind === 'llm/retry' || entry.kind === 'llm/retry-started') {
      streamed = []
    } else if (
      streamed.length &&
      at > lastReply &&
      (entry.kind === 'step/end' || (entry.kind.startsWith('tool/') && !isReplacement(entry)))
    ) {
      // Chunks without a reply are normal where a request failed or was stopped.
      const isToolStep = entry.kind !== 'step/end'
      const isCutOff = context.isClosing && entry.state === 'made'
      const reply = isToolStep || gap || isCutOff ? rebuild(streamed, isToolStep, context) : undefined
      if (reply) {
        if (!isCutOff) context.report('reply-rebuilt', reply)
        // Right behind its chunks, because a fork's boundary may not come between them.
        linked.splice(linked.lastIndexOf(streamed.at(-1) as Chunk) + 1, 0, Object.assign(reply, { gap }))
      }
      streamed = []
    }
    linked.push(entry)
  }
  return linked
}
