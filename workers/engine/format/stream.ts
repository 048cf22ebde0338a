// A reply's text is also in its stream: once in deltas, once in `block-end`. This reads and rewrites those copies.
import type { Block } from '../api/messages.ts'
import { sameJson } from '../json.ts'
import { landmarksOfRun, rowsOfRun } from './chunk-runs.ts'
import { type Entry, markChanged, type Reply, type StreamRecord } from './events.ts'

/** A stream record wherever the version keeps it, and the entry that stores it. */
export interface StreamPart {
  /** `chunk`, or the type of a packed run. */
  type: string
  record: StreamRecord
  holder: Entry
}

function partsOfChunk(holder: Entry, rowsOf = rowsOfRun): StreamPart[] {
  if (holder.kind !== 'chunk') return []
  if (!holder.row.run) return [{ type: holder.type, record: holder.data, holder }]
  return rowsOf(holder.row, holder.row.run).map(({ type, data }) => ({ type, record: data, holder }))
}

export const partsOfChunks = (chunks: readonly Entry[]) => chunks.flatMap((chunk) => partsOfChunk(chunk))

/** Whether a packed run or a finished block has a call with an empty id or name. */
export function hasUnnamedCall({ chunk, id }: StreamRecord) {
  return id === '' || (chunk?.block?.type === 'tool-call' && !(chunk.block.id && chunk.block.name))
}

export function streamOf(entry: Entry): StreamPart[] {
  if (entry.kind === 'chunk') return partsOfChunks([entry])
  if (entry.kind !== 'assistant/message' && entry.kind !== 'assistant/attempt') return []
  const { stream } = entry.data
  return stream?.map((record) => ({ type: record.type, record, holder: entry })) ?? partsOfChunks(entry.sources ?? [])
}

/** A reply's stream, for reading only. It may leave out deltas that go on with the block before them. */
export const landmarksOf = (reply: Reply) =>
  reply.data.stream ? streamOf(reply) : (reply.sources ?? []).flatMap((chunk) => partsOfChunk(chunk, landmarksOfRun))

/** Takes the usage out of a reply's stream. Returns the chunk events that go. */
export function dropStreamedUsage(reply: Reply): Entry[] {
  const hasUsage = ({ chunk }: StreamRecord) => chunk?.usage !== undefined
  reply.data.stream &&= reply.data.stream.filter((record) => !hasUsage(record))
  const gone = new Set<Entry>()
  for (const { record, holder } of partsOfChunks(reply.sources ?? [])) {
    if (!hasUsage(record)) continue
    const { run } = holder.row
    if (run) run.parsed = run.parsed?.filter(({ data }) => data !== record)
    if (--holder.count === 0) gone.add(holder)
    markChanged(holder)
  }
  reply.sources &&= reply.sources.filter((entry) => !gone.has(entry))
  return [...gone]
}

const indexOf = ({ record }: StreamPart) => record.chunk?.index ?? record.index

/** The parts of each block, in the order of the blocks. */
export function partsByBlock(parts: readonly StreamPart[]): StreamPart[][] {
  const blocks = new Map<number, StreamPart[]>()
  for (const part of parts) {
    const index = indexOf(part)
    if (index === undefined) continue
    if (!blocks.get(index)?.push(part)) blocks.set(index, [part])
  }
  return [...blocks.values()]
}

function deltasOf({ record: { chunk, texts, args } }: StreamPart): string[] {
  const deltas = texts ?? args ?? [chunk?.text ?? chunk?.argumentsDelta]
  return Array.isArray(deltas) ? deltas.filter((delta) => typeof delta === 'string') : []
}

export const finishedBlock = (parts: readonly StreamPart[]) =>
  parts.findLast(({ record }) => record.chunk?.block)?.record.chunk?.block

/** The block as far as its deltas spell it. */
export function blockFromDeltas(parts: readonly StreamPart[]): Block | undefined {
  const deltas = parts.filter((part) => deltasOf(part).length)
  const [first] = deltas
  if (!first) return undefined
  const text = deltas.flatMap(deltasOf).join('')
  const type = first.record.chunk?.type ?? first.type
  if (!type.startsWith('tool-call')) return { type: type.startsWith('reasoning') ? 'reasoning' : 'text', text }
  const fields = deltas.map(({ record }) => record.chunk ?? record)
  const [id = '', name = ''] = [fields.find(({ id }) => id)?.id, fields.find(({ name }) => name)?.name]
  return { type: 'tool-call', id, name, arguments: text }
}

const blockOf = (parts: readonly StreamPart[]) => finishedBlock(parts) ?? blockFromDeltas(parts)

/** The blocks that replaying the stream gives. */
const replayed = (parts: readonly StreamPart[]) => partsByBlock(parts).map(blockOf)

const textOf = (block: Block | undefined) =>
  block && 'text' in block ? block.text : block?.type === 'tool-call' ? block.arguments : ''

/** Whether replaying the stream gives exactly `content`, as DSH requires of a stream that a reply keeps. */
export const spells = (parts: readonly StreamPart[], content: Block[]) => sameJson(replayed(parts), content)

/** Puts `text` in one block's first delta and empties the others. Every chunk stays, so seqs and times do not move. */
export function rewriteDeltas(parts: readonly StreamPart[], text: string) {
  const unwritten = [text]
  const next = () => unwritten.pop() ?? ''
  for (const { record, holder } of parts.filter((part) => deltasOf(part).length)) {
    const { chunk } = record
    if (record.texts) record.texts = record.texts.map(next)
    if (record.args) record.args = record.args.map(next)
    if (chunk?.text !== undefined) chunk.text = next()
    if (chunk?.argumentsDelta !== undefined) chunk.argumentsDelta = next()
    markChanged(holder)
  }
}

function rewriteBlock(parts: readonly StreamPart[], block: Block) {
  if (textOf(blockFromDeltas(parts)) !== textOf(block)) rewriteDeltas(parts, textOf(block))
  for (const { record, holder } of parts) {
    const before = JSON.stringify(record)
    const { chunk } = record
    const call = chunk ?? record
    if (chunk?.block) chunk.block = structuredClone(block)
    if (block.type === 'tool-call' && call.id !== undefined) call.id = block.id
    if (block.type === 'tool-call' && call.name !== undefined) call.name = block.name
    if (JSON.stringify(record) !== before) markChanged(holder)
  }
}

/**
 * Call after changing a reply's content. If the blocks no longer correspond, the reply lets go of its stream, and
 * the chunk events that it leaves behind are returned.
 */
export function rewriteStream(reply: Reply): Entry[] {
  const { content } = reply.data.message
  const blocks = partsByBlock(streamOf(reply))
  markChanged(reply)
  if (blocks.length === content.length && blocks.every((parts, at) => blockOf(parts)?.type === content[at]?.type)) {
    content.forEach((block, at) => rewriteBlock(blocks[at] ?? [], block))
    return []
  }
  const { sources = [] } = reply
  if (reply.data.stream) reply.data.stream = []
  else reply.sources = []
  return sources
}
