// Makes the records of one tool call agree on an id, a name and arguments that a strict provider accepts.
import type { Block, CallBlock } from '../api/messages.ts'
import {
  type Entry,
  type EntryOf,
  isCall,
  makeEntry,
  markChanged,
  type Reply,
  type StreamRecord,
  textBlock,
} from '../format/events.ts'
import { blockFromDeltas, hasUnnamedCall, partsByBlock, rewriteStream, streamOf } from '../format/stream.ts'
import { isJson, sameJson } from '../json.ts'
import type { Context } from './context.ts'

type Result = EntryOf<'tool/result'>

export interface Call {
  block: CallBlock
  reply: Reply
  /** The block's id in the input. */
  storedId: string
  isRebuilt?: true
  start?: EntryOf<'tool/call'>
  result?: Result
}

const UNKNOWN_TOOL = 'unknown_tool'
const NOT_STARTED = { name: 'ToolNotStartedError', code: 'TOOL_NOT_STARTED' }
const OUTCOME_UNKNOWN = { name: 'ToolOutcomeUnknownError', code: 'TOOL_OUTCOME_UNKNOWN' }
/** A protocol constant: DSH compares it letter for letter. */
const NOT_STARTED_TEXT =
  'The tool call was interrupted before the Harness recorded it as started. Retry it if it is still needed.'
const LOST_TEXT =
  'The result of this tool call was lost. The call may or may not have taken effect, so check before repeating it.'

/** Whether this is the one kind of result that needs no `tool/call`. */
export function isNotStarted({ data: { error, message }, cites }: Result, { dialect }: Context) {
  if (!sameJson(error, NOT_STARTED) || cites) return false
  const isFromFork = dialect.hasForkClosers === true && message.id.startsWith('forked-')
  return isFromFork || sameJson(dialect.outputOf(message).content, [textBlock(NOT_STARTED_TEXT)])
}

export function makeStart({ block, reply: { data } }: Call, near: Entry) {
  return makeEntry(
    'tool/call',
    { turn: data.turn, step: data.step, callId: block.id, name: block.name, arguments: block.arguments },
    near,
  )
}

/** Its id is given when it is numbered, because DSH's pattern includes the seq. */
export function makeCloser({ block, start, reply: { data } }: Call, near: Entry, { dialect }: Context): Result {
  const output = {
    toolCallId: start?.data.callId ?? block.id,
    content: [textBlock(start ? LOST_TEXT : NOT_STARTED_TEXT)],
    isError: true,
  }
  const error = { ...(start ? OUTCOME_UNKNOWN : NOT_STARTED) }
  return makeEntry(
    'tool/result',
    { turn: data.turn, step: data.step, message: dialect.toolMessage('', output), error },
    near,
  )
}

const isUsable = (args: string) => args === '' || isJson(args)

/** A call's arguments are logged twice. Prefers the copy that is JSON, then the one without broken characters. */
function soundestArguments(inReply: string, started = inReply) {
  const flaws = (args: string) => Number(args.includes('\ufffd')) + 2 * Number(!args || !isJson(args))
  return started !== inReply && flaws(started) < flaws(inReply) ? started : inReply
}

/** For each block of the reply, the call that its deltas spell. */
function streamedCalls(reply: Reply) {
  const streamed = partsByBlock(streamOf(reply)).map(blockFromDeltas)
  return new Map(
    reply.data.message.content.map((block, at) => [
      block,
      streamed[at]?.type === 'tool-call' ? streamed[at] : undefined,
    ]),
  )
}

/** The stream records that the entry itself stores. */
function recordsIn(entry: Entry): StreamRecord[] {
  if (entry.kind === 'chunk') return [entry.data]
  return (
    (entry.kind === 'assistant/message' || entry.kind === 'assistant/attempt' ? entry.data.stream : undefined) ?? []
  )
}

export class CallRecords {
  private readonly context: Context
  private readonly usedIds = new Set<string>()

  constructor(context: Context) {
    this.context = context
  }

  /** Removes each block that repeats an earlier one exactly and never ran. */
  dropIdleCopies(calls: Call[]) {
    if (calls.every(({ start, result }) => start ?? result)) return calls
    const seen = new Set<string>()
    const copies = new Set<Block>()
    for (const { block, reply, start, result } of calls) {
      const key = JSON.stringify([block.id, block.name, block.arguments])
      if (seen.has(key) && !start && !result) {
        this.context.report('call-id-repeated', reply, { id: block.id, isInStep: 1 }, block)
        copies.add(block)
      }
      seen.add(key)
    }
    const reply = calls[0]?.reply
    if (!reply || copies.size === 0) return calls
    reply.data.message.content = reply.data.message.content.filter((block) => !copies.has(block))
    rewriteStream(reply)
    return calls.filter(({ block }) => !copies.has(block))
  }

  /** `calls` are those of one reply. */
  align(calls: Call[], segment: Entry[]) {
    const reply = calls[0]?.reply
    if (!reply) return
    const streamed = calls.some(({ block }) => !block.id || !block.name) ? streamedCalls(reply) : undefined
    const changed = calls.filter((call) => this.mendBlock(call, streamed?.get(call.block)) || call.isRebuilt)
    for (const call of calls) {
      this.alignStart(call)
      this.alignResult(call)
    }
    if (changed.length === 0) return
    rewriteStream(reply)
    renameMentions(segment, calls)
  }

  /** DSH's migration refuses an empty id or name even in the stream of an attempt that failed. */
  nameStrayDeltas(segment: Entry[]) {
    if (!this.context.dialect.closed) return
    for (const entry of segment) {
      for (const record of recordsIn(entry)) {
        if (!hasUnnamedCall(record)) continue
        const { block } = record.chunk ?? {}
        const call = block?.type === 'tool-call' ? block : record
        this.context.fixed('call-unnamed', entry)
        call.id ||= this.context.makeId('call', entry)
        if (call !== record) call.name ||= UNKNOWN_TOOL
      }
    }
  }

  private mendBlock(call: Call, streamed?: CallBlock) {
    const context = this.context
    const { block, reply, start, result } = call
    const before = { ...block }
    if (!block.id || !block.name) {
      context.report('call-unnamed', start ?? reply)
      block.id ||=
        [start?.data.callId, result?.data.message.source.callId, streamed?.id].find(Boolean) ??
        context.makeId('call', reply)
      block.name ||= [start?.data.name, streamed?.name].find(Boolean) ?? UNKNOWN_TOOL
    }
    if (this.usedIds.has(block.id)) {
      const isInStep = reply.data.message.content.some(
        (other) => other !== block && isCall(other) && other.id === block.id,
      )
      context.report('call-id-repeated', start ?? reply, { id: block.id, isInStep: Number(isInStep) })
    }
    while (this.usedIds.has(block.id)) block.id = context.makeId('call', reply)
    this.usedIds.add(block.id)

    block.arguments = soundestArguments(block.arguments, start?.data.arguments)
    if (!isUsable(block.arguments)) {
      context.report('arguments-not-json', start ?? reply, { id: block.id })
      block.arguments = JSON.stringify({ unparsed: block.arguments })
    }
    if (
      start &&
      (start.data.callId !== before.id || start.data.name !== before.name || start.data.arguments !== before.arguments)
    ) {
      context.report('call-incomplete', start, { id: block.id }, { block: before, call: start.data })
    }
    return block.id !== before.id || block.name !== before.name || block.arguments !== before.arguments
  }

  private alignStart({ block: { id, name, arguments: args }, start }: Call) {
    if (!start || (start.data.callId === id && start.data.name === name && start.data.arguments === args)) return
    Object.assign(start.data, { callId: id, name, arguments: args })
    markChanged(start)
  }

  private alignResult({ block, storedId, start, result }: Call) {
    if (!result) return
    const context = this.context
    const { message } = result.data
    const { callId = '' } = message.source
    const isMisnamed = callId !== block.id && callId !== storedId && result.state !== 'made'
    if (isMisnamed) context.report('result-unpaired', result, { id: callId })
    if (callId !== block.id) {
      message.source.callId = context.dialect.outputOf(message).toolCallId = block.id
      markChanged(result)
    }
    const [cited] = result.cites ?? []
    if (!start) return
    if (cited !== undefined && start.origin >= 0) context.drift.observe(cited, start.origin)
    if (cited !== undefined && !result.cites?.includes(start.origin)) {
      if (start.origin >= 0) context.report('wrong-references', result)
      markChanged(result)
      result.sources = [start]
    } else if (result.state === 'made') result.sources = [start]
  }
}

/** Sub-calls and approvals name the call they belong to. */
function renameMentions(segment: Entry[], calls: Call[]) {
  // An id that several calls had tells nothing about which one was meant.
  const newIds = new Map<unknown, string>()
  for (const { storedId, block } of calls) newIds.set(storedId, newIds.has(storedId) ? storedId : block.id)
  for (const entry of segment) {
    if (!entry.kind.startsWith('sub-call/') && entry.type !== 'approval/asked') continue
    for (const [key, value] of Object.entries(entry.data)) {
      const id = ['rootCallId', 'parentCallId', 'callId'].includes(key) ? newIds.get(value) : undefined
      if (id === undefined || id === value) continue
      Object.assign(entry.data, { [key]: id })
      markChanged(entry)
    }
  }
}
