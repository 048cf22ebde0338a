// What DSH's upgrade asks of the stream inside a reply.
import type { Block } from '../api/messages.ts'
import { isList, isObject, type JsonObject, sameJson } from '../json.ts'
import type { Reply } from './events.ts'
// prettier-ignore
import { anything, count, type Fields, integer, list, type Mending, name, object, string, such, variant, when } from './shape.ts'
import { blockFromDeltas, partsByBlock, type StreamPart } from './stream.ts'

const CHUNK_TYPES = new Set<unknown>(
  'block-start text-delta reasoning-delta tool-call-delta block-end usage finish'.split(' '),
)

const packed = (members: string, required?: Fields, optional?: Fields) =>
  such(
    object(
      { type: anything, time0: integer, index: count, dt: list(integer), [members]: list(string), ...required },
      optional,
    ),
    (run: Record<string, unknown[]>) => run[members]?.length === (run.dt?.length ?? 0) + 1,
  )

const records = list(
  variant('type', {
    chunk: object({ type: anything, time: integer, chunk: when((it) => isObject(it) && CHUNK_TYPES.has(it.type)) }),
    'text-chunks': packed('texts'),
    'reasoning-chunks': packed('texts'),
    'tool-call-chunks': packed('args', { id: name }, { name }),
  }),
)

/** A stream that is not may lose records here. */
export function isWellFormed(stream: unknown[]) {
  const mending: Mending = { closed: true, fixes: [] }
  records(stream, mending)
  return mending.fixes.length === 0
}

/** The first end of a block counts. Without one its deltas do, and without those it is empty. */
function assemble(parts: StreamPart[]) {
  const chunks = parts.map(({ record }) => record.chunk)
  const empty = { type: chunks[0]?.blockType, text: '' } as Block
  return chunks.find((chunk) => chunk?.block)?.block ?? blockFromDeltas(parts) ?? empty
}

/** The state has one part for each block, or DSH drops it. The parts of blocks that are not kept go with them. */
function keptState(state: unknown, isKept: boolean[]) {
  if (!isObject(state) || !isList(state.blocks)) return state
  if (state.blocks.length !== isKept.length) return undefined
  const kept: JsonObject = { response: state.response, blocks: state.blocks.filter((_, at) => isKept[at]) }
  return isKept.includes(false) ? kept : state
}

export function replaysTo(parts: readonly StreamPart[], { data: { message, usage, interrupted } }: Reply) {
  if (!parts.length) return true
  const last = (type: string) => parts.findLast(({ record }) => record.chunk?.type === type)?.record.chunk
  const finish = last('finish')
  const blocks = partsByBlock(parts).map(assemble)
  // A token limit may have cut a call short, so DSH makes none.
  const isKept = blocks.map(({ type }) => type !== 'tool-call' || finish?.reason?.kind !== 'max-tokens')
  const content = blocks.filter((block, at) => (interrupted ? 'text' in block && block.text.trim() : isKept[at]))
  return (
    sameJson(content, message.content) &&
    sameJson(last('usage')?.usage, usage) &&
    sameJson(keptState(finish?.replayState, isKept), message.source.replayState)
  )
}
