// Within one step, gives every tool call its three records: the reply's block, the start and the result.
import type { CallBlock } from '../api/messages.ts'
import { type Entry, type EntryOf, isCall, isReplacement, type Reply, textBlock } from '../format/events.ts'
import { type Call, CallRecords, isNotStarted, makeCloser, makeStart } from './call-records.ts'
import { type Context, FORGE } from './context.ts'
import { makeReply } from './replies.ts'

type Start = EntryOf<'tool/call'>
type Result = EntryOf<'tool/result'>

/** Calls start and end in their order, so it is nearly always the first. */
const remove = (calls: Call[], call: Call) => (calls[0] === call ? calls.shift() : calls.splice(calls.indexOf(call), 1))

class StepPairing {
  readonly out: Entry[] = []
  readonly #context: Context
  readonly #records: CallRecords
  readonly #orphans: Set<number>
  readonly #segment: Entry[]
  /** The latest reply, while nothing but results has reached the model after it. */
  #reply?: Reply
  #calls: Call[] = []
  /** Those of the calls that have no result yet, and those that have no start either. */
  #open: Call[] = []
  #unstarted: Call[] = []
  /** Every id that a start or a result of this step names. Only damage needs them. */
  #mentions?: { starts: Set<string>; results: Set<string | undefined> }
  /** Messages that must wait, because a provider wants results right after their calls. */
  #waiting: Entry[] = []
  #gap: Entry['gap']

  constructor(segment: Entry[], records: CallRecords, orphans: Set<number>, context: Context) {
    this.#orphans = orphans
    this.#segment = segment
    this.#records = records
    this.#context = context
  }

  add(entry: Entry): void {
    this.#gap = entry.gap ?? this.#gap
    if (entry.kind === 'tool/call') return this.#addStart(entry)
    if (entry.kind === 'tool/result') {
      if (!isReplacement(entry)) return this.#addResult(entry)
      if (this.#orphans.has(entry.op.start)) return this.add({ ...this.#asInjected(entry), cites: entry.cites })
    }
    if (entry.kind === 'assistant/message' || entry.kind === 'step/end' || this.#hidesReply(entry)) this.#settle(entry)
    if (entry.kind === 'assistant/message') {
      this.#reply = entry
      this.#calls = entry.data.message.content
        .filter(isCall)
        .map((block) => ({ block, reply: entry, storedId: block.id }))
      this.#open = [...this.#calls]
      this.#unstarted = [...this.#calls]
    } else if (entry.op === 'append') return this.#addMessage(entry)
    this.out.push(entry)
  }

  /** A result that came after its call was hidden would stand alone. */
  #hidesReply(entry: Entry) {
    const range =
      entry.kind === 'compaction/summary' ? entry.data.shadowedRange : entry.kind === 'user/message' && entry.op
    return typeof range === 'object' && range.end >= ((this.#calls[0]?.reply ?? this.#reply)?.origin ?? Infinity)
  }

  #addMessage(entry: Entry) {
    if (this.#open.length) return void this.#waiting.push(entry)
    this.#reply = undefined
    this.out.push(entry)
  }

  get #mentioned() {
    return (this.#mentions ??= {
      starts: new Set(this.#segment.flatMap(({ kind, data }) => (kind === 'tool/call' ? [data.callId] : []))),
      results: new Set(
        this.#segment.flatMap(({ kind, data }) => (kind === 'tool/result' ? [data.message.source.callId] : [])),
      ),
    })
  }

  #addStart(start: Start): void {
    const { callId, name, arguments: args } = start.data
    const unstarted = this.#unstarted
    const isSameId = ({ storedId }: Call) => storedId === callId
    const isSameJob = ({ block }: Call) => block.name === name && block.arguments === args
    const isSame = (other: Call) => isSameId(other) && isSameJob(other)
    const call =
      unstarted.find(isSame) ??
      unstarted.find(isSameId) ??
      unstarted.find((other) => isSameJob(other) && !this.#mentioned.starts.has(other.storedId))
    if (call) remove(unstarted, call)
    else if (this.#calls.some(isSame))
      return this.#context.report('call-id-repeated', start, { id: callId, isInStep: 1 }, start.data)
    ;(call ?? this.#addBlock(start, unstarted[0]?.block)).start = start
    this.out.push(start)
  }

  /** Rebuilds the block of a call that its reply does not have. */
  #addBlock(start: Start, before?: CallBlock) {
    const { callId: id, name, arguments: args } = start.data
    const block: CallBlock = { type: 'tool-call', id, name, arguments: args }
    this.#context.report('call-incomplete', start, { id, lacksBlock: 1 })
    if (!this.#reply) this.add(Object.assign(makeReply([], start.data, start, this.#context), { gap: this.#gap }))
    const reply = this.#reply as Reply
    const { content } = reply.data.message
    content.splice(before ? content.indexOf(before) : content.length, 0, block)
    const call: Call = { block, reply, storedId: id, isRebuilt: true }
    this.#calls.push(call)
    this.#open.push(call)
    return call
  }

  #callOf(result: Result) {
    const { callId } = result.data.message.source
    const idOf = (call: Call) => call.start?.data.callId ?? call.storedId
    const cited = result.cites && this.#open.find(({ start }) => start && result.cites?.includes(start.origin))
    if (cited && idOf(cited) === callId) return cited
    const named = this.#open.find((call) => idOf(call) === callId)
    // The result names one call by id and cites another by seq. Believe the seq, unless another result answers that call.
    return cited && !this.#mentioned.results.has(idOf(cited)) ? cited : named
  }

  #addResult(result: Result): void {
    const call = this.#callOf(result)
    if (!call) return this.#addMessage(this.#asInjected(result))
    call.result = result
    remove(this.#open, call)
    if (!call.start) remove(this.#unstarted, call)
    if (!call.start && !isNotStarted(result, this.#context)) {
      this.#context.report('call-incomplete', result, { id: call.storedId })
      this.out.push((call.start = makeStart(call, result)))
    }
    this.out.push(result)
    if (this.#open.length) return
    for (const message of this.#waiting.splice(0)) {
      this.#context.report('result-separated', message)
      this.#addMessage(message)
    }
  }

  #asInjected(result: Result): Entry {
    const { dialect } = this.#context
    const { message } = result.data
    this.#orphans.add(result.origin)
    this.#context.report('result-unpaired', result, { id: message.source.callId ?? '' })
    const content = [
      textBlock('[Output of a tool call that is missing from the log:]\n'),
      ...dialect.outputOf(message).content,
    ]
    const data = { id: message.id, role: 'user', content, source: dialect.pluginSource(FORGE) }
    return { ...result, kind: 'user/message', type: 'user/message', data, cites: undefined, state: 'changed' }
  }

  /** The step is over, another reply begins, or the last is hidden: each of its calls needs its result now. */
  #settle(next: Entry) {
    const calls = this.#records.dropIdleCopies(this.#calls)
    const last = this.out.at(-1) ?? next
    for (const call of calls.filter(({ result }) => !result)) {
      if (!(this.#context.isClosing && next.state === 'made'))
        this.#context.report('call-unanswered', call.start ?? call.reply, { id: call.storedId })
      // After a gap nobody can say that the call never started.
      if (!call.start && this.#gap) this.out.push((call.start = makeStart(call, last)))
      call.result = Object.assign(makeCloser(call, last, this.#context), { gap: this.#gap })
      this.out.push(call.result)
    }
    this.#records.align(calls, this.#segment)
    this.#reply = undefined
    this.#calls = []
    this.#open = []
    this.#unstarted = []
    for (const message of this.#waiting.splice(0)) this.out.push(message)
  }
}

export class ToolCalls {
  private readonly context: Context
  private readonly records: CallRecords
  /** The origins of results that became injected context. What prunes one of them has to become that too. */
  private readonly orphans = new Set<number>()

  constructor(context: Context) {
    this.context = context
    this.records = new CallRecords(context)
  }

  pair(segment: Entry[]) {
    const pairing = new StepPairing(segment, this.records, this.orphans, this.context)
    for (const entry of segment) pairing.add(entry)
    this.records.nameStrayDeltas(pairing.out)
    return pairing.out
  }
}
