// The one model that every format version is read into.
import type { Block, Message } from '../api/messages.ts'
import type { JsonObject } from '../json.ts'
import type { Row } from '../rows/row.ts'

export interface Usage {
  inputTokens: number
  outputTokens: number
  cacheReadTokens?: number
  cacheWriteTokens?: number
}

export interface Chunk {
  type: string
  index?: number
  text?: string
  id?: string
  name?: string
  argumentsDelta?: string
  blockType?: string
  block?: Block
  usage?: Usage
  reason?: { kind: string }
  replayState?: unknown
}

/** One chunk, or a run of packed deltas of one block. */
export interface StreamRecord {
  chunk?: Chunk
  index?: number
  dt?: number[]
  texts?: string[]
  args?: string[]
  id?: string
  name?: string
}

export interface Step {
  turn: number
  step: number
}
export interface Route {
  provider: string
  model: string
}
interface Streamed extends Step {
  stream?: (StreamRecord & { type: string })[]
}
export interface SubCall {
  rootCallId: string
  parentCallId: string
  subCallId: string
  name: string
  arguments: unknown
}
export interface Range {
  start: number
  end: number
}
interface Shadow {
  shadowedRange: Range
  shadowedSeqs: number[]
  shadowedTokenCount: number
}
export interface CompactionOwner {
  compactionId: string
  sourceCommandId?: string
}
export type QueueName = 'next-turn' | 'next-step'

/** The payload of each kind of event that the engine looks into. */
export interface Payloads {
  'turn/start': { turn: number }
  'turn/end': { turn: number; reason: { kind: string } }
  'step/start': Step
  'step/end': Step
  chunk: Step & StreamRecord
  'user/message': Message
  'system/message': Step & { message: Message }
  'developer/message': Step & { message: Message; headerSeq?: number }
  'assistant/message': Streamed & { message: Message; usage?: Usage; interrupted?: true }
  'assistant/attempt': Streamed
  'tool/call': Step & { callId: string; name: string; arguments: string }
  'tool/result': Step & { message: Message; error?: { name: string; code: string }; meta?: unknown }
  'sub-call/start': SubCall
  'sub-call/end': SubCall & { isError: boolean; content: Block[] }
  'request/header': { header: { config: Route; system?: string; tools?: unknown[]; adapterDefaults?: JsonObject } }
  'request/context': Route & { contextWindow?: number }
  'agent/inbox/spliced': {
    target: QueueName
    start: number
    removedCount?: number
    inserted: Message[]
    outcome?: string
  }
  'llm/retry': Step & {
    retryId: string
    provider: string
    mode: string
    policyKey: string
    retry: number
    maxRetries?: number
  }
  'llm/retry-started': Step & { retryId: string; retry: number }
  'compaction/start': CompactionOwner & { turn: number | null }
  'compaction/summary': CompactionOwner & Shadow & { summary: Block[] }
  'compaction/prune': Shadow
  'compaction/end': CompactionOwner & { turn: number | null; error?: string }
  'command/run': { commandId: string; name: string; args?: string }
  'command/done': { commandId: string; kind: string; sourceEventSeq?: number }
  'session/title': { title: string; messageSeqs: number[]; source: { kind: string } }
  'session/title-llm-request': { messageSeqs: number[]; messages: Message[] }
  'session/end-seed': { inherited?: true }
  'session-log-deepseek/delivery-accepted': { sessionId?: string; throughSeq?: number; sessionFormatVersion?: number }
  other: JsonObject
}
export type Kind = keyof Payloads

/** One row on its way through the engine: an event, or a run of packed chunks. */
export interface EntryOf<K extends Kind> {
  kind: K
  /** The type as this format version spells it. */
  type: string
  data: Payloads[K]
  time: number
  /** How many events it stands for. */
  count: number
  /** Its seq in the input; -1 if the engine made it. References hold origins until the entry is numbered. */
  origin: number
  /** Its seq in the output; -1 until it is numbered. */
  seq: number
  /** `surfaceOp`, without the version's spelling. The mender adds the seqs of the messages in the range. */
  op: 'append' | (Range & { hidden?: number[] }) | undefined
  /** `sourceEventSeqs`. */
  cites: number[] | undefined
  /** The entries of its step that it is to cite: a reply's chunks, a result's call. */
  sources: Entry[] | undefined
  /** Envelope fields that pass through unread. */
  rest: JsonObject | undefined
  /** The origins that are missing just before it. A made entry has those of the gap it stands in for. */
  gap: Range | undefined
  /** It lies before the fork boundary. */
  inherited: boolean
  /** The row it came from. A made entry has its neighbour's, for the position. */
  row: Row
  /** Only a `stored` entry is written by copying its row. A `renumbered` one is not known to differ in more than numbers. */
  state: 'stored' | 'renumbered' | 'changed' | 'made'
}
export type Entry = { [K in Kind]: EntryOf<K> }[Kind]
export type Reply = EntryOf<'assistant/message'>

export function messageOf(entry: Entry): Message | undefined {
  switch (entry.kind) {
    case 'user/message':
      return entry.data
    case 'system/message':
    case 'developer/message':
    case 'assistant/message':
    case 'tool/result':
      return entry.data.message
    default:
      return undefined
  }
}

export const isReplacement = <E extends Entry>(entry: E): entry is E & { op: Range } => typeof entry.op === 'object'
export const isPrompt = (entry: Entry) => entry.kind === 'user/message' && entry.data.source.kind === 'user'
export const isCall = (block: Block) => block.type === 'tool-call'
export const textBlock = (text: string): Block => ({ type: 'text', text })

export function markRenumbered(entry: Entry) {
  if (entry.state === 'stored') entry.state = 'renumbered'
}

/** The mender then checks what depends on the entry's content: a reply's stream, and the tokens that a compaction claims. */
export function markChanged(entry: Entry) {
  if (entry.state !== 'made') entry.state = 'changed'
}

/** A new entry beside `neighbour`, with its time. */
export function makeEntry<K extends Kind>(
  kind: K,
  data: Payloads[K],
  neighbour: Entry,
  type: string = kind,
): EntryOf<K> {
  const { time, row, inherited } = neighbour
  const op = kind === 'tool/result' || kind.endsWith('/message') ? 'append' : undefined
  // prettier-ignore
  return { kind, type, data, time, count: 1, origin: -1, seq: -1, op, cites: undefined, sources: undefined, rest: undefined, gap: undefined, inherited, row, state: 'made' }
}
